"""What the rule files call: the config's entries as inputs, outputs and parameters."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

from snakemake.io import local, report

from chatcompare.errors import ChatcompareError, InputError, machine_failures
from chatcompare.files import printable
from chatcompare.pipeline.workflow import slurm, stamps
from chatcompare.pipeline.workflow.config import (
    DEFINING_KEYS,
    SECTION_OF_TARGET,
    CheckedConfig,
    gather_config,
    saved_check,
)
from chatcompare.pipeline.workflow.invocation import Invocation, invocation_of, project_of
from chatcompare.pipeline.workflow.jobs import PlanFile, minutes_to_allow
from chatcompare.pipeline.workflow.progress import PROGRESS
from chatcompare.pipeline.workflow.snapshots import state
from chatcompare.pipeline.workflow.work_files import WORK, Entry, load_or_none, save
from chatcompare.runs.batching import MAX_BATCHES
from chatcompare.runs.listing import Root, find_files

_LOCAL_BATCH_SECONDS = 1
_CLUSTER_BATCH_SECONDS = 120
_HASHED_BYTES_PER_SECOND = 200e6
_HASHING_MEGABYTES = 1000
# For `snakemake --report`, which embeds each file: none has a row for every token.
_REPORTED = (".html", "pairs.csv", "fixtures.json", "_replay/summary.csv", "_alignment/summary.csv")
_RANKED = {"compare_runs", "contrasts"}

InputFunction = Callable[[Any], list[str]]


def work(name: str) -> str:
    """A file in the work folder of an entry, whose key is the wildcard `job`."""
    return _unmoved(f"{WORK}/{{job}}/{name}")


def memory(wildcards: Any, attempt: int) -> int:
    return int(wildcards.get("megabytes", _HASHING_MEGABYTES)) << (attempt - 1)


def runtime(wildcards: Any, attempt: int) -> int:
    return int(wildcards.minutes) << (attempt - 1)


class Driver:
    def __init__(self, workflow: Any, config: dict[str, Any], checkpoints: Any) -> None:
        self._workflow, self._checkpoints = workflow, checkpoints
        self._project, self._is_module = project_of(workflow)
        started = invocation_of(workflow)
        typed = [] if self._is_module else started.typed_config
        place = ", ".join(map(printable, started.config_files)) or "the config"
        with _exiting_on_error():
            self._given = gather_config(config, typed, self._project, place)
            self._config = self._check_config()
            self.entries = self._config.entries
            # With no rule for a result that is asked for, Snakemake would call no function of ours.
            if any(re.fullmatch("[^=]*/(latest/|ranking)[^=]*", each) for each in sys.argv):
                self._refuse_wrong(
                    set() if self._given.keys.keys() & {"input", "roots"} else self._configured()
                )
        self._by_key = {entry.key: entry for entry in self.entries}

    def _check_config(self) -> CheckedConfig:
        path, program, checked = saved_check(self._given)
        if checked is None:
            from chatcompare.pipeline.workflow.entries import check_config

            checked = check_config(self._given, program)
            with suppress(OSError):
                os.makedirs(WORK, exist_ok=True)
                save(path, (program, checked))
        return checked

    def _requested_targets(self, asked: set[str]) -> set[str]:
        """Another workflow's rules may ask for any target that has an entry."""
        if not (asked or self._is_module):
            return {"compare_runs"}
        owners = {os.path.normpath(path): e.target for e in self.entries for path in e.results}
        owners |= {target: target for target in SECTION_OF_TARGET}
        found = {owners.get(os.path.normpath(each), "") for each in asked}
        if "" not in found and not self._is_module:
            return found
        return {entry.target for entry in self.entries}

    def _refuse_wrong(self, targets: set[str]) -> None:
        for target in sorted(targets & self._config.problems.keys()):
            raise InputError(self._config.problems[target])

    def _configured(self) -> set[str]:
        keys = self._given.keys
        if keys.keys() & DEFINING_KEYS:
            return {"compare_runs"}
        return {target for target, section in SECTION_OF_TARGET.items() if keys.get(section)}

    @cached_property
    def _started(self) -> Invocation:
        """First asked for by an input function, when Snakemake has chosen its executor."""
        started = invocation_of(self._workflow)
        if started.is_on_node:
            return started
        requested = self._requested_targets(started.targets)
        if requested & _RANKED:
            requested |= _RANKED & (self._configured() | {"compare_runs"})
        for key, users in self._config.top_keys.items():
            if not requested & set(users):
                targets = " or ".join(sorted(requested)) or "any entry"
                mend = f"; it is a key of {', '.join(users)}"
                raise InputError(f"{self._given.place}: {targets} does not take {key!r}{mend}")
        if started.is_cluster:
            slurm.prepare(started.executor_settings, started.typed_config)
        wanted = [entry for entry in self.entries if entry.target in requested]
        PROGRESS.begin(started, wanted, is_module=self._is_module)
        return started

    def _recomputes(self) -> bool:
        forced = self._started.forced_rules
        computing = ("*", "convert", "compare", "l2_per_word", "replay")
        return self._config.recompute or any(name.endswith(computing) for name in forced)

    def _renew(self, entry: Entry) -> None:
        """Once for each entry: write the stamps of whatever has changed."""
        started = self._started
        if started.is_on_node or not PROGRESS.claim(entry):
            return
        is_stale = stamps.renew_stamps(entry, always=bool(entry.roots) and self._recomputes())
        PROGRESS.expect(entry, is_stale=is_stale)
        if is_stale and entry.target == "manifests":  # They are made again only if asked for.
            stamps.remove(entry, "*outcome*.json", "published.json")
        # A wrong job is refused before any job starts, unless a rule has yet to make its inputs.
        waits = self._given.keys.get("after") or not all(map(os.path.exists, entry.awaited))
        if is_stale and entry.roots and not waits:
            from chatcompare.pipeline.local import plan_job
            from chatcompare.pipeline.workflow.config_schema import job_of

            job = job_of(entry)
            if started.is_dry_run:
                job.recompute = self._recomputes()
                todo = plan_job(job, dry_run=True)
                print(*todo.forecast(), *todo.missing_files(), sep="\n  ", file=sys.stderr)

    # Inputs

    def results_of(self, target: str) -> InputFunction:
        def files(wildcards: Any) -> list[str]:
            with _exiting_on_error():
                if target == "all" and self._given.keys.keys() & {"input", "roots"}:
                    raise InputError("--config: input and roots need one target, not 'all'")
                targets = (self._configured() or {"compare_runs"}) if target == "all" else {target}
                if target == "compare_runs":
                    targets |= _RANKED & self._configured()
                self._refuse_wrong(targets | ({"compare_runs"} if target == "contrasts" else set()))
                entries = [entry for entry in self.entries if entry.target in targets]
                awaited = {path for entry in entries for path in entry.awaited}
                entries = [
                    e for e in self.entries if e in entries or e.path("published.json") in awaited
                ]
                return [path for entry in entries for path in self._final_files(entry)]

        return files

    def _final_files(self, entry: Entry) -> list[str]:
        self._renew(entry)
        names = ["published.json"]
        if PROGRESS.failed_before(entry):
            stamps.remove(entry, "failed-before")
            names.append("failed-before")
        return list(map(_unmoved, (*self._declared(entry), *map(entry.path, names))))

    def outcome_of(self, entry: Entry) -> InputFunction:
        def files(wildcards: Any) -> list[str]:
            with _exiting_on_error():
                self._renew(entry)
                name = (
                    self._hashed(entry, 0, "outcome") if entry.target == "manifests" else "outcome"
                )
            return [_unmoved(entry.path(f"{name}.json"))]

        return files

    def awaited(self, wildcards: Any) -> list[str]:
        return (
            []
            if self._started.is_on_node
            else [*map(_unmoved, self._by_key[wildcards.job].awaited)]
        )

    def listings(self, wildcards: Any) -> list[str]:
        entry = self._by_key[wildcards.job]
        roots = () if self._started.is_on_node else range(entry.roots)
        names = [self._hashed(entry, index, f"listing-{index}") for index in roots]
        return [_unmoved(entry.path(f"{name}.json")) for name in names]

    def _hashed(self, entry: Entry, index: int, name: str) -> str:
        """The name of a file made by hashing a root. It picks the rule, and so where that runs."""
        if self._started.is_cluster:
            from chatcompare.pipeline.workflow.config_schema import job_of, settings_of

            with suppress(ChatcompareError, OSError):  # The job itself will say what is wrong.
                root = (
                    job_of(entry).roots[index]
                    if entry.roots
                    else Root(settings_of(entry).artifacts)
                )
                size = sum(state(path)[0] for path in find_files(root).paths.values())
                if size > self._config.hash_on_nodes_above_gb * 1e9:
                    return f"large-{name}-{minutes_to_allow(size / _HASHED_BYTES_PER_SECOND)}min"
        return name

    def conversions(self, wildcards: Any) -> list[str]:
        plan = _plan_of(self._checkpoints.plan, wildcards)
        return _done_files(wildcards, plan.conversions if plan else [])

    def batches(self, wildcards: Any) -> list[str]:
        plan, files = _plan_of(self._checkpoints.plan, wildcards), []
        if plan and plan.conversions:
            plan = _plan_of(self._checkpoints.plan_converted, wildcards)
            files = [_unmoved(f"{WORK}/{wildcards.job}/plan-converted.json")]
        return files + _done_files(wildcards, plan.batches if plan else [])

    # Outputs, wildcards and parameters

    def results(self, entry: Entry) -> list[str]:
        return [
            report(_unmoved(path), category=entry.target, labels={"result": path})
            if path.endswith(_REPORTED)
            else _unmoved(path)
            for path in self._declared(entry)
        ]

    def _declared(self, entry: Entry) -> list[str]:
        """Snakemake reads braces and angle brackets as its own, and cannot record other bytes."""
        if not entry.output.isprintable() or re.search("[{}<]", entry.output):
            return []
        if "--delete-all-output" in sys.argv:  # Not a manifest, nor anything through a link.
            links = (os.path.islink(os.path.dirname(path)) for path in entry.results)
            return [] if entry.target == "manifests" or any(links) else entry.results
        return entry.results

    @staticmethod
    def file(entry: Entry, name: str) -> str:
        return _unmoved(entry.path(name))

    def publishing_rule(self, entry: Entry) -> str:
        same = [each.key for each in self.entries if each.target == entry.target]
        return f"publish_{entry.target}" + f"_{same.index(entry.key) + 1}" * (len(same) > 1)

    def keys_of(self, *targets: str) -> str:
        """A constraint for `job`, so that two modules' rules never make the same file."""
        keys = [entry.key for entry in self.entries if not targets or entry.target in targets]
        return "|".join(keys) or "none"

    # Parameters are functions of `input`, which keeps Snakemake from recording them and from
    # reading braces in them: none of them bears on a result.

    def script(self, name: str) -> Callable[[Any, Any], list[str]]:
        path = os.path.join(self._project, "scripts", f"{name}.py")
        return lambda wildcards, input: [sys.executable, path]

    def batching(self, wildcards: Any, input: Any) -> list[object]:
        """Whether to recompute, the seconds of work in a batch, and the most batches."""
        started, seconds = self._started, self._config.batch_seconds
        if seconds or started.is_cluster:
            return [self._recomputes(), seconds or _CLUSTER_BATCH_SECONDS, MAX_BATCHES]
        return [self._recomputes(), _LOCAL_BATCH_SECONDS, started.cores]

    def patience(self, wildcards: Any, input: Any) -> float:
        return self._started.latency_seconds * self._started.is_cluster


def _plan_of(checkpoint: Any, wildcards: Any) -> PlanFile | None:
    """None after `--touch`, which writes no plan."""
    return load_or_none(checkpoint.get(job=wildcards.job).output[0], PlanFile)


def _done_files(wildcards: Any, batches: list[str]) -> list[str]:
    return [_unmoved(f"{WORK}/{wildcards.job}/batches/{name}.done") for name in batches]


@contextmanager
def _exiting_on_error() -> Iterator[None]:
    """Snakemake would show any exception from a Snakefile as a traceback, and exit 1."""
    try:
        with machine_failures():
            yield
    except ChatcompareError as error:
        PROGRESS.abandon()
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.exit_code)


def _unmoved(path: str) -> str:
    """A path that a module's `prefix` leaves alone, as our jobs must find it by the same name."""
    flagged: str = local(path)
    return flagged
