"""How the pooled figures change between two comparisons that share a side."""

from typing import Any, NamedTuple

import numpy as np

from chatcompare.arrays import Ints
from chatcompare.compare.mode import SIDES, Rate
from chatcompare.errors import InputError
from chatcompare.report import bootstrap
from chatcompare.report.comparison_folder import ComparisonFolder, StoredPair

MOVED_MOST = 10

# These say which files pair, or name one run's speakers, and so may rightly differ.
_FREE_OPTIONS = ("match", "ignore", "speaker_map", "review_threshold_ms", "token_rows")


class _Matched(NamedTuple):
    shared_files: list[str]
    a: list[StoredPair]
    b: list[StoredPair]
    left_out: list[dict[str, str]]


def contrast(a: ComparisonFolder, b: ComparisonFolder) -> dict[str, Any]:
    """B minus A, over the files of the shared side that both comparisons include."""
    _check_alike(a, b)
    mode = a.mode
    side = _shared_side(a, b)
    matched = _match(a, b, side)
    counts_a, counts_b = _counts(a, matched.a), _counts(b, matched.b)
    words = mode.counts.index(f"{side}_words")
    for index in np.flatnonzero(counts_a[:, words] != counts_b[:, words])[:1].tolist():
        raise _refusal(
            a,
            b,
            f"of {matched.shared_files[index]}, one scores {counts_a[index, words]} words and the "
            f"other {counts_b[index, words]}; their speaker maps must cover the same speakers",
        )
    # The same draw of pairs serves both, which is what makes the interval a paired one.
    resampled_a, resampled_b = np.hsplit(
        bootstrap.resampled_sums(np.hstack((counts_a, counts_b))), 2
    )

    def changes(rate: Rate, of_a: Any, of_b: Any) -> Any:
        return bootstrap.rates_of(mode, rate, of_b) - bootstrap.rates_of(mode, rate, of_a)

    def named(counts: Ints) -> dict[str, Any]:
        return mode.figures(dict(zip(mode.counts, counts.tolist(), strict=True)))

    totals = [named(counts.sum(0)) for counts in (counts_a, counts_b)]
    figures = {
        rate.key: _change(*(each[rate.key] for each in totals))
        | {
            "interval": bootstrap.interval(
                changes(rate, resampled_a, resampled_b), changes(rate, counts_a, counts_b)
            )
        }
        for rate in mode.rates
    }

    def movements(rate: Rate) -> Any:
        """A count that changes over nothing, as with insertions into silence, moves most of all."""
        part = mode.counts.index(rate.numerator)
        sizes = np.abs(changes(rate, counts_a, counts_b))
        return np.where(
            np.isnan(sizes), np.where(counts_a[:, part] == counts_b[:, part], 0, np.inf), sizes
        )

    candidates = (*mode.headline_rates(a.report["aggregate"]), *mode.rates)
    first = next((rate for rate in candidates if movements(rate).any()), candidates[0])
    movement = movements(first)
    moved = [
        {
            "shared_artifact": matched.shared_files[index],
            "a_pair_id": matched.a[index].pair_id,
            "b_pair_id": matched.b[index].pair_id,
            **_change(*(named(each[index])[first.key] for each in (counts_a, counts_b))),
        }
        for index in np.argsort(-movement, kind="stable")[:MOVED_MOST].tolist()
        if movement[index]
    ]
    return {
        "subject": mode.subject,
        "a": a.report["comparison_id"],
        "b": b.report["comparison_id"],
        "shared_side": side,
        "pairs": len(matched.a),
        "left_out": matched.left_out,
        "intervals": bootstrap.METHOD | {"method": "paired percentile bootstrap over pairs"},
        "figures": figures,
        "ranked_by": first.key,
        "moved_most": moved,
    }


def _change(in_a: Any, in_b: Any) -> dict[str, Any]:
    return {"a": in_a, "b": in_b, "change": None if None in (in_a, in_b) else in_b - in_a}


def _refusal(a: ComparisonFolder, b: ComparisonFolder, reason: str) -> InputError:
    return InputError(f"{a.name} and {b.name} cannot be contrasted: {reason}")


def _check_alike(a: ComparisonFolder, b: ComparisonFolder) -> None:
    if a.mode.name != b.mode.name:
        raise _refusal(a, b, f"their modes differ ({a.mode.subject} and {b.mode.subject})")
    if any(a.report.get(key) != b.report.get(key) for key in ("algorithm_version", "code_digest")):
        raise _refusal(a, b, "different versions computed them; run both again")
    for key, value in a.report["options"].items():
        if key not in _FREE_OPTIONS and value != (other := b.report["options"].get(key)):
            raise _refusal(a, b, f"the option {key} is {value!r} in one and {other!r} in the other")


def _files(run: ComparisonFolder, side: str) -> dict[str, str]:
    """The hash of each paired file of a side."""
    with run.reading("report.json"):
        manifest = run.report["manifests"][SIDES.index(side)]
        hashes = {entry["relative_path"]: entry["blake3"] for entry in manifest["artifacts"]}
    names = (getattr(pair, f"{side}_artifact") for pair in run.pairs)
    return {name: hashes[name] for name in names if name in hashes}


def _shared_side(a: ComparisonFolder, b: ComparisonFolder) -> str:
    def overlap(side_a: str, side_b: str) -> tuple[int, list[str]]:
        in_a, in_b = _files(a, side_a), _files(b, side_b)
        common = sorted(in_a.keys() & in_b.keys())
        changed = [name for name in common if in_a[name] != in_b[name]]
        return len(common) - len(changed), changed

    overlaps = {side: overlap(side, side) for side in SIDES}
    for side, (same, changed) in overlaps.items():
        if same and not changed:
            return side
    for side_a, side_b in (SIDES, SIDES[::-1]):
        same, changed = overlap(side_a, side_b)
        if same and not changed:
            raise _refusal(
                a,
                b,
                f"the run that they share is on the {side_a} of one and the {side_b} of the other, "
                "so their rates have different bases; put it on the same side in both",
            )
    side, (same, changed) = max(overlaps.items(), key=lambda each: each[1][0])
    detail = f" (on the {side}, {changed[0]} is not the same file in both)" if changed else ""
    raise _refusal(a, b, f"they share no side{detail}")


def _match(a: ComparisonFolder, b: ComparisonFolder, side: str) -> _Matched:
    by_file = [{getattr(pair, f"{side}_artifact"): pair for pair in run.pairs} for run in (a, b)]
    matched = _Matched([], [], [], [])
    for name in sorted(by_file[0].keys() | by_file[1].keys()):
        reasons = [
            f"{reason} in {label}"
            for label, pairs in zip("AB", by_file, strict=True)
            if (reason := _why_left_out(pairs.get(name)))
        ]
        if reasons:
            matched.left_out.append({"shared_artifact": name, "reason": ", ".join(reasons)})
        else:
            matched.shared_files.append(name)
            matched.a.append(by_file[0][name])
            matched.b.append(by_file[1][name])
    if not matched.a:
        raise _refusal(a, b, "no pair is compared and included in both")
    return matched


def _why_left_out(pair: StoredPair | None) -> str:
    if pair is None:
        return "absent"
    if pair.aggregate.get("status") == "held_out":
        return "held out"
    return "" if pair.totals() else "unpairable"


def _counts(run: ComparisonFolder, pairs: list[StoredPair]) -> Ints:
    with run.reading("report.json"):
        rows = (
            [totals[name] for name in run.mode.counts] for totals in map(StoredPair.totals, pairs)
        )
        return np.array(list(rows), np.int64)
