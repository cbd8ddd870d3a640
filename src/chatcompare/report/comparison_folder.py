"""Reads a finished comparison back from its run folder, wherever that has been copied."""

import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import msgspec

from chatcompare.compare.figures import Statistic
from chatcompare.compare.mode import SIDES, Mode
from chatcompare.compare.modes import MODES
from chatcompare.compare.record import PairDetails
from chatcompare.errors import InputError, nearest_hint
from chatcompare.files import AnyPath, printable, read_bytes
from chatcompare.runs.stems import stems

_SHORTEST_ID_PREFIX = 6

Pair = dict[str, Any]


class _Top(msgspec.Struct):
    subject: str
    aggregate: dict[str, Any]


class _Result(msgspec.Struct):
    totals: dict[str, Any] = {}


class _Outcome(msgspec.Struct):
    result: _Result | None = None


_decode_outcome = msgspec.json.Decoder(_Outcome).decode


class _PairFile(msgspec.Struct):
    details: PairDetails = msgspec.field(default_factory=PairDetails)  # 0.1.0 wrote none.


_decode_pair_file = msgspec.json.Decoder(_PairFile).decode


class StoredPair(msgspec.Struct, dict=True):
    pair_id: str
    left_artifact: str
    right_artifact: str
    group: str | None
    aggregate: dict[str, str]
    outcome: msgspec.Raw  # Decoded on demand: a large corpus has a hundred megabytes of these.

    @cached_property
    def totals(self) -> dict[str, Any]:
        """Its counts and rates; none if it is unpairable."""
        result = _decode_outcome(self.outcome).result
        return result.totals if result else {}


class ComparisonFolder:
    """`report` is report.json without its `pairs`."""

    def __init__(self, path: AnyPath) -> None:
        self.path = os.fspath(path)
        self.name = printable(path)
        file = os.path.join(self.path, "report.json")
        if not os.path.isfile(file):
            latest = [
                f"latest/{mode}" for mode in MODES if os.path.isdir(f"{self.path}/latest/{mode}")
            ]
            hint = f"; inside it, try {' or '.join(latest)}" if latest else ""
            raise InputError(f"{self.name} is not the run folder of a comparison{hint}")
        with self.reading("report.json"):
            top = msgspec.json.decode(read_bytes(file), type=dict[str, msgspec.Raw])
            pairs = top.pop("pairs")
            self.report: dict[str, Any] = {
                key: msgspec.json.decode(raw) for key, raw in top.items()
            }
            if (self.report.get("tool"), self.report["schema_version"]) != ("chatcompare", 1):
                raise InputError(f"{printable(file)} is from another program or a later version")
            self.mode = _as_it_was(_mode_of(self.report["subject"]), self.report["aggregate"])
            self.pairs = msgspec.json.decode(pairs, type=list[StoredPair])

    def reading(self, name: str) -> AbstractContextManager[None]:
        return _reading(os.path.join(self.path, name))

    def label(self, side: str) -> str:
        """A folder of 0.1.0 has none, and its run ids may be just the names of the sides."""
        with self.reading("report.json"):
            run_id = self.report["manifests"][SIDES.index(side)]["run_id"]
            label: str = self.report.get("labels", {side: run_id})[side]
        return label

    def hashes(self, side: str) -> dict[str, str]:
        """Of each paired file of a side, or of all if its pairs are recordings inside files."""
        with self.reading("report.json"):
            manifest = self.report["manifests"][SIDES.index(side)]
            hashes = {entry["relative_path"]: entry["blake3"] for entry in manifest["artifacts"]}
        names = (getattr(pair, f"{side}_artifact") for pair in self.pairs)
        return {name: hashes[name] for name in names if name in hashes} or hashes

    def details(self, pair: StoredPair) -> PairDetails:
        name = f"pairs/{pair.pair_id}.json"
        with self.reading(name):
            return _decode_pair_file(read_bytes(os.path.join(self.path, name))).details

    def find_pair(self, wanted: str) -> Pair:
        """By either file's name, by a path to it from anywhere, or by the start of its id."""
        known = self._file_at(wanted)
        on_disk = known if os.path.isfile(wanted) else None
        tests: list[Callable[[StoredPair], bool]] = [
            lambda pair: on_disk == pair.left_artifact,
            lambda pair: on_disk == pair.right_artifact,
            lambda pair: wanted == pair.left_artifact,
            lambda pair: wanted == pair.right_artifact,
            lambda pair: len(wanted) >= _SHORTEST_ID_PREFIX and pair.pair_id.startswith(wanted),
            lambda pair: f"/{pair.left_artifact}".endswith((f"/{wanted}", f"/{wanted}.cha")),
            lambda pair: wanted in stems(pair.left_artifact.rpartition("/")[2]),
            lambda pair: known in (pair.left_artifact, pair.right_artifact),
        ]
        for test in tests:
            match list(filter(test, self.pairs)):
                case [pair]:
                    found: Pair = msgspec.json.decode(msgspec.json.encode(pair))
                    return found
                case [first, second, *_]:
                    raise InputError(
                        f"{wanted} could be {first.left_artifact} or {second.left_artifact}; "
                        "give the whole path"
                    )
        hint = (
            nearest_hint(wanted, (pair.left_artifact for pair in self.pairs))
            or "; pairs.csv lists them"
        )
        raise InputError(f"{self.name} has no pair {printable(wanted)}{hint}")

    def _file_at(self, path: str) -> str | None:
        """The longest name in the report with which the path ends, if that file was paired."""
        steps = os.path.abspath(path).replace(os.sep, "/").split("/")
        endings = ["/".join(steps[first:]) for first in range(len(steps))]
        paired = {name for p in self.pairs for name in (p.left_artifact, p.right_artifact)}
        with self.reading("report.json"):
            others = {
                name: why
                for key, why in (
                    ("unpaired_files", "has no partner"),
                    ("ignored_files", "is ignored"),
                )
                for names in self.report[key].values()
                for name in names
            }
        found = next((each for each in endings if each in paired or each in others), None)
        if found and found not in paired:
            raise InputError(
                f"{self.name} has no pair {printable(path)}: that file {others[found]}"
            )
        return found


def read_declarations(folder: AnyPath) -> tuple[Mode, list[Statistic]]:
    """A comparison's mode and statistics, without decoding its pairs."""
    path = os.path.join(folder, "report.json")
    with _reading(path):
        top = msgspec.json.decode(read_bytes(path), type=_Top)
        mode = _mode_of(top.subject)
    return mode, mode.pooled_statistics(top.aggregate)


def _mode_of(subject: str) -> Mode:
    return {mode.subject: mode for mode in MODES.values()}[subject]


def _as_it_was(mode: Mode, aggregate: dict[str, Any]) -> Mode:
    """Without the figures that the release which wrote a run folder did not have."""
    rates = tuple(rate for rate in mode.rates if rate.key in aggregate)
    return replace(
        mode,
        own_counts=tuple(name for name in mode.own_counts if name in aggregate),
        rates=rates,
        headline=tuple(name for name in mode.headline if any(name == rate.name for rate in rates)),
    )


@contextmanager
def _reading(path: str) -> Iterator[None]:
    """Report a file that is missing, or is not as it was written."""
    try:
        yield
    except (FileNotFoundError, KeyError, TypeError, ValueError, msgspec.MsgspecError) as error:
        raise damaged(path, error) from None


def damaged(path: str, error: Exception) -> InputError:
    return InputError(
        f"{printable(path)} is missing or damaged ({error}); run the command that made it again"
    )
