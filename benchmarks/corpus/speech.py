"""What is said in a recording, and what a second transcriber makes of it."""

from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from benchmarks.corpus.kinds import Kind

Ints = NDArray[np.int64]

_COMMONEST = 12
_COMMONEST_SHARE = 0.25
_RAREST = 5_000_000


@dataclass(frozen=True)
class Speech:
    """Every field has a value for each word. An utterance is a run of one value in `turns`."""

    ranks: Ints
    other_ranks: Ints  # for the notation that needs a second word
    marks: Ints  # an index into the kind's marks, or just past them
    retagged: Ints
    turns: Ints
    speakers: Ints
    starts_ms: Ints
    ends_ms: Ints

    def take(self, words: Ints) -> Speech:
        return Speech(*(getattr(self, field.name)[words] for field in fields(self)))

    def bounds(self) -> Ints:
        """Where each utterance starts, and then where the last one ends."""
        return np.flatnonzero(np.diff(self.turns, prepend=-1, append=-1))


def draw_ranks(kind: Kind, count: int, chance: np.random.Generator) -> Ints:
    ranks = np.minimum(chance.pareto(kind.rank_tail, count) * kind.rank_scale, _RAREST)
    common = chance.geometric(3 / _COMMONEST, count) - 1
    return np.where(chance.random(count) < _COMMONEST_SHARE, common, ranks).astype(np.int64)


def speak(kind: Kind, words: int, chance: np.random.Generator) -> Speech:
    mean = (kind.words_per_utterance - kind.backchannels) / (1 - kind.backchannels)
    lengths = 1 + chance.negative_binomial(4, 4 / (3 + mean), words)
    is_backchannel = chance.random(words) < kind.backchannels
    lengths[is_backchannel] = 1
    lengths = lengths[: np.searchsorted(lengths.cumsum(), words) + 1]
    firsts = lengths.cumsum() - lengths
    ranks = draw_ranks(kind, int(lengths.sum()), chance)
    backchannels = firsts[is_backchannel[: len(firsts)]]
    ranks[backchannels] = chance.integers(_COMMONEST, size=len(backchannels))

    order = np.arange(len(lengths))
    said = np.where(chance.random(len(order)) < kind.echoes, np.maximum(order - 2, 0), order)
    said = np.resize(said, words)  # echoes may be shorter than what they replace
    turns = np.arange(words).repeat(lengths[said])[:words]
    ranks = ranks[firsts[said][turns] + np.arange(words) - np.searchsorted(turns, turns)]

    shares = [mark.per_100_words / 100 for mark in kind.marks]
    marks = chance.choice(len(shares) + 1, words, p=[*shares, 1 - sum(shares)])
    may_open = np.array([*(mark.may_open for mark in kind.marks), True])
    marks[(np.diff(turns, prepend=-1) > 0) & ~may_open[marks]] = len(shares)
    speakers = chance.choice(len(kind.speaker_shares), turns[-1] + 1, p=kind.speaker_shares)
    durations = chance.integers(60, 520, words)
    gaps = chance.integers(0, 120, words) + np.diff(turns, prepend=0) * 900
    ends = (durations + gaps).cumsum() + 500
    return Speech(
        ranks=ranks,
        other_ranks=draw_ranks(kind, words, chance),
        marks=marks,
        retagged=(chance.random(words) < kind.second_senses).astype(np.int64),
        turns=turns,
        speakers=speakers[turns],
        starts_ms=ends - durations,
        ends_ms=ends,
    )


def revise(kind: Kind, speech: Speech, chance: np.random.Generator) -> Speech:
    """Half the word differences are substitutions; the rest, deletions and insertions."""
    rate = kind.word_differences
    copies = chance.choice(3, len(speech.ranks), p=[rate / 4, 1 - rate / 2, rate / 4])
    copies[0] = 1
    sources = np.arange(len(copies)).repeat(copies)
    speech, words = speech.take(sources), len(sources)
    inserted = np.diff(sources, prepend=-1) == 0
    is_new = inserted | (chance.random(words) < rate / 2)
    starts = np.where(inserted, speech.ends_ms, speech.starts_ms)
    shifts = chance.integers(-25, 26, words) + chance.integers(-200, 200)
    return replace(
        speech,
        ranks=np.where(is_new, draw_ranks(kind, words, chance), speech.ranks),
        retagged=speech.retagged ^ (chance.random(words) < kind.tag_differences),
        turns=speech.turns + (chance.random(words) < kind.split_utterances).cumsum(),
        starts_ms=starts + shifts,
        ends_ms=np.maximum(speech.ends_ms + chance.integers(-25, 26, words), starts + 20) + shifts,
    )
