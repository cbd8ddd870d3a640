"""The columns of a comparison's tables."""

from collections.abc import Sequence

from chatcompare.compare.differences import DIFFERENCE_COLUMNS, of_both
from chatcompare.compare.figures import Figure, Statistic
from chatcompare.compare.mode import FILE_COLUMNS, SPEAKER_COLUMNS, Mode, figure_columns
from chatcompare.schemas import Label, Schema

CONVERTED = of_both(converted=Label)
DIFFERENCES: Schema = {**FILE_COLUMNS, **DIFFERENCE_COLUMNS, "aggregate": Label, **CONVERTED}


def tokens(mode: Mode) -> Schema:
    return {**FILE_COLUMNS, **mode.token_schema}


def summary_of_tokens(mode: Mode) -> Schema:
    own = {name: mode.token_columns[name] for name in mode.summary_token_columns}
    return {**FILE_COLUMNS, **SPEAKER_COLUMNS, **(own or mode.token_columns)}


def summary_of_speakers(mode: Mode) -> Schema:
    return {**FILE_COLUMNS, **mode.speaker_schema}


def pairs(mode: Mode) -> Schema:
    return {
        **FILE_COLUMNS,
        "outcome": Label,
        "reason": str,
        "aggregate": Label,
        "held_out_reason": str,
        "group": Label,
        "warnings": int,
        **figure_columns((), mode.pair_headline),
        **figure_columns(mode.counts, ()),
    }


def breakdowns(mode: Mode, statistics: Sequence[Statistic]) -> Schema:
    figures: list[Figure | Statistic] = [*mode.rates, *statistics]
    rates = {
        column: float
        for rate in figures
        for column in (rate.key, f"{rate.name}_low", f"{rate.name}_high")
    }
    return {
        "breakdown": Label,
        "name": str,
        "pairs": int,
        **rates,
        **figure_columns(mode.counts, ()),
    }


def by_table(mode: Mode, statistics: Sequence[Statistic]) -> dict[str, Schema]:
    """Every column that each table can have."""
    return {
        "summary": {**summary_of_speakers(mode), **summary_of_tokens(mode)},
        "pairs": {**figure_columns((), mode.pair_rates), **pairs(mode)},
        "tokens": tokens(mode),
        "differences": DIFFERENCES,
        "breakdowns": breakdowns(mode, statistics),
    }
