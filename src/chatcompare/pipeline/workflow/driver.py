"""All that the Snakefile calls, and the only module that knows Snakemake's objects.

Each run works in a folder of a new, random name. So Snakemake never has to judge whether a file
is stale, and a killed run leaves no lock or half-made output in the next one's way.
"""

import atexit
import gc
import os
import shutil
import sys
import threading
from collections.abc import Callable
from functools import cached_property
from typing import Any

from snakemake.io import local
from snakemake.logging import logger

from chatcompare.errors import InputError, run_reporting_failures
from chatcompare.files import print_path, printable
from chatcompare.pipeline.workflow.config import (
    DEFINING_KEYS,
    SECTION_OF_TARGET,
    Config,
    gather_config,
)
from chatcompare.pipeline.workflow.job_errors import JobErrors
from chatcompare.pipeline.workflow.session import Execution, Session
from chatcompare.pipeline.workflow.slurm import avoid_absent_accounting, check_survive_a_shell
from chatcompare.process import exit_now

_HASHING_MEGABYTES = 1000

_drivers: dict[tuple[int, str | None], "Driver"] = {}


def driver_of(workflow: Any, config: dict[str, Any], checkpoints: Any) -> "Driver":
    """One for each module, although every `use rule` from a module reads its Snakefile anew."""
    module = workflow.modifier.namespace
    driver = Driver(workflow, config, checkpoints, module)
    return _drivers.setdefault((id(workflow), module), driver)


class Driver:
    def __init__(
        self, workflow: Any, config: dict[str, Any], checkpoints: Any, module: str | None
    ) -> None:
        self._workflow = workflow
        self._given = config
        self._checkpoints = checkpoints
        self._project = os.path.abspath(str(workflow.current_basedir))
        # Relative, as Snakemake would read braces in the working directory's name as wildcards.
        self._folder = ".snakemake/chatcompare" + (f"/modules/{module}" if module else "")
        self._errors = JobErrors(f"{self._folder}/work/")
        self._name = os.urandom(8).hex()
        self._has_reported = False

    # Parts of rules

    def path(self, name: str) -> str:
        return _unmoved(f"{self._folder}/{name}")

    def work(self, name: str) -> str:
        return self.path("work/{target}/{token}/" + name)

    def script(self, name: str) -> Callable[[Any, Any], list[str]]:
        """A function, as Snakemake would read braces in a plain string as wildcards.

        It takes `input` because Snakemake imports pandas to record any other parameter.
        """
        return lambda wildcards, input: [
            sys.executable,
            os.path.join(self._project, "scripts", f"{name}.py"),
        ]

    def wanted_by(self, target: str) -> Callable[[Any], list[str]]:
        return lambda wildcards: self._outcome_files(target)

    def awaited_files(self, wildcards: Any) -> list[str]:
        after = self._given.get("after", [])
        return [_unmoved(name) for name in (after if isinstance(after, list | tuple) else [after])]

    def listings(self, wildcards: Any) -> list[str]:
        work = self._work_folder(wildcards)
        return [_unmoved(f"{work}/{name}") for name in self._session.listings[work]]

    def batches(self, wildcards: Any) -> list[str]:
        plan = self._checkpoints.plan.get(**wildcards).output[0]
        names = sorted(
            name for name in os.listdir(plan) if name.startswith("batch-") and "." not in name
        )
        return [_unmoved(f"{self._work_folder(wildcards)}/done/{name}") for name in names]

    @staticmethod
    def memory(wildcards: Any, attempt: int) -> int:
        return int(wildcards.megabytes) << (attempt - 1)

    @staticmethod
    def hashing_memory(wildcards: Any, attempt: int) -> int:
        return _HASHING_MEGABYTES << (attempt - 1)

    @staticmethod
    def runtime(wildcards: Any, attempt: int) -> int:
        return int(wildcards.minutes) << (attempt - 1)

    # The run

    def finish(self, *, succeeded: bool) -> None:
        """Tell the user how it went, and exit with the worst outcome's code."""
        # The rate limiter's timer would hold the exit up for as much as a second.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
        gc.freeze()  # Spares the interpreter a search of all Snakemake's objects as it exits.
        exit_code = self._report(succeeded)
        if exit_code and not self._errors.has_others:
            sys.exit(exit_code)

    def _report(self, succeeded: bool) -> int:
        if self._has_reported or "_session" not in vars(self):
            return 0
        self._has_reported = True
        was_stopped = not (succeeded or self._errors.ours or self._errors.has_others)
        messages = self._session.messages(self._errors.ours, was_stopped=was_stopped)
        for message in (each for each in messages if not each.is_error):
            print(f"\n{message.text}", file=sys.stderr)
        for path in (path for message in messages for path in message.results):
            print_path(path)
        sys.stdout.flush()
        for message in dict.fromkeys(each for each in messages if each.is_error):
            print(f"\n{message.text}", file=sys.stderr)
        return max((message.exit_code for message in messages), default=0)

    def _close(self) -> None:
        self._report(succeeded=True)  # Hooks do not run in a dry run, or unasked in a module.
        self._session.clean_up()
        shutil.rmtree(self.path(self._name), ignore_errors=True)

    def _outcome_files(self, target: str) -> list[str]:
        if self._workflow.touch:
            print("note: --touch leaves chatcompare's results as they are", file=sys.stderr)
            return []
        if self._workflow.non_local_exec:  # Already now: the rules in `after` are polled first.
            avoid_absent_accounting(self._workflow.executor_settings)
        if self._given.get("after"):
            self._checkpoints.await_inputs.get(session=self._name)
        files: list[str] = []

        def order() -> int:
            for each in self._targets() if target == "all" else [target]:
                files.extend(self._session.outcome_files(each))
            return 0

        # Snakemake would show any exception from here as a traceback, and exit 1.
        if exit_code := run_reporting_failures(order):
            if "_session" in vars(self):
                self._session.clean_up()
            exit_now(exit_code)
        return list(map(_unmoved, files))

    def _targets(self) -> list[str]:
        keys = self._config.keys
        if keys.keys() & {"input", "roots"}:
            raise InputError("--config: input and roots need one target, not 'all'")
        if keys.keys() & set(DEFINING_KEYS):
            return ["compare_runs"]
        return [target for target, section in SECTION_OF_TARGET.items() if keys.get(section)] or [
            "compare_runs"
        ]

    def _work_folder(self, wildcards: Any) -> str:
        return f"{self._folder}/work/{wildcards.target}/{wildcards.token}"

    @cached_property
    def _config(self) -> Config:
        settings = self._workflow.config_settings
        typed = dict(argument.split("=", 1) for argument in settings.config_args or ())
        as_typed = {
            key: text[1:-1] if text[:1] == text[-1:] in ("'", '"') else text
            for key, text in typed.items()
            if key in self._given and self._given[key] == settings.config.get(key)
        }
        place = ", ".join(map(printable, settings.configfiles)) or "the config"
        return gather_config(self._given, as_typed, self._project, place)

    @cached_property
    def _session(self) -> Session:
        workflow = self._workflow
        execution = Execution(
            cores=workflow.resource_settings.cores or 1,
            is_cluster=workflow.non_local_exec,
            latency_seconds=getattr(workflow.execution_settings, "latency_wait", 0),
            force=workflow.dag_settings.forceall,
            dry_run=workflow.dryrun,
        )
        if execution.is_cluster:
            check_survive_a_shell([os.getcwd(), *(workflow.config_settings.config_args or ())])
        session = Session(self._folder, self._config, execution)
        atexit.register(self._close)
        logger.addFilter(self._errors)
        return session


def _unmoved(path: object) -> str:
    """A path that a module's `prefix` leaves alone, as our jobs must find it by the same name."""
    flagged: str = local(str(path))
    return flagged
