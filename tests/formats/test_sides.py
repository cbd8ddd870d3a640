"""Comparisons whose sides are in other formats."""

import json
import shutil

import pytest
from formats.converting import SAMPLES, textgrid
from support import SHARED, chat, contents, needs_shared, plan, read_csv, read_json, write_files

import chatcompare
from chatcompare.cli import main
from chatcompare.errors import InputError

LEFT = {
    "left/a.cha": chat("*CHI:\tred kite . •0_2000•"),
    "left/day/b.cha": chat("*CHI:\tit can fly . •0_3000•"),
}


def ctm(**recordings):
    return "".join(
        f"{name} 1 {number} 1 {word}\n"
        for name, text in recordings.items()
        for number, word in enumerate(text.split())
    )


def whisper(text, **keys):
    return json.dumps({"segments": [{"text": text}], **keys})


def compare(folder, files, left="left", right="right", mode="transcribe", **keys):
    write_files(folder, files)
    outcome = chatcompare.compare_folders(
        folder / left, folder / right, folder / "out", mode, **keys
    )
    return outcome, read_json(f"{outcome.folder}/report.json")


def names(report):
    return [(pair["left_artifact"], pair["right_artifact"]) for pair in report["pairs"]]


def test_the_format_is_chosen_and_named_and_evidence_points_to_the_converted_file(tmp_path):
    right = {
        "right/a.wav.json": whisper("Red kit."),
        "right/day/b.wav.json": whisper("It can fly!"),
        "right/a.wav.txt": "red kite",
        "right/day/b.wav.txt": "it can fly",
    }
    outcome, report = compare(tmp_path, LEFT | right)
    assert names(report) == [("a.cha", "a.wav.json"), ("day/b.cha", "day/b.wav.json")]
    assert report["aggregate"]["wer_rate"] == 1 / 5
    assert "The right side was read as Whisper JSON" in outcome.describe()
    (row,) = read_csv(f"{outcome.folder}/differences.csv")
    lines = (tmp_path / "out" / row["right_converted"]).read_text().split("\n")
    assert lines[int(row["right_line"]) - 1] == "*PAR0:\tRed kit ."
    assert report["pairs"][0]["right_converted"] == row["right_converted"]

    assert compare(tmp_path, {}, right_format="text")[1]["aggregate"]["wer_rate"] == 0


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "a.rttm"])
def test_each_format_may_be_either_side_and_agrees_with_its_own_chat(tmp_path, name):
    write_files(tmp_path, {f"source/{name}": SAMPLES[name]})
    assert main(["convert", str(tmp_path / "source"), "--output", str(tmp_path / "chat")]) == 0
    for sides in (("source", "chat"), ("chat", f"source/{name}")):
        aggregate = compare(tmp_path, {}, *sides)[1]["aggregate"]
        assert aggregate["left_words"] > 0
        assert aggregate["wer_rate"] == 0


def test_two_single_files_are_one_pair_whatever_their_names(tmp_path):
    files = LEFT | {"x.cha": chat("*CHI:\tred ."), "y.ctm": ctm(z="red"), "heard": "red"}
    for right, keys in (("x.cha", {}), ("y.ctm", {}), ("heard", {"right_format": "text"})):
        assert (
            compare(tmp_path, files, "left/a.cha", right, **keys)[1]["aggregate"]["wer_rate"] == 0.5
        )
        paths = tmp_path / "left/a.cha", tmp_path / right
        assert chatcompare.compare_files(*paths, **keys)["speaker_map"].keys() == {"CHI"}


def test_an_edit_to_one_recording_of_a_file_computes_one_pair(tmp_path):
    outcome, _ = compare(tmp_path, LEFT | {"all.ctm": ctm(a="red", b="it")}, right="all.ctm")
    assert (outcome.computed, outcome.reused) == (2, 0)
    outcome, report = compare(tmp_path, {"all.ctm": ctm(b="it", a="red kite")}, right="all.ctm")
    assert (outcome.computed, outcome.reused, report["aggregate"]["wer_rate"]) == (1, 1, 2 / 5)


def test_a_recording_that_one_ctm_lacks_counts_as_deletions(tmp_path):
    outcome, report = compare(tmp_path, LEFT | {"a.ctm": ctm(a="red kite")}, right="a.ctm")
    assert (report["aggregate"]["wer_rate"], report["absent_recordings"]) == (3 / 5, ["day/b.cha"])
    assert "1 left recording(s) are not in the right file" in outcome.describe()
    outcome, report = compare(tmp_path, {}, right="a.ctm", scope="shared")
    assert (report["aggregate"]["wer_rate"], report["unpaired_files"]["left"]) == (0, ["day/b.cha"])
    assert "and were left out: day/b.cha" in outcome.describe()
    assert compare(tmp_path, {"a.ctm": ""}, right="a.ctm")[1]["aggregate"]["wer_rate"] == 1
    # STM can write an empty recording, so one that it lacks is missing.
    _, report = compare(tmp_path, {"a.stm": "a 1 s 0 2 red kite\n"}, right="a.stm")
    assert report["unpaired_files"]["left"] == ["day/b.cha"]


def test_a_recording_pairs_by_its_id_or_else_by_its_files_name(tmp_path):
    left = {"left/a.txt": "red", "left/b.txt": "kite"}
    for ids, partners in (("ba", "ab"), ("xy", "xy"), ("xx", "ab")):
        words = "kite red" if ids == "ba" else "red kite"
        rows = zip("ab", ids, words.split(), strict=True)
        right = {f"right/{name}.ctm": ctm(**{key: word}) for name, key, word in rows}
        _, report = compare(tmp_path, left | right)
        assert [name for _, name in names(report)] == [f"{each}.ctm" for each in partners]
        assert report["aggregate"]["wer_rate"] == 0


def test_a_bad_file_is_an_unpairable_pair_and_the_others_go_on(tmp_path):
    right = {"right/a.ctm": ctm(a="red") + "a 1 x 1 kite\n", "right/day/b.ctm": ctm(b="it can")}
    outcome, report = compare(tmp_path, LEFT | right)
    assert (outcome.exit_code, report["aggregate"]["wer_rate"]) == (2, 1 / 3)
    reason = report["pairs"][0]["outcome"]["reason"]
    assert (reason["kind"], reason["diagnostics"][0]["line"]) == ("artifact_parse", 2)
    assert "right file a.ctm:2: the start 'x'" in outcome.describe()

    _, report = compare(tmp_path, {"all.ctm": right["right/a.ctm"]}, right="all.ctm")
    assert (report["aggregate"]["unpairable"], report["absent_recordings"]) == (2, [])


def test_two_candidates_are_named(tmp_path):
    right = dict.fromkeys(("right/a.txt", "right/a.wav.txt", "right/day/b.txt"), "red")
    assert "pair with a.txt or a.wav.txt" in compare(tmp_path, LEFT | right)[0].describe()


def test_a_speaker_map_may_use_names_as_written(tmp_path):
    left = chat("*CHI:\tred kite .", "*MOT:\tit flies .")
    grid = textgrid({"MOT*": [(0, 1, "red kite")], "Speaker 1": [(1, 2, "it flies")]})
    files = {"left/a.cha": left, "right/a.TextGrid": grid}
    for speaker_map, wer in (
        ({"CHI": "MOT*", "MOT": "Speaker 1"}, 0),
        ({"MOT": "MOT*", "CHI": "Speaker_1"}, 1),
    ):
        assert compare(tmp_path, files, speaker_map=speaker_map)[1]["aggregate"]["wer_rate"] == wer
    paths = (tmp_path / name for name in files)
    result = chatcompare.compare_files(*paths, speaker_map={"MOT": "Speaker 1"})
    assert result["speaker_map"] == {"MOT": "Speaker_1"}


def test_a_side_with_no_language_takes_the_others(tmp_path):
    files = {"left/a.cha": chat("*CHI:\tılık .", languages="tur"), "right/a.txt": "ILIK"}
    assert compare(tmp_path, files)[1]["aggregate"]["wer_rate"] == 0
    assert compare(tmp_path, files, language="en")[1]["aggregate"]["wer_rate"] == 1


def test_plans_and_flags_take_format_and_tiers(tmp_path, monkeypatch):
    grid = textgrid({"words": [(0, 1, "blue")], "ort": [(0, 2, "red kite")]})
    files = {"right/a.TextGrid": grid, "right/a.json": whisper("no")}
    files["p.toml"] = plan(right='format = "textgrid"\ntiers = ["ort"]')
    monkeypatch.chdir(write_files(tmp_path, LEFT | files))
    flags = "--left left --right right --output out --right-format textgrid --right-tiers ort"
    for arguments in (flags, "--plan p.toml"):
        assert main(["compare-runs", "transcribe", *arguments.split()]) == 0
        assert read_json("out/latest/transcribe/report.json")["aggregate"]["wer_rate"] == 0


@pytest.mark.parametrize(
    ("name", "keys", "message"),
    [
        ("a.wav", {}, r"right\.artifacts.*the formats are chat \(\.cha\), whisper"),
        ("a.txt", {"right_format": "ctm"}, r"no file has the format ctm \(\.ctm\)"),
        ("a.txt", {"right_tiers": ["t"]}, r"right\.tiers: plain text has no tiers"),
        ("a.txt", {"language": "Elvish"}, "'Elvish' is not a language"),
    ],
)
def test_bad_settings_are_refused(tmp_path, name, keys, message):
    with pytest.raises(InputError, match=message):
        compare(tmp_path, LEFT | {f"right/{name}": "red"}, **keys)


def test_converted_files_are_restored_and_pruned_and_a_dry_run_writes_none(tmp_path):
    write_files(tmp_path, LEFT | {"right/a.txt": "red"})
    sides = [f"--{side}={tmp_path / side}" for side in ("left", "right")]
    assert (
        main(["compare-runs", "transcribe", *sides, f"--output={tmp_path}/out", "--dry-run"]) == 0
    )
    assert not (tmp_path / "out").exists()

    compare(tmp_path, {})
    converted = tmp_path / "out/converted"
    first = contents(converted)
    write_files(converted, dict.fromkeys(first, "edited"))
    assert compare(tmp_path, {})[0].computed == 0
    assert contents(converted) == first
    assert contents(tmp_path / "out/kept/edited/converted") == dict.fromkeys(first, b"edited")
    shutil.rmtree(converted)
    compare(tmp_path, {})
    assert contents(converted) == first

    _, report = compare(tmp_path, {"right/a.txt": "red kite"})
    assert main(["prune", str(tmp_path / "out"), "--keep", "1"]) == 0
    assert [f"converted/{name}" for name in contents(converted)] == [
        report["pairs"][0]["right_converted"]
    ]


@needs_shared
def test_meetevals_example_has_its_known_cpwer(tmp_path):
    folder = SHARED / "formats/meeteval"
    _, report = compare(tmp_path, {}, folder / "ref.stm", folder / "hyp.stm", speakers="infer")
    assert report["aggregate"]["wer_rate"] == 25 / 92


@needs_shared
@pytest.mark.slow
def test_a_recognisers_ctm_and_nlp_have_the_same_words(tmp_path):
    folder = SHARED / "corpora/earnings21"
    aggregate = compare(tmp_path, {}, folder / "rev-kaldi", folder / "rev-kaldi-ctm")[1][
        "aggregate"
    ]
    assert (aggregate["included"], aggregate["wer_rate"]) == (11, 0)


def test_a_single_file_may_be_pinned(tmp_path):
    write_files(tmp_path, LEFT | {"all.ctm": ctm(a="red", b="it")})
    identity = {"kind": "machine", "implementation": "i", "command": "c", "build": "b"}
    manifest = tmp_path / "m.json"
    chatcompare.author_manifest(
        tmp_path / "all.ctm", manifest, run_id="asr", source_id="s", identity=identity
    )
    assert compare(tmp_path, {}, right="all.ctm", right_manifest=manifest)[0].computed == 2
    with pytest.raises(InputError, match=r"changed: all\.ctm"):
        compare(tmp_path, {"all.ctm": ctm(a="kite")}, right="all.ctm", right_manifest=manifest)
