"""Which files pair when their names are not equal."""

import unicodedata

import pytest

from chatcompare.errors import InputError
from chatcompare.runs.listing import Source
from chatcompare.runs.pairing import PairingRules, Transcripts, pair_files


def side(names, **options):
    sources = {name: Source(name, name, 0, "") for name in names.split()}
    return Transcripts(sources, (".cha", ".json", ".ctm"), **options)


def pairing(left, right, match="path"):
    left, right = (side(each) if isinstance(each, str) else each for each in (left, right))
    rules = PairingRules("plan", [], match, [], [], {})
    return pair_files(rules, {"left": left, "right": right}, str)


def pairs(*arguments):
    return {pair.left: pair.right for pair in pairing(*arguments).pairs}


@pytest.mark.parametrize(
    ("left", "right"),
    [
        ("a.cha", "a.wav.words.json"),
        ("a.gold.cha", "a.asr.cha"),
        ("d.1/a.cha d.2/a.cha", "d.1/a.json d.2/a.json"),
        ("v.1.cha v.2.cha", "v.1.wav.json v.2.wav.json"),
        ("a.cha a.b.cha", "a.json a.b.json"),
        ("A.cha a.cha", "A.json a.json"),
        ("Café.cha", unicodedata.normalize("NFD", "café.mp3.json")),
    ],
)
def test_names_pair_without_their_suffixes(left, right):
    assert pairs(left, right) == dict(zip(left.split(), right.split(), strict=True))


@pytest.mark.parametrize(
    ("left", "right"),
    [("v.1.cha", "v.2.json"), ("ann.june.cha", "ann.july.cha"), ("d/b.cha", "e/b.json")],
)
def test_other_recordings_do_not(left, right):
    found = pairing(f"ann.may.cha {left}", f"ann.may.cha {right}")
    assert found.unpaired == {"left": [left], "right": [right]}


def test_match_by_name_looks_past_folders():
    assert pairs("d/b.cha", "e/b.json", "name") == {"d/b.cha": "e/b.json"}


def test_with_two_candidates_neither_pairs_and_both_are_named():
    found = pairing("a.cha b.cha", "a.json a.wav.json b.json")
    assert found.unpaired == {"left": ["a.cha"], "right": ["a.json", "a.wav.json"]}
    with pytest.raises(InputError, match=r"a\.cha on the left could pair with a\.json or a\.wav"):
        pairing("a.cha", "a.json a.wav.json")


def test_two_single_files_are_one_pair():
    assert pairs(side("x.cha", is_one_file=True), side("y", is_one_file=True)) == {"x.cha": "y"}


def test_recordings_of_one_file_pair_by_id_and_the_rest_get_its_stand_in():
    right = side("a.ctm z.ctm all.ctm", is_one_file=True, stand_in="all.ctm")
    found = pairing("day/a.cha day/b.cha", right)
    assert [pair.right for pair in found.pairs] == ["a.ctm", "all.ctm"]
    assert (found.absent, found.unpaired) == (["day/b.cha"], {"left": [], "right": ["z.ctm"]})
    with pytest.raises(InputError, match="files pair by path"):
        pairing("b.cha c.cha", right)
