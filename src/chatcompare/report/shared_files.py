"""Checks that comparisons can be set side by side, and finds the files that all include."""

from collections.abc import Sequence
from string import ascii_uppercase
from typing import NamedTuple

from chatcompare.compare.mode import SIDES
from chatcompare.errors import InputError
from chatcompare.report.comparison_folder import ComparisonFolder, StoredPair

# These say which files pair, or name one run's speakers, and so may rightly differ.
_FREE_OPTIONS = ("match", "ignore", "speaker_map", "speakers", "review_threshold_ms", "token_rows")
_HELD_OUT = "held out"


class SharedFiles(NamedTuple):
    side: str  # The one that the comparisons share.
    names: list[str]  # Of that side's files.
    pairs: list[list[StoredPair]]  # For each comparison, in the order of `names`.
    left_out: list[dict[str, str]]
    lacking: list[list[str]]  # For each comparison, files that only others could compare.

    @property
    def other_side(self) -> str:
        return SIDES[1 - SIDES.index(self.side)]


def shared_files(runs: Sequence[ComparisonFolder]) -> SharedFiles:
    first, *others = runs
    for other in others:
        _check_versions(first, other)
    sides = [_shared_sides(first, other) for other in others]
    side = next((each for each in SIDES if all(each in found for found in sides)), None)
    if side is None:
        raise _refusal(runs, "there is no side that all of them share")
    shared = _match(runs, side)
    for other, pairs in zip(others, shared.pairs[1:], strict=True):
        _check_options(first, other, shared.other_side)
        _check_speakers(
            first, other, side, list(zip(shared.names, shared.pairs[0], pairs, strict=True))
        )
    return shared


def _refusal(runs: Sequence[ComparisonFolder], reason: str) -> InputError:
    return InputError(f"{' and '.join(run.name for run in runs)} cannot be contrasted: {reason}")


def _check_versions(a: ComparisonFolder, b: ComparisonFolder) -> None:
    if a.mode.name != b.mode.name:
        raise _refusal((a, b), f"their modes differ ({a.mode.subject} and {b.mode.subject})")
    if any(a.report.get(key) != b.report.get(key) for key in ("algorithm_version", "code_digest")):
        raise _refusal((a, b), "different versions computed them; run both again")


def _check_options(a: ComparisonFolder, b: ComparisonFolder, other_side: str) -> None:
    for key in a.report["options"] | b.report["options"]:
        value, other = (each.report["options"].get(key) for each in (a, b))
        is_free = key in _FREE_OPTIONS or key.startswith(f"{other_side}_")
        if not is_free and value != other:
            raise _refusal(
                (a, b), f"the option {key} is {value!r} in one and {other!r} in the other"
            )


def _check_speakers(
    a: ComparisonFolder,
    b: ComparisonFolder,
    side: str,
    files: list[tuple[str, StoredPair, StoredPair]],
) -> None:
    for name, *pairs in files:
        in_a, in_b = (pair.totals.get(f"unscored_{side}_words") for pair in pairs)
        if in_a != in_b:
            raise _refusal(
                (a, b),
                f"of {name}, one leaves {in_a} words unscored and the other {in_b}; "
                "their speaker maps must cover the same speakers",
            )


def _shared_sides(a: ComparisonFolder, b: ComparisonFolder) -> list[str]:
    def overlap(side_a: str, side_b: str) -> tuple[int, list[str]]:
        in_a, in_b = a.hashes(side_a), b.hashes(side_b)
        common = sorted(in_a.keys() & in_b.keys())
        changed = [name for name in common if in_a[name] != in_b[name]]
        return len(common) - len(changed), changed

    overlaps = {side: overlap(side, side) for side in SIDES}
    if sides := [side for side, (same, changed) in overlaps.items() if same and not changed]:
        return sides
    for side_a, side_b in (SIDES, SIDES[::-1]):
        same, changed = overlap(side_a, side_b)
        if same and not changed:
            raise _refusal(
                (a, b),
                f"the run that they share is on the {side_a} of one and the {side_b} of the other, "
                "so their rates have different bases; put it on the same side in both",
            )
    side, (same, changed) = max(overlaps.items(), key=lambda each: each[1][0])
    detail = f" (on the {side}, {changed[0]} is not the same file in both)" if changed else ""
    raise _refusal((a, b), f"they share no side{detail}")


def _match(runs: Sequence[ComparisonFolder], side: str) -> SharedFiles:
    by_file = [{getattr(pair, f"{side}_artifact"): pair for pair in run.pairs} for run in runs]
    shared = SharedFiles(side, [], [[] for _ in runs], [], [[] for _ in runs])
    names = ascii_uppercase if len(runs) == 2 else [run.label(shared.other_side) for run in runs]
    lead = runs[0].mode.pair_headline[0].key
    with_lead = [
        {name for name, pair in pairs.items() if pair.totals.get(lead) is not None}
        for pairs in by_file
    ]
    for name in sorted(set().union(*by_file)):
        # A run with no figure at all has no rank anyway, and must not cost the others their files.
        has_lead = any(name in each for each in with_lead)
        reasons = [
            _why_left_out(pairs.get(name))
            or f"no {lead}" * bool(has_lead and own and name not in own)
            for pairs, own in zip(by_file, with_lead, strict=True)
        ]
        if not any(reasons) and (lost := runs[0].mode.lost_speakers.get(side)):
            counts = [pairs[name].totals[lost] for pairs in by_file]
            reasons = ["a speaker is missing" * (count > min(counts)) for count in counts]
        if not any(reasons):
            shared.names.append(name)
            for kept, pairs in zip(shared.pairs, by_file, strict=True):
                kept.append(pairs[name])
            continue
        said = [f"{reason} in {run}" for run, reason in zip(names, reasons, strict=False) if reason]
        shared.left_out.append({"shared_artifact": name, "reason": ", ".join(said)})
        for lacking, reason in zip(shared.lacking, reasons, strict=True):
            if reason not in ("", _HELD_OUT) and not all(reasons):
                lacking.append(name)
    if not shared.names:
        why = "".join(" ({shared_artifact}: {reason})".format_map(x) for x in shared.left_out[:1])
        raise _refusal(runs, f"no pair is compared and included in all of them{why}")
    return shared


def _why_left_out(pair: StoredPair | None) -> str:
    if pair is None:
        return "absent"
    if pair.aggregate.get("status") == "held_out":
        return _HELD_OUT
    return "" if pair.totals else "unpairable"
