# Needs a plan. Computes its batches into the store, and joins the stored results into run folders.


rule compare:
    """Compute one batch into the store."""
    input:
        driver.work("plan/batch-{batch}-{minutes}min-{megabytes}mb"),
    output:
        driver.work("done/batch-{batch,[0-9]+}-{minutes,[0-9]+}min-{megabytes,[0-9]+}mb"),
    log:
        driver.work("logs/batch-{batch}-{minutes}min-{megabytes}mb.log"),
    wildcard_constraints:
        target="compare_runs",
    resources:
        mem_mb=driver.memory,
        runtime=driver.runtime,
    params:
        script=driver.script("compute"),
    shell:
        "{params.script:q} {input:q} {output:q} 2> {log:q}"


rule aggregate:
    """Join stored results into run folders."""
    input:
        job=driver.work("job"),
        plan=driver.work("plan"),
        batches=driver.batches,
    output:
        driver.work("outcome"),
    log:
        driver.work("logs/aggregate.log"),
    wildcard_constraints:
        target="compare_runs",
    localrule: True
    threads: 4
    params:
        script=driver.script("aggregate"),
    shell:
        "{params.script:q} {input.job:q} {input.plan:q} {output:q} {threads} 2> {log:q}"


rule author_manifest:
    input:
        driver.work("job"),
    output:
        driver.work("outcome"),
    log:
        driver.work("logs/errand.log"),
    wildcard_constraints:
        target="manifests",
    localrule: True
    params:
        script=driver.script("errand"),
    shell:
        "{params.script:q} {input:q} {output:q} 2> {log:q}"


use rule author_manifest as author_manifest_on_node with:
    output:
        driver.work("large-outcome-{minutes,[0-9]+}min"),
    log:
        driver.work("logs/errand-{minutes}min.log"),
    resources:
        mem_mb=driver.hashing_memory,
        runtime=driver.runtime,
