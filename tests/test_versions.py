"""Results are pinned to the versions that name them in the store.

If this fails, results have changed: raise the version in `version.py`, then add its digest here.
Never edit the digest of a version that has been released.
"""

from contextlib import chdir

import pytest
from blake3 import blake3
from support import PROJECT, contents

from chatcompare.pipeline.local import run_job
from chatcompare.pipeline.workflow.config import SECTION_OF_TARGET, gather_config
from chatcompare.pipeline.workflow.config_schema import CheckedConfig
from chatcompare.runs.store import Store
from chatcompare.version import ALGORITHM_VERSIONS, REPORT_VERSION

RECORDS = {
    ("transcribe", 1): "5782294426af25b6",
    ("morphotag", 1): "c52283a5758372b9",
    ("align", 1): "41883b09747347aa",
    ("l2_morphotag", 1): "9ea5b0acf1a52264",
    ("utr_alignment", 1): "fbbfa43f6dd88e45",
    ("utseg_replay", 1): "4f9a79f103d842b1",
}
RUN_FOLDERS = {(1, 1, 1, 1, 1, 1, 1): "fa184b867b2e754d"}


def digest(chunks):
    return blake3(b"".join(chunks)).hexdigest()[:16]


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    """Each kind's store and run folder, for the examples."""
    output = tmp_path_factory.mktemp("output")
    with chdir(PROJECT):
        config = CheckedConfig(gather_config({}, {}, str(PROJECT), ""))
        targets = set(SECTION_OF_TARGET) - {"manifests", "regression_fixtures"}
        for number, job in enumerate(job for target in targets for job in config.jobs(target)):
            job.output = str(output / str(number))
            run_job(job, cores=1)
    return {link.name: (Store(str(link.parent.parent)), link) for link in output.glob("*/latest/*")}


@pytest.mark.parametrize("kind", ALGORITHM_VERSIONS)
def test_records_belong_to_their_algorithm_version(examples, kind):
    store, _ = examples[kind]
    records = map(store.get, sorted(store.ids()))
    parts = (
        part
        for each in records
        for part in (each.summary, *(p.joined() for p in each.parts.values()))
    )
    assert digest(parts) == RECORDS.get((kind, ALGORITHM_VERSIONS[kind]))


def test_run_folders_belong_to_their_versions(examples):
    files = (
        data for kind in sorted(examples) for _, data in sorted(contents(examples[kind][1]).items())
    )
    assert digest(files) == RUN_FOLDERS.get((REPORT_VERSION, *ALGORITHM_VERSIONS.values()))
