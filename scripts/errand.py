"""Runs a job that has no items. Arguments: JOB OUTCOME"""

from chatcompare.pipeline.workflow.jobs import main, run_errand

if __name__ == "__main__":
    main(run_errand)
