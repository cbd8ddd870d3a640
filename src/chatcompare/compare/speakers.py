"""Which left speaker is which right speaker."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints, where
from chatcompare.compare.assignment import Assignment, best_assignment
from chatcompare.compare.options import Options
from chatcompare.compare.results import UnpairableError
from chatcompare.compare.sides import Side

UNKNOWN_ROLE = "unknown"


class SpeakerPair(NamedTuple):
    """A speaker of each side, or of one side alone."""

    left: str | None
    right: str | None


class Speakers:
    """The speaker map of two sides: the one in the options, or else an inferred one."""

    def __init__(self, left: Side, right: Side, options: Options) -> None:
        self._sides = left, right
        self._codes = left_codes, right_codes = left.transcript.speakers, right.transcript.speakers
        self._overlaps = _shared_words(left, right)
        self.is_explicit = bool(options.speaker_map)
        self.map = dict(
            sorted((self._check(options) if self.is_explicit else self._infer()).items())
        )
        self.matched = [SpeakerPair(*codes) for codes in self.map.items()]
        taken = set(self.map.values())
        self.unmatched = [SpeakerPair(code, None) for code in left_codes if code not in self.map]
        self.unmatched += [SpeakerPair(None, code) for code in right_codes if code not in taken]
        # Were they left out, a run could look closer by hiding words under an extra speaker.
        self.scored = self.matched if self.is_explicit else self.matched + self.unmatched

    def shared_words(self, pair: SpeakerPair) -> int:
        left_codes, right_codes = self._codes
        if pair.left not in left_codes or pair.right not in right_codes:
            return 0
        return int(self._overlaps[left_codes.index(pair.left), right_codes.index(pair.right)])

    def describe(self) -> dict[str, object]:
        left, right = self._sides
        return {
            "speaker_map_source": "explicit" if self.is_explicit else "inferred",
            "speaker_map": self.map,
            "unmatched_left_speakers": _word_counts(left, (pair.left for pair in self.unmatched)),
            "unmatched_right_speakers": _word_counts(
                right, (pair.right for pair in self.unmatched)
            ),
        }

    def add_up(
        self, pairs: Sequence[SpeakerPair], rows: list[list[int]], width: int
    ) -> tuple[list[int], dict[str, list[int]]]:
        """The sum of the pairs' counts, with the words of all other speakers, and sums by role."""
        left, right = self._sides
        by_role: dict[str, list[list[int]]] = {}
        for pair, row in zip(pairs, rows, strict=True):
            by_role.setdefault(self._role(pair), []).append([*row, 0, 0])
        for pair in self.unmatched:
            if pair not in pairs:
                unscored = [*[0] * (width - 2), left.count(pair.left), right.count(pair.right)]
                by_role.setdefault(self._role(pair), []).append(unscored)
        sums = {role: _column_sums(each) for role, each in by_role.items()}
        return _column_sums([[0] * width, *sums.values()]), sums

    def _role(self, pair: SpeakerPair) -> str:
        roles = (
            side.transcript.role_of(code)
            for side, code in zip(self._sides, pair, strict=True)
            if code
        )
        return next(filter(None, roles), UNKNOWN_ROLE)

    def _check(self, options: Options) -> dict[str, str]:
        kept = {}
        for codes in options.speaker_map:
            silent = [
                code not in speakers for code, speakers in zip(codes, self._codes, strict=True)
            ]
            if all(silent) and options.skip_absent_speakers:
                continue
            for name, side, code in zip(("left", "right"), self._sides, codes, strict=True):
                transcript = side.transcript
                if code not in transcript.speakers and code not in transcript.participants:
                    raise UnpairableError(
                        "invalid_speaker_map",
                        f"speaker_map names {code}, but the speakers of the {name} file are: "
                        f"{', '.join(transcript.speakers) or 'none'}",
                    )
            kept[codes[0]] = codes[1]
        return kept

    def _infer(self) -> dict[str, str]:
        left_codes, right_codes = self._codes
        # One shared word outweighs any number of equal codes.
        weights = self._overlaps * (len(left_codes) + 1)
        for row, code in enumerate(left_codes):
            if code in right_codes:
                weights[row, right_codes.index(code)] += 1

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


def _shared_words(left: Side, right: Side) -> Ints:
    """The multiset overlap of each left speaker's words with each right speaker's."""
    forms = np.concatenate((left.forms_in_file_order, right.forms_in_file_order))
    # Renumber the forms that occur from 0, without sorting them.
    numbers = np.empty(forms.max(initial=0) + 1, np.intp)
    indices = np.arange(len(forms))
    numbers[forms] = indices
    distinct = forms[numbers.take(forms) == indices]
    numbers[distinct] = indices[: len(distinct)]

    def counts(side: Side) -> Ints:
        shape = len(distinct), len(side.transcript.speakers)
        cells = numbers.take(side.forms_in_file_order) * shape[1] + side.speakers_in_file_order
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    left_counts, right_counts = counts(left), counts(right)
    overlaps = np.empty((left_counts.shape[1], right_counts.shape[1]), np.intp)
    for speaker, column in enumerate(left_counts.T):
        used = where(column)
        overlaps[speaker] = np.minimum(right_counts.take(used, 0).T, column.take(used)).sum(1)
    return overlaps


def _word_counts(side: Side, codes: Iterable[str | None]) -> list[dict[str, object]]:
    return [{"speaker": code, "words": side.count(code)} for code in codes if code]


def _column_sums(rows: list[list[int]]) -> list[int]:
    return rows[0] if len(rows) == 1 else list(map(sum, zip(*rows, strict=True)))


def _as_toml(speaker_map: dict[str, str]) -> str:
    return "{ " + ", ".join(f'{left} = "{right}"' for left, right in speaker_map.items()) + " }"
