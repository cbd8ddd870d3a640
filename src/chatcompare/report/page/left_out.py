"""The files and words that are in no figure, each with a reason. Pairs have their own rows."""

from collections.abc import Iterator

from chatcompare.compare.mode import SIDES
from chatcompare.report.page.embedding import clipped, listing
from chatcompare.report.page.labels import Labels
from chatcompare.report.page.pooled import Report

_BYTES = 150_000  # For each kind, so that a long list of one does not hide another.

Row = tuple[str, str, str]  # What, its kind, and why.


def left_out(report: Report, labels: Labels) -> list[dict[str, object]]:
    kinds = [
        *(_unpaired(report, labels, side) for side in SIDES),
        _ignored(report, labels),
        _words(report, labels),
    ]
    return [listing(rows, len(rows), _BYTES) for rows in map(list, kinds)]


def _unpaired(report: Report, labels: Labels, side: str) -> Iterator[Row]:
    other = SIDES[side == "left"]
    rivals = {name: each[other] for each in report["ambiguous_files"] for name in each[side]}
    how = report["options"]["match"]
    cause = f"no file of {labels[other]} matches it by {how}" if how else "no listed pair has it"
    for name in report["unpaired_files"][side]:
        why = f"In {labels[side]}, but {cause}. Add or rename its partner, list the two under "
        why += "pairs, or ignore it."
        if name in rivals:
            why = f"In {labels[side]}. It and {clipped(' or '.join(rivals[name]))} of "
            why += f"{labels[other]} are not the only files with that stem. Ignore the spare "
            why += "ones, or list the two under pairs."
        yield name, "no partner", why


def _ignored(report: Report, labels: Labels) -> Iterator[Row]:
    patterns = clipped(", ".join(report["options"]["ignore"]), 200)
    for side in SIDES:
        why = f"In {labels[side]}, and matched by ignore ({patterns}). To compare it, change that."
        yield from ((name, "ignored", why) for name in report["ignored_files"][side])


def _words(report: Report, labels: Labels) -> Iterator[Row]:
    causes = {
        "unscored_{}_words": (
            "speakers with no partner",
            "speaker_map does not name their speakers. Add those to it, or take the map out.",
        ),
        "{}_words_out_of_scope": (
            "out of scope",
            'They lie outside what scope or gems selects. scope = "all" with no gems scores them.',
        ),
    }
    for key, (kind, why) in causes.items():
        for side in SIDES:
            if words := report["aggregate"].get(key.format(side)):
                yield f"{words:,} word{'s' * (words != 1)} of {labels[side]}", kind, why
