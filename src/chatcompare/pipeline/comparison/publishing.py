"""Makes a comparison's run folder from its pairs' records."""

from collections.abc import Iterable, Iterator
from typing import Any

from chatcompare.chunks import chunks
from chatcompare.compare.mode import Mode
from chatcompare.compare.record import decode_record
from chatcompare.errors import BAD_INPUT, CHECK_FAILED
from chatcompare.pipeline.model import Item, Run
from chatcompare.report.comparison_writer import write_comparison
from chatcompare.report.headline import headline, problems
from chatcompare.report.pair_entry import OpenPair, open_pair
from chatcompare.runs.outcome import Findings
from chatcompare.runs.pairing import FilePair
from chatcompare.runs.store import Record

_BYTES_AT_ONCE = 1 << 17  # Of records, which are compressed.


def publish_comparison(
    mode: Mode,
    heading: dict[str, Any],
    pairs: list[FilePair],
    run: Run,
    records: Iterator[Record],
    folder: str,
) -> Findings:
    opened = _opened(mode, zip(run.items, pairs, records, strict=True))
    report, entries = write_comparison(folder, mode, heading, opened)
    unpairable = report["aggregate"]["unpairable"]
    failed = any(not gate["passed"] for gate in report["gates"])
    return Findings(
        headline(mode, report),
        problems(report, entries),
        {"unpairable": unpairable},
        BAD_INPUT if unpairable else CHECK_FAILED if failed else 0,
    )


def _opened(
    mode: Mode, stored: Iterable[tuple[Item, FilePair, Record]]
) -> Iterator[list[OpenPair]]:
    for some in chunks(stored, lambda each: len(each[2]), _BYTES_AT_ONCE):
        records = [decode_record(record) for _, _, record in some]
        yield [
            open_pair(mode, item.id, pair, item.sources, record)
            for (item, pair, _), record in zip(some, records, strict=True)
        ]
