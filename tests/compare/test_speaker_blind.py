"""What is reported where the sides agree on the words more than on who said them."""

import random

import pytest
from support import chat, read_csv, read_json, write_files

import chatcompare

MOTHER, CHILD = "shall we feed the ducks", "yes the big duck"


@pytest.fixture
def report(tmp_path):
    def report(left, right):
        left = chat(*left).replace(b"CHI Participant", b"CHI Target_Child")
        write_files(tmp_path, {"left/a.cha": left, "right/a.cha": chat(*right)})
        run = chatcompare.compare_folders(tmp_path / "left", tmp_path / "right", tmp_path / "out")
        rows = read_csv(f"{run.folder}/summary.csv")
        return read_json(f"{run.folder}/report.json")["aggregate"], rows

    return report


def test_a_side_with_one_voice_leads_with_the_blind_figure(report):
    pooled, rows = report(
        [f"*MOT:\t{MOTHER} .", f"*CHI:\t{CHILD} ."],
        ["*PAR0:\tso shall we feed the ducks then yes a big duck ."],
    )
    assert pooled["headline"][0] == "speaker_blind_wer"
    assert "the right does not tell speakers apart" in " ".join(pooled["notes"])
    assert "On the target child's 4 words it is 25.0%." in pooled["notes"]
    assert {row["left_speaker"]: row["speaker_blind_wer_numerator"] for row in rows} == {
        "MOT": "2",
        "CHI": "1",
    }
    assert pooled["speaker_attribution_rate"] == 5 / 9
    assert pooled["top_deletions"] == []


def test_wrong_speakers_are_changes_of_their_own(compare):
    result = compare(
        [f"*MOT:\t{MOTHER} .", f"*CHI:\t{CHILD} .", "*MOT:\tgood ."],
        ["*MOT:\tshall we feed the ducks yes .", "*CHI:\tthe pig duck .", "*MOT:\tgood ."],
    )
    changes = [each for passage in result["differences"] for each in passage["changes"]]
    assert [(each["kind"], each["left_text"], each.get("right_value")) for each in changes] == [
        ("speaker", "yes", "MOT"),
        ("substitution", "big", None),
    ]
    first = result["differences"][0]
    assert (first["left_speaker"], first["right_speaker"]) == ("CHI", "MOT")


def test_few_wrong_speakers_leave_the_headline_alone(report):
    pooled, _ = report(
        [f"*MOT:\t{MOTHER} .", f"*CHI:\t{CHILD} ."],
        ["*MOT:\tcan I see a goose yes .", "*CHI:\tthe big duck ."],
    )
    assert (pooled["headline"][0], pooled["wer_numerator"]) == ("wer", 7)


def test_swapped_codes_are_charged_and_pointed_out(report):
    pooled, _ = report(
        [f"*MOT:\t{MOTHER} .", f"*CHI:\t{CHILD} ."], [f"*CHI:\t{MOTHER} .", f"*MOT:\t{CHILD} ."]
    )
    (suspect,) = pooled["suspect_pairs"]
    assert (suspect["kind"], pooled["wer_numerator"]) == ("speakers_swapped", 10)
    assert 'speakers = "infer"' in suspect["detail"]


def words(seed, count):
    chance = random.Random(seed)
    return ["".join(chance.choices("abcdefg", k=4)) for _ in range(count)]


def said(speaker, spoken):
    return f"*{speaker}:\t{' '.join(spoken)} ."


@pytest.mark.parametrize(
    ("right", "kinds"),
    [
        ([said("PAR0", words(1, 50) + words(2, 50))], []),
        ([said("CHI", words(1, 35))], ["incomplete"]),
        ([said("CHI", words(3, 35))], ["mispaired"]),
        ([said("CHI", words(1, 50) + ["um"] * 40), said("MOT", words(2, 50))], []),
    ],
)
def test_suspects_are_judged_on_the_words_alone(report, right, kinds):
    left = [said("CHI", words(1, 50) + ["&-um"] * 40), said("MOT", words(2, 50))]
    assert [each["kind"] for each in report(left, right)[0]["suspect_pairs"]] == kinds
