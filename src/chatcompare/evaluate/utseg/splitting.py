"""Splits an utterance, with its tiers and its bullet, at recorded boundaries."""

from collections import defaultdict
from dataclasses import replace
from itertools import dropwhile

from chatcompare.chat.bullets import Bullet
from chatcompare.chat.document import Item, TextTier, Tier, Utterance, WorItem, WorTier
from chatcompare.chat.lexemes import Kind
from chatcompare.evaluate.utseg.words import content_items, is_lone_sign, is_slot, request_words

_PHON_TIERS = ("modsyl", "phosyl", "phoaln", "phoint")
# These count the parent's words, so they fit no child.
_DROPPED_TIERS = frozenset(
    {"mor", "gra", "pho", "mod", "sin", "xcoref", *_PHON_TIERS, *(f"x{x}" for x in _PHON_TIERS)}
)


def split_utterance(parent: Utterance, assignments: list[int]) -> list[Utterance]:
    """`assignments` has a group number for each of the parent's request words."""
    if len(set(assignments)) < 2:
        return [parent]
    items = content_items(parent)
    groups = _group_of_each(items, assignments)
    contents = _contents(items, groups)
    if not contents:
        return [parent]
    wor = _divide_wor(parent.wor, items, groups)
    bullets = _bullets_from_wor([wor.get(group, []) for group in contents])
    if bullets is None:
        bullets = [parent.bullet] if len(contents) == 1 else [None] * len(contents)

    children = []
    for place, (group, content) in enumerate(contents.items()):
        is_first, is_last = place == 0, place == len(contents) - 1
        terminator = (parent.terminator if is_last else "") or "."
        tiers: list[Tier] = list(filter(_is_inherited, parent.tiers)) if is_first else []
        if parent.wor and group in wor:
            tiers.append(WorTier(tuple(wor[group]), parent.wor.precode, terminator))
        child = replace(
            parent,
            items=content,
            terminator=terminator,
            linkers=parent.linkers if is_first else (),
            postcodes=parent.postcodes if is_last else (),
            bullet=bullets[place],
            tiers=tuple(tiers),
        )
        children.append(child)
    return children


def _group_of_each(items: list[Item], assignments: list[int]) -> list[int]:
    """Words decide; a retrace goes with the words after it, and all else with what is before."""
    placed: dict[int, int] = {}
    waiting: list[int] = []
    words_before = 0
    for at, item in enumerate(items):
        if words := request_words(item):
            placed |= dict.fromkeys([*waiting, at], assignments[words_before])
            waiting.clear()
            words_before += len(words)
        elif item.is_retraced:
            waiting.append(at)
    groups = [assignments[0]]
    for at in range(len(items)):
        groups.append(placed.get(at, groups[-1]))
    return groups[1:]


def _contents(items: list[Item], groups: list[int]) -> dict[int, tuple[Item, ...]]:
    """The items of each child, in the order of the group numbers."""
    members = defaultdict(list)
    for at, (item, group) in enumerate(zip(items, groups, strict=True)):
        members[group].append(item if at and groups[at - 1] == group else _detached(item))
    contents = {group: tuple(dropwhile(_is_separator, members[group])) for group in sorted(members)}
    return {group: content for group, content in contents.items() if content}


def _detached(item: Item) -> Item:
    """An item that touched its old neighbour must not run into its new one."""
    return Item((replace(item.tokens[0], joined=False), *item.tokens[1:]))


def _is_separator(item: Item) -> bool:
    return item.kind in (Kind.TAG, Kind.SEPARATOR)


def _is_inherited(tier: Tier) -> bool:
    return isinstance(tier, TextTier) and tier.name.lower() not in _DROPPED_TIERS


def _is_word(item: WorItem) -> bool:
    return item.is_word or is_lone_sign(item.token)


def _divide_wor(
    tier: WorTier | None, items: list[Item], groups: list[int]
) -> dict[int, list[WorItem]]:
    """The %wor items of each group, or nothing if the tier does not show the main tier's words."""
    if tier is None:
        return {}
    slots = [
        (token.text, group)
        for item, group in zip(items, groups, strict=True)
        for token in item.tokens
        if is_slot(token)
    ]
    if [item.token.text for item in tier.items if _is_word(item)] != [text for text, _ in slots]:
        return {}
    slot_groups = (group for _, group in slots)
    divided = defaultdict(list)
    group = 0
    for item in tier.items:
        if _is_word(item):
            group = next(slot_groups)
        if item.token.kind is not Kind.TERMINATOR:
            divided[group].append(replace(item, token=replace(item.token, joined=False)))
    return dict(divided)


def _bullets_from_wor(tiers: list[list[WorItem]]) -> list[Bullet | None] | None:
    """Each child's span, provided that every child has words and every word has a duration."""
    spans: list[Bullet | None] = []
    for items in tiers:
        times = [item.bullet for item in items if _is_word(item)]
        lasting = [time for time in times if time and time.start_ms < time.end_ms]
        if not times or len(lasting) < len(times):
            return None
        starts, ends = zip(*lasting, strict=True)
        spans.append(Bullet(min(starts), max(ends)))
    return spans
