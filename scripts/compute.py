"""Computes one batch into the cache. Arguments: JOB DONE PLAN BATCH"""

from chatcompare.pipeline.workflow.jobs import compute_batch, main

if __name__ == "__main__":
    main(compute_batch)
