"""The form of the config, and the job that each entry describes."""

import json
import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, create_model, model_validator

from chatcompare.compare.modes import MODES
from chatcompare.pipeline.comparison.gate_keys import Bounds
from chatcompare.pipeline.comparison.loading import job_from_folders, job_from_plan_file
from chatcompare.pipeline.comparison.plan_schema import keys_beside_folders
from chatcompare.pipeline.fixtures.settings import FixtureSettings
from chatcompare.pipeline.l2.loading import L2Settings, l2_job
from chatcompare.pipeline.model import Job
from chatcompare.pipeline.replay.loading import UtrSettings, UtsegSettings, utr_job, utseg_job
from chatcompare.pipeline.workflow.work_files import Entry
from chatcompare.runs.listing import Root
from chatcompare.runs.manifest_schema import RunDescription
from chatcompare.validation import GivenPath, Settings, validate

DEFAULT_OUTPUT = "results"


def _split(given: object) -> object:
    return [each.strip() for each in given.split(",")] if isinstance(given, str) else given


def _listed(given: object) -> object:
    return given if isinstance(given, list | tuple) else [given]


def _folder_name(name: str) -> str:
    if not re.fullmatch(r"\w([\w.+ -]{0,98}\w)?", name):
        raise ValueError(f"{name!r} cannot name a folder; use letters, digits, '-', '_' and '.'")
    if name.lower() in {*MODES, *MODEL_OF_TARGET}:
        raise ValueError(f"latest/{name} is the folder of a mode; choose another name")
    return name


def _known_mode(name: str) -> str:
    if name not in MODES:
        raise ValueError(f"should be one of {', '.join(MODES)}, not {name!r}")
    return name


ModeName = Annotated[str, AfterValidator(_known_mode), Field(json_schema_extra={"enum": [*MODES]})]


class ComparisonEntry(Settings):
    plan: GivenPath | None = Field(None, description="A plan")
    left: GivenPath | None = Field(None, description="The left run's folder, without a plan")
    right: GivenPath | None = Field(None, description="The right run's folder, without a plan")
    modes: Annotated[list[ModeName], BeforeValidator(_split)] = Field(
        ["transcribe"], min_length=1, description="What to compare"
    )
    output: GivenPath | None = Field(None, description="Where results go; overrides a plan's")
    name: Annotated[str, AfterValidator(_folder_name)] | None = Field(
        None, description="Names latest/NAME/MODE; by default it is made from the two sides"
    )

    @model_validator(mode="after")
    def _has_a_plan_or_two_folders(self) -> Self:
        sides = [side for side in ("left", "right") if getattr(self, side)]
        for key in (
            (*sides, *sorted(self._plan_keys().keys() - Bounds.model_fields)) if self.plan else ()
        ):
            raise ValueError(f"{key} does not go with plan; set it in the plan")
        if not self.plan and not (self.left and self.right):
            raise ValueError("give plan, or both left and right")
        return self

    def _plan_keys(self) -> dict[str, Any]:
        own = set(ComparisonEntry.model_fields)
        return self.model_dump(exclude=own, exclude_unset=True, exclude_none=True, by_alias=True)

    def job(self, place: str) -> Job:
        if self.plan:
            return job_from_plan_file(self.plan, self.modes, self.output, **self._plan_keys())
        assert self.left and self.right
        output = self.output or DEFAULT_OUTPUT
        return job_from_folders(
            self.left, self.right, output, self.modes, place, **self._plan_keys()
        )


# Beside two folders, an entry also takes the keys of a plan.
Comparison: Any = create_model("Comparison", __base__=ComparisonEntry, **keys_beside_folders())


class ContrastEntry(Settings):
    comparisons: list[str] = Field(
        [], description="Their names; by default, all that have the mode"
    )
    mode: ModeName | None = Field(None, description="By default, the first mode that they share")
    output: GivenPath | None = Field(None, description="By default, OUTPUT/ranking/MODE")


class ManifestEntry(RunDescription):
    artifacts: GivenPath = Field(description="The run's folder")
    output: GivenPath = Field(description="The manifest to write; it is never overwritten")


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

    def fixture_settings(self, place: str) -> FixtureSettings:
        keys = {key: getattr(self, key) for key in FixtureSettings.model_fields}
        keys["roots"] = [*filter(None, [self.input]), *self.roots]
        return validate(FixtureSettings, keys, place)


class WorkflowSettings(Settings):
    comparisons: list[Comparison] = Field([], description="For `compare_runs`")
    contrasts: list[ContrastEntry] = Field([], description="Rankings of comparisons")
    manifests: list[ManifestEntry] = Field([], description="For `manifests`")
    l2_morphotag: L2Entry | None = Field(None, description="For `l2_morphotag`")
    utr_alignment: UtrEntry | None = Field(None, description="For `utr_alignment`")
    utseg_replay: UtsegEntry | None = Field(None, description="For `utseg_replay`")
    regression_fixtures: FixturesEntry | None = Field(None, description="For `regression_fixtures`")
    recompute: bool = Field(False, description="Ignore the cache and refill it")
    after: Annotated[list[GivenPath], BeforeValidator(_listed)] = Field(
        [], description="A file, or a list of files, that other rules must make first"
    )
    batch_seconds: float | None = Field(None, gt=0, description="The work to aim for in one batch")
    hash_on_nodes_above_gb: float = Field(
        20, ge=0, description="On a cluster, a larger root is hashed on a node"
    )


MODEL_OF_TARGET: dict[str, Any] = {
    "compare_runs": Comparison,
    "manifests": ManifestEntry,
    "l2_morphotag": L2Entry,
    "utr_alignment": UtrEntry,
    "utseg_replay": UtsegEntry,
    "regression_fixtures": FixturesEntry,
    "contrasts": ContrastEntry,
}
# The keys of these may also stand at the top level, as `--config` gives them.
TOP_LEVEL_MODELS = {
    name: model for name, model in MODEL_OF_TARGET.items() if name not in ("manifests", "contrasts")
}


def settings_of(entry: Entry) -> Any:
    return validate(MODEL_OF_TARGET[entry.target], entry.settings, entry.place)


def job_of(entry: Entry) -> Job:
    job: Job = settings_of(entry).job(entry.place)
    return job


def roots_of(entry: Entry) -> list[Root]:
    return job_of(entry).roots if entry.roots else [Root(settings_of(entry).artifacts)]


def json_schema() -> dict[str, Any]:
    """The content of workflow/schemas/config.schema.json."""
    schema = WorkflowSettings.model_json_schema()
    properties = schema["properties"]
    for model in TOP_LEVEL_MODELS.values():
        for key, form in schema["$defs"][model.__name__]["properties"].items():
            properties.setdefault(key, {name: form[name] for name in form if name != "default"})
    # These lists may also be written as one string.
    for table, key in (
        (properties, "after"),
        (properties, "modes"),
        (schema["$defs"]["Comparison"]["properties"], "modes"),
    ):
        table[key] = table[key] | {"type": ["array", "string"]}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=2))
