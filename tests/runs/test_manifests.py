import json

import pytest
from blake3 import blake3
from support import chatcompare, plan, read_json, two_runs, write_files

pytestmark = pytest.mark.slow

MACHINE = ("machine", "--implementation", "äsr", "--command", "transcribe", "--build", "v1")
HUMAN = ("human", "--protocol", "review", "--cohort", "first")


def author(folder, *flags, root="left", output="left.json", run_id="one", source="tapes"):
    named = ("--artifacts", root, "--output", output, "--run-id", run_id, "--source-id", source)
    return chatcompare("compare-runs", "manifest", *(flags or MACHINE), *named, cwd=folder)


def test_a_manifest_has_exactly_these_bytes(tmp_path):
    files = {"a.wav": b"\0" * 300_000, "a/b.cha": b"b", "é.txt": b"", "Z": b"z"}
    write_files(tmp_path / "left", files)
    assert author(tmp_path, *MACHINE, "--argument", "z=1=2", "--argument", "a=").returncode == 0
    expected = {
        "schema_version": 1,
        "run_id": "one",
        "identity": {
            "kind": "machine",
            "implementation": "äsr",
            "command": "transcribe",
            "build": "v1",
        },
        "source_id": "tapes",
        "arguments": {"a": "", "z": "1=2"},
        "artifacts": [
            {"relative_path": name, "blake3": blake3(files[name]).hexdigest()}
            for name in ("Z", "a.wav", "a/b.cha", "é.txt")
        ],
    }
    text = json.dumps(expected, indent=2, ensure_ascii=False) + "\n"
    assert (tmp_path / "left.json").read_text("utf-8") == text


def test_a_manifest_is_never_overwritten(tmp_path):
    two_runs(tmp_path)
    author(tmp_path, *HUMAN)
    before = (tmp_path / "left.json").stat()
    assert author(tmp_path, *HUMAN).returncode == 0
    refused = author(tmp_path, *MACHINE)
    assert (refused.returncode, "never overwritten" in refused.stderr) == (2, True)
    assert (tmp_path / "left.json").stat().st_mtime_ns == before.st_mtime_ns
    assert read_json(tmp_path / "left.json")["identity"] == {
        "kind": "human",
        "protocol": "review",
        "cohort": "first",
    }


@pytest.mark.parametrize(
    ("flags", "keys", "message"),
    [
        ((), {"root": "empty"}, "holds no file"),
        ((), {"root": "absent"}, "does not exist"),
        ((), {"output": "left/m.json"}, "inside the run"),
        ((), {"run_id": " one"}, "run_id"),
        ((), {"source": "a\tb"}, "source_id"),
        ((*HUMAN, "--argument", "a=1", "--argument", "a=2"), {}, "repeats 'a'"),
    ],
)
def test_refusals(tmp_path, flags, keys, message):
    two_runs(tmp_path)
    (tmp_path / "empty/folder").mkdir(parents=True)
    done = author(tmp_path, *flags, **keys)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
    assert not list(tmp_path.rglob("*.json"))


BATCHALIGN3_PLAN = """
schema_version = 1
pairing = "same_source_chat"
output = "out"
transcription_exclusion_tokens = ["oh"]
speaker_map = { CHI = "CHI", MOT = "MOT" }
[left]
manifest = "left.json"
artifact_root = "left"
[right]
manifest = "right.json"
artifacts = "right"
[[pairs]]
left = "b.cha"
right = "b.cha"
[pairs.aggregate]
status = "held_out"
reason = "pilot"
[[pairs]]
left = "a.cha"
right = "sub/c.cha"
"""


@pytest.fixture
def pinned(tmp_path):
    write_files(two_runs(tmp_path), {"plan.toml": BATCHALIGN3_PLAN})
    author(tmp_path)
    author(tmp_path, *HUMAN, root="right", output="right.json", run_id="two")
    return tmp_path


def transcribe(folder):
    return chatcompare("compare-runs", "transcribe", "--plan", folder / "plan.toml")


def test_a_batchalign3_plan_runs_unchanged(pinned):
    done = transcribe(pinned)
    report = read_json(f"{done.stdout.splitlines()[-1]}/report.json")
    assert report["manifests"] == [
        read_json(pinned / "left.json"),
        read_json(pinned / "right.json"),
    ]
    assert [pair["aggregate"] for pair in report["pairs"]] == [
        {"status": "held_out", "reason": "pilot"},
        {"status": "included"},
    ]
    assert (report["aggregate"]["wer_rate"], report["aggregate"]["held_out"]) == (1 / 3, 1)
    assert report["unpaired_files"] == {"left": ["sub/c.cha"], "right": ["a.cha"]}
    assert not (pinned / "out/manifests").exists()


def test_a_pinned_side_refuses_any_change(pinned):
    write_files(pinned, {"left/notes.txt": "new", "left/sub/c.cha": "other"})
    (pinned / "left/b.cha").unlink()
    done = transcribe(pinned)
    assert "added: notes.txt\n  removed: b.cha\n  changed: sub/c.cha" in done.stderr
    assert (done.returncode, (pinned / "out").exists()) == (2, False)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"two"', '"one"', "both sides have the run_id"),
        ('"tapes"', '"discs"', "needs equal source_ids"),
        ('"cohort"', '"cohorts"', "right.json: unknown key 'identity.cohorts'"),
        ('"schema_version": 1', '"schema_version": 2', "right.json: schema_version"),
        ("}", "", "right.json:"),
    ],
)
def test_a_wrong_manifest_is_named(pinned, old, new, message):
    write_files(pinned, {"right.json": (pinned / "right.json").read_text().replace(old, new)})
    done = transcribe(pinned)
    assert (done.returncode, message in done.stderr, (pinned / "out").exists()) == (2, True, False)


def test_an_authored_manifest_can_be_pinned(tmp_path):
    write_files(two_runs(tmp_path), {"plan.toml": plan()})
    first = transcribe(tmp_path).stdout
    (left,) = (
        path
        for path in (tmp_path / "out/manifests").iterdir()
        if read_json(path)["run_id"] == "left"
    )
    assert left.stem == blake3(left.read_bytes()).hexdigest()
    write_files(tmp_path, {"plan.toml": plan(left=f'manifest = "{left}"')})
    assert transcribe(tmp_path).stdout == first
