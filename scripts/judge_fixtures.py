"""Runs regression fixtures. Arguments: JOB OUTCOME"""

from chatcompare.pipeline.workflow.jobs import judge_fixtures, main

if __name__ == "__main__":
    main(judge_fixtures)
