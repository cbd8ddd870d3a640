"""The form of a manifest, and of the provenance that users give for one."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StrictInt, model_validator

from chatcompare.runs.provenance import IDENTITY_KEYS, Provenance
from chatcompare.validation import Identifier, Settings


def _relative_path(text: str) -> str:
    parts = [part for part in text.split("/") if part not in ("", ".")]
    if not parts or text.startswith("/") or ".." in parts:
        raise ValueError(f"{text!r} must be relative to its root and stay inside it")
    return "/".join(parts)


def _version_one(version: int) -> int:
    if version != 1:
        raise ValueError(f"version {version} is not known; this program reads version 1")
    return version


RelativePath = Annotated[str, AfterValidator(_relative_path)]
SchemaVersion = Annotated[StrictInt, AfterValidator(_version_one)]


class Identity(Settings):
    """Who or what made a run."""

    kind: Literal["machine", "human", "unspecified"]
    implementation: Identifier | None = None
    command: Identifier | None = None
    build: Identifier | None = None
    protocol: Identifier | None = None
    cohort: Identifier | None = None

    @model_validator(mode="after")
    def _has_the_keys_of_its_kind(self) -> Self:
        keys = ("kind", *IDENTITY_KEYS.get(self.kind, ()))
        if tuple(self.as_table()) != keys:
            raise ValueError(f"a {self.kind} identity has exactly the keys {', '.join(keys)}")
        return self

    def as_table(self) -> dict[str, str]:
        return {key: value for key, value in self if value is not None}


class RunDescription(Settings):
    run_id: Identifier = Field(description="Names the run. The two sides' must differ")
    identity: Identity = Field(description="Who or what made the run")
    source_id: Identifier = Field(description="Names the material that the run was made from")
    arguments: dict[Identifier, str] = Field({}, description="The run's options, as text")

    def provenance(self) -> Provenance:
        return Provenance(self.run_id, self.identity.as_table(), self.source_id, self.arguments)


class ManifestEntry(Settings):
    relative_path: RelativePath
    blake3: str = Field(pattern=r"^[0-9a-f]{64}$")


class ManifestFile(RunDescription):
    schema_version: SchemaVersion
    artifacts: list[ManifestEntry] = Field(min_length=1, fail_fast=True)
    other_files: StrictInt = Field(0, ge=0)

    @model_validator(mode="after")
    def _lists_each_file_once(self) -> Self:
        if len(self.hashes()) < len(self.artifacts):
            raise ValueError("artifacts: a file is listed twice; author the manifest again")
        return self

    def hashes(self) -> dict[str, str]:
        return {entry.relative_path: entry.blake3 for entry in self.artifacts}
