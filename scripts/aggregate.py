"""Writes the run folders. Arguments: JOB OUTCOME PLAN THREADS PATIENCE_SECONDS"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.batches import aggregate

if __name__ == "__main__":
    main(aggregate)
