# Needs finished comparisons that share a side. Makes their ranking, as CSV, JSON, Markdown and a page.


rule rank:
    """Rank the runs on the files that all of their comparisons include."""
    input:
        job=work("job.json"),
        stamp=work("results.stamp"),
        comparisons=driver.awaited,
    output:
        work("outcome.json"),
    log:
        work("logs/rank.log"),
    wildcard_constraints:
        job=driver.keys_of("contrasts"),
    localrule: True
    params:
        script=driver.script("rank"),
    shell:
        "{params.script:q} {input.job:q} {output:q} 2> {log:q}"
