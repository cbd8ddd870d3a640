"""The per-word and per-pair tables of an L2 evaluation, and its gates."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from msgspec import structs

from chatcompare.arrays import Memo
from chatcompare.csv_text import Cell, cells, table, text_cell
from chatcompare.evaluate.l2.flags import FLAGS, FunctionWords, flags_of
from chatcompare.evaluate.l2.results import (
    L2XXX,
    MISSING_MOR,
    OUTCOMES,
    SPLICED,
    FileResult,
    Tagging,
)

WORD_COLUMNS = ("file", "pair_key", *Tagging.__struct_fields__, "flags", "line", "speaker")
PAIR_COLUMNS = (
    *("pair_key", "files", "at_s_total", "spliced", "splice_rate", "l2xxx", "dispatch_rate"),
    *("missing_mor", "heuristic_clean", "heuristic_clean_rate"),
    *(f"flag_{flag}" for flag in FLAGS),
    "top_pos",
    *(f"outcome_{outcome}" for outcome in OUTCOMES),
    "anomaly_rate",
)

PASS, FAIL, NO_DATA = "PASS", "FAIL", "no data"
DISPATCH_GATE, CLEAN_GATE, PAIR_CLEAN_GATE = 0.99, 0.90, 0.85

_ANOMALIES = OUTCOMES[2:]
_TOP_POS = 5
_TAGGINGS_KEPT = 200_000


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


class L2Tables:
    """Takes the files in order. Flags are set here, so new word lists need no file read again."""

    def __init__(self, function_words: FunctionWords) -> None:
        self._function_words = function_words
        self._described: Memo[Tagging, tuple[str, tuple[str, str, tuple[str, ...]]]] = Memo(
            self._describe
        )
        self._sorts: dict[str, Counter[tuple[str, str, tuple[str, ...]]]] = defaultdict(Counter)
        self._outcomes: dict[str, list[list[int]]] = defaultdict(list)

    def _describe(self, tagging: Tagging) -> tuple[str, tuple[str, str, tuple[str, ...]]]:
        """A word's cells, and all that the counts need of it."""
        flags = tuple(flags_of(tagging, self._function_words))
        row = ",".join(map(text_cell, (*structs.astuple(tagging), ";".join(flags))))
        return row, (tagging.status, tagging.pos, flags)

    def add(self, file: str, pair_key: str, result: FileResult) -> tuple[bytes, bytes]:
        """Count a file, and give its rows of per-word.csv and of flagged.csv."""
        if len(self._described) > _TAGGINGS_KEPT:
            self._described.clear()
        described = self._described.each([word.tagging for word in result.words])
        self._sorts[pair_key].update([sort for _, sort in described])
        self._outcomes[pair_key].append(result.outcomes)
        start = cells((file, pair_key))
        rows = [
            f"{start},{middle},{word.line},{text_cell(word.speaker)}\n"
            for word, (middle, _) in zip(result.words, described, strict=True)
        ]
        flagged = [row for row, (_, sort) in zip(rows, described, strict=True) if sort[2]]
        return "".join(rows).encode(), "".join(flagged).encode()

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

    def pair_table(self) -> bytes:
        return table(PAIR_COLUMNS, (_pair_row(*each) for each in self.pairs().items()))


def _pair_row(key: str, counts: Counts) -> list[Cell]:
    def rate(value: float | None) -> Cell:
        return None if value is None else f"{value:.3f}"

    statuses = counts.statuses
    return [
        *(key, counts.files, counts.words, statuses[SPLICED], rate(counts.splice_rate)),
        *(statuses[L2XXX], rate(counts.dispatch_rate), statuses[MISSING_MOR]),
        *(counts.clean, rate(counts.clean_rate)),
        *(counts.flags[flag] for flag in FLAGS),
        counts.top_pos,
        *(counts.outcomes[outcome] for outcome in OUTCOMES),
        rate(counts.anomaly_rate),
    ]
