"""Writes speech down as CHAT."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from benchmarks.corpus.speech import Ints, Speech
from benchmarks.corpus.vocabulary import Vocabulary

_CODES = "ANA BEN CAI DEV ELI FAY GUS HAL IDA JON KIM LOU".split()  # noqa: SIM905
_TERMINATORS = ("?", "?", "?", "!", "+...", *"." * 18)
_REACH = np.array([1, 1, 2, 99, 1, 3, 99])  # how far towards the root a chunk's head lies


class Side:
    """One transcript of a recording. Each tier has a text for each utterance."""

    def __init__(self, speech: Speech, vocabulary: Vocabulary, *, is_left: bool) -> None:
        self.speech, self.vocabulary, self.is_left = speech, vocabulary, is_left
        self.kind = vocabulary.kind
        self.entries = [vocabulary[rank] for rank in speech.ranks.tolist()]
        self.words = [entry.word for entry in self.entries]
        self.bounds = speech.bounds()
        self.firsts, self.lasts = self.bounds[:-1], self.bounds[1:] - 1
        ends = np.add.reduceat(speech.ranks, self.firsts) % len(_TERMINATORS)
        self.terminators = [_TERMINATORS[each] for each in ends.tolist()]
        marked = np.flatnonzero(speech.marks < len(self.kind.marks))
        marks = [self.kind.marks[each] for each in speech.marks[marked].tolist()]
        self.marks = list(zip(marked.tolist(), marks, strict=True))

    def chat(self, name: str, number: int) -> str:
        count = len(self.kind.speaker_shares)
        codes = [*_CODES, *(f"P{each}" for each in range(count))][:count]
        if self.kind.other_speaker_codes and not self.is_left:
            codes = [f"SP{each}" for each in np.random.default_rng(number).permutation(len(codes))]
        labels = [f"*{codes[each]}:\t" for each in self.speech.speakers[self.firsts].tolist()]
        columns = [map(str.__add__, labels, self.main(), strict=True)]
        for tier in self.kind.tiers + self.kind.left_only_tiers * self.is_left:
            columns.append(map(f"%{tier}:\t".__add__, getattr(self, tier)))
        body = map("\n".join, zip(*columns, strict=True))
        return "\n".join([*self.headers(name, number, codes), *body, "@End\n"])

    def headers(self, name: str, number: int, codes: list[str]) -> Iterator[str]:
        languages = self.kind.languages[number % len(self.kind.languages)]
        yield f"@UTF8\n@PID:\t00000/c-{number:08}-1\n@Begin\n@Languages:\t{languages}"
        yield "@Participants:\t" + ", ".join(f"{code} Participant" for code in codes)
        if self.kind.conversation_analysis:
            yield "@Options:\tCA"
        yield from (f"@ID:\t{languages}|invented|{code}|||||Participant|||" for code in codes)
        if self.bullet:
            yield f"@Media:\t{name}, audio"
        yield f"@Date:\t{number % 28 + 1:02}-MAY-{1990 + number % 31}"
        yield f"@Comment:\tgenerated recording {number}"

    @property
    def bullet(self) -> str:
        return self.kind.bullets[0 if self.is_left else 1]

    def main(self) -> Iterator[str]:
        kind, speech = self.kind, self.speech
        words = self.words.copy()
        for at, mark in self.marks:
            words[at] = self._fill((self.is_left and mark.left) or mark.main, at)
        starts, ends = speech.starts_ms[self.firsts].tolist(), speech.ends_ms[self.lasts].tolist()
        # Both sides take their chances from the speech, so that they agree.
        lots = (speech.turns[self.firsts] * 0.618034 % 1).tolist()
        bullet = self.bullet and f" {self.bullet}"
        for text, start, end, lot in zip(self._lines(words), starts, ends, lots, strict=True):
            linker = next((f"{each} " for each, share in kind.linkers[::-1] if lot < share), "")
            postcode = " [+ bch]" if 1 - lot < kind.postcodes else ""
            yield f"{linker}{text}{postcode}{bullet.format(start, end)}"

    @cached_property
    def items(self) -> list[str]:
        tags = zip(self.entries, self.speech.retagged.tolist(), strict=True)
        items = [entry.items[retagged] for entry, retagged in tags]
        if self.kind.tags == "ud" and not self.is_left:  # this tagger leaves contractions whole
            items = [item.partition("~")[0] for item in items]
        for at, mark in self.marks:
            items[at] = mark.mor.replace("{m}", items[at])
        return items

    @cached_property
    def mor(self) -> list[str]:
        return self._lines(self.items)

    @cached_property
    def gra(self) -> list[str]:
        chunks = np.array([item.count("|") for item in self.items])
        chunks[self.lasts] += 1  # the terminator
        word = np.arange(len(chunks)).repeat(chunks)
        sizes = np.add.reduceat(chunks, self.firsts)
        bounds = np.append(0, sizes.cumsum())
        index = np.arange(len(word)) - bounds[:-1].repeat(sizes) + 1
        root = (1 + self.speech.ranks[self.firsts] % np.minimum(sizes - 1, 5)).repeat(sizes)
        reach = _REACH[(self.speech.ranks + self.speech.retagged)[word] % len(_REACH)]
        heads = index + np.clip(root - index, -reach, reach)
        tags = zip(self.entries, self.speech.retagged.tolist(), strict=True)
        relations = np.array([entry.relations[retagged] for entry, retagged in tags], object)[word]
        heads[index == root], relations[index == root] = 0, "ROOT"
        heads[bounds[1:] - 1], relations[bounds[1:] - 1] = root[bounds[:-1]], "PUNCT"
        columns = zip(index.tolist(), heads.tolist(), relations.tolist(), strict=True)
        return _join([f"{at}|{head}|{relation}" for at, head, relation in columns], bounds)

    @property
    def wor(self) -> list[str]:
        starts, ends = self.speech.starts_ms.tolist(), self.speech.ends_ms.tolist()
        words = [
            f"{word} \x15{start}_{end}\x15" if start % 75 else word
            for word, start, end in zip(self.words, starts, ends, strict=True)
        ]
        for at, mark in self.marks:
            before = self._fill(mark.untimed, at).split()
            for step, word in enumerate(reversed(before)):
                end = starts[at] - 10 * step
                bullet = "" if word == "," else f" \x15{end - 10}_{end}\x15"
                words[at] = f"{word}{bullet} {words[at]}"
        return self._lines(words)

    @property
    def xtrn(self) -> list[str]:
        return self.mor

    @property
    def xgrt(self) -> list[str]:
        return self.gra

    @property
    def gls(self) -> list[str]:
        glosses = [f"{word}.3S.PAST" if len(word) == 2 else word for word in self.words]
        return _join(glosses, self.bounds)

    @property
    def eng(self) -> list[str]:
        return _join([word[::-1] for word in self.words], self.bounds)

    def _fill(self, template: str, at: int) -> str:
        word, other = self.words[at], self.vocabulary[int(self.speech.other_ranks[at])].word
        half = min(len(word) // 2, 2)
        return template.format(w=word, a=word[:half], b=word[half:], o=other)

    def _lines(self, texts: list[str]) -> list[str]:
        lines = _join(texts, self.bounds)
        if self.kind.conversation_analysis:
            return lines
        return [f"{line} {end}" for line, end in zip(lines, self.terminators, strict=True)]


def _join(texts: list[str], bounds: Ints) -> list[str]:
    return [" ".join(texts[start:end]) for start, end in pairwise(bounds.tolist())]
