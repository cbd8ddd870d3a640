"""Fixes the batches. Arguments: JOB PLAN BATCHING LISTING..."""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.batches import plan_batches

if __name__ == "__main__":
    main(plan_batches)
