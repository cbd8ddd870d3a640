"""What `coding` makes of small pairs, and of a corpus of them."""

import json
import re

import pytest
from support import PROJECT, SHARED, chat, needs_shared, read_csv, write_files

import chatcompare
from chatcompare.cli import main
from chatcompare.compare.coding.phones import phones_of

EXAMPLE = PROJECT / "config/examples/coding"


def lines(text):
    """Lines are parted by `|`, and CHI speaks unless a label is given."""
    parts = (each.strip() for each in text.split("|"))
    return [
        each.replace(": ", ":\t", 1) if each[0] in "*%@" else f"*CHI:\t{each}" for each in parts
    ]


@pytest.fixture
def compared(tmp_path):
    def compared(left, right, **options):
        """Gives the pooled figures and the differences. A side may be a list of files."""
        for side, given in (("left", left), ("right", right)):
            texts = [given] if isinstance(given, str) else given
            write_files(tmp_path / side, {f"{n}.cha": chat(*lines(t)) for n, t in enumerate(texts)})
        folders = (tmp_path / name for name in ("left", "right", "out"))
        folder = chatcompare.compare_folders(*folders, "coding", jobs=1, **options).folder
        found = [
            (row["kind"], *(row[f"{side}_value"].removeprefix("'") for side in ("left", "right")))
            for row in read_csv(f"{folder}/differences.csv")
        ]
        return chatcompare.load_run(folder).report["aggregate"], found

    return compared


NOTATION = [
    ("he hafta [: have to] [* m] go .", "he hafta [* m] go ."),
    ("he goed [: went] [* m:=ed] .", "he goed [*  M:=ed ] [: went] ."),
    ("<a b> [* s] [* p] c .", "a [* p] [* s] b [* s] [* p] c ."),
    ("(be)cause it is 36 . [+ b] [+ a]", "cause it is thirty six . [+ A] [+ b]"),
    ("a . | %spa: $X $y:z", "a . | %SPA: $Y:z | %spa: $x"),
    ("<the &-um dog> [/] the &+d dog .", "the [/] &-um dog [/] the &+d dog ."),
    ("*PAR0: a b . | *PAR1: c .", "*PAR1: a b . | *PAR0: c ."),
    ("我 要 吃饭 . | 好 .", "我要 吃 饭 . | 好 ."),
    ("a www .", "a b c d ."),
]


@pytest.mark.slow
@pytest.mark.parametrize(("left", "right"), NOTATION)
def test_notation_is_no_difference(compared, left, right):
    assert compared(left, right)[1] == compared(right, left)[1] == []


DIFFERENCES = [
    ("a b c d .", "a b . | c d .", [("boundary", "none", "boundary")]),
    ("a . | b ?", "a . | b !", [("terminator", "?", "!")]),
    (
        "a . | yeah ? | b .",
        "a . | yep . | b .",
        [("substitution", "yeah", "yep"), ("terminator", "?", ".")],
    ),
    ("a . | *MOT: b c . | d .", "a . | *MOT: b c . | *MOT: d .", [("speaker", "CHI", "MOT")]),
    ("&-um a .", "um a .", [("disfluency", "filler", "")]),
    ("a [/] a b .", "a [//] a b .", [("disfluency", "[/]", "[//]")]),
    ("<a [/] a> [//] b .", "<a a> [//] b .", [("disfluency", "[/]", "[//]")]),
    ("&+fr a .", "&-fr a .", [("disfluency", "fragment", "filler")]),
    ("<a b> [/] a b c .", "a b c .", [("disfluent_word", "a", ""), ("disfluent_word", "b", "")]),
    (
        "<i want> [/] i need it .",
        "i want it .",
        [
            ("disfluent_word", "i", ""),
            ("disfluent_word", "want", ""),
            ("substitution", "need", "want"),
        ],
    ),
    ("goed [: went] [* m] a .", "went a .", [("word_code", "[* m]", "")]),
    ("hafta [: have to] [* m] .", "hafta [: have to] [*] .", [("word_code", "[* m]", "[*]")]),
    (
        "a . [+ x] | 0 . [+ y] | b .",
        "a . [+ x] | 0 . [+ z] | b .",
        [("postcode", "[+ y]", "[+ z]")],
    ),
    ("a . | 0 . [+ y] | b .", "a . | *MOT: 0 . | 0 . [+ y] | b .", []),
    (
        "a . | xxx . | b .",
        "a . | p q r . | b .",
        [
            ("substitution", "xxx", "p"),
            ("intelligibility", "unintelligible", "intelligible"),
            ("insertion", "", "q"),
            ("insertion", "", "r"),
        ],
    ),
    ("a . | xxx . | b .", "a . | p . | xxx . | b .", [("insertion", "", "p")]),
    ("a . | %cod: $i:st", "a . | %cod: $i:qu", [("cod", "$i:st", "$i:qu")]),
    ("a . | %com: costs $5", "a . | %com: costs $6", []),
    ("a . | %word: $x", "a . | %word: $y", [("tier_word", "$x", "$y")]),
    ("a . | b . [+ x]", "a .", [("deletion", "b", ""), ("unmatched_utterance", "[+ x]", "")]),
    ("a . | %pho: tʰa", "a . | %xpho: ta", [("pho", "tʰa", "ta")]),
]


@pytest.mark.slow
@pytest.mark.parametrize(("left", "right", "expected"), DIFFERENCES)
def test_a_difference_is_found_from_either_side(compared, left, right, expected):
    assert sorted(compared(left, right)[1]) == sorted(expected)
    mirrored = {"insertion": "deletion", "deletion": "insertion"}
    assert sorted(compared(right, left)[1]) == sorted(
        (mirrored.get(kind, kind), other, one) for kind, one, other in expected
    )


@pytest.mark.parametrize(
    "inserted",
    ["and the bird flew .", "*MOT: and the cat sat .", "a dog ran .", "&-um the and the ."],
)
def test_an_inserted_utterance_that_is_like_its_neighbours_is_only_inserted(compared, inserted):
    before, after = "the dog ran ?", "&-um and the [/] the cat sat ! [+ x]"
    sides = f"{before} | {after}", f"{before} | {inserted} | {after}"
    for left, right in (sides, sides[::-1]):
        figures, found = compared(left, right)
        assert {kind for kind, _, _ in found} <= {"insertion", "deletion", "disfluent_word"}
        assert (figures["matched_utterances"], figures["postcode_agreement_rate"]) == (2, 1)


@pytest.mark.parametrize(
    "text",
    [
        "well . | +yes ? | yes . | go on .",
        "well . | +xxx you know yes ? | yes . | go on .",
        "well . | +we ran and then fell . | and +... | go on .",
        "well . | <we can> [/] <we can> [//] &+sw we can swim . | +&-um we can dive there . | go .",
    ],
)
def test_an_inserted_utterance_is_not_taken_for_the_one_beside_it(compared, text):
    sides = re.sub(r"\| \+[^|]*", "", text), text.replace("| +", "| ")
    for left, right in (sides, sides[::-1]):
        kinds = {kind for kind, _, _ in compared(left, right)[1]}
        assert kinds - {"disfluent_word"} in ({"insertion"}, {"deletion"})


def test_words_and_boundaries_are_counted_point_to_point(compared):
    left, right = "&-uh a b c . | d e . | f &-um g h .", "&-uh a x c d . | e . | f g h i . | j ."
    figures, _ = compared(left, right)
    assert (figures["word_agreements"], figures["word_disagreements"]) == (7, 3)
    assert (figures["word_agreement_rate"], figures["left_only_disfluent_words"]) == (0.7, 1)
    assert (figures["boundary_items"], figures["boundary_agreement_rate"]) == (7, 5 / 7)
    assert [figures[f"boundary_{name}_rate"] for name in ("precision", "recall", "f1")] == [0.5] * 3
    figures, _ = compared(left, right, coding={"disfluent_words": "required"})
    assert (figures["word_agreements"], figures["word_disagreements"]) == (8, 4)
    figures, _ = compared("a b c d . | e .", "a b . | c d . | e .")
    assert (figures["boundary_precision_rate"], figures["boundary_recall_rate"]) == (0.5, 1)
    assert [figures[f"{side}_unmatched_utterances"] for side in ("left", "right")] == [1, 2]


CODED = "&-um a [* m] b . [+ x] | %spa: $i | %pho: a b | c ."
PLAIN = "um a b . | c ."


@pytest.mark.parametrize(
    ("left", "right", "why"),
    [
        (CODED, PLAIN, "the right has no"),
        (PLAIN, CODED, "the left has no"),
        (PLAIN, PLAIN, "neither"),
    ],
)
def test_a_side_without_codes_gives_no_figure_and_says_why(compared, left, right, why):
    figures, _ = compared(left, right, coding={"tiers": ["spa"]})
    names = {
        "disfluency": "Disfluency",
        "word_code": "Word code",
        "postcode": "Postcode",
        "spa": "%spa",
    }
    for name, label in names.items():
        assert (figures[f"{name}_agreement_rate"], figures[f"{name}_kappa"]) == (None, None)
        assert any(label in note and why in note for note in figures["notes"])
    assert figures["pho_error_rate"] is None
    assert any("%pho" in note and why in note for note in figures["notes"])


def test_a_side_with_no_words_gives_no_figure(compared):
    figures, found = compared("a b . | xxx . | &-um . | c .", "www . | www . | www .")
    assert (found, figures["matched_utterances"]) == ([], 0)
    assert {value for key, value in figures.items() if key.endswith(("_rate", "_kappa"))} == {None}
    assert "Word agreement is undefined: the right has no transcribed word." in figures["notes"]


@pytest.mark.parametrize(("text", "rate"), [("we go\nyou too", None), ("We go.\nYou too.", 0.5)])
def test_terminators_that_conversion_supplied_are_not_judged(tmp_path, text, rate):
    write_files(tmp_path, {"a.cha": chat(*lines("we go . | you too ?")), "a.txt": text})
    totals = chatcompare.compare_files(tmp_path / "a.cha", tmp_path / "a.txt", "coding")["totals"]
    assert (totals["terminator_agreement_rate"], totals["boundary_f1_rate"]) == (rate, 1)


def test_a_file_in_which_one_side_coded_nothing_still_counts(compared):
    figures, _ = compared([CODED, CODED, PLAIN], [CODED, PLAIN, PLAIN])
    for name in ("word_code", "postcode", "spa"):
        assert (figures[f"{name}_items"], figures[f"{name}_agreement_rate"]) == (2, 0.5)
    assert figures["spa_confusion_matrix"] == {"": {"": 4}, "$i": {"": 1, "$i": 1}}
    assert figures["spa_kappa"] == figures["postcode_kappa"] == pytest.approx(4 / 7)
    assert (figures["pho_error_rate"], figures["left_pho_tiers_left_out"]) == (0, 1)


@pytest.mark.parametrize("right", [CODED, PLAIN, "a [* p] . | %spa: $i | b [* m] c ? [+ x]"])
def test_one_pair_has_the_figures_that_it_would_pool_to(compared, tmp_path, right):
    pooled, _ = compared(CODED, right)
    files = (tmp_path / side / "0.cha" for side in ("left", "right"))
    totals = chatcompare.compare_files(*files, "coding")["totals"]
    keys = [f"{name}_{end}" for name in pooled["judged"] for end in ("agreement_rate", "kappa")]
    assert [totals[key] for key in keys] == pytest.approx([pooled[key] for key in keys])


def test_tiers_can_be_named_and_their_codes_cut_short(compared):
    left = "a . | %spa: $i:st $i:qu | %xgest: point, Nod | b . | %spa: $r | %xgesture: no"
    right = "a . | %spa: $i:yq | %xgest: nod point | b . | %spa: $i | %xgest: wave"
    figures, _ = compared(left, right)
    assert (figures["spa_agreement_rate"], "xgest_items" in figures) == (0, False)
    figures, found = compared(left, right, coding={"tiers": ["%XGEST:"], "code_depth": 1})
    assert found == [("spa", "$r", "$i"), ("xgest", "", "wave")]
    assert figures["spa_agreement_rate"] == figures["xgest_agreement_rate"] == 0.5
    with pytest.raises(chatcompare.InputError, match="one dependent tier"):
        compared(left, right, coding={"tiers": ["spa cod"]})


def test_a_phone_is_a_base_character_with_its_diacritics():
    assert phones_of("ˈtʰæ̃ː.t͡ʃn̩") == ["tʰ", "æ̃ː", "t͡ʃ", "n̩"]
    assert phones_of("ⁿd\u00e3:g") == phones_of("ⁿda\u0303ːɡ") == ["ⁿd", "a\u0303ː", "ɡ"]


def test_phones_are_compared_across_a_split(compared):
    left = "big dog runs off . | %pho: bɪɡ ˈdɔɡ ɹʌnz ɔf | yes . | %pho: jɛs"
    right = "big dog . | %pho: bɪɡ dɔk | runs off . | %pho: wʌn ɔf | hm . | %pho: m | yes ."
    figures, _ = compared(left, right)
    assert (figures["pho_edits"], figures["left_phones"], figures["pho_error_rate"]) == (
        3,
        12,
        0.25,
    )
    assert [figures[f"{side}_pho_tiers_left_out"] for side in ("left", "right")] == [1, 1]


def test_codes_on_words_that_only_one_side_has_are_counted(compared):
    figures, _ = compared("he 0is [* m] tall [* p] man [* s] .", "he tall [* p] .")
    assert (figures["word_code_items"], figures["left_word_codes_left_out"]) == (1, 2)


def test_only_the_gem_or_the_shared_part_is_scored(compared):
    outside = "one [* m] two three ? [+ x] | %spa: $q | %pho: wʌn | 0 ."
    inside = "the dog [* s] ran to the park . [+ y] | %spa: $s | then it came back home ."
    left = f"{outside} | @G: story | {inside}"
    for right, options in (
        (f"one two . | three . | @G: story | {inside}", {"gems": ["story"]}),
        (f"one two . | three . | {inside}", {"gems": ["story"]}),
        (inside, {"scope": "shared"}),
    ):
        figures, found = compared(left, right, **options)
        assert (found, figures["left_words_out_of_scope"], figures["left_utterances"]) == ([], 3, 2)
        assert [figures[f"{name}_items"] for name in ("word_code", "postcode", "spa")] == [1, 1, 1]
        assert figures["left_pho_tiers"] == figures["left_word_codes_left_out"] == 0


def test_a_map_chooses_the_speakers_and_swapped_codes_are_suspected(compared):
    left = "a b c . | *MOT: d e f g . [+ x] | h &*MOT:mhm i ."
    right = "*MOT: a b c . | d e f g . | *MOT: h i ."
    figures, _ = compared(left, right)
    assert figures["speaker_agreement_rate"] == 0
    assert [each["kind"] for each in figures["suspect_pairs"]] == ["speakers_swapped"]
    assert compared(left, right, speakers="infer")[0]["speaker_kappa"] == 1
    figures, found = compared(left, right, speaker_map={"CHI": "MOT"})
    assert (found, figures["speaker_items"], figures["left_utterances"]) == ([], 5, 2)


def test_the_command_gates_and_contrasts_the_example(tmp_path, capsys):
    def run(right, *flags):
        folders = f"--left={EXAMPLE / 'left'}", f"--right={EXAMPLE / right}"
        status = main(["compare-runs", "coding", *folders, f"--output={tmp_path / right}", *flags])
        return status, *capsys.readouterr()

    status, folder, printed = run("right", "--at-least=spa_kappa=0.8")
    assert (status, "%spa kappa" in printed) == (0, True)
    status, _, printed = run("right", "--at-least=spa_kappa=0.9", "--at-least=cod_kappa=0.1")
    assert (status, printed.count("Gate FAILED"), "0 computed" in printed) == (1, 2, True)

    loaded = chatcompare.load_run(folder.strip())
    rows = loaded.breakdowns.set_index("name")
    assert rows.loc[["Mother", "Target_Child"], "word_code_items"].tolist() == [0, 4]
    assert rows.loc[".", "spa_kappa"] == loaded.report["aggregate"]["spa_kappa"]
    row = loaded.differences.set_index("kind").loc["boundary"]
    assert row[["left_artifact", "left_line", "right_line", "left_text"]].tolist() == [
        *("ducks.cha", 11, 11, "hungry")
    ]

    assert main(["contrast", folder.strip(), run("left")[1].strip(), "--json"]) == 0
    figures = json.loads(capsys.readouterr().out)["figures"]
    assert (figures["word_code_agreement_rate"]["a"], figures["spa_kappa"]["b"]) == (0.75, 1)


@needs_shared
@pytest.mark.slow
def test_the_codes_added_to_enni_are_found(tmp_path):
    """An independent count: the error codes of each side, utterance by utterance."""
    corpus = SHARED / "corpora/enni-ud"
    run = chatcompare.load_run(
        chatcompare.compare_folders(
            corpus / "error-coded", corpus / "without-wor", tmp_path, "coding", jobs=1
        ).folder
    )

    def codes(path):
        tiers = re.findall(r"^\*.*(?:\n\t.*)*", path.read_text("utf-8"), re.M)
        return [
            ["".join(code.split()) for code in re.findall(r"\[\*.*?\]", t, re.S)] for t in tiers
        ]

    changed = sum(
        one != other
        for path in (corpus / "error-coded").glob("*.cha")
        for one, other in zip(codes(path), codes(corpus / "without-wor" / path.name), strict=True)
    )
    found = run.differences.query("kind == 'word_code'")
    assert len(found[["left_artifact", "left_line"]].drop_duplicates()) == changed > 50
    figures = run.report["aggregate"]
    assert figures["word_agreement_rate"] == figures["boundary_kappa"] == 1
    assert figures["matched_utterances"] == figures["left_utterances"]


@needs_shared
@pytest.mark.slow
def test_two_transcribers_of_coraal_agree_alike_from_either_side(tmp_path):
    sides = [SHARED / "corpora/coraal-multi" / name for name in ("rev", "amberscript")]
    one, other = (
        chatcompare.load_run(
            chatcompare.compare_folders(*each, tmp_path, "coding", jobs=1).folder
        ).report["aggregate"]
        for each in (sides, sides[::-1])
    )
    for key in ("word_agreement_rate", "boundary_kappa", "terminator_kappa", "speaker_kappa"):
        assert one[key] == pytest.approx(other[key], abs=0.01)
    assert 0.7 < one["boundary_kappa"] < 0.9 < one["speaker_kappa"]
    assert one["word_code_agreement_rate"] is None


def test_the_guide_quotes_the_examples_figures(tmp_path):
    done = chatcompare.compare_folders(EXAMPLE / "left", EXAMPLE / "right", tmp_path, "coding")
    figures = chatcompare.load_run(done.folder).report["aggregate"]
    guide = (PROJECT / "docs/guides/reliability.md").read_text("utf-8")
    rows = re.findall(r"\| (`\w+`.*) \| (.*) \|", guide.rpartition("In the example")[2])
    assert len(rows) == 8
    for keys, quoted in rows:
        assert re.findall(r"\b\d[\d.]*%?", quoted) == [
            format(figures[key], {"rate": ".1%", "kappa": ".2f"}.get(key.split("_")[-1], "d"))
            for key in re.findall(r"\w+", keys)
        ]
