"""Converts one batch of files. Arguments: JOB DONE PLAN BATCH"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.inputs import convert_batch

if __name__ == "__main__":
    main(convert_batch)
