"""Replays of runs whose speakers came from a separate diarizer."""

import json
import re

import pytest
from support import read_csv, snakemake, write_files
from utseg.builders import artifact, pre_asr, report, response, sidecar, transcript

from chatcompare.cli import main
from chatcompare.errors import InputError
from chatcompare.evaluate.utseg.asr.diarization import Diarization
from chatcompare.evaluate.utseg.asr.timed import Word


def turns(*rows):
    listed = [dict(zip(("track", "start_ms", "end_ms"), row, strict=True)) for row in rows]
    return {"source": "test", "turns": listed}


ASR = response(("red", 0, 1, "7"), ("kite", 1, 2, "7"), ("yes", 2, 3, "7"))
TURNS = turns(("B", 0, 2100), ("A", 2100, 3000))
RETAINED = transcript(
    "*PAR1:\tRed kite . •0_2000•", "*PAR0:\tYes . •2000_3000•", speakers=("PAR0", "PAR1")
)


@pytest.mark.parametrize(
    ("rows", "spans", "pieces"),
    [
        ([("S2", 0, 10), ("S10", 10, 20)], [(0, 10), (10, 20)], [(1, 1), (0, 1)]),
        ([("a", 0, 4), ("b", 4, 7), ("b", 7, 10)], [(0, 10)], [(1, 1)]),
        ([("b", 0, 5), ("a", 5, 10)], [(0, 10)], [(0, 1)]),
        ([("a", 0, 5), ("b", 22, 30)], [(10, 20)], [(1, 1)]),
        ([("b", 25, 30), ("a", 0, 5)], [(10, 20)], [(1, 1)]),
        ([("b", 0, 9), ("a", 9, 20)], [(), (0, 5), (15, 15), (10, 20), ()], [(1, 3), (0, 2)]),
        ([("b", 0, 9), ("a", 9, 20)], [(), ()], [(0, 2)]),
        ([], [(0, 5), (5, 9)], [(7, 2)]),
    ],
    ids=["as text", "in all", "lower", "nearest", "earlier", "untimed", "all untimed", "no turns"],
)
def test_each_words_speaker(rows, spans, pieces):
    diarization = Diarization(artifact("turns.json", turns(*rows)))
    cut = diarization.cut(7, [Word("w", *span) for span in spans])
    assert [(speaker, len(words)) for speaker, words in cut] == pieces


def test_chunks_are_cut_before_they_are_bound_and_never_joined():
    given = artifact("turns.json", TURNS)
    replay = pre_asr(ASR, ["red kite", "yes"], RETAINED, speaker_turns=given)
    assert replay.reproduced
    assert report(replay)["pass"]["speaker_turns"] == given.identity()
    with pytest.raises(InputError):
        pre_asr(ASR, ["red kite", "yes"], RETAINED)

    two = response(("red", 0, 1, "0"), ("kite", 1, 2, "1"))
    retained = transcript("*PAR0:\tRed . •0_1000•", "*PAR0:\tKite . •1000_2000•")
    one_track = artifact("turns.json", turns(("x", 0, 2000)))
    assert pre_asr(two, ["red", "kite"], retained, speaker_turns=one_track).reproduced


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TURNS | {"model": "m"}, "model"),
        ({"turns": [TURNS["turns"][0] | {"score": 1}]}, "turns[0].score"),
        (turns(("a", 5, 1)), "ends before it starts"),
        (turns(("a", -1, 1)), "turns[0].start_ms"),
        (turns(("a", 0, 10**30)), "turns[0].end_ms"),
    ],
)
def test_bad_turns_are_refused(content, message):
    with pytest.raises(InputError, match=f"turns.json.*{re.escape(message)}"):
        Diarization(artifact("turns.json", content))


def debug_folder(folder):
    files = {
        "k_asr_response.json": json.dumps(ASR),
        "k_pre_chat_utseg_evidence.json": json.dumps(sidecar("red kite", "yes", phase="pre_chat")),
        "k_post_asr.cha": RETAINED,
        "k-0123456789ab.turns.json": json.dumps(TURNS),
    }
    write_files(folder, files)
    return [str(folder / name) for name in files]


def test_the_command_takes_the_turns(tmp_path):
    flags = ("--asr-response", "--evidence", "--output-chat", "--speaker-turns")
    arguments = [each for pair in zip(flags, debug_folder(tmp_path), strict=True) for each in pair]
    assert main(["eval", "utseg-replay", "pre-asr", *arguments]) == 0


@pytest.mark.slow
def test_a_folders_turns_are_found_by_name(tmp_path):
    def outcomes():
        snakemake(tmp_path, "utseg_replay", input="debug", output="out")
        return [
            row["outcome"] for row in read_csv(tmp_path / "out/latest/utseg_replay/summary.csv")
        ]

    debug_folder(tmp_path / "debug")
    assert outcomes() == ["reproduced"]
    write_files(tmp_path, {"debug/k.turns.json": json.dumps(TURNS)})
    assert outcomes() == ["ambiguous"]
