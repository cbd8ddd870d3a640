"""Writes the run folders. Arguments: JOB OUTCOME PLAN THREADS PATIENCE_SECONDS"""

from chatcompare.pipeline.workflow.jobs import aggregate, main

if __name__ == "__main__":
    main(aggregate)
