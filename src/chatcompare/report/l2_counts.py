"""The counts of an L2 evaluation, and its gates."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from chatcompare.evaluate.l2.flags import FunctionWords, flags_of
from chatcompare.evaluate.l2.results import (
    L2XXX,
    OUTCOMES,
    SPLICED,
    FileResult,
)

PASS, FAIL, NO_DATA = "PASS", "FAIL", "no data"
DISPATCH_GATE, CLEAN_GATE, PAIR_CLEAN_GATE = 0.99, 0.90, 0.85

_ANOMALIES = OUTCOMES[2:]
_TOP_POS = 5


@dataclass
class Counts:
    """Of one language pair, or of all."""

    files: int = 0
    statuses: Counter[str] = field(default_factory=Counter)
    flags: Counter[str] = field(default_factory=Counter)
    clean: int = 0
    parts_of_speech: Counter[str] = field(default_factory=Counter)
    outcomes: Counter[str] = field(default_factory=Counter)

    @property
    def words(self) -> int:
        return self.statuses.total()

    @property
    def anomalies(self) -> int:
        return sum(self.outcomes[outcome] for outcome in _ANOMALIES)

    @property
    def splice_rate(self) -> float | None:
        return share(self.statuses[SPLICED], self.words)

    @property
    def dispatch_rate(self) -> float | None:
        return 1 - self.statuses[L2XXX] / self.words if self.words else None

    @property
    def clean_rate(self) -> float | None:
        return share(self.clean, self.words)

    @property
    def anomaly_rate(self) -> float | None:
        return share(self.anomalies, self.outcomes.total())

    @property
    def verdict(self) -> str:
        """Of the gate for one pair."""
        both = verdict(self.dispatch_rate, DISPATCH_GATE), verdict(self.clean_rate, PAIR_CLEAN_GATE)
        return FAIL if FAIL in both else both[0]

    @property
    def top_pos(self) -> str:
        ranked = sorted(self.parts_of_speech.items(), key=lambda each: (-each[1], each[0]))
        return ", ".join(f"{pos}:{count}" for pos, count in ranked[:_TOP_POS])


def share(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def verdict(rate: float | None, gate: float) -> str:
    return NO_DATA if rate is None else PASS if rate >= gate else FAIL


def gated_percent(rate: float | None, gate: float, decimals: int) -> str:
    """With more decimals if rounding would put a rate that fails at its gate."""
    if rate is None:
        return NO_DATA
    while rate < gate and f"{rate:.{decimals}%}" == f"{gate:.{decimals}%}":
        decimals += 1
    return f"{rate:.{decimals}%}"


class L2Tally:
    """Takes the files in order. Flags are set here, so new word lists need no file read again."""

    def __init__(self, function_words: FunctionWords) -> None:
        self._function_words = function_words
        self._sorts: dict[str, Counter[tuple[str, str, tuple[str, ...]]]] = defaultdict(Counter)
        self._outcomes: dict[str, list[list[int]]] = defaultdict(list)

    def add(self, pair_key: str, result: FileResult) -> list[tuple[str, ...]]:
        """Count a file, and give the flags of each of its words."""
        taggings = [word.tagging for word in result.words]
        flags = [tuple(flags_of(each, self._function_words)) for each in taggings]
        self._sorts[pair_key].update(
            [
                (each.status, each.pos, of_word)
                for each, of_word in zip(taggings, flags, strict=True)
            ]
        )
        self._outcomes[pair_key].append(result.outcomes)
        return flags

    def pairs(self) -> dict[str, Counts]:
        return {key: self._counts([key]) for key in sorted(self._outcomes)}

    def overall(self) -> Counts:
        return self._counts(list(self._outcomes))

    def _counts(self, pair_keys: list[str]) -> Counts:
        counts = Counts()
        for key in pair_keys:
            counts.files += len(self._outcomes[key])
            counts.outcomes.update(
                dict(zip(OUTCOMES, map(sum, zip(*self._outcomes[key], strict=True)), strict=True))
            )
            for (status, pos, flags), times in self._sorts[key].items():
                counts.statuses[status] += times
                counts.flags.update(dict.fromkeys(flags, times))
                counts.clean += 0 if flags else times
                if status == SPLICED:
                    counts.parts_of_speech[pos] += times
        return counts
