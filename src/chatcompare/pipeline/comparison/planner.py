"""Pairs the files of two hashed runs, and names each pair and each comparison."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from blake3 import blake3

from chatcompare.chat.pid import read_pid
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Options
from chatcompare.pipeline.comparison.option_keys import option_keys
from chatcompare.pipeline.model import Item, Loaded, Run
from chatcompare.runs.identity import identity, pretty_json
from chatcompare.runs.listing import Listing, Root, Source
from chatcompare.runs.manifest import Manifest, Pinned, require_files, transcripts_manifest
from chatcompare.runs.pairing import FilePair, Pairing, PairingRules, pair_files
from chatcompare.runs.provenance import Provenance
from chatcompare.version import report_code_digest, result_code_digest

if TYPE_CHECKING:
    from chatcompare.chat.lexicon import Lexicon
    from chatcompare.runs.outcome import Findings
    from chatcompare.runs.store import Record


@dataclass(frozen=True)
class PlannedSide:
    root: Root  # Its transcripts.
    provenance: Provenance
    pinned: Pinned | None = None

    def files_to_hash(self) -> Root:
        return self.pinned.files_to_hash(self.root) if self.pinned else self.root

    def manifest(self, listing: Listing) -> Manifest:
        require_files(self.root.path, listing)
        if self.pinned:
            self.pinned.verify(self.root.path, listing.sources)
        return transcripts_manifest(self.provenance, self.root, listing)


@dataclass(frozen=True)
class PairTask:
    mode: str
    options: Options

    @property
    def seconds_per_megabyte(self) -> float:
        return MODES[self.mode].seconds_per_megabyte

    def compute(self, group: list[Loaded], lexicon: Lexicon) -> Iterator[Record]:
        from chatcompare.pipeline.comparison.computing import compare_pairs

        return compare_pairs(group, lexicon, MODES[self.mode], self.options)


@dataclass(frozen=True)
class ComparisonReport:
    mode: str
    heading: dict[str, Any]  # The keys of report.json that are known before comparing.
    pairs: list[FilePair]

    def write(self, run: Run, records: Iterator[Record], folder: str) -> Findings:
        from chatcompare.pipeline.comparison.publishing import publish_comparison

        return publish_comparison(MODES[self.mode], self.heading, self.pairs, run, records, folder)


@dataclass(frozen=True)
class ComparisonPlanner:
    options: dict[str, Options]  # By mode.
    pairing: str
    token_rows: str
    sides: tuple[PlannedSide, PlannedSide]
    rules: PairingRules

    def plan(self, listings: list[Listing]) -> list[Run]:
        manifests = list(map(PlannedSide.manifest, self.sides, listings))
        authored = [
            pretty_json(manifest)
            for side, manifest in zip(self.sides, manifests, strict=True)
            if not side.pinned
        ]
        extra_files = {f"manifests/{blake3(data).hexdigest()}.json": data for data in authored}
        sources = {
            side: {source.name: source for source in listing.sources}
            for side, listing in zip(SIDES, listings, strict=True)
        }
        pairing = pair_files(self.rules, sources, read_pid)
        return [
            self._run(MODES[name], pairing, sources, manifests, extra_files)
            for name in self.options
        ]

    def _run(
        self,
        mode: Mode,
        pairing: Pairing,
        sources: dict[str, dict[str, Source]],
        manifests: list[Manifest],
        extra_files: dict[str, bytes],
    ) -> Run:
        tasks = {
            own: self._task(mode, own)
            for own in {(), *(each.speaker_map for each in pairing.pairs)}
        }
        items = []
        for pair in pairing.pairs:
            task, options = tasks[pair.speaker_map]
            files = sources["left"][pair.left], sources["right"][pair.right]
            facts = {
                "subject": mode.subject,
                "code": result_code_digest(),
                "files": [(file.name, file.blake3 or file.error) for file in files],
                "options": options,
            }
            items.append(Item(identity(facts), files, task))

        heading = {
            "subject": mode.subject,
            "pairing": self.pairing,
            "options": self._shown_options(mode),
            "manifests": manifests,
            "unpaired_files": pairing.unpaired,
            "ignored_files": pairing.ignored,
        }
        labels = [
            (item.id, pair.held_out, pair.group)
            for item, pair in zip(items, pairing.pairs, strict=True)
        ]
        run_id = identity({"code": report_code_digest(), "heading": heading, "pairs": labels})
        first_keys = {
            "tool": "chatcompare",
            "schema_version": 1,
            "algorithm_version": mode.version,
            "code_digest": result_code_digest(),
            "comparison_id": run_id,
        }
        report = ComparisonReport(mode.name, first_keys | heading, pairing.pairs)
        return Run(mode.name, f"compare-runs {mode.subject}", run_id, items, report, extra_files)

    def _task(
        self, mode: Mode, speaker_map: tuple[tuple[str, str], ...]
    ) -> tuple[PairTask, dict[str, Any]]:
        """For the pairs with this map of their own: the task, and its options as data."""
        options = self.options[mode.name]
        if speaker_map:
            own = {"speaker_map": dict(speaker_map), "skip_absent_speakers": False}
            options = options.model_copy(update=own)
        return PairTask(mode.name, options), options.model_dump(mode="json")

    def _shown_options(self, mode: Mode) -> dict[str, Any]:
        given = {each.name for each in option_keys(mode)}
        return {
            **self.options[mode.name].model_dump(mode="json", include=given),
            "match": self.rules.match,
            "ignore": self.rules.ignore,
            **({"token_rows": self.token_rows} if mode.token_columns else {}),
        }
