"""Freezes the missing items into batches. Arguments: JOB PLAN_FOLDER LISTING..."""

from chatcompare.pipeline.workflow.jobs import freeze_plan, main

if __name__ == "__main__":
    main(freeze_plan)
