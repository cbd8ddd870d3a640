"""What an alignment of words shows: the passages that differ, and which words changed."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, ending_in, gaps, pick, slices, where
from chatcompare.chat.lexemes import WORD_KINDS, Kind
from chatcompare.chat.scopes import targets_of
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.columns import NO_TOKEN
from chatcompare.compare.passages import Codes, Places, gather_passages
from chatcompare.compare.readings.matching import MatchedWords
from chatcompare.compare.readings.words import NO_WORD
from chatcompare.compare.results import Change, Passage
from chatcompare.compare.sides import Tokens
from chatcompare.compare.transcribe.style import Style

_KINDS = [
    *("substitution", "deletion", "insertion"),
    *("speaker", "corrected_form", "opposite_unintelligible"),
]
_SUBSTITUTION, _DELETION, _INSERTION, _SPEAKER, _CORRECTED, _OPPOSITE, _NONE = range(7)


class WordEvidence(NamedTuple):
    passages: list[Passage]
    changes: dict[str, int]  # A key is the left word, a tab and the right word.


def word_evidence(matched: MatchedWords, style: Style) -> list[WordEvidence]:
    """For each pair of files."""
    best = matched.best
    kinds = np.full(best.bounds[-1], _NONE, np.uint8)
    kinds[style.corrected] = _CORRECTED
    if matched.is_blind.any():
        wrong = matched.misattributed(best)
        kinds[wrong[matched.is_blind.repeat(gaps(best.bounds)).take(wrong)]] = _SPEAKER
    edits = where(best.is_edit)
    lacks_left, lacks_right = (
        side.forms.take(edits) == NO_WORD for side in (best.left, best.right)
    )
    kinds[edits] = _DELETION * lacks_right + _INSERTION * lacks_left
    kinds[style.opposite] = _OPPOSITE
    chosen = where(kinds != _NONE)
    if not len(chosen):
        return [WordEvidence([], {}) for _ in matched.speakers]
    kinds = kinds.take(chosen)

    vocabulary = matched.sides[0].transcript.lexicon.folded.values
    left_texts, right_texts = (
        [None if form == NO_WORD else vocabulary[form] for form in side.forms.take(chosen).tolist()]
        for side in (best.left, best.right)
    )

    def changes(left_at: Places, right_at: Places) -> list[Change]:
        found = list(
            map(
                Change, pick(_KINDS, kinds), left_at, right_at, left_texts, right_texts, strict=True
            )
        )
        for kind, describe in ((_SPEAKER, _speaker_codes), (_CORRECTED, _said_and_meant)):
            if len(at := where(kinds == kind)):
                for change, values in zip(
                    pick(found, at), describe(matched, chosen.take(at)), strict=True
                ):
                    change.left_value, change.right_value = values
        return found

    def texts(side: Tokens, tokens: Ints) -> list[str]:
        return pick(vocabulary, side.forms.take(tokens))

    at = where(kinds < _SPEAKER)
    keys = [
        f"{old or ''}\t{new or ''}"
        for old, new in zip(pick(left_texts, at), pick(right_texts, at), strict=True)
    ]
    return list(
        map(
            WordEvidence,
            gather_passages(_ChosenColumns(matched), chosen, texts, changes),
            [dict(Counter(each)) for each in slices(keys, edits.searchsorted(best.bounds))],
            strict=True,
        )
    )


def _speaker_codes(matched: MatchedWords, columns: Ints) -> list[tuple[str, str]]:
    left, right = (
        pick(side.codes, track.speakers.take(columns))
        for side, track in zip(matched.sides, (matched.best.left, matched.best.right), strict=True)
    )
    return list(zip(left, right, strict=True))


def _said_and_meant(matched: MatchedWords, columns: Ints) -> list[tuple[str, str]]:
    transcript: Transcript = matched.sides[0].transcript
    kinds, texts = transcript.kinds.tobytes(), transcript.lexicon.texts
    starts = {code: start for start, code in transcript.scopes.replacements()}

    def words(positions: range, wanted: frozenset[Kind]) -> str:
        return " ".join([texts[transcript.lexemes[at]] for at in positions if kinds[at] in wanted])

    targets = matched.best.left.positions.take(columns).tolist()
    return [
        (
            words(range(starts.get(code, code), code), WORD_KINDS),
            words(targets_of(kinds, code), frozenset({Kind.TARGET})),
        )
        for code in (kinds.rfind(Kind.REPLACEMENT, 0, target) for target in targets)
    ]


class _ChosenColumns:
    """`MatchedWords.best`, in the form from which passages are gathered."""

    def __init__(self, matched: MatchedWords) -> None:
        best = matched.best
        self.file_bounds = best.bounds
        sides, tokens, self._speakers = [], [], []
        for side, track in zip(matched.sides, (best.left, best.right), strict=True):
            is_present = track.forms != NO_WORD
            is_new = is_present.copy()
            if track is best.left:
                # One `xxx` is shown once, however many words stand opposite it.
                wild = where(best.is_wild)
                is_new[wild[1:][gaps(track.positions.take(wild)) == 0]] = False
            firsts = where(is_new)
            sides.append(
                Tokens(side.transcript, track.positions.take(firsts), track.forms.take(firsts))
            )
            tokens.append(np.where(is_present, is_new.cumsum() - 1, NO_TOKEN))
            self._speakers.append(([*side.codes, None], track.speakers.take(firsts)))
        self.sides = sides[0], sides[1]
        self.tokens = tokens[0], tokens[1]
        self.pair_at = _groups(matched)

    def speakers_at(self, columns: Ints, anchors: tuple[Ints, Ints]) -> tuple[Codes, Codes]:
        left, right = (
            pick(codes, ending_in(speakers, NO_WORD).take(tokens))
            for (codes, speakers), tokens in zip(self._speakers, anchors, strict=True)
        )
        return left, right


def _groups(matched: MatchedWords) -> Ints:
    """For each column, its pair of speakers, or its file's first where the file is blind."""
    sizes = gaps(matched.by_speaker.bounds) * ~matched.is_blind.repeat(gaps(matched.first_pairs))
    blind = where(matched.is_blind)
    sizes[matched.first_pairs.take(blind)] = gaps(matched.blind.bounds).take(blind)
    return np.arange(len(sizes)).repeat(sizes)
