"""What Windows and macOS do to files, simulated so that it is tested everywhere."""

import errno
import os
from pathlib import Path

import pytest
from faults.study import Study, published, write_runs
from support import contents, read_json

from chatcompare import files


@pytest.fixture
def hold(monkeypatch):
    """As Excel does on Windows: neither the file nor a folder above it can be moved or replaced."""
    held = {}
    replace = os.replace

    def refusing(source, destination):
        for path, refusals in held.items():
            if refusals and (path.is_relative_to(source) or path == Path(destination)):
                held[path] -= 1
                raise PermissionError(errno.EACCES, "Access is denied", source, None, destination)
        replace(source, destination)

    monkeypatch.setattr(os, "replace", refusing)
    monkeypatch.setattr(files.time, "sleep", lambda seconds: None)
    return held.__setitem__


@pytest.fixture
def edited(study):
    """A finished comparison, of which one input has changed since."""
    study.compare()
    (study.left / "0.cha").write_bytes((study.right / "0.cha").read_bytes())
    return study


def test_a_virus_scanner_is_waited_for(edited, hold):
    hold(edited.latest / "pairs.csv", 2)
    outcome = edited.compare()
    assert contents(edited.latest) == contents(outcome.folder)


def test_names_that_differ_only_in_case(tmp_path):
    study = Study(write_runs(tmp_path, ["tom.cha", "Tom.cha", "sub/Ann.cha"]))
    if len(contents(study.left)) < 3:
        pytest.skip("this file system takes such names for one")
    (study.right / "sub/Ann.cha").rename(study.right / "sub/ANN.CHA")
    study.compare()
    pairs = read_json(study.latest / "report.json")["pairs"]
    assert [(pair["left_artifact"], pair["right_artifact"]) for pair in pairs] == [
        ("Tom.cha", "Tom.cha"),
        ("sub/Ann.cha", "sub/ANN.CHA"),
        ("tom.cha", "tom.cha"),
    ]
    written = published(study.output)  # It can be copied to NTFS or APFS.
    assert len({name.casefold() for name in written}) == len(written)
