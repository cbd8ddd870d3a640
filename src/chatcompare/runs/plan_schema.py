"""The form of a plan."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StrictInt, model_validator

from chatcompare.files import printable, read_text
from chatcompare.runs.manifest_schema import Identifier, Identity, RelativePath, SchemaVersion
from chatcompare.runs.pairing import Match
from chatcompare.validation import GivenPath, Settings, Word, Words, parse_toml, validate


def _one_to_one(speaker_map: dict[str, str]) -> dict[str, str]:
    if not speaker_map:
        raise ValueError("must not be empty; leave it out to have the speakers inferred")
    if len(set(speaker_map.values())) < len(speaker_map):
        raise ValueError("two left speakers map to the same right speaker; it must be one-to-one")
    return speaker_map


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


SpeakerMap = Annotated[dict[Identifier, Identifier], AfterValidator(_one_to_one)]
Text = Annotated[str, AfterValidator(_not_blank)]


class Side(Settings):
    artifacts: GivenPath
    manifest: GivenPath | None = None
    run_id: Identifier | None = None
    source_id: Identifier | None = None
    identity: Identity | None = None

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


class Transcription(Settings):
    words: Literal["mor", "spoken"] = "mor"
    unit: Literal["auto", "word", "character"] = "auto"
    normalize: list[Literal["fillers", "contractions", "colloquial", "compounds"]] = []
    equivalences: dict[Word, Words] = {}


class Alignment(Settings):
    review_threshold_ms: StrictInt | None = Field(None, ge=0, le=10**9)


class PairOptions(Settings):
    """The keys that bear on how each pair is compared."""

    speaker_map: SpeakerMap | None = None
    exclusion_tokens: list[Word] = []
    transcription: Transcription | None = None
    alignment: Alignment | None = None


class Plan(PairOptions):
    schema_version: SchemaVersion
    pairing: Literal["same_source_chat", "same_source_media", "explicit_pairs"] = "explicit_pairs"
    output: GivenPath
    left: Side
    right: Side
    match: Match | None = None
    ignore: list[Text] = []
    pairs: list[Pair] = []
    held_out: list[HeldOut] = []
    groups: dict[Identifier, list[Text]] = {}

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


def read_plan(path: str) -> Plan:
    return validate(Plan, parse_toml(read_text(path), printable(path)), printable(path))
