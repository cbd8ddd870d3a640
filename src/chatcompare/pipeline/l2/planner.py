"""Plans an L2 evaluation. A file's stored result depends on its bytes alone."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from chatcompare.errors import InputError
from chatcompare.files import printable
from chatcompare.pipeline.l2.publishing import L2Report
from chatcompare.pipeline.l2.selection import EvalSet, Selection, select
from chatcompare.pipeline.model import Item, Loaded, Run
from chatcompare.runs.identity import identity
from chatcompare.runs.listing import Listing
from chatcompare.runs.store import Record
from chatcompare.version import report_code_digest, result_code_digest

if TYPE_CHECKING:
    from chatcompare.chat.lexicon import Lexicon

KIND = "l2_morphotag"


class FileTask:
    seconds_per_megabyte = 0.02

    def compute(self, group: list[Loaded], lexicon: Lexicon) -> Iterator[Record]:
        from chatcompare.pipeline.l2.file_record import analyse_files

        return analyse_files(group, lexicon)


@dataclass(frozen=True)
class L2Planner:
    input: str
    eval_set: EvalSet | None
    function_words: dict[str, list[str]]
    function_words_file: str | None
    strict: bool

    def plan(self, listings: list[Listing]) -> list[Run]:
        sources = listings[0].sources
        folder, eval_set = printable(self.input), self.eval_set
        selection = Selection({}, [])
        unlisted = []
        if eval_set:
            selection = select(eval_set, [source.name for source in sources])
            unlisted = [source.name for source in sources if source.name not in selection.pair_keys]
            sources = [source for source in sources if source.name in selection.pair_keys]
        if not sources:
            named = f" that {eval_set.name} names" if eval_set else ""
            raise InputError(f"{folder} holds no .cha file{named}; check the folder")

        version, task = result_code_digest(), FileTask()
        items = [
            Item(identity((KIND, version, each.blake3 or each.error)), (each,), task)
            for each in sources
        ]
        eval_name = eval_set.name if eval_set else None
        report = L2Report(
            folder,
            eval_name,
            self.function_words_file and printable(self.function_words_file),
            self.function_words,
            selection.pair_keys,
            [
                f"{eval_name}:{entry.line}: no file matches {entry.path!r}"
                for entry in selection.without_file
            ],
            unlisted,
            self.strict,
        )
        files = [(source.name, item.id) for source, item in zip(sources, items, strict=True)]
        return [
            Run(
                KIND, "l2-morphotag", identity((report_code_digest(), report, files)), items, report
            )
        ]
