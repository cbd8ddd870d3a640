"""Which tagging tier `morphotag` reads, and what it says of that."""

import pytest
from support import chat, chatcompare, plan, read_json, write_files

import chatcompare as library

LINE = "*CHI:\tsnails hide ."
LEGACY = ["%mor:\tn|snail-PL v|hide .", "%gra:\t1|2|SUBJ 2|0|ROOT 3|2|PUNCT"]
UD = ["%mor:\tnoun|snail-Plur verb|hide .", "%gra:\t1|2|NSUBJ 2|0|ROOT 3|2|PUNCT"]
UMOR = ["%umor:\tnoun|snail-Plur noun|hide .", "%ugra:\t1|2|COMPOUND 2|0|ROOT 3|2|PUNCT"]
TRN = ["%trn:\tn|snail-PL n|hide .", "%grt:\t1|2|MOD 2|0|ROOT 3|2|PUNCT"]
XMOR = [line.replace("%", "%x") for line in LEGACY]


@pytest.mark.parametrize(
    ("left", "right", "options", "tiers", "agreement"),
    [
        (LEGACY + UMOR, LEGACY + UMOR, {}, ("umor", "umor"), 1),
        (LEGACY + UMOR, UD, {}, ("umor", "mor"), 0.5),
        (LEGACY + UMOR, LEGACY, {}, ("mor", "mor"), 1),
        (LEGACY, LEGACY + UMOR, {}, ("mor", "mor"), 1),
        (UMOR, LEGACY, {}, ("umor", "mor"), 0),
        (LEGACY + UMOR, LEGACY, {"left_tags": "%UMOR"}, ("umor", "mor"), 0),
        (LEGACY + UMOR, TRN, {"right_tags": "trn"}, ("mor", "trn"), 0.5),
        (TRN + XMOR, TRN + XMOR, {"left_tags": "trn", "right_tags": "xmor"}, ("trn", "xmor"), 0.5),
    ],
)
def test_the_tiers_that_are_read(compare, left, right, options, tiers, agreement):
    result = compare([LINE, *left], [LINE, *right], "morphotag", **options)
    assert (result["left_tags"]["tier"], result["right_tags"]["tier"]) == tiers
    totals = result["totals"]
    assert (totals["pos_agreement_rate"], totals["fully_annotated_tokens"]) == (agreement, 2)


def test_each_pair_of_a_corpus_has_its_own_tiers_and_the_headline_names_them(tmp_path):
    pairs = {
        "a": (LEGACY + UMOR, UD),
        "b": (LEGACY + UMOR, LEGACY),
        "c": (UD, LEGACY),
        "d": (TRN, UD),
    }
    for name, sides in pairs.items():
        for side, tiers in zip(("left", "right"), sides, strict=True):
            write_files(tmp_path, {f"{side}/{name}.cha": chat(LINE, *tiers)})
    write_files(tmp_path, {"plan.toml": plan()})
    library.run_plan(tmp_path / "plan.toml", "morphotag", jobs=1)
    aggregate = read_json(tmp_path / "out/latest/morphotag/report.json")["aggregate"]
    compared, missing, unread, tagsets = aggregate["notes"][1:]
    assert compared == (
        "Compared left %mor with right %mor in 3 pair(s); left %umor with right %mor in 1 pair(s)."
    )
    assert missing == "1 left file(s) have no %mor."
    assert unread.startswith("Not read: %mor in 1 left file(s), %trn in 1 left file(s), %umor in 1")
    assert tagsets.startswith("Two tagsets: 1 pair(s)")


@pytest.mark.slow
def test_two_tiers_of_one_folder(tmp_path):
    write_files(tmp_path, {"left/a.cha": chat(LINE, *LEGACY, *TRN)})
    folders = ("--left", "left", "--right", "left", "--output", "out")
    done = chatcompare("compare-runs", "morphotag", *folders, "--left-tags", "trn", cwd=tmp_path)
    assert "Compared left %trn with right %mor." in done.stdout + done.stderr
    assert "Not read" not in done.stdout + done.stderr
    by_flags = read_json(tmp_path / "out/latest/morphotag/report.json")
    assert by_flags["aggregate"]["pos_agreement_rate"] == 0.5
    write_files(tmp_path, {"plan.toml": plan(left='tags = "trn"').replace('"right"', '"left"')})
    library.run_plan(tmp_path / "plan.toml", "morphotag", jobs=1)
    assert read_json(tmp_path / "out/latest/morphotag/report.json") == by_flags
