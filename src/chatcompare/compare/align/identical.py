"""Pairs the words of files that must have the same ones."""

from chatcompare.arrays import where
from chatcompare.chat.diagnostics import quoted
from chatcompare.compare.assignment import Costs, edits_if_under
from chatcompare.compare.columns import Block
from chatcompare.compare.options import Options
from chatcompare.compare.results import UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers, candidates

_MATCH = '[alignment] words = "matching" (--words matching) compares the words that are equal'
_INFER = 'the speakers seem swapped, and speakers = "infer" (--speakers infer) pairs them by words'


def identical_blocks(speakers: Speakers) -> list[list[Block]]:
    """For each scored pair. A speaker with no partner has no columns."""
    return [
        [(pair.on_left.start, pair.on_right.start, min(pair.sizes))] for pair in speakers.scored
    ]


def if_same_words(
    left: Side, right: Side, file: int, speakers: Speakers | UnpairableError, options: Options
) -> Speakers | UnpairableError:
    if not isinstance(speakers, Speakers):
        return speakers
    for pair in speakers.matched:
        size = min(pair.sizes)
        unlike = where(
            (left.forms[pair.on_left][:size] != right.forms[pair.on_right][:size])
            | (left.places[pair.on_left][:size] != right.places[pair.on_right][:size])
        )
        if len(unlike) or size < max(pair.sizes):
            is_swapped = speakers.is_paired_by_code(options) and edits_if_under(
                Costs(left, right), [candidates(left, right, file)], [1]
            ) == [0]
            first = int(unlike[0]) if len(unlike) else size
            return _mismatch(left, right, pair, first, _INFER if is_swapped else _MATCH)
    return speakers


def _mismatch(
    left: Side, right: Side, pair: SpeakerPair, first: int, remedy: str
) -> UnpairableError:
    facts: dict[str, object] = {"left_tokens": pair.sizes[0], "right_tokens": pair.sizes[1]}
    descriptions = []
    for name, side, span, code in (
        ("left", left, pair.on_left, pair.left),
        ("right", right, pair.on_right, pair.right),
    ):
        token = slice(span.start + first, min(span.start + first + 1, span.stop))
        word = next(iter(side.transcript.texts_at(side.positions[token])), None)
        line = next(iter(side.lines[token].tolist()), None)
        facts |= {f"{name}_speaker": code, f"{name}_word": word, f"{name}_line": line}
        place = "no more words"
        if word:
            place = f"{quoted(word)} as word {side.places[token.start] + 1} of line {line}"
        descriptions.append(f"on the {name} {code} has {place}")
    return UnpairableError(
        "token_identity_mismatch",
        "the words and their utterances must be the same, but "
        f"{' and '.join(descriptions)}; {remedy}",
        **facts,
    )
