"""Folders as people have them: with links, litter, other files and decomposed names."""

import json
import os
import shutil
from pathlib import Path

import pytest
from blake3 import blake3
from support import contents, plan, read_json, two_runs, write_files

from chatcompare.cli import main
from chatcompare.runs.listing import Root, is_inside, list_root

NAMES = ["a.cha", "b.cha", "sub/c.cha"]
LITTER = [
    *(".Trash-1000/files/a.cha", ".git/a.cha", "sub/.ipynb_checkpoints/c.cha", "._a.cha"),
    *("~$a.cha", ".#a.cha", "a.cha~", "#a.cha#", "a.cha.bak", "__MACOSX/a.cha"),
    *(".DS_Store", "sub/Thumbs.db", "Desktop.ini", "Icon\r", "$RECYCLE.BIN/a.cha"),
]
COMPOSED, DECOMPOSED = "zo\u00e9.cha", "zoe\u0301.cha"


def compare(folder, *tables, code=0, **keys):
    write_files(folder, {"plan.toml": plan(*tables, **keys)})
    assert main(["compare-runs", "transcribe", "--plan", str(folder / "plan.toml")]) == code
    report = folder / "out/latest/transcribe/report.json"
    return read_json(report) if report.exists() else None


def pin_everything(folder):
    """A manifest of every file, litter included, as batchalign3 and release 0.1.0 write."""
    hashes = {name: blake3(data).hexdigest() for name, data in contents(folder / "left").items()}
    manifest = {
        "schema_version": 1,
        "run_id": "one",
        "identity": {"kind": "human", "protocol": "p", "cohort": "c"},
        "source_id": "tapes",
        "arguments": {},
        "artifacts": [{"relative_path": name, "blake3": hashes[name]} for name in sorted(hashes)],
    }
    write_files(folder, {"left.json": json.dumps(manifest)})
    return 'manifest = "left.json"'


def left_names(report):
    return [pair["left_artifact"] for pair in report["pairs"]]


def test_litter_changes_nothing(tmp_path):
    clean = compare(two_runs(tmp_path))
    for side in ("left", "right"):
        write_files(tmp_path / side, dict.fromkeys(LITTER, (tmp_path / "left/a.cha").read_bytes()))
    assert compare(tmp_path) == clean


@pytest.mark.parametrize("is_pinned", [False, True])
def test_other_files_are_counted_and_never_named(tmp_path, is_pinned):
    write_files(two_runs(tmp_path) / "left", {"consent of Ada.pdf": "x", "Ada/a.wav": "y"})
    report = compare(tmp_path, left=pin_everything(tmp_path) if is_pinned else "")
    assert [each.get("other_files") for each in report["manifests"]] == [2, None]
    for name, data in contents(tmp_path / "out").items():
        assert b"consent of" not in data and b"a.wav" not in data, name


def test_other_files_are_not_opened(tmp_path):
    (two_runs(tmp_path) / "left/a.wav").symlink_to("not fetched")
    listing = list_root(Root(str(tmp_path / "left"), (".cha",)))
    assert ([source.name for source in listing.sources], listing.other_files) == (NAMES, 1)


def test_a_listed_pair_may_name_any_file(tmp_path):
    two_runs(tmp_path, [".old/a.cha", ".old/b.cha", "c.text"])
    pairs = [f'[[pairs]]\nleft = "{name}"\nright = "{name}"' for name in (".old/a.cha", "c.text")]
    report = compare(tmp_path, *pairs)
    assert (left_names(report), report["unpaired_files"]["left"]) == ([".old/a.cha", "c.text"], [])


def test_litter_breaks_no_manifest_but_a_pinned_recording_does(tmp_path, capsys):
    write_files(two_runs(tmp_path) / "left", {".DS_Store": "1", "Thumbs.db": "1", "a.wav": "1"})
    pinned = pin_everything(tmp_path)
    (tmp_path / "left/Thumbs.db").unlink()
    write_files(tmp_path / "left", {".DS_Store": "2", "sub/desktop.ini": "2"})
    assert left_names(compare(tmp_path, left=pinned)) == NAMES
    write_files(tmp_path / "left", {"a.wav": "2"})
    compare(tmp_path, left=pinned, code=2)
    assert "left.json\n  changed: a.wav\nRestore" in capsys.readouterr().err


def test_the_manifest_of_a_folder_with_recordings_can_be_pinned(tmp_path):
    write_files(two_runs(tmp_path) / "left", {"a.wav": "1"})
    report = compare(tmp_path)
    write_files(tmp_path, {"left.json": json.dumps(report["manifests"][0])})
    assert compare(tmp_path, left='manifest = "left.json"') == report
    shutil.copy(tmp_path / "left/a.cha", tmp_path / "left/d.cha")
    compare(tmp_path, left='manifest = "left.json"', code=2)


@pytest.mark.parametrize(("typed", "stored"), [(COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED)])
def test_a_name_fits_in_either_unicode_form(tmp_path, typed, stored):
    pinned = pin_everything(two_runs(tmp_path, ["a.cha", typed]))
    (tmp_path / "left" / typed).rename(tmp_path / "left" / stored)
    held_out = f'[[held_out]]\nleft = "{typed}"\nreason = "noise"'
    listed = f'[[pairs]]\nleft = "{typed}"\nright = "{stored}"'
    for tables in ([held_out], [listed, held_out]):
        pair = compare(tmp_path, *tables, left=pinned)["pairs"][-1]
        assert (pair["left_artifact"], pair["right_artifact"]) == (stored, typed)
        assert pair["aggregate"]["status"] == "held_out"


def test_links_are_followed(tmp_path):
    plain = compare(two_runs(tmp_path))
    tree = (tmp_path / "left").rename(tmp_path / "tree")
    (tmp_path / "left").symlink_to("tree")
    (tree / ".git/annex").mkdir(parents=True)
    (tree / "a.cha").rename(tree / ".git/annex/KEY.cha")
    (tree / "a.cha").symlink_to(".git/annex/KEY.cha")
    (tree / "sub").rename(tmp_path / "elsewhere")
    (tree / "sub").symlink_to("../elsewhere")
    assert compare(tmp_path) == plain
    assert left_names(compare(tmp_path, left=pin_everything_through_links(tmp_path))) == NAMES


def pin_everything_through_links(folder):
    identity = ["human", "--protocol=p", "--cohort=c", "--run-id=one", "--source-id=tapes"]
    paths = [f"--artifacts={folder}/left", f"--output={folder}/left.json"]
    assert main(["compare-runs", "manifest", *identity, *paths]) == 0
    return 'manifest = "left.json"'


def test_loops_and_second_ways_into_a_folder_add_no_file(tmp_path):
    plain = compare(two_runs(tmp_path))
    for name, target in {"sub/up": "..", "self": ".", "above": "..", "latest": "sub"}.items():
        (tmp_path / "left" / name).symlink_to(target)
    assert compare(tmp_path) == plain


def test_a_link_that_leads_nowhere_makes_its_pair_unpairable(tmp_path):
    (two_runs(tmp_path) / "left/b.cha").unlink()
    (tmp_path / "left/b.cha").symlink_to("b.cha")
    outcomes = [pair["outcome"]["outcome"] for pair in compare(tmp_path, code=2)["pairs"]]
    assert outcomes == ["compared", "unpairable", "compared"]


def test_a_folder_is_known_by_a_name_in_another_case(tmp_path, monkeypatch):
    """As on NTFS and APFS, where resolving a path may keep the case that was typed."""
    (tmp_path / "Left").mkdir()
    if not (tmp_path / "left").exists():
        assert not is_inside(f"{tmp_path}/left/out", f"{tmp_path}/Left")
        (tmp_path / "left").symlink_to("Left")
    monkeypatch.setattr(os.path, "realpath", os.path.abspath)
    assert is_inside(f"{tmp_path}/left/out", str(Path(tmp_path, "Left")))


def test_names_and_patterns_may_be_typed_with_backslashes(tmp_path):
    two_runs(tmp_path, ["a.cha", "old/b.cha", "sub/c.cha"])
    held_out = "[[held_out]]\nleft = 'sub\\c.cha'\nreason = 'noise'"
    report = compare(tmp_path, held_out, top="ignore = ['.\\old\\*']")
    assert (left_names(report), report["aggregate"]["held_out"]) == (["a.cha", "sub/c.cha"], 1)


def test_an_output_behind_a_link_in_a_run_is_refused(tmp_path, capsys):
    (two_runs(tmp_path) / "disk").mkdir()
    (tmp_path / "left/results").symlink_to("../disk")
    sides = [f"--{side}={tmp_path}/{side}" for side in ("left", "right")]
    assert main(["compare-runs", "align", *sides, f"--output={tmp_path}/left/results"]) == 2
    assert "would change the input folder" in capsys.readouterr().err
