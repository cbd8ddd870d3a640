"""Ranks finished comparisons. Arguments: JOB OUTCOME"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.reports import rank

if __name__ == "__main__":
    main(rank)
