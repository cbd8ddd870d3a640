"""Makes or checks a named manifest. Arguments: JOB OUTCOME"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.reports import author_manifest

if __name__ == "__main__":
    main(author_manifest)
