"""Real pairs beside the peers, each followed by generated text of its kind and size."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from benchmarks import commands
from benchmarks.bench import Bench, Case, Corpus, Row
from benchmarks.process import RunFailed
from chatcompare.chat.lexemes import WOR_WORD
from chatcompare.chat.transcript import read_transcript

_TRANSCRIBE = ("transcribe", "rustling + jiwer", commands.RUSTLING_JIWER)
_MORPHOTAG = ("morphotag", "official parser", commands.official_parser("{left} {right}"))

# The folders under `--corpora`, their generated counterpart, and what the peers can do with them.
_PAIRS = {
    "enni-ud": (("with-wor", "without-wor"), "ud", (_TRANSCRIBE, _MORPHOTAG)),
    "brown-eve": (("early", "2017"), "legacy", (_TRANSCRIBE,)),
    "bangor-siarad": (("beta", "edition2"), "bilingual", (_TRANSCRIBE,)),
}


def _counted(corpus: Corpus) -> Corpus:
    """Real and generated words are counted alike: those spoken on the left."""
    files = sorted((corpus.folder / corpus.sides[0]).glob("*.cha"))
    if not files:
        raise RunFailed(f"{corpus.folder / corpus.sides[0]} has no transcripts")
    return replace(corpus, sizes=[len(read_transcript(file).positions(WOR_WORD)) for file in files])


def side_by_side(name: str, bench: Bench) -> Iterator[Row]:
    assert bench.real_corpora
    sides, kind, contests = _PAIRS[name]
    real = _counted(Corpus(name, bench.real_corpora / name, [], sides))
    generated = _counted(bench.corpus(kind, sum(real.sizes)))
    for mode, peer, command in contests:
        for corpus in (real, generated):
            ours = bench.measure(mode, commands.compare(mode), corpus)
            theirs = bench.measure(peer, command, corpus)
            yield {
                "Corpus": corpus.name if corpus is real else f"generated {kind}",
                "Words": ours.words,
                "Mode": mode,
                "Ours, s": ours.wall_s,
                "Peer": peer,
                "Peer, s": theirs.wall_s,
                "Ratio, start-up included": theirs.wall_s / ours.wall_s,
            }


def conversation_analysis(bench: Bench) -> None:
    """Neither peer reads these files: rustling panics on their marks."""
    assert bench.real_corpora
    corpus = Corpus("cabnc", bench.real_corpora / "cabnc", [], ("automated", "manual"))
    bench.measure("transcribe", commands.compare("transcribe"), _counted(corpus))


CASES: dict[str, Case] = {name: partial(side_by_side, name) for name in _PAIRS}
CASES["cabnc"] = conversation_analysis
