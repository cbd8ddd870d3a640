"""Compares the words of each pair of files, and describes the pool of them."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

from chatcompare.arrays import slices
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.mode import SIDES
from chatcompare.compare.pool import Pool, commonest
from chatcompare.compare.readings.matching import match_words, scoring_of, speakers_dominate
from chatcompare.compare.results import Comparison, SpeakerRow, UnpairableError
from chatcompare.compare.speakers import Speakers
from chatcompare.compare.transcribe import figures
from chatcompare.compare.transcribe.counts import file_counts, speaker_counts
from chatcompare.compare.transcribe.options import TranscribeOptions
from chatcompare.compare.transcribe.style import style_of
from chatcompare.compare.transcribe.word_changes import word_evidence

_CHILD = "Target_Child"
_WORDS_SCORED = {
    "either": "Fillers, retraced words and forms as said count as right if kept or left out.",
    "spoken": "Fillers and retraced words are scored, and each word as it was said.",
    "mor": "Fillers and retraced words are left out, and corrected forms are scored.",
}


def compare(
    left: Transcript, right: Transcript, options: TranscribeOptions
) -> list[Comparison | UnpairableError]:
    matched = match_words(left, right, scoring_of(options, options.words), options)
    style = style_of(matched)
    of_speakers = slices(speaker_counts(matched, style), matched.first_pairs)
    of_files, evidence = file_counts(matched), word_evidence(matched, style)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        unit: str = options.unit
        if unit == "auto":
            unit = "mixed" if any(index in each.split_files for each in matched.speech) else "word"
        rows = speakers.rows(of_speakers[index])
        for row in rows:
            row.cells = {"unit": unit}
            if not row.is_scored:
                describe_unscored(row, speakers)
        return Comparison(
            rows,
            speakers.describe() | {"totals": {"unit": unit}},
            evidence[index].passages,
            counts=of_files[index],
            labels={
                "changes": evidence[index].changes,
                "unit": {unit: 1},
                "words": {options.words: 1},
                "one_voice": dict.fromkeys(compress(SIDES, speakers.have_one_voice()), 1),
            },
        )

    def describe_unscored(row: SpeakerRow, speakers: Speakers) -> None:
        side = 0 if row.left else 1
        file, speech, name = speakers.files[side], matched.speech[side], SIDES[side]
        speaker = file.first_speaker + list(file.spans).index(row.left or row.right or "")
        row.cells[f"{name}_words"] = row.counts[f"unscored_{name}_words"]
        row.cells[f"excluded_{name}_tokens"] = int(speech.excluded[speaker])

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matched.speakers)
    ]


def describe_pool(pool: Pool) -> dict[str, Any]:
    changes, units = pool.labels["changes"], pool.labels["unit"]
    deletions = {key: count for key, count in changes.items() if key[-1] == "\t"}
    insertions = {key: count for key, count in changes.items() if key[0] == "\t"}
    substitutions = {key: count for key, count in changes.items() if key[0] != "\t" != key[-1]}
    reason = _why_blind(pool)
    notes = [f"WER ignoring speakers comes first, as {reason}."] if reason else []
    notes += _child_note(pool.by_role.get(_CHILD, {})) if reason else []
    notes += [_WORDS_SCORED[each] for each in pool.labels["words"]]
    return {
        "headline": list(figures.BLIND_HEADLINE if reason else figures.HEADLINE),
        "notes": notes + _style_note(pool.figures),
        "unit": "mixed" if "mixed" in units else next(iter(units), None),
        "top_substitutions": commonest(substitutions),
        "top_deletions": commonest(deletions),
        "top_insertions": commonest(insertions),
    }


def _why_blind(pool: Pool) -> str:
    for side in SIDES:
        if 2 * pool.labels["one_voice"][side] > pool.labels["unit"].total():
            return f"the {side} does not tell speakers apart"
    edits, blind = pool.figures["wer_numerator"], pool.figures["speaker_blind_wer_numerator"]
    if speakers_dominate(edits, blind):
        return f"{edits - blind:,} of the {edits:,} edits come from who is said to speak"
    return ""


def _child_note(child: Mapping[str, Any]) -> list[str]:
    if (rate := child.get("speaker_blind_wer_rate")) is None:
        return []
    return [f"On the target child's {child['left_words']:,} words it is {rate:.1%}."]


def _style_note(pooled: Mapping[str, Any]) -> list[str]:
    parts = []
    if optional := pooled["optional_words"]:
        parts.append(
            f"has {pooled['optional_words_kept']:,} of the left's {optional:,} optional words"
        )
    if corrected := pooled["corrected_forms"]:
        parts.append(f"corrects {corrected:,} of its forms")
    if opposite := pooled["opposite_unintelligible"]:
        parts.append(f"has {opposite:,} of its own words opposite xxx, yyy or www")
    return [f"Not charged: the right {'; '.join(parts)}."] if parts else []
