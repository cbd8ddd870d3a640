"""Which left speaker is which right speaker, in each pair of files."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from chatcompare.arrays import Ints
from chatcompare.compare.assignment import Candidates, Cell, Costs, best_assignment, fewest_edits
from chatcompare.compare.mode import UNSCORED
from chatcompare.compare.options import Options
from chatcompare.compare.results import SpeakerRow, UnpairableError
from chatcompare.compare.sides import FileSide, Side

UNKNOWN_ROLE = "unknown"
NO_PARTNER = -1

_NO_TOKENS = slice(0, 0)
_ANONYMOUS = re.compile(
    r"\d+|[^\W\d_]|(?:PAR|PA|P|S|SP|SPK|SPKR|SPEAKER|GUEST|CH|CHANNEL)[-_]?\d+"
    r"|(?:SPK|SPKR|SPEAKER|CHANNEL)[-_][A-Z]",
    re.I,
)


@cache
def is_anonymous(code: str) -> bool:
    """Whether a code only tells speakers apart, and says nothing of who they are."""
    return _ANONYMOUS.fullmatch(code) is not None


class SpeakerPair(NamedTuple):
    """A speaker of each side, or of one side alone, with their tokens."""

    left: str | None
    right: str | None
    on_left: slice
    on_right: slice

    @property
    def sizes(self) -> tuple[int, int]:
        return self.on_left.stop - self.on_left.start, self.on_right.stop - self.on_right.start


class Speakers:
    """The speaker map of two files: the one in the options, or else an inferred one."""

    def __init__(
        self, left: FileSide, right: FileSide, partners: dict[str, str], *, is_explicit: bool
    ) -> None:
        self.files = left, right
        self.is_explicit = is_explicit
        self.map = dict(sorted(partners.items()))
        self.matched = [self._pair(*codes) for codes in self.map.items()]
        taken = set(self.map.values())
        self.unmatched = [self._pair(code, None) for code in left.spans if code not in self.map]
        self.unmatched += [self._pair(None, code) for code in right.spans if code not in taken]
        # Were they left out, a run could look closer by hiding words under an extra speaker.
        self.scored = self.matched if is_explicit else self.matched + self.unmatched

    def _pair(self, left: str | None, right: str | None) -> SpeakerPair:
        on_left, on_right = (
            file.spans.get(code or "", _NO_TOKENS)
            for file, code in zip(self.files, (left, right), strict=True)
        )
        return SpeakerPair(left, right, on_left, on_right)

    def numbers(self) -> list[Cell]:
        """The numbers of the `scored` pairs' speakers, or `NO_PARTNER`."""
        left, right = (
            {code: number for number, code in enumerate(file.spans, file.first_speaker)}
            for file in self.files
        )
        return [
            (left.get(pair.left or "", NO_PARTNER), right.get(pair.right or "", NO_PARTNER))
            for pair in self.scored
        ]

    def is_paired_by_code(self, options: Options) -> bool:
        return not self.is_explicit and bool(_named_on_both(*self.files, options))

    def have_one_voice(self) -> list[bool]:
        """For each side, whether it has one anonymous speaker where the other has several."""
        codes = [list(file.spans) for file in self.files]
        return [
            len(own) == 1 < len(other) and is_anonymous(own[0])
            for own, other in zip(codes, codes[::-1], strict=True)
        ]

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


Matches = list[Speakers | UnpairableError]


def match_speakers(
    left: Side, right: Side, options: Options, costs: Costs | None = None
) -> Matches:
    """For each pair of files, its speakers or the reason that they cannot be paired.

    Those that neither the options nor their codes settle are paired so as to leave the fewest
    edits: between the sides' tokens as they stand, unless `costs` counts them otherwise.
    """
    return _match(
        left, right, options, lambda files: fewest_edits(costs or Costs(left, right), files)
    )


def speakers_by_gain(
    left: Side, right: Side, options: Options, gains: Callable[[int], Ints]
) -> Matches:
    """The same, so as to make the largest sum of a measure of a mode's own.

    `gains` gives a pair of files' matrix, with the speakers in the order of `FileSide.spans`.
    """

    def assign(file: Candidates) -> dict[int, int]:
        rows = np.array(file.left) - left.files[file.number].first_speaker
        columns = np.array(file.right) - right.files[file.number].first_speaker
        chosen = best_assignment(gains(file.number)[np.ix_(rows, columns)], file.has_same_code)
        return {file.left[row]: file.right[column] for row, column in zip(*chosen, strict=True)}

    return _match(left, right, options, lambda files: list(map(assign, files)))


def candidates(left: Side, right: Side, file: int, settled: Sequence[str] = ()) -> Candidates:
    """The speakers of a pair of files whose codes are not `settled`."""
    numbers = [
        sorted(
            (
                number
                for number, code in enumerate(
                    side.files[file].spans, side.files[file].first_speaker
                )
                if code not in settled
            ),
            key=side.first_speech.__getitem__,
        )
        for side in (left, right)
    ]
    codes = [left.codes[each] for each in numbers[0]], [right.codes[each] for each in numbers[1]]
    return Candidates(file, numbers[0], numbers[1], np.equal.outer(*map(np.array, codes)))


def _match(
    left: Side,
    right: Side,
    options: Options,
    assign: Callable[[list[Candidates]], list[dict[int, int]]],
) -> Matches:
    files = list(zip(left.files, right.files, strict=True))
    if options.speaker_map:
        return [_as_given(*each, options) for each in files]
    maps, unsettled = [], []
    for index, (on_left, on_right) in enumerate(files):
        named = _named_on_both(on_left, on_right, options)
        maps.append({code: code for code in named})
        if len(named) < min(len(on_left.spans), len(on_right.spans)):
            unsettled.append(candidates(left, right, index, named))
    for file, partners in zip(unsettled, assign(unsettled) if unsettled else (), strict=True):
        maps[file.number] |= {
            left.codes[one]: right.codes[other] for one, other in partners.items()
        }
    return [
        Speakers(*each, partners, is_explicit=False)
        for each, partners in zip(files, maps, strict=True)
    ]


def _named_on_both(left: FileSide, right: FileSide, options: Options) -> list[str]:
    """The codes that map to themselves."""
    if options.speakers == "infer" or any(
        each.headers.has_arbitrary_codes for each in (left, right)
    ):
        return []
    return [code for code in left.spans if code in right.spans and not is_anonymous(code)]


def _as_given(left: FileSide, right: FileSide, options: Options) -> Speakers | UnpairableError:
    kept = {}
    for codes in (options.speaker_map or {}).items():
        is_absent = codes[0] not in left.spans and codes[1] not in right.spans
        if options.skip_absent_speakers and is_absent:
            continue
        for name, file, code in zip(("left", "right"), (left, right), codes, strict=True):
            # An empty recording has no speakers to name, and its lack of words must be charged.
            if file.spans and code not in file.spans and code not in file.headers.participants:
                return UnpairableError(
                    "invalid_speaker_map",
                    f"speaker_map names {code}, but the speakers of the {name} file are: "
                    f"{_listed(file)}",
                )
        kept[codes[0]] = codes[1]
    speakers = Speakers(left, right, kept, is_explicit=True)
    if not _has_words(speakers.matched) and _has_words(speakers.unmatched):
        return UnpairableError(
            "invalid_speaker_map",
            "speaker_map leaves no word to score; the speakers of the left file are: "
            f"{_listed(left)}, and of the right: {_listed(right)}",
        )
    return speakers


def _has_words(pairs: list[SpeakerPair]) -> bool:
    return any(any(pair.sizes) for pair in pairs)


def _listed(file: FileSide) -> str:
    return ", ".join(file.spans) or "none"
