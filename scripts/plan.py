"""Fixes the batches. Arguments: JOB PLAN RECOMPUTE BATCH_SECONDS MOST_BATCHES LISTING..."""

from chatcompare.pipeline.workflow.jobs import main, plan_batches

if __name__ == "__main__":
    main(plan_batches)
