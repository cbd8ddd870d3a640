"""Which left speaker is which right speaker, in each pair of files."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, where
from chatcompare.chat.lexer import TAG_MARKERS
from chatcompare.compare.assignment import Assignment, best_assignment
from chatcompare.compare.mode import UNSCORED
from chatcompare.compare.options import Options
from chatcompare.compare.results import SpeakerRow, UnpairableError
from chatcompare.compare.sides import FileSide, Side

UNKNOWN_ROLE = "unknown"

_NO_TOKENS = slice(0, 0)
_FEW_SPEAKERS = 8  # With more, it pays to look only at the words that a speaker uses.


class SpeakerPair(NamedTuple):
    """A speaker of each side, or of one side alone, with their tokens."""

    left: str | None
    right: str | None
    on_left: slice
    on_right: slice
    shared_words: int

    @property
    def sizes(self) -> tuple[int, int]:
        return self.on_left.stop - self.on_left.start, self.on_right.stop - self.on_right.start


class Speakers:
    """The speaker map of two files: the one in the options, or else an inferred one."""

    def __init__(
        self, left: FileSide, right: FileSide, overlaps: list[list[int]], options: Options
    ) -> None:
        self.files = left, right
        self._codes = list(left.spans), list(right.spans)
        self._overlaps = overlaps
        self.is_explicit = bool(options.speaker_map)
        self.map = dict(
            sorted((self._check(options) if self.is_explicit else self._infer()).items())
        )
        self.matched = [self._pair(*codes) for codes in self.map.items()]
        taken = set(self.map.values())
        self.unmatched = [self._pair(code, None) for code in left.spans if code not in self.map]
        self.unmatched += [self._pair(None, code) for code in right.spans if code not in taken]
        # Were they left out, a run could look closer by hiding words under an extra speaker.
        self.scored = self.matched if self.is_explicit else self.matched + self.unmatched

    def _pair(self, left: str | None, right: str | None) -> SpeakerPair:
        on_left, on_right = (
            self.files[0].spans.get(left or ""),
            self.files[1].spans.get(right or ""),
        )
        shared = 0
        if left and right and on_left and on_right:
            shared = self._overlaps[self._codes[0].index(left)][self._codes[1].index(right)]
        return SpeakerPair(left, right, on_left or _NO_TOKENS, on_right or _NO_TOKENS, shared)

    def describe(self) -> dict[str, object]:
        alone = self.unmatched
        return {
            "speaker_map_source": "explicit" if self.is_explicit else "inferred",
            "speaker_map": self.map,
            "unmatched_left_speakers": [
                {"speaker": p.left, "words": p.sizes[0]} for p in alone if p.left
            ],
            "unmatched_right_speakers": [
                {"speaker": p.right, "words": p.sizes[1]} for p in alone if p.right
            ],
        }

    def rows(self, counts: Sequence[dict[str, int]]) -> list[SpeakerRow]:
        """`counts` are those of the `scored` pairs. The other speakers' words are unscored."""
        rows = [
            SpeakerRow(pair.left, pair.right, self._role(pair), each)
            for pair, each in zip(self.scored, counts, strict=True)
        ]
        for pair in (self.matched + self.unmatched)[len(rows) :]:
            unscored = dict(zip(UNSCORED, pair.sizes, strict=True))
            rows.append(SpeakerRow(pair.left, pair.right, self._role(pair), unscored, False))
        return rows

    def _role(self, pair: SpeakerPair) -> str:
        left, right = self.files
        return (
            (pair.left and left.headers.role_of(pair.left))
            or (pair.right and right.headers.role_of(pair.right))
            or UNKNOWN_ROLE
        )

    def _check(self, options: Options) -> dict[str, str]:
        kept = {}
        left, right = self.files
        for codes in (options.speaker_map or {}).items():
            if (
                options.skip_absent_speakers
                and codes[0] not in left.spans
                and codes[1] not in right.spans
            ):
                continue
            for name, file, code in zip(("left", "right"), self.files, codes, strict=True):
                if code not in file.spans and code not in file.headers.participants:
                    raise UnpairableError(
                        "invalid_speaker_map",
                        f"speaker_map names {code}, but the speakers of the {name} file are: "
                        f"{', '.join(file.spans) or 'none'}",
                    )
            kept[codes[0]] = codes[1]
        return kept

    def _infer(self) -> dict[str, str]:
        left_codes, right_codes = self._codes
        # One shared word outweighs any number of equal codes.
        scale = len(left_codes) + 1
        weights = [
            [
                shared * scale + (code == other)
                for shared, other in zip(row, right_codes, strict=True)
            ]
            for row, code in zip(self._overlaps, left_codes, strict=True)
        ]

        def named(assignment: Assignment) -> dict[str, str]:
            return {left_codes[row]: right_codes[column] for row, column in assignment.items()}

        best, rival = best_assignment(weights)
        chosen = named(best)
        if rival is not None:
            first, second = sorted((_as_toml(chosen), _as_toml(named(rival))))
            raise UnpairableError(
                "speaker_correspondence",
                f"the speakers pair equally well as {first} and as {second}; "
                "give this pair a speaker_map",
            )
        if len(chosen) + 1 == len(left_codes) == len(right_codes):
            (last_left,) = set(left_codes) - set(chosen)
            (chosen[last_left],) = set(right_codes) - set(chosen.values())
        return chosen


def match_speakers(left: Side, right: Side, options: Options) -> list[Speakers | UnpairableError]:
    """For each pair of files, its speakers or the reason that they cannot be paired."""
    folded = left.transcript.lexicon.folded
    no_words = np.array(folded.numbers(TAG_MARKERS))
    scratch = np.empty(len(folded.values), np.intp)
    matches: list[Speakers | UnpairableError] = []
    for files in zip(left.files, right.files, strict=True):
        try:
            matches.append(
                Speakers(*files, _shared_words(left, right, *files, no_words, scratch), options)
            )
        except UnpairableError as error:
            matches.append(error)
    return matches


def _shared_words(
    left: Side, right: Side, on_left: FileSide, on_right: FileSide, no_words: Ints, numbers: Ints
) -> list[list[int]]:
    """The multiset overlap of each left speaker's words with each right speaker's."""
    # Renumber the left's forms from 1 without sorting them. Any other form becomes 0.
    forms, right_forms = left.forms[on_left.tokens], right.forms[on_right.tokens]
    indices = np.arange(len(forms))
    numbers[right_forms] = 0
    numbers[forms] = indices
    distinct = forms[numbers.take(forms) == indices]
    numbers[distinct] = indices[: len(distinct)] + 1
    numbers[no_words] = 0

    def counts(side: Side, span: slice) -> Ints:
        return np.bincount(numbers.take(side.forms[span]), minlength=len(distinct) + 1)[1:]

    if not on_right.spans:
        return [[] for _ in on_left.spans]
    right_counts = np.array([counts(right, span) for span in on_right.spans.values()])
    overlaps = []
    for span in on_left.spans.values():
        own = counts(left, span)
        used = where(own) if len(right_counts) > _FEW_SPEAKERS else slice(None)
        overlaps.append(np.minimum(right_counts[:, used], own[used]).sum(1).tolist())
    return overlaps


def _as_toml(speaker_map: dict[str, str]) -> str:
    return (
        "{ "
        + ", ".join(
            f"{json.dumps(left)} = {json.dumps(right)}" for left, right in speaker_map.items()
        )
        + " }"
    )
