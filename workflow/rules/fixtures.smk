# Needs fixture roots. Makes a JSON and a JUnit report, on every run: a producer may have changed.


rule judge_fixtures:
    """Run the producer, and check each fixture's assertions."""
    input:
        job=work("job.json"),
        awaited=driver.awaited,
    output:
        work("outcome.json"),
    log:
        work("logs/judge.log"),
    wildcard_constraints:
        job=driver.keys_of("regression_fixtures"),
    localrule: True
    params:
        script=driver.script("judge_fixtures"),
    shell:
        "{params.script:q} {input.job:q} {output:q} 2> {log:q}"
