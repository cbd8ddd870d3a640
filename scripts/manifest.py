"""Hashes one root. Arguments: JOB LISTING ROOT_INDEX"""

from chatcompare.pipeline.workflow.jobs import main
from chatcompare.pipeline.workflow.jobs.inputs import hash_root

if __name__ == "__main__":
    main(hash_root)
