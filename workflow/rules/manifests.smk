# Needs a run's folder. Makes its named manifest, or checks the one that exists. The settings are
# `ancient`, so a plan that pins the manifest waits for this rule only while the file is missing.


rule author_manifest:
    """Hash a run for its manifest, and refuse one that holds something else."""
    input:
        job=ancient(work("job.json")),
        awaited=driver.awaited,
    output:
        work("outcome.json"),
    log:
        work("logs/author.log"),
    wildcard_constraints:
        job=driver.keys_of("manifests"),
    localrule: True
    params:
        script=driver.script("author_manifest"),
    shell:
        "{params.script:q} {input.job:q} {output:q} 2> {log:q}"


use rule author_manifest as author_manifest_on_node with:
    output:
        work("large-outcome-{minutes,[0-9]+}min.json"),
    log:
        work("logs/author-{minutes}min.log"),
    resources:
        mem_mb=memory,
        runtime=runtime,
