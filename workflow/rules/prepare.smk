# Needs an entry's settings (job.json) and its stamps, which are written anew when the files that
# they stand for change. Makes a listing of each root, then the batches of what the cache lacks.
#
# `use rule ... with` does not inherit `localrule`, so each such rule that is local says so.


rule manifest:
    """Hash the files of one root."""
    input:
        job=work("job.json"),
        stamp=work("root-{root}.stamp"),
        awaited=driver.awaited,
    output:
        work("listing-{root,[0-9]+}.json"),
    log:
        work("logs/listing-{root}.log"),
    localrule: True
    params:
        script=driver.script("manifest"),
    shell:
        "{params.script:q} {input.job:q} {output:q} {wildcards.root} 2> {log:q}"


use rule manifest as manifest_on_node with:
    output:
        work("large-listing-{root,[0-9]+}-{minutes,[0-9]+}min.json"),
    log:
        work("logs/listing-{root}-{minutes}min.log"),
    resources:
        mem_mb=memory,
        runtime=runtime,


checkpoint plan:
    """Pair the files, and share what the cache lacks into batches/*.json."""
    input:
        job=work("job.json"),
        stamp=work("results.stamp"),
        listings=driver.listings,
    output:
        work("plan.json"),
    log:
        work("logs/plan.log"),
    retries: 0
    localrule: True
    params:
        script=driver.script("plan"),
        batching=driver.batching,
    shell:
        "{params.script:q} {input.job:q} {output:q} {params.batching:q} {input.listings:q} 2> {log:q}"
