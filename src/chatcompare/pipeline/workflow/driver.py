"""The rules' input and parameter functions, which also renew each entry's stamps."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from typing import Any

import msgspec

from chatcompare.errors import ChatcompareError
from chatcompare.pipeline.workflow import slurm
from chatcompare.pipeline.workflow.config import SECTION_OF_TARGET, gather_config, saved_check
from chatcompare.pipeline.workflow.declarations import results, unmoved, work
from chatcompare.pipeline.workflow.invocation import Invocation, invocation_of, project_of
from chatcompare.pipeline.workflow.progress import PROGRESS, exiting_on_error
from chatcompare.pipeline.workflow.resources import hashing_resources
from chatcompare.pipeline.workflow.snapshots import state
from chatcompare.pipeline.workflow.stamps import renew_stamps
from chatcompare.pipeline.workflow.work_files import Batching, Entry, Plan, load_or_none
from chatcompare.runs.batching import Sizing
from chatcompare.runs.latest import Latest
from chatcompare.runs.listing import Root, find_files
from chatcompare.runs.output import Output

_LOCAL_BATCH_SECONDS = 1
_CLUSTER_BATCH_SECONDS = 120
_WORTH_A_JOB_SECONDS = 0.2
_COMPUTING_RULES = ("*", "convert", "compare", "l2_per_word", "replay")

type InputFunction = Callable[[Any], list[str]]


class Driver:
    @exiting_on_error()
    def __init__(self, workflow: Any, config: dict[str, Any], checkpoints: Any) -> None:
        self._workflow, self._checkpoints = workflow, checkpoints
        self._project, self._is_module = project_of(workflow)
        started = invocation_of(workflow)
        typed = [] if self._is_module else started.typed_config
        given = gather_config(config, typed, self._project, started.config_files)
        program, checked = saved_check(given)
        if checked is None:
            from chatcompare.pipeline.workflow.entries import check_config

            checked = check_config(given, program)
        self._config, self.entries = checked, checked.entries
        self._by_key = {entry.key: entry for entry in self.entries}

    @cached_property
    def _started(self) -> Invocation:
        """First asked for by an input function, when Snakemake has chosen its executor."""
        started = invocation_of(self._workflow)
        if not started.is_on_node:
            asked, wanted = started.targets or {"compare_runs"}, self.entries
            # A file, or another workflow's rule, may need any entry.
            if asked <= SECTION_OF_TARGET.keys() and not self._is_module:
                wanted = [entry for name in asked for entry in self._config.entries_of(name)]
            self._config.refuse_unused_keys(wanted)
            if started.is_cluster:
                slurm.prepare(started)
            PROGRESS.begin(started, wanted, is_module=self._is_module)
        return started

    @property
    def _recomputes(self) -> bool:
        forced = self._started.forced_rules
        return self._config.recompute or any(name.endswith(_COMPUTING_RULES) for name in forced)

    def _renew(self, entry: Entry) -> None:
        """Once for each entry: write the stamps of whatever has changed."""
        if self._started.is_on_node or not PROGRESS.claim(entry):
            return
        for name in () if self._started.is_dry_run else entry.latest:
            # Release 0.1.0 made it a link, through which Snakemake would delete a run's files.
            if os.path.islink((latest := Latest(Output(entry.output), name)).path):
                latest.replace_link()
        always = bool(entry.roots) and self._recomputes
        is_stale = renew_stamps(entry, partial(self._checked_roots, entry), always=always)
        PROGRESS.expect(entry, is_stale=is_stale)
        # Snakemake would take these as they are: where an input is missing and no rule makes it,
        # and for a manifest, whose settings are `ancient`.
        if is_stale and (entry.target == "manifests" or not entry.has_awaited()):
            entry.remove("*listing*.json", "plan*.json", "*outcome*.json", "published.json")

    def _checked_roots(self, entry: Entry) -> list[Root]:
        """Refuses a wrong job before any job starts, unless a rule has yet to make its inputs."""
        if not entry.roots or self._config.after or not entry.has_awaited():
            return []
        from chatcompare.pipeline.workflow.config_schema import job_of

        job = job_of(entry)
        if self._started.is_dry_run:
            from chatcompare.pipeline.local import plan_job

            job.recompute = self._recomputes
            todo = plan_job(job, dry_run=True)
            print(*todo.forecast(), *todo.missing_files(), sep="\n  ", file=sys.stderr)
        return job.roots

    def _hashed(self, entry: Entry, index: int, name: str) -> str:
        """The file made by hashing a root. Its name picks the rule, and so where that runs."""
        if self._started.is_cluster:
            from chatcompare.pipeline.workflow.config_schema import roots_of

            with suppress(ChatcompareError, OSError):  # The job itself will say what is wrong.
                paths = find_files(roots_of(entry)[index]).paths.values()
                size = sum(state(path)[0] for path in paths)
                if size > self._config.hash_on_nodes_above_gb * 1e9:
                    name = f"large-{name}-{hashing_resources(size)}"
        return work(f"{name}.json", entry)

    # Inputs

    def results_of(self, target: str) -> InputFunction:
        @exiting_on_error()
        def files(wildcards: Any) -> list[str]:
            found = []
            for entry in self._config.entries_of(target):
                self._renew(entry)
                found += [*results(entry), work("published.json", entry)]
                if PROGRESS.failed_before(entry):
                    entry.remove("failed-before")
                    found.append(work("failed-before", entry))
            return found

        return files

    def outcome_of(self, entry: Entry) -> InputFunction:
        @exiting_on_error()
        def files(wildcards: Any) -> list[str]:
            self._renew(entry)
            is_hashed = entry.target == "manifests"
            return [self._hashed(entry, 0, "outcome") if is_hashed else work("outcome.json", entry)]

        return files

    def awaited(self, wildcards: Any) -> list[str]:
        paths = [] if self._started.is_on_node else self._by_key[wildcards.job].awaited
        return list(map(unmoved, paths))

    def listings(self, wildcards: Any) -> list[str]:
        entry = self._by_key[wildcards.job]
        roots = () if self._started.is_on_node else range(entry.roots)
        return [self._hashed(entry, index, f"listing-{index}") for index in roots]

    def conversions(self, wildcards: Any) -> list[str]:
        plan = load_or_none(self._checkpoints.plan.get(job=wildcards.job).output[0], Plan)
        return self._done(wildcards, plan.conversions if plan else [])  # `--touch` writes no plan.

    def finished_plan(self, wildcards: Any) -> str:
        name = "plan_converted" if self.conversions(wildcards) else "plan"
        return unmoved(getattr(self._checkpoints, name).get(job=wildcards.job).output[0])

    def batches(self, wildcards: Any) -> list[str]:
        plan = load_or_none(self.finished_plan(wildcards), Plan)
        return self._done(wildcards, plan.batches if plan else [])

    def _done(self, wildcards: Any, batches: list[str]) -> list[str]:
        return [work(f"batches/{name}.done", self._by_key[wildcards.job]) for name in batches]

    # Names and wildcards

    def numbered(self, rule: str, entry: Entry) -> str:
        same = [each.key for each in self.entries if each.target == entry.target]
        return f"{rule}_{entry.target}" + f"_{same.index(entry.key) + 1}" * (len(same) > 1)

    def keys_of(self, *targets: str) -> str:
        """A constraint for `job`, so that two modules' rules never make the same file."""
        keys = [entry.key for entry in self.entries if not targets or entry.target in targets]
        return "|".join(keys) or "none"

    def run_count(self, wildcards: Any) -> int:
        return len(set(self._by_key[wildcards.job].latest.values()))

    # Parameters are functions of `input`, which keeps Snakemake from recording them and from
    # reading braces in them: none of them bears on a result.

    def script(self, name: str) -> Callable[[Any, Any], list[str]]:
        path = os.path.join(self._project, "scripts", f"{name}.py")
        return lambda wildcards, input: [sys.executable, path]

    def batching(self, wildcards: Any, input: Any) -> str:
        started, seconds = self._started, self._config.batch_seconds
        if seconds or started.is_cluster:
            batching = Batching(self._recomputes, Sizing(seconds or _CLUSTER_BATCH_SECONDS))
        else:
            sizing = Sizing(_LOCAL_BATCH_SECONDS, started.cores)
            batching = Batching(self._recomputes, sizing, _WORTH_A_JOB_SECONDS)
        return msgspec.json.encode(batching).decode()

    def patience(self, wildcards: Any, input: Any) -> float:
        return self._started.latency_seconds * self._started.is_cluster
