"""Puts a comparison's job together, for a plan or for two bare folders."""

import os
from collections.abc import Sequence

from chatcompare.compare.modes import MODES, SIDES
from chatcompare.compare.options import Options
from chatcompare.errors import InputError
from chatcompare.files import given_path
from chatcompare.pipeline.comparison.planner import ComparisonPlanner, PlannedSide
from chatcompare.pipeline.model import Job
from chatcompare.runs.listing import Root, check_root
from chatcompare.runs.output import check_output
from chatcompare.runs.pairing import TRANSCRIPT_SUFFIXES, PairingRules
from chatcompare.runs.provenance import UNSPECIFIED, Provenance


def job_from_folders(
    left: str, right: str, output: str, modes: Sequence[str], place: str, **plan_keys: object
) -> Job:
    """`place` says where the user gave these. Keys that are None are left out."""
    if table := {key: value for key, value in plan_keys.items() if value is not None}:
        # Only now, as importing pydantic takes a third of a small run.
        from chatcompare.pipeline.comparison.loading import job_from_plan_table

        table |= {"schema_version": 1, "output": output}
        table |= {"left": {"artifacts": left}, "right": {"artifacts": right}}
        return job_from_plan_table(table, modes, place)

    def path(given: str, key: str) -> str:
        try:
            return resolved("", given_path(given))
        except ValueError as error:
            raise InputError(f"{place}: {key}: {error}") from None

    def side(name: str, given: str) -> PlannedSide:
        check_root(root := path(given, f"{name}.artifacts"), f"{place}: {name}.artifacts")
        return PlannedSide(
            Root(root, TRANSCRIPT_SUFFIXES),
            Provenance(name, {"kind": UNSPECIFIED}, UNSPECIFIED, {}),
        )

    sides = side(SIDES[0], left), side(SIDES[1], right)
    rules = PairingRules(place, [], "path", [], [], {})
    return comparison_job(modes, "explicit_pairs", sides, rules, Options(), path(output, "output"))


def comparison_job(
    modes: Sequence[str],
    pairing: str,
    sides: tuple[PlannedSide, PlannedSide],
    rules: PairingRules,
    options: Options,
    output: str,
) -> Job:
    check_output(output, [side.root.path for side in sides], f"{rules.place}: output")
    chosen = [MODES[name] for name in dict.fromkeys(modes)]
    planner = ComparisonPlanner(chosen, pairing, sides, rules, options)
    manifests = [side.pinned.path for side in sides if side.pinned]
    return Job([side.files_to_hash() for side in sides], output, planner, manifests)


def resolved(base: str, path: str) -> str:
    """Without `..`, unless a link on the way gives it another meaning."""
    joined = os.path.join(base, path)
    short = os.path.normpath(joined)
    return short if os.path.realpath(short) == os.path.realpath(joined) else joined
