from collections import Counter

import jiwer
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import chat

sentences = st.lists(st.sampled_from(["a", "bee", "cow", "dog", "elk"]), max_size=150)


def said(words, speaker="CHI", per_line=7):
    lines = [words[start : start + per_line] for start in range(0, len(words), per_line)]
    return [f"*{speaker}:\t{' '.join(line)} ." for line in lines or [["0"]]]


def longest_common_subsequence(left, right):
    row = [0] * (len(right) + 1)
    for word in left:
        above = row[:]
        for j, other in enumerate(right, 1):
            row[j] = above[j - 1] + 1 if word == other else max(above[j], row[j - 1])
    return row[-1]


@pytest.mark.slow
@given(sentences.filter(bool), sentences)
def test_counts_equal_jiwers_and_the_definitions(compare, left, right):
    result = compare(said(left), said(right, per_line=5))
    totals = result["totals"]
    peer = jiwer.process_words(" ".join(left), " ".join(right))
    edits = [totals[key] for key in ("matches", "substitutions", "deletions", "insertions")]
    assert edits == [peer.hits, peer.substitutions, peer.deletions, peer.insertions]
    assert totals["wer_rate"] == totals["speaker_blind_wer_rate"] == pytest.approx(peer.wer)
    shared, both = (Counter(left) & Counter(right)).total(), len(left) + len(right)
    assert totals["cwer_numerator"] == max(len(left), len(right)) - shared
    assert totals["bag_indel_numerator"] == both - 2 * shared
    assert totals["indel_numerator"] == both - 2 * longest_common_subsequence(left, right)

    kinds = Counter()
    for passage in result["differences"]:
        for change in passage["changes"]:
            kinds[change["kind"]] += 1
            for side in ("left", "right"):
                if (at := change[f"{side}_at"]) is not None:
                    assert passage[f"{side}_context"].split()[at] == change[f"{side}_text"]
    assert [kinds[kind] for kind in ("substitution", "deletion", "insertion")] == edits[1:]


def edits(result):
    return result["totals"]["wer_numerator"], result["totals"]["left_words"]


def test_notation_case_and_unicode_form_are_no_difference(compare):
    result = compare(
        "*CHI:\t&-um (Be)cause , <the> [/] the CAFE\u0301@s ro:ars !",
        "*CHI:\tbecause the café roars .",
    )
    assert edits(result) == (0, 4)


def test_exclusions_are_counted_and_not_scored(compare):
    result = compare("*CHI:\tOh xxx yyy [/] go oh .", "*CHI:\twww go .", exclusion_tokens=["OH"])
    totals = result["totals"]
    assert (totals["excluded_left_tokens"], totals["excluded_right_tokens"]) == (3, 1)
    assert edits(result) == (0, 1)


@pytest.mark.parametrize(
    ("left", "right", "options", "expected", "unit"),
    [
        ("&-um go [/] go", "go", {}, (0, 1), "word"),
        ("&-um go [/] go", "go", {"words": "spoken"}, (2, 3), "word"),
        ("&-like go um", "uh go", {"words": "spoken", "normalize": ["fillers"]}, (0, 3), "word"),
        ("um it's Ann's", "it is Ann is", {}, (4, 3), "word"),
        (
            "it's Ann's , can't shouldn't've",
            "it is Ann's cannot should not have",
            {"normalize": ["contractions"]},
            (0, 8),
            "word",
        ),
        (
            "gonna dunno",
            "going to do not know",
            {"normalize": ["contractions", "colloquial"]},
            (0, 5),
            "word",
        ),
        (
            "rain+coat Mr_Toad well-off",
            "rain coat mr toad well off",
            {"normalize": ["compounds"]},
            (0, 6),
            "word",
        ),
        (
            "OK alright",
            "okay all right",
            {"equivalences": {"ok": ["okay"], "Alright": "all right"}},
            (0, 3),
            "word",
        ),
        ("cat", "c art", {"unit": "character"}, (1, 3), "character"),
        ("fax機 囉1 𡃉", "fax 機囉1 𡃉", {}, (0, 4), "mixed"),
        ("コーヒー น้ำ", "コー ヒー น้ำ", {}, (0, 5), "mixed"),
        ("안녕 नमस्ते", "안녕 नमस्ते", {}, (0, 2), "word"),
    ],
)
def test_options(compare, left, right, options, expected, unit):
    sides = f"*CHI:\t{left} .", f"*CHI:\t{right} ."
    result = compare(*sides, transcription={"words": "mor"} | options)
    assert edits(compare(*sides, transcription=options))[0] <= expected[0]
    assert (edits(result), result["totals"]["unit"]) == (expected, unit)


def test_a_rule_touches_only_utterances_in_its_language(compare):
    left = ["*CHI:\tum gato em casa .", "*CHI:\t[- eng] um yes ."]
    result = compare(
        left,
        "*CHI:\tgato casa yes .",
        languages="por, eng",
        transcription={"normalize": ["fillers"]},
    )
    assert [change["left_text"] for change in result["differences"][0]["changes"]] == ["um", "em"]
    assert edits(result) == (2, 6)


def test_an_exclusion_does_not_depend_on_chinese_segmentation(compare):
    assert edits(compare("*CHI:\t好 啊 .", "*CHI:\t好啊 .", exclusion_tokens=["啊"])) == (0, 1)


def test_the_rate_on_switched_words_counts_marks_on_either_side(compare):
    result = compare(
        "*CHI:\tmy@2 gato@s <es grande> [@s] now .", "*CHI:\tme cat es grande now ya@s ."
    )
    assert (
        result["totals"]["code_switched_numerator"],
        result["totals"]["code_switched_words"],
    ) == (2, 4)


def test_a_difference_has_its_lines_times_and_context(compare):
    left = ["*MOT:\thello .", "*CHI:\tthe red kite . •10_90•", "*CHI:\tgone now . •95_99•"]
    right = ["*CHI:\tthe bread kite . •12_88•", "*MOT:\thello ."]
    changed, missing = compare(left, right)["differences"]
    assert changed == {
        "left_chat": "*CHI:\tthe red kite . •10_90•",
        "right_chat": "*CHI:\tthe bread kite . •12_88•",
        "left_speaker": "CHI",
        "right_speaker": "CHI",
        "left_line": 6,
        "right_line": 5,
        "left_time_ms": [10, 90],
        "right_time_ms": [12, 88],
        "left_context": "the red kite",
        "right_context": "the bread kite",
        "changes": [
            {
                "kind": "substitution",
                "left_at": 1,
                "right_at": 1,
                "left_text": "red",
                "right_text": "bread",
            }
        ],
    }
    assert (missing["left_line"], missing["left_context"], missing["right_context"]) == (
        7,
        "gone now",
        "",
    )


def test_context_stays_short_in_an_unsegmented_transcript(compare):
    words = [f"w{number}" for number in range(3000)]
    changed = [word if number % 10 else "other" for number, word in enumerate(words)]
    passages = compare(said(words, per_line=10), said(changed, per_line=3000))["differences"]
    assert len(passages) == 300
    assert max(len(passage["right_context"].split()) for passage in passages) == 25


def test_a_bad_tier_that_the_mode_does_not_use_is_not_even_noticed(compare):
    result = compare(chat("*CHI:\tgo .", "%mor:\t|||", "%wor:\t[ •"), "*CHI:\tgo .")
    assert (edits(result), result["left_warnings"]) == ((0, 1), [])


def test_an_exclusion_takes_no_letter_out_of_another_word(compare):
    sides = ["*CHI:\ta cat ."] * 2
    assert edits(compare(*sides, exclusion_tokens=["a"], transcription={"unit": "character"})) == (
        0,
        3,
    )


def test_a_rule_leaves_a_word_of_another_language_alone(compare):
    sides = "*CHI:\ter er@s:deu kommt@s:deu .", "*CHI:\tkommt@s:deu ."
    assert edits(compare(*sides, transcription={"normalize": ["fillers"]})) == (1, 3)
