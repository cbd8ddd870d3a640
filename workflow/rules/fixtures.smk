# Needs fixture roots. Makes a JSON and a JUnit report. Nothing is cached: a producer may change.


use rule author_manifest as judge_fixtures with:
    wildcard_constraints:
        target="regression_fixtures",
    localrule: True
