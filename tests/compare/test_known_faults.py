"""Mistakes that other scoring tools have made."""

import random
import resource
from pathlib import Path

import pytest
import support
from support import chat, read_csv, read_json, write_files

import chatcompare


def run_folder(tmp_path, **pairs):
    for name, (left, right) in pairs.items():
        write_files(tmp_path, {f"left/{name}.cha": chat(*left), f"right/{name}.cha": chat(*right)})
    return Path(
        chatcompare.compare_folders(tmp_path / "left", tmp_path / "right", tmp_path / "out").folder
    )


def test_the_corpus_rate_is_not_a_mean_of_rates(tmp_path):
    nine = ["*CHI:\ta b c d e f g h i ."]
    folder = run_folder(tmp_path, one=(["*CHI:\tup ."], ["*CHI:\tcup ."]), two=(nine, nine))
    assert read_json(folder / "report.json")["aggregate"]["wer_rate"] == 1 / 10


def test_an_empty_side_has_no_rate_but_keeps_its_count(tmp_path):
    same = ["*CHI:\ta b c d ."]
    folder = run_folder(tmp_path, one=(["*CHI:\t0 ."], ["*CHI:\tbye now ."]), two=(same, same))
    row = read_csv(folder / "summary.csv")[0]
    assert (row["insertions"], row["left_words"], row["wer_rate"]) == ("2", "0", "")
    assert read_json(folder / "report.json")["aggregate"]["wer_rate"] == 2 / 4


def test_every_output_breaks_a_tie_alike(tmp_path):
    folder = run_folder(tmp_path, one=(["*CHI:\twet paint ."], ["*CHI:\tpaint dries ."]))
    report = read_json(folder / "report.json")
    name = report["pairs"][0]["pair_id"] + ".json"
    kinds = ("substitution", "deletion", "insertion")
    tables = [
        report["aggregate"],
        report["pairs"][0]["outcome"]["result"]["totals"],
        read_json(folder / "pairs" / name)["outcome"]["result"]["speaker_agreements"][0]["metrics"],
        read_csv(folder / "summary.csv")[0],
        read_csv(folder / "pairs.csv")[0],
    ]
    changes = [
        each["kind"] for each in read_json(folder / "review" / name)["differences"][0]["changes"]
    ]
    assert len(changes) == 2
    for table in tables:
        assert [int(table[f"{kind}s"]) for kind in kinds] == list(map(changes.count, kinds))


def test_words_do_not_match_across_speakers(compare):
    totals = compare(
        ["*CHI:\tmy turn .", "*MOT:\tplease wait ."], ["*CHI:\tmy turn please .", "*MOT:\twait ."]
    )["totals"]
    assert (totals["wer_rate"], totals["speaker_blind_wer_rate"]) == (2 / 4, 0)


def test_chinese_is_not_scored_on_its_segmentation(compare):
    sides = "*CHI:\t你 要 睇 video .", "*CHI:\t你要 買 video ."
    assert compare(*sides)["totals"]["wer_rate"] == 1 / 4
    assert compare(*sides, transcription={"unit": "word"})["totals"]["wer_rate"] == 3 / 4


@pytest.mark.slow
def test_one_long_speaker_is_aligned_in_ordinary_memory(tmp_path):
    left = [f"w{number}" for number in random.Random(1).choices(range(3000), k=140_000)]
    right = [word if index % 100 else f"new{index}" for index, word in enumerate(left)]
    for side, words in (("left", left), ("right", right)):
        lines = (f"*CHI:\t{' '.join(words[at : at + 10])} ." for at in range(0, len(words), 10))
        write_files(tmp_path, {f"{side}/long.cha": chat(*lines)})

    def cap_memory():
        resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))

    for mode, count in (("transcribe", "wer_numerator"), ("morphotag", "tokenization_differing")):
        folders = ("--left", "left", "--right", "right", "--output", "out")
        support.chatcompare(
            "compare-runs", mode, *folders, "--jobs", 1, cwd=tmp_path, preexec_fn=cap_memory
        )
        assert read_json(tmp_path / "out/latest" / mode / "report.json")["aggregate"][count] == 1400


def test_a_retrace_keeps_words_and_tags_in_step(compare):
    lines = ["*CHI:\tmy hat [/] my hat fell .", "%mor:\tdet|my det|my noun|hat verb|fall ."]
    rows = compare(lines, lines, "morphotag")["tokens"]
    assert [(row["left_text"], row["left_annotation_state"]) for row in rows] == [
        (word, "morphology_only") for word in ("my", "my", "hat", "fell")
    ]


def test_one_bad_utterance_does_not_lose_the_file(compare):
    good = ["*CHI:\tlook .", "%mor:\tverb|look ."]
    lines = [*good, "*CHI:\twet paint .", "%mor:\tnoun|paint .", *good]
    result = compare(lines, lines, "morphotag")
    assert (result["axes"]["tokenization"]["comparable"], result["axes"]["pos"]["comparable"]) == (
        4,
        2,
    )
    assert result["left_warnings"] == [{"kind": "mor_misaligned", "count": 1, "lines": [8]}]
    assert [passage["left_line"] for passage in result["differences"]] == [7]


def parsed(noun, tree):
    return [
        f"*CHI:\ta {noun} fell .",
        f"%mor:\tdet|a noun|{noun} verb|fall .",
        f"%gra:\t{tree} 4|3|PUNCT",
    ]


def differing(result):
    return result["axes"]["tokenization"]["differing"], result["axes"]["dependency_head"][
        "differing"
    ]


def test_dependencies_are_scored_despite_other_text_or_a_second_root(compare):
    left = parsed("hat", "1|2|DET 2|3|NSUBJ 3|0|ROOT")
    assert differing(compare(left, parsed("cat", "1|2|DET 2|3|NSUBJ 3|0|ROOT"), "morphotag")) == (
        1,
        0,
    )
    assert differing(compare(left, parsed("cat", "1|2|DET 2|0|NSUBJ 3|0|ROOT"), "morphotag")) == (
        1,
        1,
    )


def test_the_way_that_the_root_is_written_is_no_difference(compare):
    left, right = (parsed("hat", f"1|2|DET 2|{head}|ROOT 3|2|ACL") for head in (0, 3))
    assert differing(compare(left, right, "morphotag")) == (0, 0)
