"""Pairs the equal words of files that were transcribed independently."""

from copy import copy

import numpy as np

from chatcompare.arrays import Bools, Ints, ranges, where
from chatcompare.chat.lexemes import MOR_WORD, WOR_WORD, Kind
from chatcompare.chat.timing import WordTimes
from chatcompare.chat.transcript import Transcript
from chatcompare.compare.align.partners import coincidences, nearest_in_time, stream_of
from chatcompare.compare.columns import NO_TOKEN, Block, of_tokens
from chatcompare.compare.options import Options
from chatcompare.compare.partner_blocks import PartnerBlocks
from chatcompare.compare.readings.matching import match_words
from chatcompare.compare.readings.scoring import Scoring
from chatcompare.compare.results import UnpairableError
from chatcompare.compare.sides import Side
from chatcompare.compare.speakers import Speakers


class Matching:
    """A left word may equal several right words, or part of one: `36` and `thirty six`.

    For each left token: the right tokens in which it begins and ends, `firsts` and `lasts`, and
    whether they begin and end with it, `shares`.
    """

    def __init__(
        self, left: Side, right: Side, times: tuple[WordTimes, WordTimes], options: Options
    ) -> None:
        self._left, self._right = left, right
        matched = match_words(left.transcript, _verbatim(right.transcript), Scoring(), options)
        self.is_blind: list[bool] = matched.is_blind.tolist()
        self.swapped_edits: list[int] = matched.saved_by_inferring().tolist()
        self.speakers = [
            Speakers(on_left, on_right, each.map, is_explicit=each.is_explicit)
            if isinstance(each, Speakers)
            else each
            for on_left, on_right, each in zip(
                left.files, right.files, matched.speakers, strict=True
            )
        ]
        alignment = matched.best
        on_left = _tokens_at(left, alignment.left.positions)
        on_right = _tokens_at(right, alignment.right.positions)
        is_equal = alignment.is_equal & (on_right != NO_TOKEN)
        left_edges, right_edges = _edges(on_left, len(left)), _edges(on_right, len(right))

        is_matched = left_edges[0] != NO_TOKEN
        is_matched[on_left[~is_equal & (on_left != NO_TOKEN)]] = False
        self.firsts, self.lasts = np.where(is_matched, of_tokens(on_right, left_edges), NO_TOKEN)
        self.shares: Bools = is_matched & np.stack(
            (
                of_tokens(right_edges[0], self.firsts) == left_edges[0],
                of_tokens(right_edges[1], self.lasts) == left_edges[1],
            )
        )
        self._is_taken = np.zeros(len(right), np.bool_)
        self._is_taken[on_right[of_tokens(is_matched, on_left).astype(np.bool_)]] = True
        self._choose_by_time(times)
        self._blocks = PartnerBlocks(left, self.firsts, self._is_taken)

    def _choose_by_time(self, times: tuple[WordTimes, WordTimes]) -> None:
        """Only a word that equals one whole word can move, or lose its partner."""
        spans = [
            together
            for each, is_blind in zip(self.speakers, self.is_blind, strict=True)
            if isinstance(each, Speakers)
            for together in ([each.scored] if is_blind else [[pair] for pair in each.scored])
        ]
        left = stream_of(self._left, times[0], [[each.on_left for each in of] for of in spans])
        right = stream_of(self._right, times[1], [[each.on_right for each in of] for of in spans])
        is_whole = self.shares.all(0) & (self.firsts == self.lasts)
        lefts, rights = where(is_whole), self.firsts[is_whole]
        self._unpair(lefts)
        lefts = nearest_in_time(left, lefts, self.firsts != NO_TOKEN, right.middles_ms.take(rights))
        rights = nearest_in_time(right, rights, self._is_taken, left.middles_ms.take(lefts))
        self.firsts[lefts] = self.lasts[lefts] = rights
        self.shares[:, lefts] = self._is_taken[rights] = True

        matched = where(self.firsts != NO_TOKEN)
        lefts = np.intersect1d(lefts, coincidences(left, right, matched, self.firsts.take(matched)))
        self._unpair(lefts)

    def _unpair(self, lefts: Ints) -> None:
        self.shares[:, lefts] = self._is_taken[self.firsts.take(lefts)] = False
        self.firsts[lefts] = self.lasts[lefts] = NO_TOKEN

    def blocks(self, speakers: Speakers | UnpairableError) -> list[list[Block]]:
        """For each scored pair: its left words, and its right words that equal none."""
        return list(map(self._blocks.of, speakers.scored)) if isinstance(speakers, Speakers) else []


def _verbatim(transcript: Transcript) -> Transcript:
    """With its fillers and retraced words required: two optional words would not be paired."""
    view = copy(transcript)
    view.roles = transcript.roles.copy()
    view.roles[transcript.positions(WOR_WORD)] |= MOR_WORD
    view.roles[transcript.kinds == Kind.TARGET] |= MOR_WORD
    return view


def _tokens_at(side: Side, positions: Ints) -> Ints:
    """The token at each position, if any. A replacement's target stands for the word as said."""
    transcript = side.transcript
    tokens = np.full(len(transcript.lexemes), NO_TOKEN)
    tokens[side.positions] = np.arange(len(side))
    if replacements := list(transcript.scopes.replacements()):
        said, codes = np.array(replacements).T
        others = np.append(where(transcript.kinds != Kind.TARGET), len(tokens))
        sizes = others.take(others.searchsorted(codes, "right")) - codes - 1
        tokens[ranges(codes + 1, sizes)] = tokens.take(said).repeat(sizes)
    return of_tokens(tokens, positions, NO_TOKEN)


def _edges(tokens: Ints, count: int) -> Ints:
    """Each token's first and last column, or NO_TOKEN."""
    columns = where(tokens != NO_TOKEN)
    edges = np.full((2, count), NO_TOKEN)
    edges[0, tokens.take(columns[::-1])] = columns[::-1]
    edges[1, tokens.take(columns)] = columns
    return edges
