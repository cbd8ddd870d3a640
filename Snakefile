# The targets. config/config.yaml says what each one works on; docs/workflow.md has the rest.
from snakemake.utils import min_version

from chatcompare.pipeline.workflow.driver import driver_of

min_version("9.20")

driver = driver_of(workflow, config, checkpoints)


rule compare_runs:
    """Compare pairs of runs: words, tags or word times."""
    input:
        driver.wanted_by("compare_runs"),
    localrule: True


rule manifests:
    """Write named manifests, for plans to pin."""
    input:
        driver.wanted_by("manifests"),
    localrule: True


rule l2_morphotag:
    """Evaluate the tagging of code-switched words."""
    input:
        driver.wanted_by("l2_morphotag"),
    localrule: True


rule utr_alignment:
    """Replay utterance timing recovery for each recording in a debug folder."""
    input:
        driver.wanted_by("utr_alignment"),
    localrule: True


rule utseg_replay:
    """Replay utterance segmentation for each recording in a debug folder."""
    input:
        driver.wanted_by("utseg_replay"),
    localrule: True


rule regression_fixtures:
    """Judge transcripts by the assertions of regression fixtures."""
    input:
        driver.wanted_by("regression_fixtures"),
    localrule: True


rule all:
    """Every target that the config has a section for."""
    input:
        driver.wanted_by("all"),
    localrule: True


include: "workflow/rules/prepare.smk"
include: "workflow/rules/compare.smk"
include: "workflow/rules/l2.smk"
include: "workflow/rules/replay.smk"
include: "workflow/rules/fixtures.smk"


onsuccess:
    driver.finish(succeeded=True)


onerror:
    driver.finish(succeeded=False)
