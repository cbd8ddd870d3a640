"""Hashes one root. Arguments: ROOTS ROOT_INDEX LISTING"""

from chatcompare.pipeline.workflow.jobs import list_one_root, main

if __name__ == "__main__":
    main(list_one_root)
