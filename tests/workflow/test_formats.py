"""Sides in other formats, through Snakemake."""

import re
import shutil

import pytest
from support import PROJECT, chatcompare, contents, counts, read_json, snakemake

pytestmark = pytest.mark.slow


def test_conversion_is_a_cached_rule_in_batches_and_both_drivers_agree(tmp_path):
    shutil.copytree(PROJECT / "config/examples/formats", tmp_path, dirs_exist_ok=True)
    sides = {"left": "whisper", "right": "kaldi.ctm", "language": "eng", "output": "out"}

    def run():
        done = snakemake(tmp_path, "compare_runs", batch_seconds=0.0001, **sides)
        assert done.returncode == 0, done.stderr
        return len(re.findall(r"^(?:local)?rule convert:", done.stderr, re.M)), counts(done.stderr)

    assert run() == (3, [(2, 0)])
    assert run() == (0, [(0, 2)])
    flags = [f"--{key}={value}" for key, value in (sides | {"output": "cli"}).items()]
    chatcompare("compare-runs", "transcribe", *flags, cwd=tmp_path)
    for folder in ("runs", "converted"):
        assert contents(tmp_path / "out" / folder) == contents(tmp_path / "cli" / folder)

    report = tmp_path / "out/latest/transcribe/report.json"
    edits = read_json(report)["aggregate"]["speaker_blind_wer_numerator"]
    ctm = tmp_path / "kaldi.ctm"
    ctm.write_text(ctm.read_text().replace("docks", "ducks"))
    assert run() == (1, [(1, 1)])
    assert read_json(report)["aggregate"]["speaker_blind_wer_numerator"] == edits - 1

    evidence = tmp_path / "out" / read_json(report)["pairs"][0]["left_converted"]
    evidence.unlink()
    assert run() == (1, [(0, 2)])
    assert evidence.exists()
