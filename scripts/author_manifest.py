"""Makes or checks a named manifest. Arguments: JOB OUTCOME"""

from chatcompare.pipeline.workflow.jobs import author_manifest, main

if __name__ == "__main__":
    main(author_manifest)
