"""A damaged transcript gives a result that holds together, or a refusal with its line."""

import csv
import json
import re
from collections import Counter

import pytest
from faults.mutations import mutants, trying
from support import PROJECT, chat, read_csv, write_files

import chatcompare
from chatcompare.compare.results import UnpairableError

pytestmark = pytest.mark.slow

MODES = ("transcribe", "morphotag", "align")
TIER_WARNINGS = ("mor_", "gra_", "wor_", "repeated_tier")
RICH = chat(
    "*CHI:\t+< <I wanna> [//] &-um I gonna [: going to] (be)cause xxx [x 2] . [+ odd] •0_900•",
    "%mor:\tpro:sub|I part|go-PRESP inf|to conj|because .",
    "%gra:\t1|2|SUBJ 2|0|ROOT 3|2|INF 4|2|JCT 5|2|PUNCT",
    "%wor:\tI •0_90• wanna •90_200• um I gonna •300_400• because •400_900• .",
    "*MOT:\t[- spa] ⌈sí⌉ , <the ice+cream's> [@s] (.) gone@s:eng 0is „\n\tok 好嘅 +...",
    "%mor:\tco|sí cm|cm det|the n|+n|ice+n|cream~cop|be&3S un#adj|go^v|go end|end L2|ok n|好 +...",
    headers=["@Options:\tCA", "@PID:\tp1"],
    languages="eng, spa",
)
SAMPLES = [RICH] * 6 + [
    path.read_bytes()
    for kind in (*MODES, "l2")
    for path in sorted((PROJECT / "config" / "examples" / kind).rglob("*.cha"))
]
PIECES = [
    *"[]<>()#+@$^&=|~:;.?!,\"'“”‹›↫⌈⌋„‡0%*_-\\\x15•\t\n \u00a0\u0301\u2028\u200b٣²İ漢😀",
    *(" [/] ", " [//]", " [: a b]", " [: ]", " [: ,]", " [e]", " [@s]", " [@s:fra]", "[- deu] "),
    *("@s", "@s:eng+spa", "@2", "@u", "&-", "&=", "&*MOT:a", " xxx ", " 0 ", "((", "))", " +/. "),
    *(
        " \x151_2\x15",
        " \x159_1\x15",
        "\x15_\x15",
        '\x15%pic:"a b"\x15',
        "•3_4•",
        "9" * 15,
        "9" * 30,
    ),
    *("\n*CHI:\t", "\n*X:", "\n%mor:\t", "\n%gra:\t", "\n%wor:\t", "\n@End\n", "\n@Languages:\t"),
    *(
        " n|a ",
        " 0v|be ",
        " L2|xxx ",
        " punct|- ",
        "~aux|be",
        " 1|1|X ",
        " 9|99|X ",
        " =A1 ",
        "</script>",
    ),
]


@pytest.mark.parametrize("mode", MODES)
def test_fuzzed_transcripts_in_memory(tmp_path, mode):
    path, sound = tmp_path / "mutant.cha", tmp_path / "sound.cha"
    seen = Counter()
    for sample, data in mutants(SAMPLES, PIECES, 300):
        path.write_bytes(data)
        sound.write_bytes(sample)
        with trying(data):
            try:
                speakers = {each.speaker for each in chatcompare.read_transcript(path).utterances}
            except chatcompare.InputError as error:
                line = int(re.match(rf"{path}:(\d+): \w", str(error))[1])
                assert 1 <= line <= len(data.splitlines()) + 1
                seen["refused"] += 1
                continue
            same = {each: each for each in speakers if each.isalnum()} or None
            check_no_differences(chatcompare.compare_files(path, path, mode, speaker_map=same))
            try:
                there = chatcompare.compare_files(sound, path, mode)
            except UnpairableError:
                continue
            check_mirrored(there, chatcompare.compare_files(path, sound, mode))
            seen["compared"] += 1
    assert seen["refused"] > 20 and seen["compared"] > 50, seen


def check_no_differences(result):
    # An unusable tier or a time out of order is shown for review, even where both sides have it.
    unusable = [w for w in result["left_warnings"] if w["kind"].startswith(TIER_WARNINGS)]
    assert unusable or result.get("left_order_violations") or result["differences"] == []
    assert result["left_warnings"] == result["right_warnings"]
    for token in result.get("tokens", ()):
        assert not token.get("differences")
        assert token.get("left_timing") == token.get("right_timing")
    assert result.get("totals", {}).get("wer_numerator", 0) == 0


def check_mirrored(there, back):
    assert there["left_warnings"] == back["right_warnings"]
    assert there.get("start_deltas") == back.get("start_deltas")
    if "matches" in (totals := there.get("totals", {})):
        changed = totals["substitutions"] + totals["deletions"] + totals["insertions"]
        assert changed == totals["wer_numerator"]
        assert totals["left_words"] == back["totals"]["right_words"]
        assert totals["right_words"] == back["totals"]["left_words"]
        assert totals["cwer_numerator"] <= totals["wer_numerator"] <= totals["indel_numerator"]


@pytest.fixture(scope="module")
def fuzzed_runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzzed")
    for number, (sample, data) in enumerate(mutants(SAMPLES[::-1], PIECES, 300)):
        left, right = [(sample, data), (data, sample), (data, data)][number % 3]
        write_files(folder, {f"left/{number}.cha": left, f"right/{number}.cha": right})
    return folder


def check_tables(folder):
    for path in folder.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file, strict=True)
        assert {len(row) for row in rows} == {len(header)}, path
        formulas = [c for row in rows for c in row if re.match(r"[=@]|[-+].*[a-zA-Z(]", c)]
        assert not formulas, path


@pytest.mark.parametrize("mode", MODES)
def test_fuzzed_transcripts_give_well_formed_files(fuzzed_runs, tmp_path, mode):
    left, right = fuzzed_runs / "left", fuzzed_runs / "right"
    outcome = chatcompare.compare_folders(left, right, tmp_path, mode, jobs=1)
    folder = tmp_path / "latest" / mode
    check_tables(folder)
    parsed = {path: json.loads(path.read_bytes()) for path in folder.rglob("*.json")}
    assert len(parsed) == 2 * outcome.computed + 1
    assert 0 < outcome.findings.tallies["unpairable"] < outcome.computed
    assert len(read_csv(folder / "pairs.csv")) == outcome.computed == len(list(left.iterdir()))
    rows = Counter(row["pair_id"] for row in read_csv(folder / "summary.csv"))
    for pair in (each for path, each in parsed.items() if path.parent.name == "pairs"):
        if tokens := pair["outcome"].get("result", {}).get("tokens"):
            assert rows[pair["pair_id"]] == len(tokens)


def test_fuzzed_transcripts_through_l2(fuzzed_runs, tmp_path):
    chatcompare.evaluate_l2(fuzzed_runs, tmp_path, jobs=1)
    check_tables(tmp_path)
    assert len(read_csv(tmp_path / "per-word.csv")) > 100
