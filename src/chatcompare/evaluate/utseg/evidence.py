"""The shape of the sidecar in which a run records its boundaries."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

SCHEMA_VERSION = 4

Unsigned = Annotated[int, Field(strict=True, ge=0)]
Phase = Literal["pre_chat", "post_chat"]
Action = Literal[
    "ordinary",
    "capitalized_onset",
    "comma",
    "period_boundary",
    "question_boundary",
    "exclamation_boundary",
]
Policy = Literal[
    "suppress-earlier-adjacent-nonordinary-v1", "suppress-earlier-adjacent-boundaries-v1"
]


class Record(BaseModel):
    """An object that batchalign3 wrote. Later builds may add keys, which are ignored."""

    model_config = ConfigDict(frozen=True, defer_build=True, protected_namespaces=())


class Classified(Record):
    kind: Literal["classified"]
    raw_action: Action
    applied_action: Action
    boundary_probability_micros: Annotated[Unsigned, Field(le=1_000_000)]


class Unclassified(Record):
    kind: Literal["normalization_omission", "model_short_circuit"]


WordState = Annotated[Classified | Unclassified, Field(discriminator="kind")]


class ModelEvidence(Record):
    model_id: str
    model_revision: Annotated[str, Field(pattern="^[0-9a-f]{40}$")]
    normalization_revision: Literal["lower-strip-ascii-punctuation-v1"]
    adjacency_policy_revision: Policy
    word_evidence: list[WordState]


class Receipt(Record):
    """Says that the run replaced the worker's decision by one under a local policy."""

    revision: Literal["adjacency_only_v1", "adjacency_preserve_exact_retraces_v1"]
    worker_adjacency_policy_revision: Policy
    local_adjacency_policy_revision: Policy
    worker_assignments: list[Unsigned]
    suppressed_split_before_word_indices: list[Unsigned]


class ModelPrediction(Record):
    source: Literal["boundary_model"]
    assignments: list[Unsigned]
    evidence: ModelEvidence
    local_decision: Receipt | None = None


class BarePrediction(Record):
    source: Literal["unobserved_assignments", "constituency"]
    assignments: list[Unsigned]


class EvidenceItem(Record):
    item_ordinal: Unsigned
    words: list[str]
    text: str
    prediction: Annotated[ModelPrediction | BarePrediction, Field(discriminator="source")]


class Evidence(Record):
    schema_version: Unsigned
    phase: Phase
    language: str
    items: list[EvidenceItem]
