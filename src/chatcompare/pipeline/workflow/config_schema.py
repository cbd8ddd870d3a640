"""The form of the config, and the jobs that it describes."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from chatcompare.compare.modes import MODES
from chatcompare.errors import InputError
from chatcompare.pipeline.comparison.loading import job_from_folders, job_from_plan_file
from chatcompare.pipeline.fixtures.settings import FixtureSettings
from chatcompare.pipeline.l2.loading import L2Settings, l2_job
from chatcompare.pipeline.model import Job
from chatcompare.pipeline.replay.loading import UtrSettings, UtsegSettings, utr_job, utseg_job
from chatcompare.pipeline.workflow.config import DEFINING_KEYS, SECTION_OF_TARGET, Config
from chatcompare.pipeline.workflow.errands import FixturesErrand, ManifestErrand
from chatcompare.pipeline.workflow.work_files import Errand
from chatcompare.runs.listing import check_root
from chatcompare.runs.manifest_schema import RunDescription
from chatcompare.runs.pairing import Match
from chatcompare.validation import GivenPath, Settings, unknown_key, validate

_RESULTS = "results"


def _listed(given: object) -> object:
    return [each.strip() for each in given.split(",")] if isinstance(given, str) else given


def _known_mode(name: str) -> str:
    if name not in MODES:
        raise ValueError(f"should be one of {', '.join(MODES)}, not {name!r}")
    return name


ModeName = Annotated[str, AfterValidator(_known_mode)]


class ComparisonEntry(Settings):
    plan: GivenPath | None = Field(None, description="A plan")
    left: GivenPath | None = Field(None, description="The left run's folder, without a plan")
    right: GivenPath | None = Field(None, description="The right run's folder, without a plan")
    match: Match | None = Field(None, description="How the files of two folders pair")
    modes: Annotated[list[ModeName], BeforeValidator(_listed)] = Field(
        ["transcribe"], min_length=1, description="What to compare"
    )
    output: GivenPath | None = Field(None, description="Where results go; overrides a plan's")

    @model_validator(mode="after")
    def _has_a_plan_or_two_folders(self) -> Self:
        if self.plan and (self.left or self.right or self.match):
            raise ValueError("left, right and match do not go with plan; set them in the plan")
        if not self.plan and not (self.left and self.right):
            raise ValueError("give plan, or both left and right")
        return self

    def job(self, place: str) -> Job:
        if self.plan:
            return job_from_plan_file(self.plan, self.modes, self.output)
        assert self.left and self.right
        return job_from_folders(
            self.left, self.right, self.output or _RESULTS, self.modes, place, match=self.match
        )


class ManifestEntry(RunDescription):
    artifacts: GivenPath = Field(description="The run's folder")
    output: GivenPath = Field(description="The manifest to write; it is never overwritten")

    def job(self, place: str) -> Errand:
        check_root(self.artifacts, f"{place}: artifacts")
        return ManifestErrand(self.artifacts, self.output, self.provenance())


class L2Entry(L2Settings):
    def job(self, place: str) -> Job:
        return l2_job(self, f"{place}: input")


class UtrEntry(UtrSettings):
    def job(self, place: str) -> Job:
        return utr_job(self, place)


class UtsegEntry(UtsegSettings):
    def job(self, place: str) -> Job:
        return utseg_job(self, place)


class FixturesEntry(FixtureSettings):
    input: GivenPath | None = Field(None, description="One root, searched before `roots`")
    output: GivenPath = Field(description="Where the JSON and JUnit reports go")

    def job(self, place: str) -> Errand:
        keys = {key: getattr(self, key) for key in FixtureSettings.model_fields}
        keys["roots"] = [*filter(None, [self.input]), *self.roots]
        return FixturesErrand(validate(FixtureSettings, keys, place), self.output)


Entry = ComparisonEntry | ManifestEntry | L2Entry | UtrEntry | UtsegEntry | FixturesEntry


class WorkflowSettings(Settings):
    comparisons: list[ComparisonEntry] = Field([], description="For `compare_runs`")
    manifests: list[ManifestEntry] = Field([], description="For `manifests`")
    l2_morphotag: L2Entry | None = Field(None, description="For `l2_morphotag`")
    utr_alignment: UtrEntry | None = Field(None, description="For `utr_alignment`")
    utseg_replay: UtsegEntry | None = Field(None, description="For `utseg_replay`")
    regression_fixtures: FixturesEntry | None = Field(None, description="For `regression_fixtures`")
    recompute: bool = Field(False, description="Ignore the cache and refill it")
    after: list[GivenPath] = Field([], description="Files that other rules must make first")
    batch_seconds: float | None = Field(None, gt=0, description="The work to aim for in one batch")
    hash_on_nodes_above_gb: float = Field(
        20, ge=0, description="On a cluster, a larger root is hashed on a node"
    )


# The keys of these may also stand at the top level, as `--config` gives them.
_WITH_SHORTCUTS: dict[str, type[Entry]] = {
    "compare_runs": ComparisonEntry,
    "l2_morphotag": L2Entry,
    "utr_alignment": UtrEntry,
    "utseg_replay": UtsegEntry,
    "regression_fixtures": FixturesEntry,
}
_SHORTCUT_PLACE = "--config"


class CheckedConfig:
    def __init__(self, config: Config) -> None:
        self._config = config
        known = [key for model in _WITH_SHORTCUTS.values() for key in model.model_fields]
        self._shortcuts = {key: value for key, value in config.keys.items() if key in known}
        own = {key: value for key, value in config.keys.items() if key not in known}
        for key in own.keys() - WorkflowSettings.model_fields.keys():
            valid = [*WorkflowSettings.model_fields, *dict.fromkeys(known)]
            raise InputError(f"{config.place}: {unknown_key(str(key), str(key), valid)}")
        self.settings = validate(WorkflowSettings, own, config.place)

    def jobs(self, target: str) -> Iterator[Job | Errand]:
        for place, entry in self._entries(target):
            yield entry.job(place)

    def _entries(self, target: str) -> list[tuple[str, Entry]]:
        model, section = _WITH_SHORTCUTS.get(target), SECTION_OF_TARGET[target]
        shortcuts = {
            key: value
            for key, value in self._shortcuts.items()
            if model and key in model.model_fields
        }
        if model and shortcuts.keys() & set(DEFINING_KEYS):
            for key in self._shortcuts.keys() - shortcuts.keys():
                raise InputError(f"{_SHORTCUT_PLACE}: the target {target} does not take {key!r}")
            return [(_SHORTCUT_PLACE, validate(model, shortcuts, _SHORTCUT_PLACE))]

        found: Any = getattr(self.settings, section)
        if not found:
            needed = "plan=FILE" if model is ComparisonEntry else "input=DIR output=DIR"
            mend = f"add the section {section!r}" + (f", or give {needed}" if model else "")
            raise InputError(f"{self._config.place}: {target} has nothing to do; {mend}")
        if isinstance(found, list):
            entries = [
                (f"{self._config.place}: {section}[{i}]", each) for i, each in enumerate(found)
            ]
        else:
            entries = [(f"{self._config.place}: {section}", found)]
        if not (model and shortcuts):
            return entries
        return [
            (
                place,
                validate(model, entry.model_dump(exclude_unset=True) | shortcuts, _SHORTCUT_PLACE),
            )
            for place, entry in entries
        ]
