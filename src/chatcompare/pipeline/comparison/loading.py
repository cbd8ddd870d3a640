"""Turns a plan into a job, refusing whatever can be seen to be wrong before hashing."""

import os
from collections.abc import Sequence
from dataclasses import replace

from chatcompare.chat.words import fold, read_word
from chatcompare.compare.modes import SIDES
from chatcompare.compare.options import DEFAULT_REVIEW_THRESHOLD_MS, Options, Scoring
from chatcompare.errors import InputError
from chatcompare.files import printable, read_input
from chatcompare.pipeline.comparison.assembly import comparison_job, resolved
from chatcompare.pipeline.comparison.planner import PlannedSide
from chatcompare.pipeline.model import Job
from chatcompare.runs.listing import Root, check_root
from chatcompare.runs.manifest import Pinned
from chatcompare.runs.manifest_schema import ManifestFile
from chatcompare.runs.pairing import TRANSCRIPT_SUFFIXES, FilePair, PairingRules
from chatcompare.runs.plan_schema import PairOptions, Plan, Side, Transcription, read_plan
from chatcompare.runs.provenance import UNSPECIFIED, Provenance
from chatcompare.validation import validate, validate_json


def job_from_plan_file(path: str, modes: Sequence[str], output: str | None = None) -> Job:
    """`output`, if given, stands in for the plan's."""
    job = _job(read_plan(path), printable(path), os.path.dirname(path), modes, output)
    job.settings_files.append(path)
    return job


def job_from_plan_table(table: dict[str, object], modes: Sequence[str], place: str) -> Job:
    """`place` says where the user gave its keys."""
    return _job(validate(Plan, table, place), place, "", modes, None)


def _job(plan: Plan, place: str, base: str, modes: Sequence[str], output: str | None) -> Job:
    left, right = (_side(name, plan, place, base) for name in SIDES)
    left, right = _with_sources(left, right, plan, place)
    if left.provenance.run_id == right.provenance.run_id:
        raise InputError(
            f"{place}: both sides have the run_id {left.provenance.run_id!r}; give each run its own"
        )
    output = output or resolved(base, plan.output)
    rules = _pairing_rules(plan, place)
    return comparison_job(modes, plan.pairing, (left, right), rules, plan_options(plan), output)


def _side(name: str, plan: Plan, place: str, base: str) -> PlannedSide:
    side: Side = getattr(plan, name)
    listed = tuple(getattr(pair, name) for pair in plan.pairs)
    root = Root(resolved(base, side.artifacts), TRANSCRIPT_SUFFIXES, listed)
    check_root(root.path, f"{place}: {name}.artifacts")
    if side.manifest is None:
        identity = side.identity.as_table() if side.identity else {"kind": UNSPECIFIED}
        return PlannedSide(
            root, Provenance(side.run_id or name, identity, side.source_id or "", {})
        )
    path = resolved(base, side.manifest)
    if not os.path.lexists(path):
        raise InputError(
            f"{place}: {name}.manifest: {printable(path)} does not exist; author it first, "
            "or take the key out to compare the folder as it is"
        )
    manifest = validate_json(ManifestFile, read_input(path), path)
    pinned = Pinned(path, manifest.hashes(), is_whole=not manifest.other_files)
    return PlannedSide(root, manifest.provenance(), pinned)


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


def plan_options(plan: PairOptions) -> Options:
    """The run-wide options, in a form that is equal whenever the results are."""
    transcription = plan.transcription or Transcription()
    equivalences = {
        _as_compared(word): tuple(map(_as_compared, words))
        for word, words in transcription.equivalences.items()
    }
    scoring = Scoring(
        transcription.words,
        transcription.unit,
        tuple(sorted(set(transcription.normalize))),
        tuple(sorted(equivalences.items())),
        tuple(sorted(set(map(_as_compared, plan.exclusion_tokens)))),
    )
    threshold = plan.alignment.review_threshold_ms if plan.alignment else None
    speaker_map = tuple(sorted((plan.speaker_map or {}).items()))
    return Options(
        speaker_map,
        bool(speaker_map),
        scoring,
        DEFAULT_REVIEW_THRESHOLD_MS if threshold is None else threshold,
    )


def _as_compared(word: str) -> str:
    """A word from a plan may be typed as in a transcript: `&-Um` means `um`."""
    return fold(read_word(word).text or word)
