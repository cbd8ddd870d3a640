"""How far two transcripts of the same words agree on when each was said."""

import numpy as np

from chatcompare.arrays import where
from chatcompare.chat.timing import Timing, WordTimes
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.alignment_rows import AlignmentRows, Times
from chatcompare.compare.columns import Block, Columns
from chatcompare.compare.distributions import Histogram
from chatcompare.compare.modes import ALIGN, SIDES, TIMING_STATES, TOLERANCES_MS
from chatcompare.compare.options import Options
from chatcompare.compare.results import Comparison, Tally, UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import SpeakerPair, Speakers

_TOLERANCES_MS = np.array(TOLERANCES_MS)


def compare(left_file: Transcript, right_file: Transcript, options: Options) -> Comparison:
    word_times = WordTimes(left_file), WordTimes(right_file)
    left_side, right_side = (Side(each.transcript, each.positions) for each in word_times)
    speakers = Speakers(left_side, right_side, options)
    blocks = [[_same_words(left_side, right_side, pair)] for pair in speakers.matched]
    columns = Columns((left_side, right_side), speakers.matched, blocks)
    left = Times(word_times[0], left_side.order.take(columns.left), columns)
    right = Times(word_times[1], right_side.order.take(columns.right), columns)

    counts = [_count(left, right, span) for span in columns.spans]
    totals, by_role = speakers.add_up(columns.pairs, counts, len(ALIGN.counts))
    shifts = right.bounds_ms - left.bounds_ms
    timed = left.is_timed & right.is_timed
    histograms = {"start": Histogram.of(shifts[0, timed]), "end": Histogram.of(shifts[1, timed])}
    figures = ALIGN.figures(totals)
    result = speakers.describe() | {
        "compared_tokens": figures["compared_tokens"],
        **{f"{end}_deltas": each.absolute().describe() for end, each in histograms.items()},
        **{key: figures[key] for key in ("left_order_violations", "right_order_violations")},
        **{
            f"{side}_timing_states": {state: figures[f"{side}_{state}"] for state in TIMING_STATES}
            for side in SIDES
        },
        "totals": figures,
    }
    tally = Tally(
        totals, by_role, histograms={end: each.pack() for end, each in histograms.items()}
    )
    rows = AlignmentRows(columns, left, right)
    return Comparison(
        result, tally, rows.passages(options.review_threshold_ms), rows.csv, rows.tokens
    )


def _same_words(left: Side, right: Side, pair: SpeakerPair) -> Block:
    on_left, on_right = left.span(pair.left), right.span(pair.right)
    sizes = left.count(pair.left), right.count(pair.right)
    size = min(sizes)
    unlike = where(
        (left.forms[on_left][:size] != right.forms[on_right][:size])
        | (left.places[on_left][:size] != right.places[on_right][:size])
    )
    if not len(unlike) and sizes[0] == sizes[1]:
        return on_left.start, on_right.start, size

    first = int(unlike[0]) if len(unlike) else size
    facts: dict[str, object] = {"left_tokens": sizes[0], "right_tokens": sizes[1]}
    descriptions = []
    for name, side, span, code in zip(SIDES, (left, right), (on_left, on_right), pair, strict=True):
        token = slice(span.start + first, min(span.start + first + 1, span.stop))
        word = next(iter(side.transcript.texts_at(side.positions[token])), None)
        line = next(iter(side.lines[token].tolist()), None)
        facts |= {f"{name}_speaker": code, f"{name}_word": word, f"{name}_line": line}
        place = (
            f"{word!r} as word {side.places[token.start] + 1} of line {line}"
            if word
            else "no more words"
        )
        descriptions.append(f"on the {name} {code} has {place}")
    raise UnpairableError(
        "token_identity_mismatch",
        f"times can be compared only for the same words in the same utterances, but "
        f"{' and '.join(descriptions)}",
        **facts,
    )


def _count(left: Times, right: Times, span: slice) -> list[int]:
    timed = left.is_timed[span] & right.is_timed[span]
    shifts = (right.bounds_ms[:, span] - left.bounds_ms[:, span])[:, timed]
    deltas = np.sort(np.abs(shifts), axis=None)
    states = [np.bincount(side.states[span], minlength=len(Timing)) for side in (left, right)]
    return [
        *(len(timed), shifts.shape[1], len(deltas)),
        *states[0].tolist(),
        *states[1].tolist(),
        *deltas.searchsorted(_TOLERANCES_MS, "right").tolist(),
        int(deltas.sum()),
        *shifts.sum(1).tolist(),
        *(int(np.count_nonzero(side.out_of_order[span])) for side in (left, right)),
    ]
