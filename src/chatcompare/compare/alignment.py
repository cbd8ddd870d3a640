"""How far transcripts of the same words agree on when each was said."""

from functools import partial

import numpy as np

from chatcompare.arrays import Bools, Ints, gaps, slices, where
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.alignment_rows import AlignmentRows, Times
from chatcompare.compare.columns import Columns
from chatcompare.compare.distributions import Histogram, describe_sorted
from chatcompare.compare.modes import ALIGN, SIDES, TIMING_STATES, TOLERANCES_MS
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, Tally, UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers, match_speakers

_TOLERANCES_MS = np.array(TOLERANCES_MS)[:, None, None]
_STATES = np.array(list(Timing), np.uint8)[:, None]


def compare(
    left_files: Transcript, right_files: Transcript, options: Options
) -> list[Comparison | UnpairableError]:
    word_times = WordTimes(left_files), WordTimes(right_files)
    left_side, right_side = (Side(each.transcript, each.positions) for each in word_times)
    matches = [
        _if_same_words(left_side, right_side, each)
        for each in match_speakers(left_side, right_side, options)
    ]
    pairs = [each.matched if isinstance(each, Speakers) else [] for each in matches]
    blocks = [
        [(p.on_left.start, p.on_right.start, p.sizes[0])] for of_file in pairs for p in of_file
    ]
    columns = Columns((left_side, right_side), pairs, blocks)
    left = Times(word_times[0], left_side.order.take(columns.left), columns)
    right = Times(word_times[1], right_side.order.take(columns.right), columns)

    timed = left.is_timed & right.is_timed
    shifts = (right.bounds_ms - left.bounds_ms) * timed
    counts = slices(_count(columns, left, right, timed, shifts), columns.first_pairs)
    rows = AlignmentRows(columns, left, right)
    passages = rows.passages(options.review_threshold_ms)

    def comparison(index: int, speakers: Speakers) -> Comparison:
        alone = map(_without_partner, speakers.scored[len(speakers.matched) :])
        totals, by_role = speakers.add_up([*counts[index], *alone], len(ALIGN.counts))
        span = columns.of_file(index)
        signed = shifts[:, span].compress(timed[span], axis=1)
        start_deltas, end_deltas = map(describe_sorted, np.sort(np.abs(signed)))
        figures = ALIGN.figures(totals)
        result = speakers.describe() | {
            "compared_tokens": figures["compared_tokens"],
            "start_deltas": start_deltas,
            "end_deltas": end_deltas,
            **{key: figures[key] for key in ("left_order_violations", "right_order_violations")},
            **{
                f"{side}_timing_states": {
                    state: figures[f"{side}_{state}"] for state in TIMING_STATES
                }
                for side in SIDES
            },
            "totals": figures,
        }
        histograms = {
            "start": Histogram.of(signed[0]).pack(),
            "end": Histogram.of(signed[1]).pack(),
        }
        tally = Tally(totals, by_role, histograms=histograms)
        return Comparison(
            result, tally, passages[index], partial(rows.csv, span), partial(rows.tokens, span)
        )

    return [
        comparison(index, each) if isinstance(each, Speakers) else each
        for index, each in enumerate(matches)
    ]


def _if_same_words(
    left: Side, right: Side, speakers: Speakers | UnpairableError
) -> Speakers | UnpairableError:
    for pair in speakers.matched if isinstance(speakers, Speakers) else ():
        size = min(pair.sizes)
        unlike = where(
            (left.forms[pair.on_left][:size] != right.forms[pair.on_right][:size])
            | (left.places[pair.on_left][:size] != right.places[pair.on_right][:size])
        )
        if len(unlike) or size < max(pair.sizes):
            return _mismatch(left, right, pair, int(unlike[0]) if len(unlike) else size)
    return speakers


def _mismatch(left: Side, right: Side, pair: SpeakerPair, first: int) -> UnpairableError:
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
            place = f"{word!r} as word {side.places[token.start] + 1} of line {line}"
        descriptions.append(f"on the {name} {code} has {place}")
    return UnpairableError(
        "token_identity_mismatch",
        f"times can be compared only for the same words in the same utterances, but "
        f"{' and '.join(descriptions)}",
        **facts,
    )


def _without_partner(pair: SpeakerPair) -> list[int]:
    """Such a speaker has no times to compare, but losing one must lower the coverage."""
    words = {
        "left_words": pair.sizes[0],
        "right_words": pair.sizes[1],
        "words_of_either_side": sum(pair.sizes),
    }
    return [words.get(name, 0) for name in ALIGN.counts if not name.startswith("unscored")]


def _count(
    columns: Columns, left: Times, right: Times, timed: Bools, shifts: Ints
) -> list[list[int]]:
    """For each speaker pair, in the order of `ALIGN.counts`."""
    sums, deltas = columns.sums, np.abs(shifts)
    timed_tokens = sums(timed)
    counts: list[list[int]] = np.vstack(
        (
            *[gaps(columns.bounds)] * 3,
            *(gaps(columns.bounds), timed_tokens, 2 * timed_tokens),
            *(sums(side.states == _STATES) for side in (left, right)),
            sums((deltas <= _TOLERANCES_MS) & timed).sum(1),
            *(sums(deltas).sum(0), sums(shifts)),
            *(sums(side.out_of_order) for side in (left, right)),
        )
    ).T.tolist()
    return counts
