"""`align` on transcripts whose words differ."""

import random

import pytest
from support import chat, chatcompare, plan, read_csv, read_json, write_files

import chatcompare as library
from chatcompare.compare.results import UnpairableError

MATCHING = {"alignment": {"words": "matching"}}


def timed(words, speaker="CHI", main=None):
    """`words` is like `big:0-100 dog`."""
    slots = [
        each.replace(":", " •").replace("-", "_") + "•" * (":" in each) for each in words.split()
    ]
    text = main or " ".join(each.partition(":")[0] for each in words.split())
    return [f"*{speaker}:\t{text} .", f"%wor:\t{' '.join(slots)} ."]


def deltas(result):
    return [(row["text"], row["start_delta_ms"], row["end_delta_ms"]) for row in result["tokens"]]


def test_equal_words_are_compared_whatever_the_utterances(compare):
    left = timed("a:0-100 wet:100-200") + timed("snail:200-300 hid:300-400")
    right = timed("A:10-100 red:100-200 snail:200-330") + timed("hid:300-400 well:400-500")
    result = compare(left, right, "align", **MATCHING)
    assert deltas(result) == [
        *[("a", 10, 0), ("red", None, None), ("wet", None, None)],
        *[("snail", 0, 30), ("hid", 0, 0), ("well", None, None)],
    ]
    totals = result["totals"]
    assert (totals["within_20_ms_rate"], totals["recall_20_ms_rate"]) == (5 / 6, 5 / 8)
    assert (totals["left_words"], totals["right_words"], totals["timed_coverage_rate"]) == (
        4,
        5,
        0.5,
    )
    changes = [each for passage in result["differences"] for each in passage["changes"]]
    lost = [(each["differences"], each["left_text"]) for each in changes if not each["right_text"]]
    assert lost == [(["word"], "wet")]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        (timed("42:0-200"), timed("forty:1-90 two:90-202"), [("42", 1, 2)]),
        (
            timed("forty:0-90 two:90-200"),
            timed("42:1-202"),
            [("forty", 1, None), ("two", None, 2)],
        ),
        (
            timed("lotta:0-200", main="lotta [: lot of]"),
            timed("lot:1-90 of:90-202"),
            [("lotta", 1, 2)],
        ),
        (timed("about:0-200", main="(a)bout"), timed("bout:1-202"), [("about", 1, 2)]),
        (
            timed("um:0-9 I:10-19 I:20-29", main="&-um I [/] I"),
            timed("um:1-9 I:12-19 I:23-29", main="&-um I [/] I"),
            [("um", 1, 0), ("i", 2, 0), ("i", 3, 0)],
        ),
        (
            timed("um:0-9 I:10-19 I:20-29", main="&-um I [/] I"),
            timed("I:23-29"),
            [("um", None, None), ("i", None, None), ("i", 3, 0)],
        ),
        (
            timed("我们:0-200 去:200-300"),
            timed("我:1-100 们去:100-302"),
            [("我们", 1, None), ("去", None, 2)],
        ),
    ],
)
def test_a_boundary_is_compared_where_both_sides_have_one(compare, left, right, expected):
    assert deltas(compare(left, right, "align", **MATCHING)) == expected


def test_speakers_are_ignored_where_the_right_tells_none_apart(compare):
    left = timed("more:0-9 milk:10-19") + timed("here:20-29 love:30-39", "MOT")
    right = timed("more:1-9 milk:11-19 here:21-29 love:31-39", "PAR0")
    result = compare(left, right, "align", **MATCHING)
    assert (result["speaker_blind"], result["totals"]["recall_10_ms_rate"]) == (True, 1)
    assert result["totals"]["timed_coverage_rate"] == 1
    for rows in (result["tokens"], result["differences"]):
        pairs = {(row["left_speaker"], row["right_speaker"]) for row in rows}
        assert pairs == {("CHI", "PAR0"), ("MOT", "PAR0")}


@pytest.mark.parametrize("words", ["identical", "matching"])
def test_skipping_a_word_or_a_speaker_cannot_raise_recall(compare, words):
    left = timed("a:0-9 b:10-19") + timed("c:20-29 d", "MOT")
    totals = compare(left, timed("a:0-9 b"), "align", alignment={"words": words})["totals"]
    assert (totals["within_10_ms_rate"], totals["recall_10_ms_rate"]) == (1, 1 / 3)
    assert totals["timed_coverage_rate"] == 1 / 4


@pytest.mark.parametrize("empty", [[], ["*CHI:\txxx ."]])
def test_a_side_with_no_words(compare, empty):
    assert compare(timed("a:0-9"), empty, "align", **MATCHING)["totals"]["recall_10_ms_rate"] == 0
    assert compare(empty, timed("a:0-9"), "align", **MATCHING)["totals"]["timed_coverage_rate"] == 0


@pytest.mark.parametrize("seed", range(10))
def test_recall_is_what_was_planted(compare, seed):
    chance = random.Random(seed)
    left, right, close = [], [], 0
    for turn in range(12):
        speaker, said, heard = chance.choice(["CHI", "MOT"]), [], []
        for index in range(5 * turn, 5 * turn + 5):
            word = f"w{chr(97 + index % 26)}{chr(97 + index // 26)}"
            start, shift, fate = 100 * index, chance.choice([0, 20, 21]), chance.random()
            said.append(f"{word}:{start}-{start + 50}")
            if fate > 0.1:
                heard.append(f"{word if fate > 0.2 else 'other'}:{start + shift}-{start + 50}")
                close += (fate > 0.2) * (1 + (shift <= 20))
        left += timed(" ".join(said), speaker)
        right += timed(" ".join(heard), speaker if seed % 2 else "PAR0")
    totals = compare(left, right, "align", **MATCHING)["totals"]
    assert totals["recall_20_ms_rate"] == close / 120


def test_the_refusal_of_other_words_names_the_way_out(compare):
    with pytest.raises(UnpairableError, match='words = "matching"'):
        compare(timed("a:0-9"), timed("b:0-9"), "align")


def test_a_converted_file_is_matched_by_default_and_its_neighbour_is_not(tmp_path):
    left, right = chat(*timed("a:0-9 b:10-19")), timed("a:5-9 c:10-19")
    converted = chat(*right, headers=["@ID:\teng|chatcompare|CHI|||||Participant|||"])
    files = {"a": converted, "b": chat(*right), "c": left}
    for name, data in files.items():
        write_files(tmp_path, {f"left/{name}.cha": left, f"right/{name}.cha": data})
    library.compare_folders(
        tmp_path / "left", tmp_path / "right", tmp_path / "out", "align", jobs=1
    )
    report = read_json(tmp_path / "out/latest/align/report.json")
    results = [pair["outcome"].get("result") for pair in report["pairs"]]
    assert [each and each["words"] for each in results] == ["matching", None, "identical"]
    assert report["aggregate"]["recall_10_ms_rate"] == 6 / 8


@pytest.mark.slow
def test_the_headline_and_contrast_lead_with_recall(tmp_path):
    files = {
        "left/a.cha": chat(*timed("a:0-90 b:100-190")),
        "right/a.cha": chat(*timed("a:0-90")),
        "other/a.cha": chat(*timed("a:0-90 b:100-900")),
        "plan.toml": plan('[alignment]\nwords = "matching"'),
    }
    write_files(tmp_path, files)
    done = chatcompare("compare-runs", "align", "--plan", "plan.toml", cwd=tmp_path)
    shown = done.stdout + done.stderr
    assert shown.index("Recall within 20 ms") < shown.index("Boundaries within 20 ms")
    assert "1 of the left's 2 words have an equal on the right" in shown
    (row,) = read_csv(tmp_path / "out/latest/align/differences.csv")
    assert (row["kind"], row["left_text"], row["right_value"]) == ("word", "b", "no_main_token")
    flags = ("--left", "left", "--right", "other", "--output", "b", "--words", "matching")
    chatcompare("compare-runs", "align", *flags, cwd=tmp_path)
    lines = chatcompare("contrast", "out/latest/align", "b/latest/align", cwd=tmp_path).stdout
    assert lines.splitlines()[2].split()[:6] == ["Recall", "within", "20", "ms", "50.00%", "75.00%"]


def test_swapped_speakers_are_pointed_out(tmp_path):
    turns = "a:0-100 wet:100-200 snail:200-300", "it:400-500 hid:500-600"
    for side, codes in (("left", ("CHI", "MOT")), ("right", ("MOT", "CHI"))):
        lines = [line for each in zip(turns, codes, strict=True) for line in timed(*each)]
        write_files(tmp_path, {f"{side}/a.cha": chat(*lines)})
    sides = tmp_path / "left", tmp_path / "right"

    def suspects(**options):
        run = library.compare_folders(*sides, tmp_path / "out", "align", **MATCHING, **options)
        return read_json(f"{run.folder}/report.json")["aggregate"]["suspect_pairs"]

    assert [each["kind"] for each in suspects()] == ["speakers_swapped"]
    assert suspects(speakers="infer") == []
    with pytest.raises(UnpairableError, match="--speakers infer"):
        library.compare_files(*(each / "a.cha" for each in sides), "align")


@pytest.mark.parametrize("missing", range(4))
@pytest.mark.parametrize("shift", [0, 3000])
def test_of_equal_words_the_nearest_in_time_is_the_partner(compare, missing, shift):
    def okays(numbers, shift):
        starts = [60_000 * each + shift for each in numbers]
        return [line for start in starts for line in timed(f"okay:{start}-{start + 400}")]

    whole, part = okays(range(4), 0), okays([n for n in range(4) if n != missing], shift)
    for left, right, bias in ((whole, part, shift), (part, whole, -shift)):
        totals = compare(left, right, "align", **MATCHING)["totals"]
        assert (totals["mean_delta_ms"], totals["start_bias_ms"]) == (shift, bias)


def test_a_timed_word_is_preferred_to_an_untimed_one_only_if_it_is_near(compare):
    for left in (["*CHI:\tso .", *timed("so:0-100")], [*timed("so:0-100"), "*CHI:\tso ."]):
        assert (
            compare(left, timed("so:10-110"), "align", **MATCHING)["totals"]["mean_delta_ms"] == 10
        )
    # Both orders tie for the words, so the one that starts on the untimed word must stay there.
    far = [
        compare(left, timed("so:9000-9100"), "align", **MATCHING)["totals"]["mean_delta_ms"]
        for left in (["*CHI:\tso .", *timed("so:0-100")], [*timed("so:0-100"), "*CHI:\tso ."])
    ]
    assert set(far) == {None, 9000}


def test_times_move_no_word_where_the_words_leave_no_choice(compare):
    left = timed("no:0-100 no:100-200 no:200-300") + timed("no:300-400", "MOT")
    right = timed("no:100-200 no:200-300 no:300-400") + timed("no:400-500", "MOT")
    assert deltas(compare(left, right, "align", **MATCHING)) == [("no", 100, 100)] * 4


def test_a_word_never_moves_to_another_speaker(compare):
    left = timed("well:0-100 yes:100-200") + timed("yes:900-1000 dear:1000-1100", "MOT")
    right = timed("well:0-100 yes:900-1000") + timed("dear:1000-1100", "MOT")
    result = compare(left, right, "align", speaker_map={"CHI": "CHI"}, **MATCHING)
    assert deltas(result) == [("well", 0, 0), ("yes", 800, 800)]


def _spaced(text, start):
    return " ".join(
        f"{w}:{start + 100 * n}-{start + 100 * n + 90}" for n, w in enumerate(text.split())
    )


@pytest.mark.parametrize("offset", [0, 7000])
@pytest.mark.parametrize(
    ("middle", "delay", "compared", "largest"),
    [
        ("or the moon", 9000, 10, 0),  # Equal by chance.
        ("or the moon", 1500, 11, 1500),
        ("see the cat", 9000, 13, 9000),  # The same words, badly timed.
    ],
)
def test_a_word_that_is_equal_by_chance_has_no_shift(
    compare, offset, middle, delay, compared, largest
):
    def lines(offset, middle, delay):
        parts = ("a b c d e", 0), (middle, 1000 + delay), ("f g h i j", 20_000)
        return [line for text, start in parts for line in timed(_spaced(text, start + offset))]

    result = compare(lines(0, "see the cat", 0), lines(offset, middle, delay), "align", **MATCHING)
    starts = result["start_deltas"]
    assert (starts["count"], starts["max_ms"]) == (compared, offset + largest)
    assert result["totals"]["left_boundaries"] == 26


def test_a_speaker_with_few_words_keeps_a_large_shift(compare):
    child = timed(_spaced("a b c d e", 0))
    left, right = (child + timed(_spaced("yes", start), "MOT") for start in (1000, 9000))
    assert compare(left, right, "align", **MATCHING)["start_deltas"]["max_ms"] == 8000


def test_a_replaced_word_inside_a_retrace_has_its_partner(compare):
    lines = timed("goed:0-100 ran:100-200", main="goed [: went] [//] ran")
    assert deltas(compare(lines, lines, "align", **MATCHING)) == [("goed", 0, 0), ("ran", 0, 0)]
