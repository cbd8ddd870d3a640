"""Pairs the files of two hashed runs, and names each pair and each comparison."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from blake3 import blake3
from msgspec import structs, to_builtins

from chatcompare.chat.pid import read_pid
from chatcompare.compare.modes import ALIGN, MODES, SIDES, TRANSCRIBE, Mode
from chatcompare.compare.options import Options, SpeakerMap
from chatcompare.pipeline.model import Item, Loaded, Run
from chatcompare.runs.identity import identity, pretty_json
from chatcompare.runs.listing import Listing, Root, Source
from chatcompare.runs.manifest import Manifest, Pinned, require_files, transcripts_manifest
from chatcompare.runs.pairing import FilePair, Pairing, PairingRules, pair_files
from chatcompare.runs.provenance import Provenance
from chatcompare.version import ALGORITHM_VERSIONS, REPORT_VERSION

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
        from chatcompare.pipeline.comparison.pair_record import compare_pairs

        return compare_pairs(group, lexicon, MODES[self.mode], self.options)


@dataclass(frozen=True)
class ComparisonReport:
    mode: str
    heading: dict[str, Any]  # The keys of report.json that are known before comparing.
    pairs: list[FilePair]

    def write(self, run: Run, records: Iterator[Record], folder: str) -> Findings:
        from chatcompare.pipeline.comparison.publishing import write_comparison

        return write_comparison(self, run, records, folder)


@dataclass(frozen=True)
class ComparisonPlanner:
    modes: list[Mode]
    pairing: str
    sides: tuple[PlannedSide, PlannedSide]
    rules: PairingRules
    options: Options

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
        return [self._run(mode, pairing, sources, manifests, extra_files) for mode in self.modes]

    def _run(
        self,
        mode: Mode,
        pairing: Pairing,
        sources: dict[str, dict[str, Source]],
        manifests: list[Manifest],
        extra_files: dict[str, bytes],
    ) -> Run:
        version = ALGORITHM_VERSIONS[mode.name]
        run_wide: SpeakerMap = ()
        tasks = {run_wide: self._task(mode, run_wide)}
        items = []
        for pair in pairing.pairs:
            if pair.speaker_map not in tasks:
                tasks[pair.speaker_map] = self._task(mode, pair.speaker_map)
            task, options = tasks[pair.speaker_map]
            files = sources["left"][pair.left], sources["right"][pair.right]
            facts = {
                "subject": mode.subject,
                "algorithm_version": version,
                "files": [(file.name, file.blake3 or file.error) for file in files],
                "options": options,
            }
            items.append(Item(identity(facts), files, task))

        heading = {
            "subject": mode.subject,
            "pairing": self.pairing,
            "options": _shown(tasks[run_wide][1])
            | {"match": self.rules.match, "ignore": self.rules.ignore},
            "manifests": manifests,
            "unpaired_files": pairing.unpaired,
            "ignored_files": pairing.ignored,
        }
        labels = [
            (item.id, pair.held_out, pair.group)
            for item, pair in zip(items, pairing.pairs, strict=True)
        ]
        run_id = identity(
            {"versions": (version, REPORT_VERSION), "heading": heading, "pairs": labels}
        )
        first_keys = {
            "tool": "chatcompare",
            "schema_version": 1,
            "algorithm_version": version,
            "comparison_id": run_id,
        }
        report = ComparisonReport(mode.name, first_keys | heading, pairing.pairs)
        return Run(mode.name, f"compare-runs {mode.subject}", run_id, items, report, extra_files)

    def _task(self, mode: Mode, speaker_map: SpeakerMap) -> tuple[PairTask, dict[str, Any]]:
        """The task, and those of its options that can change this mode's result."""
        options = self.options
        if speaker_map:
            options = structs.replace(options, speaker_map=speaker_map, skip_absent_speakers=False)
        relevant: dict[str, Any] = {
            "speaker_map": dict(options.speaker_map) or None,
            "skip_absent_speakers": options.skip_absent_speakers,
        }
        if mode.name == TRANSCRIBE.name:
            relevant |= to_builtins(options.scoring) | {
                "equivalences": dict(options.scoring.equivalences)
            }
        if mode.name == ALIGN.name:
            relevant["review_threshold_ms"] = options.review_threshold_ms
        return PairTask(mode.name, options), relevant


def _shown(options: dict[str, Any]) -> dict[str, Any]:
    """As the plan has them: whether a map is run-wide bears on a result, but is no key of it."""
    return {key: value for key, value in options.items() if key != "skip_absent_speakers"}
