# Needs a plan that found files in other formats to convert. Makes their CHAT in OUTPUT/converted/,
# then the batches of pairs. Where nothing is left to convert, neither rule runs.


rule convert:
    """Convert one batch of files to CHAT."""
    input:
        job=work("job.json"),
        plan=work("plan.json"),
        batch=work("batches/convert-{batch}-{minutes}min-{megabytes}mb.json"),
    output:
        work("batches/convert-{batch,[0-9a-f]+}-{minutes,[0-9]+}min-{megabytes,[0-9]+}mb.done"),
    log:
        work("logs/convert-{batch}-{minutes}min-{megabytes}mb.log"),
    resources:
        mem_mb=memory,
        runtime=runtime,
    params:
        script=driver.script("convert"),
    shell:
        "{params.script:q} {input.job:q} {output:q} {input.plan:q} {input.batch:q} 2> {log:q}"


checkpoint plan_converted:
    """Pair the converted files, and share what the cache lacks into batches/*.json."""
    input:
        job=work("job.json"),
        plan=work("plan.json"),
        conversions=driver.conversions,
    output:
        work("plan-converted.json"),
    log:
        work("logs/plan-converted.log"),
    retries: 0
    localrule: True
    params:
        script=driver.script("plan_converted"),
    shell:
        "{params.script:q} {input.job:q} {output:q} {input.plan:q} 2> {log:q}"
