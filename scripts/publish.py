"""Puts an entry's results in their places. Arguments: JOB SUMMARY OUTCOME"""

from chatcompare.pipeline.workflow.jobs import main, publish

if __name__ == "__main__":
    main(publish)
