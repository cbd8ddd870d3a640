"""Which tagging tier each file is read by, and what the report says of that."""

from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from chatcompare.chat.morphology import Morphology
from chatcompare.chat.tagging_tiers import (
    TaggingTier,
    TagsetName,
    tagsets_of,
    tagsets_on,
    tiers_present,
)
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.mode import SIDES
from chatcompare.compare.morphotag.options import MorphotagOptions


class Tagging(NamedTuple):
    """How one file was read."""

    tier: TaggingTier
    tagset: TagsetName
    unread: list[TaggingTier]
    has_tier: bool


class TaggedSide(NamedTuple):
    morphology: Morphology
    files: list[Tagging]


def read_tags(left: Transcript, right: Transcript, options: MorphotagOptions) -> list[TaggedSide]:
    """By default %umor is read where there is one, unless the other file has only legacy tags."""
    transcripts, given = (left, right), (options.left_tags, options.right_tags)
    present = [tiers_present(each.layout) for each in transcripts]
    chosen: list[list[TaggingTier]] = [
        [tier or ("umor" if "umor" in tiers else "mor") for tiers in of_side]
        for tier, of_side in zip(given, present, strict=True)
    ]
    for side, other in ((0, 1), (1, 0)):
        undecided = [
            file
            for file, tiers in enumerate(present[side])
            if not given[side]
            and {"mor", "umor"} <= {*tiers}
            and "umor" not in present[other][file]
        ]
        tagsets = tagsets_on(transcripts[other], chosen[other]) if undecided else []
        for file in undecided:
            if tagsets[file] == "legacy":
                chosen[side][file] = "mor"
    return list(map(_read, transcripts, chosen, present, strict=True))


def _read(
    transcript: Transcript, chosen: list[TaggingTier], present: list[list[TaggingTier]]
) -> TaggedSide:
    morphology = Morphology(transcript, tiers=chosen)
    bounds = morphology.utterances.searchsorted(transcript.file_utterances)
    tagsets = tagsets_of(morphology.tagset, morphology.items, bounds)
    files = [
        Tagging(tier, tagset, [each for each in tiers if each != tier], tier in tiers)
        for tier, tagset, tiers in zip(chosen, tagsets, present, strict=True)
    ]
    return TaggedSide(morphology, files)


def describe_pair(left: Tagging, right: Tagging) -> dict[str, Any]:
    return {
        f"{side}_tags": {"tier": each.tier, "tagset": each.tagset or None, "unread": each.unread}
        for side, each in zip(SIDES, (left, right), strict=True)
    }


def count_pair(left: Tagging, right: Tagging) -> dict[str, dict[str, int]]:
    """Label tables, which add up to numbers of pairs."""
    sides = list(zip(SIDES, (left, right), strict=True))
    return {
        "tiers": {f"{left.tier}\t{right.tier}": 1},
        "tagsets": {f"{left.tagset}\t{right.tagset}": 1},
        "unread_tiers": {
            f"{side}\t{tier}": 1
            for (side, each), other in zip(sides, (right, left), strict=True)
            for tier in each.unread
            # Where two tiers of one file are compared, each side has the other's.
            if not (tier == other.tier and each.tier in other.unread)
        },
        "missing_tiers": {f"{side}\t{each.tier}": 1 for side, each in sides if not each.has_tier},
    }


def describe_tiers(labels: Mapping[str, Counter[str]]) -> dict[str, Any]:
    """Keys of `aggregate`, with the sentences for the headline."""

    def rows(table: str, *names: str) -> list[dict[str, Any]]:
        ranked = sorted(labels[table].items(), key=lambda each: (-each[1], each[0]))
        return [
            {**dict(zip(names, key.split("\t"), strict=True)), "pairs": pairs}
            for key, pairs in ranked
        ]

    compared = rows("tiers", *SIDES)
    unread, missing = rows("unread_tiers", "side", "tier"), rows("missing_tiers", "side", "tier")
    mixed = labels["tagsets"]["UD\tlegacy"] + labels["tagsets"]["legacy\tUD"]
    notes = []
    if compared:
        each_pair = "left %{left} with right %{right}" + " in {pairs:,} pair(s)" * (
            len(compared) > 1
        )
        notes.append(f"Compared {'; '.join(map(each_pair.format_map, compared))}.")
    notes += map("{pairs:,} {side} file(s) have no %{tier}.".format_map, missing)
    if unread:
        listed = ", ".join(map("%{tier} in {pairs:,} {side} file(s)".format_map, unread))
        notes.append(f"Not read: {listed}. A side's tags (--left-tags, --right-tags) chooses.")
    if mixed:
        notes.append(
            f"Two tagsets: {mixed:,} pair(s) have legacy MOR tags on one side and UD tags on the "
            "other, so their POS and relation agreement mean little."
        )
    return {
        "tiers_compared": compared,
        "tiers_unread": unread,
        "pairs_with_two_tagsets": mixed,
        "notes": notes,
    }
