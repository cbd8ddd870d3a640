# Needs an entry's outcome. Makes the results that users and their own rules read:
# OUTPUT/latest/MODE/report.json and its neighbours, a ranking, a manifest, or the fixtures' reports.

for entry in driver.entries:

    rule:
        name:
            driver.publishing_rule(entry)
        input:
            job=ancient(driver.file(entry, "job.json")),
            outcome=driver.outcome_of(entry),
        output:
            # `update` keeps Snakemake from deleting a manifest before the job.
            results=[
                update(path) if entry.target == "manifests" else path
                for path in driver.results(entry)
            ],
            summary=driver.file(entry, "published.json"),
        log:
            driver.file(entry, "logs/publish.log"),
        localrule: True
        params:
            script=driver.script("publish"),
        shell:
            "{params.script:q} {input.job:q} {output.summary:q} {input.outcome:q} 2> {log:q}"


rule repeat_exit_code:
    """Snakemake runs no hook unless it runs a job, and an unchanged failure must fail again."""
    output:
        touch(work("failed-before")),
    log:
        work("logs/repeat.log"),
    localrule: True
