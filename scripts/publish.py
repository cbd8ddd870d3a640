"""Puts an entry's results in their places. Arguments: JOB SUMMARY OUTCOME"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.publishing import publish

if __name__ == "__main__":
    main(publish)
