"""The form of a plan."""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from chatcompare.compare.mode import SIDES
from chatcompare.compare.modes import MODES
from chatcompare.compare.options import Flag, SpeakerMap
from chatcompare.pipeline.comparison.gate_keys import Bounds
from chatcompare.pipeline.comparison.option_keys import OptionKey, as_plan_keys, with_options
from chatcompare.pipeline.conversion.settings import FormatKeys, LanguageKey
from chatcompare.runs.manifest_schema import Identity, RelativePath, SchemaVersion
from chatcompare.runs.pairing import Match
from chatcompare.validation import GivenPath, Identifier, Settings, validate


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


def _renamed(table: Any, alias: str, key: str) -> Any:
    if not (isinstance(table, dict) and alias in table):
        return table
    if key in table:
        raise ValueError(f"{alias} is another name for {key}; give only one")
    return {key if name == alias else name: value for name, value in table.items()}


Text = Annotated[str, AfterValidator(_not_blank)]


class Side(FormatKeys):
    artifacts: GivenPath = Field(description="The run's folder, or its one file")
    manifest: GivenPath | None = Field(None, description="A manifest that pins the run")
    label: Annotated[Identifier | None, Flag(metavar="NAME")] = Field(
        None, description="The name under which the side is shown"
    )
    run_id: Identifier | None = Field(None, description="Names the run")
    source_id: Identifier | None = Field(None, description="Names what the run was made from")
    identity: Identity | None = Field(None, description="Who or what made the run")

    @model_validator(mode="before")
    @classmethod
    def _accept_alias(cls, table: Any) -> Any:
        return _renamed(table, "artifact_root", "artifacts")

    @model_validator(mode="after")
    def _is_described_once(self) -> Self:
        if self.manifest and (self.run_id or self.source_id or self.identity):
            raise ValueError(
                "the manifest already gives run_id, source_id and identity; leave them out"
            )
        return self


class Status(Settings):
    status: Literal["included", "held_out"] = "included"
    reason: Text | None = None

    @model_validator(mode="after")
    def _has_a_reason_if_held_out(self) -> Self:
        if (self.status == "held_out") != (self.reason is not None):
            raise ValueError('status = "held_out" and a reason go together; give both or neither')
        return self


class Pair(Settings):
    left: RelativePath
    right: RelativePath
    speaker_map: SpeakerMap | None = None
    group: Identifier | None = None
    aggregate: Status | None = None


class HeldOut(Settings):
    left: RelativePath
    reason: Text


class Plan(LanguageKey, Bounds):
    """Its own keys. `check_plan` gives one that also has the modes' options."""

    schema_version: SchemaVersion
    output: GivenPath
    left: Side
    right: Side
    pairing: Literal["same_source_chat", "same_source_media", "explicit_pairs"] = Field(
        "explicit_pairs", description="Whether the sides must have one source_id"
    )
    match: Annotated[Match | None, Flag()] = Field(
        None, description="How files pair (default: path)"
    )
    ignore: Annotated[list[Text], Flag(metavar="GLOB")] = Field(
        [], description="Patterns of files to leave out"
    )
    pairs: list[Pair] = Field([], description="Listed pairs of files")
    held_out: list[HeldOut] = Field([], description="Pairs to keep out of the pooled figures")
    groups: dict[Identifier, list[Text]] = Field(
        {}, description="Labels for patterns of left files"
    )
    token_rows: Annotated[Literal["csv", "parquet"], Flag()] = Field(
        "csv", description="With parquet, summary.csv has a row for each pair of speakers"
    )

    @model_validator(mode="before")
    @classmethod
    def _accept_alias(cls, table: Any) -> Any:
        return _renamed(table, "transcription_exclusion_tokens", "exclusion_tokens")

    @model_validator(mode="after")
    def _ignores_only_what_it_matches(self) -> Self:
        if self.ignore and self.pairs and not self.match:
            raise ValueError(
                'ignore has no effect without match; add match = "path", or take it out'
            )
        return self


def check_plan(table: object, place: str) -> Plan:
    return validate(_plan_model(tuple(MODES)), table, place)


def check_pair_options(keys: Mapping[str, object], place: str) -> LanguageKey:
    """Only the keys that bear on how two files are compared."""
    return validate(_pair_model(tuple(MODES)), as_plan_keys(keys), place)


def flagged_keys() -> list[OptionKey]:
    """A plan's own keys that are marked with a `Flag`. A side's gives a flag for each side."""
    keys = [OptionKey(key, "", key, field) for key, field in Plan.model_fields.items()]
    keys += [
        OptionKey(f"{side}_{key}", side, key, field)
        for key, field in Side.model_fields.items()
        for side in SIDES
    ]
    return [each for each in keys if any(isinstance(mark, Flag) for mark in each.field.metadata)]


def keys_beside_folders() -> dict[str, Any]:
    """What may be given with two folders, as optional fields for `pydantic.create_model`."""
    fields = dict(_plan_model(tuple(MODES)).model_fields)
    for side in SIDES:
        model: Any = fields.pop(side).annotation
        fields |= {f"{side}_{key}": field for key, field in model.model_fields.items()}
    return {
        name: (field.rebuild_annotation() | None, Field(None, description=field.description))
        for name, field in fields.items()
        if not field.is_required()
    }


# Each is made again if another mode is registered.
@cache
def _plan_model(modes: tuple[str, ...]) -> type[Plan]:
    return with_options(Plan, Side)


@cache
def _pair_model(modes: tuple[str, ...]) -> type[LanguageKey]:
    return with_options(LanguageKey, FormatKeys)
