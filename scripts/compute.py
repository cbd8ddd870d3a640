"""Computes one batch into the cache. Arguments: JOB DONE PLAN BATCH"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.batches import compute_batch

if __name__ == "__main__":
    main(compute_batch)
