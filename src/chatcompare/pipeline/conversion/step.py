"""Converts files in batches."""

from collections.abc import Sequence
from operator import attrgetter

from chatcompare.pipeline.conversion.cache import Conversion, ConversionCache
from chatcompare.pipeline.conversion.costs import processes_for_files
from chatcompare.pipeline.processes import in_processes
from chatcompare.runs.batching import Sizing, split

_BATCHES = Sizing(seconds=0.1)


def split_conversions(conversions: Sequence[Conversion], sizing: Sizing) -> list[list[Conversion]]:
    return split([conversions], attrgetter("seconds"), sizing)


def convert(output: str, conversions: Sequence[Conversion], cores: int | None) -> None:
    if conversions:
        processes = processes_for_files([each.source.size for each in conversions], cores)
        batches = split_conversions(conversions, _BATCHES)
        sum(in_processes(ConversionCache(output).convert_all, batches, processes))
