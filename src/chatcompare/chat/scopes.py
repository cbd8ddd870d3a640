"""Works out which lexemes each group and each bracket code covers."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from chatcompare.chat.diagnostics import ChatError
from chatcompare.chat.lexemes import WORD_KINDS, Kind, Lexeme
from chatcompare.limits import MAX_GROUP_DEPTH

_ANNOTATABLE = WORD_KINDS | {Kind.EVENT, Kind.STRAY}
# A code reaches past these to its item. A closing bracket is here for when it is unmatched.
_TRANSPARENT = frozenset({Kind.TARGET, Kind.MARK, Kind.BULLET, Kind.CLOSE})
_OPEN, _CLOSE, _ANNOTATION = Kind.OPEN, Kind.CLOSE, Kind.ANNOTATION
_REPLACEMENT, _SWITCH, _TARGET = Kind.REPLACEMENT, Kind.SWITCH, Kind.TARGET
_STRANDED = -1


@dataclass(slots=True)
class Scopes:
    """All numbers are positions among a transcript's lexemes."""

    # For a closing bracket or a code, where the item that it ends begins.
    item_start: dict[int, int] = field(default_factory=dict)
    outside_mor: list[int] = field(default_factory=list)
    replacements: list[int] = field(default_factory=list)
    switches: list[int] = field(default_factory=list)
    unmatched: list[int] = field(default_factory=list)
    stranded: list[int] = field(default_factory=list)


def resolve_scopes(kinds: bytes, scoping: Iterable[tuple[int, int, Lexeme]]) -> Scopes:
    """`scoping` is the position, line and lexeme of each bracket and code, in order."""
    scopes = Scopes()
    item_start, outside_mor = scopes.item_start, scopes.outside_mor
    openers: list[tuple[int, str]] = []
    current_line = 0
    hidden_from = hidden_to = 0
    for position, line, lexeme in scoping:
        if line != current_line:
            current_line = line
            if openers:
                scopes.unmatched += [opener for opener, _ in openers]
                openers.clear()
        kind = lexeme.kind
        if kind is _OPEN:
            openers.append((position, lexeme.text))
            if len(openers) > MAX_GROUP_DEPTH:
                raise ChatError(line, f"groups nest deeper than the limit of {MAX_GROUP_DEPTH}")
            continue
        if kind is _CLOSE:
            if openers and openers[-1][1] == lexeme.text:
                item_start[position] = openers.pop()[0]
            else:
                _close_outer_group(scopes, openers, position, lexeme.text)
            continue

        before = position - 1
        while kinds[before] in _TRANSPARENT and before not in item_start:
            before -= 1
        start = before if kinds[before] in _ANNOTATABLE else item_start.get(before, _STRANDED)
        if start == _STRANDED:
            scopes.stranded.append(position)
            if kind is _REPLACEMENT:
                outside_mor += targets_of(kinds, position)
            continue
        item_start[position] = start
        if kind is _SWITCH:
            scopes.switches.append(position)
        elif kind is not _ANNOTATION:
            # Stacked codes carry on where the last one stopped, which keeps this linear.
            outside_mor += range(hidden_to if start == hidden_from else start, position)
            hidden_from, hidden_to = start, position
            if kind is _REPLACEMENT:
                scopes.replacements.append(position)
    scopes.unmatched += [opener for opener, _ in openers]
    return scopes


def targets_of(kinds: bytes, replacement: int) -> range:
    end = replacement + 1
    while end < len(kinds) and kinds[end] == _TARGET:
        end += 1
    return range(replacement + 1, end)


def _close_outer_group(
    scopes: Scopes, openers: list[tuple[int, str]], position: int, mark: str
) -> None:
    for depth in reversed(range(len(openers))):
        if openers[depth][1] == mark:
            scopes.item_start[position] = openers[depth][0]
            scopes.unmatched += [opener for opener, _ in openers[depth + 1 :]]
            del openers[depth:]
            return
    scopes.unmatched.append(position)
