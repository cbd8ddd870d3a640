# Needs a job, which the driver writes into a new work folder when its inputs have changed.
# Makes a listing of each root, then a plan: the work items that the store lacks, in batches.
#
# Snakemake owns only the work folder. Results are written by the package, so that a failed
# job never deletes them.
#
# `use rule ... with` does not inherit `localrule`, so each such rule that is local says so.


checkpoint await_inputs:
    """Hold everything back until the rules that make the runs have finished."""
    input:
        driver.awaited_files,
    output:
        touch(driver.path("{session,[0-9a-f]+}/ready")),
    localrule: True


rule manifest:
    """Hash the files of one root."""
    input:
        driver.work("roots"),
    output:
        driver.work("listing-{root,[0-9]+}"),
    log:
        driver.work("logs/listing-{root}.log"),
    localrule: True
    params:
        script=driver.script("manifest"),
    shell:
        "{params.script:q} {input:q} {wildcards.root} {output:q} 2> {log:q}"


use rule manifest as manifest_on_node with:
    output:
        driver.work("large-listing-{root,[0-9]+}-{minutes,[0-9]+}min"),
    log:
        driver.work("logs/listing-{root}-{minutes}min.log"),
    resources:
        mem_mb=driver.hashing_memory,
        runtime=driver.runtime,


checkpoint plan:
    """Share what the store lacks into batches."""
    input:
        job=driver.work("job"),
        listings=driver.listings,
    output:
        directory(driver.work("plan")),
    log:
        driver.work("logs/plan.log"),
    retries: 0
    localrule: True
    params:
        script=driver.script("plan"),
    shell:
        "{params.script:q} {input.job:q} {output:q} {input.listings:q} 2> {log:q}"
