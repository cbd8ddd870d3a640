"""Helpers shared by the tests."""

import csv
import json
import re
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


def snakemake(folder, *arguments, cores=2, **config):
    """Run the workflow with `folder` as its working directory."""
    keys = ["--config", *(f"{key}={value}" for key, value in config.items())] if config else []
    snakefile = PROJECT / "Snakefile"
    return run("snakemake", "-s", snakefile, "--cores", cores, *arguments, *keys, cwd=folder)


def counts(stderr):
    """Each `N computed, N reused` of a run."""
    found = re.findall(r"(\d+) computed, (\d+) reused", stderr)
    return [(int(computed), int(reused)) for computed, reused in found]


def contents(folder):
    """Every file below a folder, by relative path."""
    folder = Path(folder).resolve()
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def read_csv(path):
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, strict=True))


def read_json(path):
    return json.loads(Path(path).read_bytes())


def annotated(text, speaker="CHI", start_ms=0):
    """An utterance with all three tiers, so that it suits every mode."""
    words = text.split()
    times = [
        f"{word} •{start_ms + 100 * n}_{start_ms + 100 * n + 90}•" for n, word in enumerate(words)
    ]
    return [
        f"*{speaker}:\t{text} .",
        f"%mor:\t{' '.join(f'noun|{word}' for word in words)} .",
        "%gra:\t1|0|ROOT " + " ".join(f"{n}|1|DEP" for n in range(2, len(words) + 2)),
        f"%wor:\t{' '.join(times)} .",
    ]


def two_runs(folder, names=("a.cha", "b.cha", "sub/c.cha")):
    """Write `left/` and `right/`: the same words, with the right's times 30 ms later."""
    for side, start_ms in (("left", 0), ("right", 30)):
        for number, name in enumerate(names):
            lines = annotated(f"see kite{number}", "CHI", start_ms) + annotated(
                "oh yes", "MOT", start_ms
            )
            write_files(folder, {f"{side}/{name}": chat(*lines, headers=[f"@PID:\tp{number}"])})
    return folder


def plan(*tables, top="", left="", right=""):
    """A plan over `two_runs`. `top`, `left` and `right` are further lines of those tables."""
    start = f'schema_version = 1\noutput = "out"\n{top}'
    sides = f'[left]\nartifacts = "left"\n{left}\n[right]\nartifacts = "right"\n{right}'
    return "\n".join([start, sides, *tables, ""])
