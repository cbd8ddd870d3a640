"""Real transcripts against what a recogniser or a second transcriber would write."""

import random
import re
from itertools import combinations

import pytest
from support import SHARED, chat, needs_shared, read_csv, read_json, write_files

import chatcompare

pytestmark = [needs_shared, pytest.mark.slow]

ENNI = SHARED / "corpora/enni-ud/with-wor"
ITEM = r"(<[^<>]*>|[^\s<>]+)\s*"


def heard(tier, is_verbatim):
    """The words of a main tier, found without the project's reader."""
    text = re.sub(
        r"\x15.*?\x15|\[(?!/|: |e\])[^\]]*\]|\([\d.:]+\)|(?<!\S)(?:\+|&[=*]|0)\S*", " ", tier
    )
    text = re.sub("↫(.*?)↫", r"&+\1 ", text)
    if is_verbatim:
        text = re.sub(r"\[[^\]]*\]|\(\w*\)|&[-+~]?", "", text)
    else:
        text = re.sub(ITEM + r"\[: ([^\]]*)\]", r"<\2>", text)
        text = re.sub(r"<([^<>]*)>(?!\s*\[)", r"\1", text)
        while (shorter := re.sub(ITEM + r"\[(?:/[/?-]*|e)\]", "", text)) != text:
            text = shorter
        text = re.sub(r"&\S+|[()]", "", text)
    words = re.findall(r"\w[\w'-]*", re.sub(r"[_+]", " ", re.sub(r"@\S+|[:^]", "", text)))
    return [word for word in words if word not in ("xxx", "yyy", "www")]


def recognised(folder, is_verbatim, error_rate=0):
    """Write ENNI as a recogniser would, and give the number of words replaced."""
    chance, replaced = random.Random(1), 0
    for path in sorted(ENNI.glob("*.cha")):
        codes, lines = {}, []
        for code, tier in re.findall(r"^\*(\w+):(.*(?:\n\t.*)*)", path.read_text("utf-8"), re.M):
            words = [
                "misheard" if chance.random() < error_rate else word
                for word in heard(tier, is_verbatim)
            ]
            replaced += words.count("misheard")
            if words:
                lines.append(f"*PAR{codes.setdefault(code, len(codes))}:\t{' '.join(words)} .")
        write_files(folder, {path.name: chat(*lines)})
    return replaced


@pytest.mark.parametrize(
    ("is_verbatim", "error_rate", "tolerance"),
    [(True, 0, 0.0005), (False, 0, 0.0005), (True, 0.05, 0.001), (False, 0.05, 0.001)],
)
def test_only_a_recognisers_errors_are_charged(tmp_path, is_verbatim, error_rate, tolerance):
    planted = recognised(tmp_path / "right", is_verbatim, error_rate)
    run = chatcompare.compare_folders(ENNI, tmp_path / "right", tmp_path / "out")
    pooled = read_json(f"{run.folder}/report.json")["aggregate"]
    assert abs(pooled["wer_numerator"] - planted) <= tolerance * pooled["left_words"]
    assert pooled["suspect_pairs"] == []
    assert (pooled["disfluency_kept_rate"] > 0.9) == is_verbatim


def plain_turns(path):
    """Each speaker code and word of an NLP file, with only the word's letters."""
    rows = [line.split("|") for line in path.read_text("utf-8").splitlines()[1:]]
    words = ((row[1], re.sub("[^a-z']", "", row[0].lower())) for row in rows if row[0][:1] != "<")
    return [(code, word) for code, word in words if word.strip("'x")]


def test_anonymous_speakers_give_meetevals_cpwer(tmp_path):
    meeteval = pytest.importorskip("meeteval")
    versions = [
        each for each in sorted((SHARED / "corpora/coraal-multi").iterdir()) if each.is_dir()
    ]
    expected = {}
    for number, pair in enumerate(combinations(versions, 2)):
        for index, paths in enumerate(zip(*(sorted(each.iterdir()) for each in pair), strict=True)):
            name, sides = f"{number}-{index}.cha", []
            for side, path in zip(("left", "right"), paths, strict=True):
                turns = plain_turns(path)
                lines = [f"*SP{code}:\t{word} ." for code, word in turns]
                write_files(tmp_path, {f"{side}/{name}": chat(*lines)})
                sides.append(
                    {
                        speaker: " ".join(word for code, word in turns if code == speaker)
                        for speaker in dict(turns)
                    }
                )
            found = meeteval.wer.cp_word_error_rate(*sides)
            expected[name] = found.errors, found.length
    run = chatcompare.compare_folders(tmp_path / "left", tmp_path / "right", tmp_path / "out")
    assert expected == {
        row["left_artifact"]: (int(row["wer_numerator"]), int(row["left_words"]))
        for row in read_csv(f"{run.folder}/pairs.csv")
    }
    assert len(expected) == 54
