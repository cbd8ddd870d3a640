"""Turns a plan into a job, refusing whatever can be seen to be wrong before hashing."""

import os
from collections.abc import Sequence
from dataclasses import replace

from chatcompare.compare.mode import SIDES
from chatcompare.compare.modes import MODES
from chatcompare.errors import InputError
from chatcompare.files import printable, read_input, read_text
from chatcompare.formats.registry import CHAT, FORMATS
from chatcompare.pipeline.comparison.gate_keys import Bounds, Gates, gates_by_mode
from chatcompare.pipeline.comparison.labels import side_labels
from chatcompare.pipeline.comparison.option_keys import as_plan_keys, options_of
from chatcompare.pipeline.comparison.plan_schema import Plan, Side, check_plan
from chatcompare.pipeline.comparison.planner import ComparisonPlanner
from chatcompare.pipeline.comparison.sides import PlannedSide
from chatcompare.pipeline.model import Job
from chatcompare.runs.listing import Root
from chatcompare.runs.manifest import Pinned
from chatcompare.runs.manifest_schema import ManifestFile
from chatcompare.runs.output import check_output
from chatcompare.runs.pairing import FilePair, PairingRules
from chatcompare.runs.provenance import UNSPECIFIED, Provenance
from chatcompare.validation import parse_toml, validate, validate_json


def read_plan(path: str) -> Plan:
    return check_plan(parse_toml(read_text(path), printable(path)), printable(path))


def job_from_plan_file(
    path: str, modes: Sequence[str], output: str | None = None, **bounds: object
) -> Job:
    """`output`, if given, stands in for the plan's. `bounds` add to its gates."""
    place = printable(path)
    plan = read_plan(path)
    gates = gates_by_mode(plan, modes, place, strict=False)
    added = gates_by_mode(validate(Bounds, bounds, place), modes, place, strict=True)
    gates = {mode: gates[mode] + added[mode] for mode in gates}
    job = _job(plan, place, os.path.dirname(path), gates, output)
    job.settings_files.append(path)
    return job


def job_from_folders(
    left: str, right: str, output: str, modes: Sequence[str], place: str, /, **keys: object
) -> Job:
    """`keys` are a plan's others, as `as_plan_keys` takes them; `place` is where they stood."""
    table = as_plan_keys(keys, left={"artifacts": left}, right={"artifacts": right})
    plan = check_plan(table | {"schema_version": 1, "output": output}, place)
    return _job(plan, place, "", gates_by_mode(plan, modes, place, strict=True), None)


def _job(plan: Plan, place: str, base: str, gates: dict[str, Gates], output: str | None) -> Job:
    """`gates` has an entry for each mode to run."""
    left, right = (_side(name, plan, place, base) for name in SIDES)
    left, right = _with_sources(left, right, plan, place)
    if left.provenance.run_id == right.provenance.run_id:
        raise InputError(
            f"{place}: both sides have the run_id {left.provenance.run_id!r}; give each run its own"
        )
    output = output or resolved(base, plan.output)
    sides = left, right
    check_output(output, [side.root.path for side in sides], f"{place}: output")
    options = {name: options_of(plan, MODES[name]) for name in gates}
    given = [
        side.label or side.run_id or (side.manifest and planned.provenance.run_id)
        for side, planned in zip((plan.left, plan.right), sides, strict=True)
    ]
    labels = side_labels(given, [side.root.path for side in sides])
    planner = ComparisonPlanner(
        options,
        gates,
        labels,
        plan.pairing,
        plan.token_rows,
        sides,
        _pairing_rules(plan, place),
        output,
    )
    manifests = [side.pinned.path for side in sides if side.pinned]
    return Job(
        [side.files_to_hash() for side in sides],
        output,
        planner,
        manifests,
        conversions=planner.conversions,
    )


def resolved(base: str, path: str) -> str:
    """Without `..`, unless a link on the way gives it another meaning."""
    joined = os.path.join(base, path)
    short = os.path.normpath(joined)
    return short if os.path.realpath(short) == os.path.realpath(joined) else joined


def _side(name: str, plan: Plan, place: str, base: str) -> PlannedSide:
    side: Side = getattr(plan, name)
    listed = tuple(getattr(pair, name) for pair in plan.pairs)
    artifacts = resolved(base, side.artifacts)
    reading = side.reading(
        artifacts, plan.language, f"{place}: {name}", () if plan.match else listed
    )
    format = FORMATS[reading.format] if reading else CHAT
    root = Root(artifacts, format.suffixes if os.path.isdir(artifacts) else (), listed)
    if side.manifest is None:
        identity = side.identity.as_table() if side.identity else {"kind": UNSPECIFIED}
        return PlannedSide(
            root, reading, Provenance(side.run_id or name, identity, side.source_id or "", {})
        )
    path = resolved(base, side.manifest)
    if not os.path.lexists(path):
        raise InputError(
            f"{place}: {name}.manifest: {printable(path)} does not exist; author it first, "
            "or take the key out to compare the folder as it is"
        )
    manifest = validate_json(ManifestFile, read_input(path), path)
    pinned = Pinned(path, manifest.hashes(), is_whole=not manifest.other_files)
    return PlannedSide(root, reading, manifest.provenance(), pinned)


def _with_sources(
    left: PlannedSide, right: PlannedSide, plan: Plan, place: str
) -> list[PlannedSide]:
    """Where the plan says that the runs have one source, a side that names none has the other's."""
    left_source, right_source = left.provenance.source_id, right.provenance.source_id
    shared = UNSPECIFIED
    if plan.pairing != "explicit_pairs":
        if left_source and right_source and left_source != right_source:
            raise InputError(
                f"{place}: pairing: {plan.pairing} needs equal source_ids, but they are "
                f'{left_source!r} and {right_source!r}; mend one, or use "explicit_pairs"'
            )
        shared = left_source or right_source or shared
    return [
        replace(
            side, provenance=side.provenance._replace(source_id=side.provenance.source_id or shared)
        )
        for side in (left, right)
    ]


def _pairing_rules(plan: Plan, place: str) -> PairingRules:
    listed = [
        FilePair(
            pair.left,
            pair.right,
            tuple(sorted((pair.speaker_map or {}).items())),
            pair.group,
            pair.aggregate.reason if pair.aggregate else None,
        )
        for pair in plan.pairs
    ]
    held_out = [(each.left, each.reason) for each in plan.held_out]
    match = plan.match or (None if listed else "path")
    return PairingRules(place, listed, match, plan.ignore, held_out, plan.groups)
