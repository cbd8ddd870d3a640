"""A file that lacks what a mode needs never helps a run, in a ranking or at a gate."""

import pytest
from support import annotated, chat, write_files

import chatcompare

_WORDS, _TAGS, _TREE, _TIMES = annotated("we saw two kites")
WHOLE = chat(f"{_WORDS} •0_400•", _TAGS, _TREE, _TIMES)
EMPTY, BARE, UNHEARD = chat(), chat(_WORDS), chat("*CHI:\twww .")


def compared(folder, mode, name, second_file, **keys):
    left = write_files(folder / "left", {"a.cha": WHOLE, "b.cha": WHOLE})
    right = write_files(folder / name, {"a.cha": WHOLE, "b.cha": second_file})
    return chatcompare.compare_folders(left, right, folder / "out", mode, jobs=1, **keys)


@pytest.mark.parametrize(
    ("mode", "lacking"),
    [("morphotag", BARE), ("diarize", BARE), ("coding", UNHEARD), ("measures", EMPTY)],
)
def test_a_file_with_no_figure_costs_the_rank(tmp_path, mode, lacking):
    runs = [compared(tmp_path, mode, *each) for each in (("lazy", lacking), ("whole", WHOLE))]
    result = chatcompare.contrast_runs(*(each.folder for each in runs))
    ranks = {each["name"]: (each["rank"], each["lacks"]) for each in result["ranking"]}
    assert (ranks, result["pairs"]) == ({"whole": (1, []), "lazy": (None, ["b.cha"])}, 1)


def test_losing_a_speaker_does_not_win_a_ranking_by_measures(tmp_path):
    child, mother = "*CHI:\twe saw two kites .", "*MOT:\tthey flew very high up there ."
    versions = {
        "left": chat(child, mother),
        "lazy": chat(child),
        "whole": chat(child, "*MOT:\tthey flew ."),
    }
    left, *rights = (
        write_files(tmp_path / name, {"a.cha": WHOLE, "b.cha": text})
        for name, text in versions.items()
    )
    runs = [chatcompare.compare_folders(left, each, tmp_path / "o", "measures") for each in rights]
    result = chatcompare.contrast_runs(*(each.folder for each in runs))
    ranks = {each["name"]: (each["rank"], each["lacks"]) for each in result["ranking"]}
    assert ranks == {"whole": (1, []), "lazy": (None, ["b.cha"])}


def test_a_percentage_is_refused_as_the_limit_of_a_rate(tmp_path):
    with pytest.raises(chatcompare.InputError, match=r"would be 1500%; for 15% write 0\.15"):
        compared(tmp_path, "transcribe", "lazy", EMPTY, at_most={"wer_rate": 15})


@pytest.mark.parametrize(
    ("mode", "figure", "lacking", "passes"),
    [
        ("transcribe", "wer_rate", EMPTY, True),
        ("transcribe", "by_role.Participant.wer_rate", EMPTY, True),
        ("transcribe", "speaker_attribution_rate", EMPTY, False),
        ("morphotag", "pos_agreement_rate", BARE, False),
        ("morphotag", "tokenization_agreement_rate", BARE, True),
        ("align", "within_20_ms_rate", BARE, False),
        ("align", "start_delta_p95_ms", EMPTY, False),
        ("align", "recall_20_ms_rate", BARE, True),
        ("diarize", "der_rate", EMPTY, True),
        ("diarize", "der_rate", BARE, False),
        ("coding", "word_agreement_rate", UNHEARD, False),
        ("coding", "speaker_agreement_rate", EMPTY, False),
        ("measures", "mlu_mean_distance", EMPTY, False),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_gate_fails_unless_its_figure_charges_the_lack(tmp_path, mode, figure, lacking, passes):
    outcome = compared(tmp_path, mode, "lazy", lacking, at_least={figure: 0})
    (gate,) = chatcompare.load_run(outcome.folder).report["gates"]
    assert gate["reason"] == (None if passes else "1 left file(s) are not in the figure: b.cha")


@pytest.mark.parametrize(
    ("mode", "figure", "value"),
    [
        ("transcribe", "wer_rate", 0.5),
        ("morphotag", "tokenization_agreement_rate", 0.5),
        ("align", "recall_20_ms_rate", 0.5),
        ("diarize", "missed_rate", 0.5),
        ("coding", "word_agreement_rate", 0.5),
        ("measures", "right_files_without_words", 1),
    ],
)
def test_an_empty_file_is_charged_under_a_speaker_map_too(tmp_path, mode, figure, value):
    keys = {"speaker_map": {"CHI": "CHI"}, "alignment": {"words": "matching"}}
    outcome = compared(tmp_path, mode, "lazy", EMPTY, **keys)
    figures = chatcompare.load_run(outcome.folder).report["aggregate"]
    assert (figures["included"], figures[figure]) == (2, value)
