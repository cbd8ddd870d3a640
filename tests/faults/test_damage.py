"""Files of an output that were cut short, altered, swapped or deleted are found out and remade."""

import os
import shutil

import pytest
from faults.study import PAIRS, Study, published, write_runs
from support import contents


def truncate(path, other):
    os.truncate(path, path.stat().st_size // 2)


def empty(path, other):
    os.truncate(path, 0)


def alter(path, other):
    """One bit, with the size and the modification time kept."""
    before, data = path.stat(), bytearray(path.read_bytes())
    data[-3] ^= 1
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def extend(path, other):
    path.write_bytes(path.read_bytes() + b"\n")


def swap(path, other):
    assert path.read_bytes() != other.read_bytes()
    shutil.copyfile(other, path)


def delete(path, other):
    path.unlink()


DAMAGES = [truncate, empty, alter, extend, swap, delete]


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGES)
def test_each_file_of_an_output(tmp_path, damage):
    study = Study(write_runs(tmp_path, ["a.cha", "b.cha"]))
    study.compare()
    sound, results = contents(study.output), published(study.output)
    paths = sorted(study.output / name for name, data in sound.items() if data)
    assert {path.parent.name for path in paths} >= {"records", "seals", "manifests", "review"}
    for index, path in enumerate(paths):
        damage(path, paths[index - 1])
        is_kept = damage is not delete and "cache" not in path.relative_to(study.output).parts
        damaged = [path.read_bytes()] if is_kept else []
        assert study.compare().computed == (path.parent.name == "records"), path
        assert study.take_kept() == damaged, path
        assert contents(study.output).keys() == sound.keys(), path
        assert published(study.output) == results, path
        assert study.compare().computed == 0, path


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cache", "cache/seals", "runs", "latest", "latest/align/pairs"])
def test_a_deleted_folder(study, name):
    study.compare()
    shutil.rmtree(study.output / name)
    assert study.compare().computed == PAIRS * (name == "cache")
    assert published(study.output) == study.undisturbed()


@pytest.mark.slow
def test_every_damage_at_once(study, driver):
    study.driver = driver
    write_runs(study.folder, ["spare.cha"])  # So that one record stays sound, and must be reused.
    assert study.recovers() == PAIRS + 1 > len(DAMAGES)
    # Where only a run folder is damaged, the workflow's check that nothing has changed must see it.
    alter(study.latest / "summary.csv", None)
    assert study.recovers(keeps=True) == 0
    for paths in (study.records(), sorted(study.latest.glob("pairs/*"))):
        for damage, path in zip(DAMAGES, paths, strict=False):
            damage(path, paths[-1])
    truncate(*study.output.glob("cache/seals/*"), None)
    assert study.recovers(keeps=True) == len(DAMAGES)


def test_a_damaged_file_is_not_shared_with_the_next_run_folder(study):
    study.compare()
    for path in study.latest.glob("*/*.json"):
        alter(path, None)
    shutil.copyfile(study.right / "0.cha", study.left / "0.cha")
    assert study.compare().computed == 1
    assert study.undisturbed().items() <= published(study.output).items()


@pytest.mark.slow
@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_record_does_not_reach_the_next_run_folder(study, damage):
    study.compare()
    records = study.records()
    for path in records[1:]:
        damage(path, records[0])
    write_runs(study.folder, ["new.cha"])
    assert study.compare().computed == PAIRS
    assert study.undisturbed().items() <= published(study.output).items()


def test_mending_keeps_the_files_that_a_user_added(study):
    study.compare()
    (study.latest / "notes.txt").write_text("mine")
    (study.latest / "pairs.csv").unlink()
    study.compare()
    assert (study.latest / "notes.txt").read_text() == "mine"
    (study.latest / "notes.txt").unlink()
    assert published(study.output) == study.undisturbed()


def test_a_copy_whose_link_points_to_the_original_gets_its_own(study):
    study.compare()
    copy = shutil.copytree(study.output, study.folder / "copy", symlinks=True)
    shutil.rmtree(copy / "latest" / "align")
    (copy / "latest" / "align").symlink_to(study.latest_run())
    assert study.compare(copy).computed == 0
    assert published(copy) == study.undisturbed()
