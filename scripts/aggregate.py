"""Publishes the run folders. Arguments: JOB PLAN_FOLDER OUTCOME THREADS"""

from chatcompare.pipeline.workflow.jobs import main, publish

if __name__ == "__main__":
    main(publish)
