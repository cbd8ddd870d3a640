"""The per-word and per-pair tables of an L2 evaluation."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from chatcompare import tables
from chatcompare.evaluate.l2.flags import FLAGS
from chatcompare.evaluate.l2.results import (
    L2XXX,
    MISSING_MOR,
    OUTCOMES,
    SPLICED,
    SwitchedWord,
)
from chatcompare.report.l2_counts import Counts
from chatcompare.schemas import Cell, Label, Schema
from chatcompare.table_files import write_csv, writing_csv

_FILE: Schema = {"file": Label, "pair_key": Label}
_TAGGING: Schema = {
    "effective_lang": Label,
    "surface": str,
    "mor_item": str,
    "pos": Label,
    "lemma": str,
    "features": str,
    "gra_deprel": Label,
    "status": Label,
}
WORD_COLUMNS: Schema = {**_FILE, **_TAGGING, "flags": Label, "line": int, "speaker": Label}
PAIR_COLUMNS: Schema = {
    "pair_key": Label,
    "files": int,
    "at_s_total": int,
    "spliced": int,
    "splice_rate": float,
    "l2xxx": int,
    "dispatch_rate": float,
    "missing_mor": int,
    "heuristic_clean": int,
    "heuristic_clean_rate": float,
    **{f"flag_{flag}": int for flag in FLAGS},
    "top_pos": str,
    **{f"outcome_{outcome}": int for outcome in OUTCOMES},
    "anomaly_rate": float,
}

_WORDS_AT_ONCE = 4000  # They are then still in the processor's cache.


class FileWords(NamedTuple):
    file: str
    pair_key: str
    words: list[SwitchedWord]
    flags: list[tuple[str, ...]]  # Of each word.


@contextmanager
def writing_words(folder: str) -> Iterator[Callable[[FileWords], None]]:
    """Gives a function that adds a file to per-word.csv and flagged.csv."""
    waiting: list[FileWords] = []
    size = 0
    with (
        writing_csv(f"{folder}/per-word.csv", WORD_COLUMNS) as write_all,
        writing_csv(f"{folder}/flagged.csv", WORD_COLUMNS) as write_flagged,
    ):

        def flush() -> None:
            write_all(table := _word_table(waiting))
            flagged = np.fromiter(map(bool, chain(*(each.flags for each in waiting))), np.bool_)
            rows = tables.numbers(flagged.nonzero()[0])
            write_flagged({name: column.take(rows) for name, column in table.items()})
            waiting.clear()

        def add(file: FileWords) -> None:
            nonlocal size
            waiting.append(file)
            size += len(file.words) + 1
            if size > _WORDS_AT_ONCE:
                flush()
                size = 0

        yield add
        flush()


def _word_table(files: list[FileWords]) -> tables.Table:
    words = list(chain.from_iterable(each.words for each in files))
    taggings = [word.tagging for word in words]
    names = tables.from_rows(
        _FILE, [{"file": each.file, "pair_key": each.pair_key} for each in files]
    )
    return {
        **tables.repeated(names, [len(each.words) for each in files]),
        **{name: tables.texts(list(map(attrgetter(name), taggings))) for name in _TAGGING},
        "flags": tables.texts([";".join(flags) for each in files for flags in each.flags]),
        "line": tables.column(int, [word.line for word in words]),
        "speaker": tables.texts([word.speaker for word in words]),
    }


def write_pair_table(folder: str, pairs: Mapping[str, Counts]) -> None:
    """Rates have three decimals, as batchalign3 writes them."""
    as_written = {name: str if kind is float else kind for name, kind in PAIR_COLUMNS.items()}
    write_csv(f"{folder}/per-pair.csv", as_written, (_pair_row(*each) for each in pairs.items()))


def _pair_row(key: str, counts: Counts) -> dict[str, Cell]:
    rates = {
        "splice_rate": counts.splice_rate,
        "dispatch_rate": counts.dispatch_rate,
        "heuristic_clean_rate": counts.clean_rate,
        "anomaly_rate": counts.anomaly_rate,
    }
    return {
        "pair_key": key,
        "files": counts.files,
        "at_s_total": counts.words,
        **{status: counts.statuses[status] for status in (SPLICED, L2XXX, MISSING_MOR)},
        "heuristic_clean": counts.clean,
        **{f"flag_{flag}": counts.flags[flag] for flag in FLAGS},
        "top_pos": counts.top_pos,
        **{f"outcome_{outcome}": counts.outcomes[outcome] for outcome in OUTCOMES},
        **{name: f"{rate:.3f}" for name, rate in rates.items() if rate is not None},
    }
