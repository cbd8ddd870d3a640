"""Real corpora, through Snakemake."""

import re

import pytest
from support import SHARED, needs_shared, read_json, snakemake, write_files

pytestmark = needs_shared

CORPORA = SHARED / "corpora"


def aggregates(folder, left, right, modes="transcribe", exit_code=0, **config):
    done = snakemake(
        folder, left=CORPORA / left, right=CORPORA / right, output="out", modes=modes, **config
    )
    assert done.returncode == exit_code, done.stderr
    return [
        read_json(folder / "out/latest" / mode / "report.json")["aggregate"]
        for mode in modes.split(",")
    ]


@pytest.mark.slow
def test_two_taggings_of_the_same_words(tmp_path):
    words, tags = aggregates(
        tmp_path, "enni-ud/with-wor", "enni-ud/without-wor", "transcribe,morphotag"
    )
    assert (words["included"], words["wer_numerator"]) == (142, 0)
    # One word in seven is a root, and the two write it differently.
    assert tags["unlabelled_attachment_rate"] > 0.95
    assert tags["top_pos_confusions"][0]["left"] == "aux~part"


@pytest.mark.slow
def test_known_shifts_are_measured_exactly(tmp_path):
    def shifted(bullet):
        return b"\x15%d_%d\x15" % (int(bullet[1]) + 15, int(bullet[2]) + 40)

    originals = (CORPORA / "enni-ud/with-wor").glob("*.cha")
    write_files(
        tmp_path / "later",
        {p.name: re.sub(rb"\x15(\d+)_(\d+)\x15", shifted, p.read_bytes()) for p in originals},
    )
    (times,) = aggregates(tmp_path, "enni-ud/with-wor", tmp_path / "later", "align")
    assert (times["start_bias_ms"], times["end_bias_ms"], times["end_deltas"]["max_ms"]) == (
        15,
        40,
        40,
    )
    assert [times[f"within_{ms}_ms_rate"] for ms in (10, 20, 50)] == [0, 0.5, 1]
    assert times["left_timing_states"] == times["right_timing_states"]


@pytest.mark.slow
def test_legacy_releases_pair_by_pid(tmp_path):
    words, tags = aggregates(
        tmp_path, "brown-eve/2017", "brown-eve/2019", "transcribe,morphotag", match="pid"
    )
    assert (words["included"], words["wer_rate"] < 0.01, tags["pos_coverage_rate"] > 0.99) == (
        8,
        True,
        True,
    )


@pytest.mark.slow
def test_notation_is_not_disagreement(tmp_path):
    (words,) = aggregates(tmp_path, "bangor-siarad/alpha", "bangor-siarad/edition2")
    assert 0.01 < words["wer_rate"] < 0.018


@pytest.mark.slow
def test_partial_drafts_are_pointed_out(tmp_path):
    (words,) = aggregates(tmp_path, "bangor-miami/alpha", "bangor-miami/beta", exit_code=2)
    assert [each["left_artifact"] for each in words["suspect_pairs"]] == [
        "herring14.cha",
        "herring8.cha",
    ]
    assert (words["unpairable"], words["wer_spread"]["median"] < 0.06) == (3, True)
