"""Pairs the files of two hashed runs, and names each pair and each comparison."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from blake3 import blake3

from chatcompare.chat.pid import read_pid
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Options
from chatcompare.formats.speakers import in_codes
from chatcompare.pipeline.comparison.gate_keys import Gates
from chatcompare.pipeline.comparison.option_keys import option_keys
from chatcompare.pipeline.comparison.sides import PlannedSide
from chatcompare.pipeline.conversion.cache import Conversion
from chatcompare.pipeline.conversion.sides import SideTranscripts, conversions_of
from chatcompare.pipeline.model import Item, Loaded, Run
from chatcompare.runs.identity import identity, pretty_json
from chatcompare.runs.listing import Listing
from chatcompare.runs.manifest import Manifest
from chatcompare.runs.pairing import FilePair, Pairing, PairingRules, pair_files
from chatcompare.version import report_code_digest, result_code_digest

if TYPE_CHECKING:
    from chatcompare.chat.lexicon import Lexicon
    from chatcompare.runs.outcome import Findings
    from chatcompare.runs.store import Record


@dataclass(frozen=True)
class PairTask:
    mode: str
    options: Options

    @property
    def seconds_per_megabyte(self) -> float:
        return MODES[self.mode].seconds_per_megabyte

    def compute(self, group: list[Loaded], lexicon: Lexicon) -> list[Record]:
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
    gates: dict[str, Gates]  # By mode.
    labels: dict[str, str]  # By side.
    pairing: str
    token_rows: str
    sides: tuple[PlannedSide, PlannedSide]
    rules: PairingRules
    output: str

    def conversions(self, listings: list[Listing]) -> list[Conversion]:
        return [
            conversion
            for side, listing in zip(self.sides, listings, strict=True)
            if side.reading
            for conversion in conversions_of(side.root, side.reading, listing)
        ]

    def plan(self, listings: list[Listing]) -> list[Run]:
        manifests = list(map(PlannedSide.manifest, self.sides, listings, strict=True))
        authored = [
            pretty_json(manifest)
            for side, manifest in zip(self.sides, manifests, strict=True)
            if not side.pinned
        ]
        extra_files = {f"manifests/{blake3(data).hexdigest()}.json": data for data in authored}
        sides = {
            name: side.transcripts(listing, self.output)
            for name, side, listing in zip(SIDES, self.sides, listings, strict=True)
        }
        offered = {name: side.transcripts for name, side in sides.items()}
        pairing = pair_files(self.rules, offered, read_pid)
        if sides["right"].is_unreadable:
            pairing.absent = []  # Their pairs are unpairable, not empty.
        elif any(options.scope == "shared" for options in self.options.values()):
            pairing.leave_out_absent(self.rules.place)
        return [
            self._run(MODES[name], pairing, sides, manifests, extra_files) for name in self.options
        ]

    def _run(
        self,
        mode: Mode,
        pairing: Pairing,
        sides: dict[str, SideTranscripts],
        manifests: list[Manifest],
        extra_files: dict[str, bytes],
    ) -> Run:
        left, right = sides.values()
        task_for = cache(partial(self._task, mode))
        run_wide = tuple((self.options[mode.name].speaker_map or {}).items())
        items = []
        for pair in pairing.pairs:
            codes = left.speaker_codes.get(pair.left, {}), right.speaker_codes.get(pair.right, {})
            speaker_map = in_codes(pair.speaker_map or run_wide, *codes)
            task, options = task_for(speaker_map, bool(pair.speaker_map))
            files = left.transcripts.sources[pair.left], right.transcripts.sources[pair.right]
            facts = {
                "subject": mode.subject,
                "code": result_code_digest(),
                "files": [(file.name, file.blake3 or file.describe_error()) for file in files],
                "options": options,
            }
            items.append(Item(identity(facts), files, task))

        heading = {
            "subject": mode.subject,
            "labels": self.labels,
            "gates": self.gates[mode.name],
            "pairing": self.pairing,
            "options": self._shown_options(mode),
            "manifests": manifests,
            "unpaired_files": pairing.unpaired,
            "ignored_files": pairing.ignored,
            "ambiguous_files": [each._asdict() for each in pairing.rivals],
            "formats": {name: side.format for name, side in sides.items()},
            "absent_recordings": pairing.absent,
            "conversion_warnings": list(dict.fromkeys(left.warnings + right.warnings)),
        }
        labels = [
            (item.id, pair.held_out, pair.group, [each.converted for each in item.sources])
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
        title, converted_ids = f"compare-runs {mode.subject}", left.cache_ids + right.cache_ids
        return Run(mode.name, title, run_id, items, report, extra_files, converted_ids)

    def _task(
        self, mode: Mode, speaker_map: tuple[tuple[str, str], ...], is_own: bool
    ) -> tuple[PairTask, dict[str, Any]]:
        """For the pairs with this map: the task, and its options as data."""
        options = self.options[mode.name]
        if speaker_map:
            keys = {"speaker_map": dict(speaker_map), "skip_absent_speakers": not is_own}
            options = options.model_copy(update=keys)
        return PairTask(mode.name, options), options.model_dump(mode="json")

    def _shown_options(self, mode: Mode) -> dict[str, Any]:
        given = {each.name for each in option_keys(mode)}
        return {
            **self.options[mode.name].model_dump(mode="json", include=given),
            "match": self.rules.match,
            "ignore": self.rules.ignore,
            **{
                f"{name}_tiers": list(side.reading.tiers)
                for name, side in zip(SIDES, self.sides, strict=True)
                if side.reading and side.reading.tiers
            },
            **({"token_rows": self.token_rows} if mode.token_columns else {}),
        }
