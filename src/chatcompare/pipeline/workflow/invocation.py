"""How Snakemake was started. This is the only code that reads its undocumented attributes.

Snakemake has no public way to tell a Snakefile its own arguments, and the documented behaviour
needs them: a dry run lists pairs, `--forceall` refills the cache, a cluster gets larger batches,
and `left=007` names a folder. tests/workflow/test_invocation.py pins them, and
tests/cluster those of a cluster.
"""

import os
from typing import Any, NamedTuple


class Invocation(NamedTuple):
    typed_config: list[str]  # The arguments of `--config`, as `KEY=TEXT`.
    config_files: list[str]
    is_on_node: bool
    # The rest is known only once the Snakefile has been read.
    targets: set[str]
    forced_rules: set[str]  # "*" for `--forceall`.
    runs_jobs: bool  # False for `--dag`, `--summary`, `--touch`, a dry run and the like.
    is_dry_run: bool
    is_cluster: bool
    cores: int
    latency_seconds: float
    garbles_array_jobs: bool  # The Slurm plugin has both settings that cause this.


def invocation_of(workflow: Any) -> Invocation:
    dag, executor = workflow.dag_settings, workflow.executor_settings
    return Invocation(
        list(workflow.config_settings.config_args or ()),
        list(map(str, workflow.config_settings.configfiles)),
        not workflow.is_main_process,
        set(map(str, dag.targets)) if dag else set(),
        {*map(str, dag.forcerun), *"*" * dag.forceall} if dag else set(),
        workflow.executor_plugin is not None and not (workflow.dryrun or workflow.touch),
        workflow.dryrun,
        workflow.non_local_exec,
        workflow.resource_settings.cores or 1,
        getattr(workflow.execution_settings, "latency_wait", 0),
        all(getattr(executor, key, None) for key in ("array_jobs", "pass_command_as_script")),
    )


def project_of(workflow: Any) -> tuple[str, bool]:
    """The folder of the Snakefile being read, and whether another one imports it."""
    return os.path.abspath(str(workflow.current_basedir)), workflow.modifier.namespace is not None
