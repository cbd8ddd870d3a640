"""Helpers shared by the tests."""

import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).parent.parent
SHARED = PROJECT.parent / "shared" / "data"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the reference data is absent")


def chat(*lines, languages="eng", headers=()):
    """A whole CHAT file around these lines. `•` stands for the bullet delimiter."""
    speakers = dict.fromkeys(line[1:].partition(":")[0] for line in lines if line.startswith("*"))
    participants = ", ".join(f"{code} Participant" for code in speakers)
    top = ["@UTF8", "@Begin", f"@Languages:\t{languages}", f"@Participants:\t{participants}"]
    return "\n".join([*top, *headers, *lines, "@End", ""]).replace("•", "\x15").encode()


def write_files(folder, files):
    """Write a table of relative path to text or bytes, and give the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def run(*command, **options):
    """Run a Python module as a user would. No failure may show a traceback."""
    done = subprocess.run(
        [sys.executable, "-m", *map(str, command)],
        capture_output=True,
        text=True,
        errors="backslashreplace",
        timeout=300,
        check=False,
        **options,
    )
    assert "Traceback" not in done.stderr, done.stderr
    return done


def chatcompare(*arguments, **options):
    return run("chatcompare", *arguments, **options)
