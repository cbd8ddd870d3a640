"""Runs regression fixtures. Arguments: JOB OUTCOME"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.reports import judge_fixtures

if __name__ == "__main__":
    main(judge_fixtures)
