"""Admits a sidecar only if every decision in it follows from what it records."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from chatcompare.errors import InputError
from chatcompare.evaluate.artifacts import Artifact
from chatcompare.evaluate.utseg.evidence import (
    SCHEMA_VERSION,
    Action,
    Classified,
    Evidence,
    EvidenceItem,
    ModelPrediction,
    Phase,
    Policy,
    Receipt,
    WordState,
)
from chatcompare.files import decode_text
from chatcompare.validation import parse_json, validate

_BOUNDARIES = frozenset({"period_boundary", "question_boundary", "exclamation_boundary"})
_CLASHING_ACTIONS = {
    "suppress-earlier-adjacent-nonordinary-v1": _BOUNDARIES | {"capitalized_onset", "comma"},
    "suppress-earlier-adjacent-boundaries-v1": _BOUNDARIES,
}
_PASS_OF_PHASE = {"pre_chat": "pre-asr", "post_chat": "post-chat"}


class _InconsistentError(Exception):
    pass


def admit(artifact: Artifact, phase: Phase) -> Evidence:
    name = artifact.path
    content = parse_json(decode_text(artifact.data, name), name)
    # The version comes first, as it explains whatever else is wrong with an old file.
    version = content.get("schema_version") if isinstance(content, dict) else None
    if type(version) is int and version != SCHEMA_VERSION:
        raise InputError(
            f"{name}: the evidence has schema version {version}, "
            f"and only version {SCHEMA_VERSION} can be replayed"
        )
    evidence = validate(Evidence, content, name)
    if evidence.phase != phase:
        raise InputError(
            f"{name}: the evidence's phase is {evidence.phase}, not {phase}; "
            f"it belongs to the {_PASS_OF_PHASE[evidence.phase]} pass"
        )
    for index, item in enumerate(evidence.items):
        try:
            _check_item(item)
        except _InconsistentError as fault:
            raise InputError(f"{name}: {item_label(index, item)}: {fault}") from None
    return evidence


def item_label(index: int, item: EvidenceItem) -> str:
    return f"items[{index}] (item_ordinal {item.item_ordinal})"


def applied_actions(states: Sequence[WordState], policy: Policy) -> dict[int, Action]:
    """The action of each classified word. Of two neighbours that clash, the earlier gives way."""
    clashing = _CLASHING_ACTIONS[policy]
    raw = {at: each.raw_action for at, each in enumerate(states) if isinstance(each, Classified)}
    applied = dict(raw)
    for earlier, later in pairwise(raw):
        if raw[earlier] in clashing and raw[later] in clashing:
            applied[earlier] = "ordinary"
    return applied


def _splits(states: Sequence[WordState], policy: Policy) -> set[int]:
    """The words that start a new group."""
    ends = (at for at, action in applied_actions(states, policy).items() if action in _BOUNDARIES)
    return {at + 1 for at in ends if at + 1 < len(states)}


def _groups(splits: set[int], count: int) -> list[int]:
    return list(accumulate(int(at in splits) for at in range(count)))


def _check_item(item: EvidenceItem) -> None:
    prediction, count = item.prediction, len(item.words)
    _check_length("assignments", prediction.assignments, count)
    if not isinstance(prediction, ModelPrediction):
        return
    model = prediction.evidence
    if not model.model_id:
        raise _InconsistentError("model_id is empty")
    states, policy = model.word_evidence, model.adjacency_policy_revision
    _check_length("word_evidence", states, count)
    for at, action in applied_actions(states, policy).items():
        state = states[at]
        if isinstance(state, Classified) and state.applied_action != action:
            raise _InconsistentError(
                f"word_evidence[{at}].applied_action is {state.applied_action}, "
                f"but {policy} gives {action}"
            )
    if prediction.local_decision is None:
        _check_groups("assignments", prediction.assignments, _splits(states, policy), policy)
    else:
        _check_receipt(prediction, prediction.local_decision)


def _check_receipt(prediction: ModelPrediction, receipt: Receipt) -> None:
    states = prediction.evidence.word_evidence
    policy = prediction.evidence.adjacency_policy_revision
    if receipt.local_adjacency_policy_revision != policy:
        raise _InconsistentError(
            f"local_adjacency_policy_revision is {receipt.local_adjacency_policy_revision}, "
            f"but the evidence declares {policy}"
        )
    worker_policy = receipt.worker_adjacency_policy_revision
    worker_splits, local_splits = _splits(states, worker_policy), _splits(states, policy)
    _check_length("worker_assignments", receipt.worker_assignments, len(states))
    _check_groups("worker_assignments", receipt.worker_assignments, worker_splits, worker_policy)

    listed = receipt.suppressed_split_before_word_indices
    suppressed: set[int] = set()
    if receipt.revision != "adjacency_only_v1":
        suppressed = (local_splits - worker_splits).intersection(listed)
    _check_groups("assignments", prediction.assignments, local_splits - suppressed, "the receipt")
    if sorted(suppressed) != listed:
        raise _InconsistentError(
            f"suppressed_split_before_word_indices is {listed}, "
            f"but {receipt.revision} suppresses {sorted(suppressed)}"
        )


def _check_length(key: str, entries: Sequence[object], words: int) -> None:
    if len(entries) != words:
        raise _InconsistentError(f"{key} has length {len(entries)}, but words has length {words}")


def _check_groups(key: str, given: list[int], splits: set[int], source: str) -> None:
    for at, (group, derived) in enumerate(zip(given, _groups(splits, len(given)), strict=True)):
        if group != derived:
            raise _InconsistentError(f"{key}[{at}] is {group}, but {source} gives {derived}")
