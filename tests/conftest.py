import pytest
from hypothesis import HealthCheck, settings
from support import chat

import chatcompare

# Fixtures that property tests use are overwritten by each example.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture
def compare(tmp_path):
    """Compare two transcripts, each given as its lines or as the bytes of a file."""

    def compare(left, right, mode="transcribe", languages="eng", **options):
        for name, given in (("left.cha", left), ("right.cha", right)):
            lines = [given] if isinstance(given, str) else given
            data = lines if isinstance(lines, bytes) else chat(*lines, languages=languages)
            (tmp_path / name).write_bytes(data)
        return chatcompare.compare_files(
            tmp_path / "left.cha", tmp_path / "right.cha", mode, **options
        )

    return compare
