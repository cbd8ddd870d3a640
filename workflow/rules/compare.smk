# Needs a plan. Computes its batches into OUTPUT/cache/, and joins the cached results into
# OUTPUT/runs/ID/. Neither is a declared output, as Snakemake deletes those before a job.


rule compare:
    """Compute one batch into the cache."""
    input:
        job=work("job.json"),
        plan=work("plan.json"),
        batch=work("batches/{batch}-{minutes}min-{megabytes}mb.json"),
    output:
        work("batches/{batch,[0-9a-f]+}-{minutes,[0-9]+}min-{megabytes,[0-9]+}mb.done"),
    log:
        work("logs/batch-{batch}-{minutes}min-{megabytes}mb.log"),
    wildcard_constraints:
        job=driver.keys_of("compare_runs"),
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        script=driver.script("compute"),
    shell:
        "{params.script:q} {input.job:q} {output:q} {input.plan:q} {input.batch:q} 2> {log:q}"


rule aggregate:
    """Join the cached results into a run folder for each mode. It computes a small edit itself."""
    input:
        job=work("job.json"),
        plan=driver.finished_plan,
        batches=driver.batches,
    output:
        work("outcome.json"),
    log:
        work("logs/aggregate.log"),
    wildcard_constraints:
        job=driver.keys_of("compare_runs"),
    localrule: True
    threads: driver.run_count
    params:
        script=driver.script("aggregate"),
        patience=driver.patience,
    shell:
        "{params.script:q} {input.job:q} {output:q} {input.plan:q} {threads} {params.patience} 2> {log:q}"
