# Needs an entry's outcome. Makes the results that users and their own rules read:
# OUTPUT/latest/MODE/report.json and its neighbours, a ranking, a manifest, or the fixtures' reports.

for entry in driver.entries:

    rule:
        name:
            driver.numbered("publish", entry)
        input:
            job=ancient(work("job.json", entry)),
            outcome=driver.outcome_of(entry),
        output:
            # `update` keeps Snakemake from deleting a manifest that appears meanwhile.
            results=[
                update(path) if entry.target == "manifests" else path for path in results(entry)
            ],
            summary=work("published.json", entry),
        log:
            work("logs/publish.log", entry),
        localrule: True
        params:
            script=driver.script("publish"),
        shell:
            "{params.script:q} {input.job:q} {output.summary:q} {input.outcome:q} 2> {log:q}"

    # A file in a subfolder, such as pairs/ID.json, has a name that only the finished run knows.
    if entry.latest and can_be_named(entry):

        rule:
            name:
                driver.numbered("publish_file", entry)
            input:
                job=ancient(work("job.json", entry)),
                summary=work("published.json", entry),
            output:
                result_in_a_subfolder(entry),
            log:
                work("logs/{latest}/{name}.log", entry),
            localrule: True
            params:
                script=driver.script("publish_file"),
            shell:
                "{params.script:q} {input.job:q} {output:q} {wildcards.latest:q} {wildcards.name:q} 2> {log:q}"


rule repeat_exit_code:
    """Snakemake runs no hook unless it runs a job, and an unchanged failure must fail again."""
    output:
        touch(work("failed-before")),
    log:
        work("logs/repeat.log"),
    localrule: True
