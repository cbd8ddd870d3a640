"""Hashes one root. Arguments: JOB LISTING ROOT_INDEX"""

from chatcompare.pipeline.workflow.jobs import hash_root, main

if __name__ == "__main__":
    main(hash_root)
