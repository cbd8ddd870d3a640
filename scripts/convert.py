"""Converts one batch of files. Arguments: JOB DONE PLAN BATCH"""

from chatcompare.pipeline.workflow.jobs import convert_batch, main

if __name__ == "__main__":
    main(convert_batch)
