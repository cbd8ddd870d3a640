"""Writes one file of a subfolder of latest/. Arguments: JOB FILE LATEST NAME"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.publishing import publish_file

if __name__ == "__main__":
    main(publish_file)
