"""The replays over a debug folder."""

import json
import shutil

import pytest
from support import PROJECT, chatcompare, counts, read_csv, snakemake

pytestmark = pytest.mark.slow

EXAMPLES = PROJECT / "config" / "examples"


def replay(folder, target, **config):
    done = snakemake(folder, target, input="debug", output="out", **config)
    rows = read_csv(folder / "out/latest" / target / "summary.csv")
    return done, {(row["recording"], row["pass"]): row for row in rows}


def outcomes(rows):
    return {" ".join(key): row["outcome"] for key, row in rows.items()}


def test_utr_reports_are_those_of_the_command_and_refusals_stop_nothing(tmp_path):
    debug = shutil.copytree(EXAMPLES / "utr", tmp_path / "debug")
    (debug / "soup_utr_input.cha").rename(debug / "soup.cha")
    shutil.copy(debug / "soup.cha", debug / "unrelated.cha")
    done, rows = replay(tmp_path, "utr_alignment", fuzzy_threshold=0.85)
    assert (done.returncode, outcomes(rows)) == (
        0,
        {"kite utr": "replayed", "soup utr": "replayed"},
    )

    files = (
        "--chat",
        "kite_utr_input.cha",
        "--tokens",
        "kite_utr_tokens.json",
        "--output",
        "../one.json",
    )
    chatcompare("eval", "utr-alignment", *files, "--fuzzy-threshold", 0.85, cwd=debug)
    report = (tmp_path / "out/latest/utr_alignment" / rows["kite", "utr"]["report"]).read_bytes()
    assert report == (tmp_path / "one.json").read_bytes()
    assert int(rows["kite", "utr"]["utterances"]) == len(json.loads(report)["plan"]["utterances"])

    (debug / "soup_utr_tokens.json").write_text("[1")
    (debug / "lone_utr_tokens.json").write_text("[]")
    done, rows = replay(tmp_path, "utr_alignment", fuzzy_threshold=0.85)
    assert (done.returncode, counts(done.stderr)) == (2, [(1, 1)])
    assert outcomes(rows) == {
        "kite utr": "replayed",
        "lone utr": "incomplete",
        "soup utr": "refused",
    }
    assert rows["soup", "utr"]["detail"].startswith("soup_utr_tokens.json:1: not valid JSON")


def test_names_in_capitals_are_paired_and_not_guessed(tmp_path):
    debug = tmp_path / "debug"
    debug.mkdir()
    for name in ("ONE_UTR_INPUT.CHA", "two.cha", "two.CHA"):
        shutil.copy(EXAMPLES / "utr/kite_utr_input.cha", debug / name)
    for name in ("ONE-0123456789AB_UTR_TOKENS.JSON", "two_utr_tokens.json"):
        shutil.copy(EXAMPLES / "utr/kite_utr_tokens.json", debug / name)
    folds_case = (debug / "TWO.cha").exists()
    _, rows = replay(tmp_path, "utr_alignment")
    assert outcomes(rows) == {
        "ONE utr": "replayed",
        "two utr": "replayed" if folds_case else "ambiguous",
    }


def test_utseg_exits_with_the_worst_outcome_and_guesses_nothing(tmp_path):
    debug = shutil.copytree(EXAMPLES / "utseg", tmp_path / "debug")
    retained = debug / "bakery_post_utseg.cha"
    retained.write_bytes(retained.read_bytes().replace(b"@End", b"*PAR0:\tmore .\n@End"))
    done, rows = replay(tmp_path, "utseg_replay")
    assert done.returncode == 1
    assert outcomes(rows) == {
        "bakery pre_asr": "reproduced",
        "bakery post_chat": "different",
        "harbour pre_asr": "reproduced",
        "harbour post_chat": "reproduced",
    }

    (sidecar,) = debug.glob("harbour-*_post_chat_utseg_evidence.json")
    shutil.copy(sidecar, debug / "harbour-0123456789ab_post_chat_utseg_evidence.json")
    (debug / "bakery_post_asr.cha").unlink()
    done, rows = replay(tmp_path, "utseg_replay")
    assert (done.returncode, counts(done.stderr)) == (2, [(0, 2)])
    assert rows["harbour", "post_chat"]["outcome"] == "ambiguous"
    assert rows["bakery", "pre_asr"]["detail"] == "there is no bakery_post_asr.cha"
