"""Runs regression fixtures under pytest, one test a fixture."""

import warnings
from collections.abc import Callable

import pytest

from chatcompare.files import AnyPath
from chatcompare.pipeline.fixtures.discovery import Fixture, discover
from chatcompare.pipeline.fixtures.judging import judge
from chatcompare.pipeline.fixtures.reports import explain
from chatcompare.pipeline.fixtures.settings import FixtureSettings
from chatcompare.pipeline.fixtures.verdicts import Result
from chatcompare.validation import validate


def regression_tests(*roots: AnyPath, **options: object) -> Callable[[Fixture], None]:
    """A test function, to be given a name that starts with `test_`.

    The options are those of `chatcompare fixtures run`: `producer`, `timeout`, `outputs`, `only`.
    """
    settings = validate(FixtureSettings, {"roots": roots, **options}, "regression_tests")
    found = discover(settings)
    cases = [pytest.param(fixture, id=fixture.label) for fixture in found.fixtures]
    cases += (
        pytest.param(None, id=root, marks=pytest.mark.skip(reason=f"root {root}: {reason}"))
        for root, reason in found.skipped_roots.items()
    )

    @pytest.mark.parametrize("fixture", cases)
    def test(fixture: Fixture) -> None:
        verdict = judge(fixture, settings)
        for warning in verdict.warnings:
            warnings.warn(warning, stacklevel=1)
        if verdict.result is Result.SKIP:
            pytest.skip(explain(verdict))
        if verdict.result is Result.FAIL:
            pytest.fail(explain(verdict), pytrace=False)

    return test
