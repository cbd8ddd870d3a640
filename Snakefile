# The targets. config/config.yaml says what each one works on; docs/workflow.md has the rest.
from snakemake.utils import min_version

from chatcompare.pipeline.workflow.declarations import (
    can_be_named,
    result_in_a_subfolder,
    results,
    work,
)
from chatcompare.pipeline.workflow.driver import Driver
from chatcompare.pipeline.workflow.progress import PROGRESS
from chatcompare.pipeline.workflow.resources import memory, runtime

min_version("9.27")

driver = Driver(workflow, config, checkpoints)


wildcard_constraints:
    job=driver.keys_of(),


rule compare_runs:
    """Compare pairs of runs: words, tags or word times."""
    input:
        driver.results_of("compare_runs"),
    localrule: True


rule contrasts:
    """Rank comparisons that share a side. `compare_runs` does this too."""
    input:
        driver.results_of("contrasts"),
    localrule: True


rule manifests:
    """Write named manifests, for plans to pin."""
    input:
        driver.results_of("manifests"),
    localrule: True


rule l2_morphotag:
    """Evaluate the tagging of code-switched words."""
    input:
        driver.results_of("l2_morphotag"),
    localrule: True


rule utr_alignment:
    """Replay utterance timing recovery for each recording in a debug folder."""
    input:
        driver.results_of("utr_alignment"),
    localrule: True


rule utseg_replay:
    """Replay utterance segmentation for each recording in a debug folder."""
    input:
        driver.results_of("utseg_replay"),
    localrule: True


rule regression_fixtures:
    """Judge transcripts by the assertions of regression fixtures."""
    input:
        driver.results_of("regression_fixtures"),
    localrule: True


rule all:
    """Every target that the config has a section for."""
    input:
        driver.results_of("all"),
    localrule: True


include: "workflow/rules/prepare.smk"
include: "workflow/rules/convert.smk"
include: "workflow/rules/compare.smk"
include: "workflow/rules/contrasts.smk"
include: "workflow/rules/l2.smk"
include: "workflow/rules/replay.smk"
include: "workflow/rules/manifests.smk"
include: "workflow/rules/fixtures.smk"
include: "workflow/rules/publish.smk"


onsuccess:
    PROGRESS.finish(succeeded=True)


onerror:
    PROGRESS.finish(succeeded=False)
