"""Real pairs beside the peers, each followed by generated text of its kind and size."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks import commands
from benchmarks.bench import Bench, Case, Corpus, Row
from benchmarks.corpus.retiming import write_retimed
from benchmarks.process import Command, RunFailed
from chatcompare.chat.lexemes import WOR_WORD
from chatcompare.chat.transcript import read_transcript

_OFFICIAL = "official parser", commands.official_parser("{left} {right}")
_PEERS = {
    "transcribe": ("rustling + jiwer", commands.RUSTLING_JIWER),
    "morphotag": _OFFICIAL,
    "align": _OFFICIAL,
}
_RETIMED = "retimed"

# The mode, the folders under `--corpora`, and the kind of generated text that imitates them.
_PAIRS = (
    ("transcribe", "enni-ud", ("with-wor", "without-wor"), "tagged"),
    ("transcribe", "brown-eve", ("early", "2017"), "legacy"),
    ("transcribe", "bangor-siarad", ("beta", "edition2"), "bilingual"),
    ("morphotag", "enni-ud", ("with-wor", "without-wor"), "tagged"),
    ("align", "enni-ud", ("with-wor", _RETIMED), "ud"),
)


def _counted(corpus: Corpus) -> Corpus:
    """Real and generated words are counted alike: those spoken on the left."""
    files = sorted((corpus.folder / corpus.sides[0]).glob("*.cha"))
    if not files:
        raise RunFailed(f"{corpus.folder / corpus.sides[0]} has no transcripts")
    return replace(corpus, sizes=[len(read_transcript(file).positions(WOR_WORD)) for file in files])


def side_by_side(
    mode: str, name: str, sides: tuple[str, str], kind: str, bench: Bench
) -> Iterator[Row]:
    assert bench.real_corpora
    real = _counted(Corpus(name, bench.real_corpora / name, [], sides))
    peer, command = _PEERS[mode]
    both: dict[str, Command] = {mode: commands.compare(mode), peer: command}
    start_ups = bench.measure_in_turn(both, replace(bench.corpus(kind, 10), name="start-up"))
    with bench.scratch() as scratch:
        if sides[1] == _RETIMED:
            real = _with_second_timing(real, scratch)
        for corpus in (real, _counted(bench.corpus(kind, sum(real.sizes)))):
            ours, theirs = bench.measure_in_turn(both, corpus)
            yield {
                "Mode": mode,
                "Corpus": name if corpus is real else f"generated {kind}",
                "Words": ours.words,
                "Ours, s": ours.wall_s,
                "Peer": peer,
                "Peer, s": theirs.wall_s,
                "Ratio": theirs.wall_s / ours.wall_s,
                "Start-up taken off": (theirs.wall_s - start_ups[1].wall_s)
                / (ours.wall_s - start_ups[0].wall_s),
            }


def _with_second_timing(corpus: Corpus, scratch: Path) -> Corpus:
    left = corpus.folder / corpus.sides[0]
    (scratch / left.name).symlink_to(left)
    write_retimed(left, scratch / _RETIMED)
    return replace(corpus, folder=scratch)


def conversation_analysis(bench: Bench) -> None:
    """Neither peer reads these files: rustling panics on their marks."""
    assert bench.real_corpora
    corpus = Corpus("cabnc", bench.real_corpora / "cabnc", [], ("automated", "manual"))
    bench.measure("transcribe", commands.compare("transcribe"), _counted(corpus))


CASES: dict[str, Case] = {f"{each[0]}, {each[1]}": partial(side_by_side, *each) for each in _PAIRS}
CASES["cabnc"] = conversation_analysis
