"""What every suite works with: corpora, the peers' environment and a record of measurements."""

import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.corpus.folders import file_sizes, write_corpus
from benchmarks.process import Command, Costs, RunFailed, run

_HERE = Path(__file__).resolve().parent
_QUICK_SHARE = 200
_QUICK_FLOOR = 700


@dataclass(frozen=True)
class Corpus:
    name: str
    folder: Path
    sizes: list[int]  # the words of each left file, in order of name
    sides: tuple[str, str] = ("left", "right")


@dataclass(frozen=True)
class Measurement:
    name: str
    corpus: str
    files: int
    words: int
    cores: int
    runs: list[Costs]

    @property
    def median(self) -> Costs:
        """The run with the median wall time."""
        return sorted(self.runs, key=lambda each: each.wall_s)[len(self.runs) // 2]

    @property
    def wall_s(self) -> float:
        return self.median.wall_s

    @property
    def peak_mb(self) -> float:
        return max(each.peak_mb for each in self.runs)


Row = dict[str, object]
# A case measures, and may draw conclusions for its suite's first table.
Case = Callable[["Bench"], Iterable[Row] | None]


@dataclass
class Bench:
    work: Path
    repeats: int = 3
    quick: bool = False
    whole_official: bool = False
    peers: Path | None = None
    real_corpora: Path | None = None
    measurements: list[Measurement] = field(default_factory=list)

    def shrink(self, words: int) -> int:
        return max(words // _QUICK_SHARE, min(words, _QUICK_FLOOR)) if self.quick else words

    def corpus(self, kind: str, words: int, words_per_file: int | None = None) -> Corpus:
        """Generated once, and kept for as long as the generator stays the same."""
        if words_per_file and words_per_file >= 20_000:  # Few long files stay as many.
            words_per_file = words_per_file * self.shrink(words) // words
        words = self.shrink(words)
        sources = b"".join(map(Path.read_bytes, sorted(_HERE.glob("corpus/*.py"))))
        version = hashlib.sha256(sources).hexdigest()[:8]
        folder = self.work / "corpora" / version / f"{kind}-{words}-{words_per_file or 'usual'}"
        if not folder.exists():
            print(f"generating {folder.name}", file=sys.stderr)
            folder.parent.mkdir(parents=True, exist_ok=True)
            with self.scratch() as scratch:
                write_corpus(scratch / "corpus", kind, words, words_per_file)
                (scratch / "corpus").rename(folder)
        return Corpus(kind, folder, file_sizes(kind, words, words_per_file))

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        self.work.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix="scratch-", dir=self.work) as folder:
            yield Path(folder)

    def run(self, command: Command, corpus: Corpus, folder: Path, **fields: object) -> Costs:
        """One run, which leaves its results in `folder / "output"`."""
        (folder / "output").mkdir(exist_ok=True)
        paths = {
            "bin": Path(sys.executable).parent,
            "project": _HERE.parent,
            "scripts": _HERE / "peers",
            "peers": "{peers}" in command.line and self._peer_environment / "bin",
            "input": corpus.folder,
            "left": corpus.folder / corpus.sides[0],
            "right": corpus.folder / corpus.sides[1],
            "output": folder / "output",
        }
        usual = {"cores": 1, "computed": len(corpus.sizes), "reused": 0}
        return run(
            command, {key: str(path) for key, path in paths.items()} | usual | fields, folder
        )

    def measure(
        self,
        name: str,
        command: Command,
        corpus: Corpus,
        cores: int = 1,
        repeats: int | None = None,
        **fields: object,
    ) -> Measurement:
        """Cold runs: each starts with no output, and its output is deleted."""
        runs = []
        for _ in range(repeats or self.repeats):
            with self.scratch() as folder:
                runs.append(self.run(command, corpus, folder, cores=cores, **fields))
        return self.record(name, corpus, cores, runs)

    def measure_in_turn(self, commands: dict[str, Command], corpus: Corpus) -> list[Measurement]:
        """Cold runs that alternate, so that a drift in the machine's speed touches all alike."""
        runs: dict[str, list[Costs]] = {name: [] for name in commands}
        for name, command in list(commands.items()) * self.repeats:
            with self.scratch() as folder:
                runs[name].append(self.run(command, corpus, folder))
        return [self.record(name, corpus, 1, each) for name, each in runs.items()]

    def record(self, name: str, corpus: Corpus, cores: int, runs: list[Costs]) -> Measurement:
        each = Measurement(name, corpus.name, len(corpus.sizes), sum(corpus.sizes), cores, runs)
        print(
            f"{name} on {each.words:,} words of {each.corpus}: {each.wall_s:.2f} s", file=sys.stderr
        )
        self.measurements.append(each)
        return each

    @cached_property
    def _peer_environment(self) -> Path:
        if self.peers:
            return self.peers
        folder = self.work / "peers"
        install = ["pip", "install", "--compile-bytecode", "--python", str(folder)]
        for step in (
            ["venv", "--allow-existing", "--python", sys.executable, str(folder)],
            [*install, "--requirement", str(_HERE / "peers" / "requirements.txt")],
            [*install, "--no-deps", "batchalign==0.10.7"],
        ):
            if not shutil.which("uv") or subprocess.call(["uv", "--quiet", *step], cwd=self.work):
                raise RunFailed("uv could not install the peers; name an environment with --peers")
        return folder
