"""Computes one batch into the store. Arguments: BATCH DONE"""

from chatcompare.pipeline.workflow.jobs import compute_batch, main

if __name__ == "__main__":
    main(compute_batch)
