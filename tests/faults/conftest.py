import pytest
from faults.study import DRIVERS, Study, write_runs


@pytest.fixture(params=DRIVERS)
def driver(request):
    return request.param


@pytest.fixture
def study(tmp_path):
    """Small enough to be computed in one process."""
    return Study(write_runs(tmp_path))


@pytest.fixture
def large_study(tmp_path, driver):
    """Large enough for the command to start two workers."""
    return Study(write_runs(tmp_path, padding=1_000_000), driver)
