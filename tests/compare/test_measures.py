"""`measures` counts as CLAN does, and its agreement figures are the usual ones."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest
from support import SHARED, chat, needs_shared, read_csv, write_files

import chatcompare
from chatcompare.cli import main

KEYS = {
    "utterances": "utterances",
    "words": "words",
    "mlu": "mlu",
    "different_words": "different_words",
    "intelligible": "intelligible_rate",
}


@pytest.fixture
def compare(tmp_path):
    def compare(left, right, **options):
        write_files(tmp_path, {"left.cha": left, "right.cha": right})
        files = tmp_path / "left.cha", tmp_path / "right.cha"
        return chatcompare.compare_files(*files, "measures", **options)

    return compare


def said(*texts, speaker="CHI"):
    return [f"*{speaker}:\t{text}" for text in texts]


def rows(result):
    return {
        (each["left_speaker"], each["right_speaker"]): each["metrics"]
        for each in result["speaker_agreements"]
    }


def pooled(folder, right="right", **options):
    sides = folder / "left", folder / right, folder / f"out-{right}"
    return chatcompare.compare_folders(*sides, "measures", jobs=1, **options).folder


@pytest.mark.parametrize(
    ("texts", "utterances", "words"),
    [
        (["&-um the &+d dog , 0is barking &=laughs ."], 1, 3),
        (["<the cat> [//] the [/] the dog ."], 1, 2),
        (["um the Uh dog um@o ."], 1, 3),
        (["um .", "0 .", "&=coughs ."], 0, 0),
        (["gonna [: going to] ice+cream ."], 1, 3),
        (["<you know> [e] dog ."], 1, 3),
        (["wanna [: want to] [e] <so [e] a> [/] dog ."], 1, 3),
        (["no [x 3] ."], 1, 1),
        (["a xxx .", "a yyy .", "a www .", "a xxx [e] ."], 0, 0),
        (["<xxx a> [//] a dog ."], 1, 2),
        (["xxx [: dog] ."], 1, 1),
        (["a dog . [+ mlue]", "a dog . [+ bch]"], 1, 2),
        (["I saw +/.", "+, a dog ."], 1, 4),
        (["I saw +/.", "wait .", "+, a dog ."], 3, 5),
        (["I saw .", "+, a dog ."], 2, 4),
        (["xxx saw +/.", "+, a dog ."], 1, 2),
    ],
)
def test_counting_rules(compare, texts, utterances, words):
    lines = [line for text in texts for line in (*said(text), *said("yes .", speaker="MOT"))]
    totals = compare(chat(*lines), chat(*lines), speaker_map={"CHI": "CHI", "MOT": "MOT"})["totals"]
    found = totals["left_utterances"] - len(texts), totals["left_words"] - len(texts)
    assert found == (utterances, words)


def test_an_independent_transcript_is_measured_speaker_by_speaker(compare):
    left = chat(
        *said("the Dog ran .", "the dog (.) &-um fell down .", "xxx .", "www ."),
        *said("oh did he really ?", speaker="MOT"),
    )
    right = chat("*1:\tThe dog ran the dog um fell down .", "*0:\toh did he really ?")
    result = compare(left, right)
    child = rows(result)["CHI", "1"]
    assert [(child[f"left_{key}"], child[f"right_{key}"]) for key in KEYS.values()] == [
        (2, 1),
        (7, 7),
        (3.5, 7),
        (5, 5),
        (2 / 3, 1),
    ]
    (passage,) = result["differences"]
    assert [(c["kind"], c["left_value"], c["right_value"]) for c in passage["changes"]] == [
        ("utterances", "2", "1"),
        ("mlu", "3.5000", "7.0000"),
        ("intelligible_rate", "0.6667", "1.0000"),
    ]


def test_a_speaker_with_no_partner_is_counted_apart(compare):
    left = chat(*said("one two three ."), *said("four .", speaker="MOT"))
    result = compare(left, chat("*PAR0:\tone two three four ."))
    assert (rows(result)["MOT", None]["left_mlu"], rows(result)["MOT", None]["right_mlu"]) == (
        1,
        None,
    )
    assert result["totals"]["without_partner_rate"] == 1 / 8
    assert "1 left speaker(s) have no partner" in result["notes"][0]


@pytest.mark.parametrize("wordless", [chat(), chat("*CHI:\twww . •0_900•")])
def test_a_side_without_words_has_no_figures(tmp_path, wordless):
    for name in ("a.cha", "b.cha"):
        write_files(tmp_path, {f"left/{name}": chat(*said("hi .")), f"right/{name}": wordless})
    aggregate = chatcompare.load_run(pooled(tmp_path)).report["aggregate"]
    assert {aggregate[key] for key in ("mlu_icc", "words_mean_difference", "words_icc")} == {None}
    assert aggregate["notes"][0].startswith("Scored 0 of 2")
    assert "2 right file(s) have no words" in " ".join(aggregate["notes"])


def test_only_the_gem_is_measured(compare):
    left = chat("@G:\tplay", *said("my turn now ."), "@G:\tbook", *said("the end ."))
    right = chat("@G:\tplay", *said("my turn ."), "@G:\tbook", *said("the very end ."))
    child = rows(compare(left, right, gems=["book"]))["CHI", "CHI"]
    assert (child["left_mlu"], child["right_mlu"]) == (2, 3)


def test_swapped_codes_are_pointed_out(tmp_path):
    one, other = (" ".join(f"{letter}{'o' * n}" for n in range(1, 40)) + " ." for letter in "bd")
    left = chat(*said(one), *said(other, speaker="MOT"))
    right = chat(*said(other), *said(one, speaker="MOT"))
    write_files(tmp_path, {"left/a.cha": left, "right/a.cha": right})
    (suspect,) = chatcompare.load_run(pooled(tmp_path)).report["aggregate"]["suspect_pairs"]
    assert suspect["kind"] == "speakers_swapped"
    assert "78 word edits" in suspect["detail"]


def random_corpus(folder):
    chance = random.Random(5)
    words = [first + second for first in "bdgkp" for second in ("a", "ee", "o", "oo")]

    def talk(length):
        return [
            " ".join(chance.choices([*words, "xxx"], k=chance.randint(1, length))) + " ."
            for _ in range(chance.randint(length, 3 * length))
        ]

    for number in range(25):
        lengths = chance.randint(3, 7), chance.randint(6, 11)
        for side in ("left", "right", "other"):
            data = chat(*said(*talk(lengths[0])), *said(*talk(lengths[1]), speaker="MOT"))
            data = data.replace(b"CHI Participant", b"CHI Child")
            write_files(folder, {f"{side}/{number}.cha": data})


@pytest.mark.slow
def test_agreement_equals_pingouins_overall_and_by_role(tmp_path):
    pingouin = pytest.importorskip("pingouin")
    random_corpus(tmp_path)
    folder = pooled(tmp_path)
    aggregate = chatcompare.load_run(folder).report["aggregate"]
    summary = pd.read_csv(Path(folder, "summary.csv"))
    children = summary[summary["role"] == "Child"]
    for table, figures in ((summary, aggregate), (children, aggregate["by_role"]["Child"])):
        for name, key in KEYS.items():
            wide = table[[f"left_{key}", f"right_{key}"]].dropna()
            long = wide.reset_index().melt("index")
            icc = pingouin.intraclass_corr(long, "index", "variable", "value")["ICC"].iloc[1]
            differences = wide.iloc[:, 1] - wide.iloc[:, 0]
            mean, reach = differences.mean(), 1.96 * differences.std()
            suffix = key.removeprefix(name)
            found = [
                figures[f"{name}_{each}{suffix}"]
                for each in ("mean_difference", "lower_limit", "upper_limit", "mean_distance")
            ]
            expected = [mean, mean - reach, mean + reach, differences.abs().mean()]
            assert found == pytest.approx(expected, abs=1e-7)
            assert figures[f"{name}_icc"] == pytest.approx(icc, abs=1e-7)
            low, high = figures[f"{name}_icc_interval"]
            assert low < icc < high
    assert len(aggregate["sample_points"]) == len(summary) == 50


def test_speakers_who_are_all_alike_have_no_icc(tmp_path):
    data = chat(*said("a b .", "c .", "d ."))
    write_files(tmp_path, {f"{side}/{n}.cha": data for side in ("left", "right") for n in range(7)})
    aggregate = chatcompare.load_run(pooled(tmp_path)).report["aggregate"]
    assert [aggregate[f"mlu_{key}"] for key in ("icc", "lower_limit", "upper_limit")] == [
        None,
        0,
        0,
    ]


@pytest.mark.slow
def test_runs_are_ranked_by_their_distance_in_mlu(tmp_path, capsys):
    random_corpus(tmp_path)
    folders = [pooled(tmp_path, side) for side in ("right", "left", "other")]
    assert main(["contrast", *folders, "--json"]) == 0
    distances = [
        each["mlu_mean_distance"] for each in json.loads(capsys.readouterr().out)["ranking"]
    ]
    assert distances[0] == 0 < distances[1] <= distances[2]


@needs_shared
@pytest.mark.slow
def test_real_corpora_give_clans_counts(tmp_path):
    expected = read_csv(SHARED / "clan-mlu.csv")
    found = {}
    for corpus in {row["file"].rpartition("/")[0] for row in expected}:
        source = SHARED / "corpora" / corpus
        folder = chatcompare.compare_folders(source, source, tmp_path, "measures", jobs=1).folder
        for row in read_csv(Path(folder, "summary.csv")):
            counts = row["left_utterances"] or "0", row["left_words"] or "0"
            found[f"{corpus}/{row['left_artifact']}", row["left_speaker"]] = counts
    assert [found[row["file"], row["speaker"]] for row in expected] == [
        (row["utterances"], row["words"]) for row in expected
    ]


@pytest.mark.parametrize(("language", "doubts"), [("zho", 1), ("eng", 0)])
def test_converted_text_that_may_be_unsegmented_is_pointed_out(tmp_path, language, doubts):
    write_files(tmp_path, {"a.cha": chat(*said("我 要 ."), languages=language), "a.txt": "我要。"})
    result = chatcompare.compare_files(tmp_path / "a.cha", tmp_path / "a.txt", "measures")
    assert result["totals"]["pairs_of_unknown_segmentation"] == doubts
    assert sum("segmented" in note for note in result["notes"]) == doubts
