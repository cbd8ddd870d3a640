import re
from pathlib import Path

import pytest
from support import plan, read_json, two_runs, write_files

import chatcompare
from chatcompare.runs.pairing import glob_test


def report_of(folder, text):
    write_files(folder, {"plan.toml": text})
    return read_json(Path(chatcompare.run_plan(folder / "plan.toml").folder) / "report.json")


def pairs(report):
    return [(pair["left_artifact"], pair["right_artifact"]) for pair in report["pairs"]]


def pair(left, right=None, more=""):
    return f'[[pairs]]\nleft = "{left}"\nright = "{right or left}"\n{more}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            plan(top="exclusion_token = []"),
            "unknown key 'exclusion_token'; the nearest valid one is 'exclusion_tokens'",
        ),
        (plan(top="collar_ms = 5"), "unknown key 'collar_ms'; it belongs in the table diarization"),
        (plan(left='runid = "x"'), "unknown key 'left.runid'; the nearest valid one is 'run_id'"),
        (plan(pair("a.cha", more="grop = 1")), "'pairs[0].grop'; the nearest valid one is 'group'"),
        (plan().replace('output = "out"', ""), "the key 'output' is missing"),
        (plan().replace("= 1", "= 2"), "schema_version: version 2"),
        (plan().replace('"out"', '"left/out"'), "output: writing to"),
        (plan().replace('"right"', '"rite"'), "right.artifacts: "),
        (plan(top="match = path"), "not valid TOML"),
        (plan(top='match = "stem"'), "match: should be 'path', 'name' or 'pid', not 'stem'"),
        (plan(top="speaker_map = {}"), "speaker_map: must not be empty"),
        (plan(top='speaker_map = { A = "X", B = "X" }'), "one-to-one"),
        (
            plan(top='exclusion_tokens = ["you know"]'),
            "exclusion_tokens[0]: 'you know' must be one word",
        ),
        (plan('[transcription]\nnormalize = ["numbers"]'), "transcription.normalize[0]"),
        (plan(left='manifest = "none.json"'), "left.manifest: "),
        (plan(pair("../right/a.cha")), "pairs[0].left: '../right/a.cha' must be relative"),
        (
            plan(pair("aa.cha")),
            "pairs[0].left: there is no aa.cha in the left run; the nearest is 'a.cha'",
        ),
        (plan(pair("a.cha"), pair("b.cha", "a.cha")), "pairs[1].right: a.cha is already in a pair"),
        (plan(pair("a.cha", more='aggregate = { status = "held_out" }')), "reason"),
        (plan(pair("a.cha", more='aggregate = { status = "held_out", reason = " " }')), "blank"),
        (plan('[[held_out]]\nleft = "z.cha"\nreason = "x"'), "held_out[0].left: no pair"),
        (plan('[groups]\nolder = ["teens/*"]'), "groups.older: no pair"),
        (plan(top='ignore = ["*"]'), "no .cha files pair by path"),
    ],
)
def test_a_wrong_plan_names_the_key_and_writes_nothing(tmp_path, text, message):
    with pytest.raises(chatcompare.InputError, match=rf"plan\.toml: .*{re.escape(message)}"):
        report_of(two_runs(tmp_path), text)
    assert not list(tmp_path.rglob("out"))


def test_matching_by_path_name_and_pid(tmp_path):
    two_runs(tmp_path)
    (tmp_path / "right/a.cha").rename(tmp_path / "right/A.CHA")
    (tmp_path / "right/b.cha").rename(tmp_path / "right/renamed.cha")
    (tmp_path / "right/sub/c.cha").rename(tmp_path / "right/c.cha")
    write_files(tmp_path, {"left/._a.cha": b"\0\5", "left/a.wav": b""})
    by_path, by_name, by_pid = (
        report_of(tmp_path, plan(top=f'match = "{how}"')) for how in ("path", "name", "pid")
    )
    assert pairs(by_path) == [("a.cha", "A.CHA")]
    assert by_path["unpaired_files"] == {
        "left": ["b.cha", "sub/c.cha"],
        "right": ["c.cha", "renamed.cha"],
    }
    assert by_path["ignored_files"] == {"left": [], "right": []}
    assert pairs(by_name) == [("a.cha", "A.CHA"), ("sub/c.cha", "c.cha")]
    assert pairs(by_pid) == [("a.cha", "A.CHA"), ("b.cha", "renamed.cha"), ("sub/c.cha", "c.cha")]


@pytest.mark.parametrize("how", ["name", "pid"])
def test_a_key_must_be_unique_unless_the_plan_settles_it(tmp_path, how):
    write_files(two_runs(tmp_path), {"left/old/a.cha": (tmp_path / "left/a.cha").read_bytes()})
    with pytest.raises(chatcompare.InputError, match=r"a\.cha and old/a\.cha on the left"):
        report_of(tmp_path, plan(top=f'match = "{how}"'))
    assert len(pairs(report_of(tmp_path, plan(top=f'match = "{how}"\nignore = ["old"]')))) == 3


def test_listed_pairs_override_matched_ones(tmp_path):
    report = report_of(
        two_runs(tmp_path), plan(pair("./b.cha", "a.cha", 'group = "odd"'), top='match = "path"')
    )
    assert pairs(report) == [("b.cha", "a.cha"), ("sub/c.cha", "sub/c.cha")]
    assert list(report["aggregate"]["by_group"]) == ["odd"]


def test_both_roots_may_be_one_folder(tmp_path):
    text = plan(pair("a.cha", "b.cha")).replace('"right"', '"left"')
    assert report_of(two_runs(tmp_path), text)["aggregate"]["wer_rate"] == 1 / 4


def test_a_plan_reads_alike_with_a_bom_and_crlf(tmp_path):
    saved = "\ufeff" + plan().replace("\n", "\r\n")
    assert report_of(two_runs(tmp_path), saved) == report_of(tmp_path, plan())


@pytest.mark.parametrize(
    ("pattern", "fitting"),
    [
        ("a.cha", ["a.cha", "old/a.cha"]),
        ("/a.cha", ["a.cha"]),
        ("old", ["old/a.cha", "x/old/b.CHA"]),
        ("old/*", ["old/a.cha"]),
        ("**/old/*.cha", ["old/a.cha", "x/old/b.CHA"]),
    ],
)
def test_patterns(pattern, fitting):
    assert (
        list(filter(glob_test([pattern]), ["a.cha", "old/a.cha", "x/old/b.CHA", "bold.cha"]))
        == fitting
    )


def test_two_bare_folders_are_the_plan_of_all_defaults(tmp_path):
    two_runs(tmp_path, ["a.cha", "b/c.cha"])
    folders = [tmp_path / name for name in ("left", "right", "out")]
    bare = chatcompare.compare_folders(*folders)
    assert chatcompare.compare_folders(*folders, ignore=[]).folder == bare.folder
    for keys in ({}, {"ignore": []}):
        with pytest.raises(chatcompare.InputError, match=r": right\.artifacts: '' is not a path"):
            chatcompare.compare_folders(folders[0], "", folders[2], **keys)


def test_a_windows_path_in_double_quotes_gets_its_mend(tmp_path):
    write_files(tmp_path, {"plan.toml": plan().replace('"left"', '"C:\\Users\\me"')})
    with pytest.raises(
        chatcompare.InputError, match="write a Windows path with / or in 'single quotes'"
    ):
        chatcompare.run_plan(tmp_path / "plan.toml")
