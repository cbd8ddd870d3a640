"""Fixes the batches once files are converted. Arguments: JOB FINISHED_PLAN PLAN"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.batches import plan_converted

if __name__ == "__main__":
    main(plan_converted)
