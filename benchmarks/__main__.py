"""Runs suites of benchmarks and prints their tables. Exits with 1 if any run failed."""

import argparse
import compileall
import json
import sys
from dataclasses import asdict
from pathlib import Path

from benchmarks.bench import Bench, Case, Row
from benchmarks.process import RunFailed
from benchmarks.suites import conversion, features, modes, real, scale, targets
from benchmarks.tables import hardware, markdown, measurement_row

_SUITES = {
    "targets": targets.CASES,
    "modes": modes.CASES,
    "features": features.CASES,
    "conversion": conversion.CASES,
    "scale": scale.CASES,
    "real": real.CASES,
}
_WORK = Path(__file__).parent.parent / "results" / "benchmarks"


def _absolute(text: str) -> Path:
    return Path(text).absolute()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", help=f"{', '.join(_SUITES)} (default: targets)")
    add("--only", action="append", metavar="TEXT", help="run the cases whose name holds this text")
    add("--quick", action="store_true", help="a smoke run on tiny inputs; its figures mean nothing")
    add("--repeats", type=int, metavar="N", help="runs to take the median of (default: 3)")
    add("--json", type=Path, metavar="FILE", help="also save the tables and every run")
    add("--work", type=_absolute, default=_WORK, metavar="DIR", help="keeps the corpora and peers")
    add("--corpora", type=_absolute, metavar="DIR", help="the real corpora, for the suite `real`")
    add("--peers", type=_absolute, metavar="DIR", help="a virtual environment that has the peers")
    add("--whole-official", action="store_true", help="run the official parser on every file")
    return parser


def _choose(
    parser: argparse.ArgumentParser, options: argparse.Namespace
) -> dict[str, dict[str, Case]]:
    suites = options.suites or ["targets"]
    if unknown := set(suites) - set(_SUITES):
        parser.error(f"there is no suite {min(unknown)}; choose from {', '.join(_SUITES)}")
    if "real" in suites and not (options.corpora and options.corpora.is_dir()):
        parser.error("the suite `real` needs --corpora, the folder of the real corpora")
    if options.repeats is not None and options.repeats < 1:
        parser.error("--repeats must be at least 1")
    if options.json and not options.json.parent.is_dir():
        parser.error(f"--json: there is no folder {options.json.parent}")
    texts = options.only or [""]
    chosen = {
        suite: {
            name: case for name, case in _SUITES[suite].items() if any(t in name for t in texts)
        }
        for suite in suites
    }
    if not any(chosen.values()):
        names = "\n  ".join(name for suite in suites for name in _SUITES[suite])
        parser.error(f"--only matches none of these cases:\n  {names}")
    return chosen


def _run_suite(cases: dict[str, Case], bench: Bench) -> dict[str, list[Row]]:
    """Prints the suite's tables. A failure costs its own case and no other."""
    bench.measurements = []
    findings: list[Row] = []
    failures: list[Row] = []
    for name, case in cases.items():
        try:
            findings.extend(case(bench) or ())
        except RunFailed as failure:
            print(f"FAILED: {name}: {failure}", file=sys.stderr)
            failures.append({"FAILED": name, "Cause": str(failure).partition("\n")[0]})
    tables = (findings, list(map(measurement_row, bench.measurements)), failures)
    print("\n".join(markdown(table) for table in tables if table), flush=True)
    measurements = list(map(asdict, bench.measurements))
    return {"findings": findings, "measurements": measurements, "failures": failures}


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    suites = _choose(parser, options)
    if sys.platform != "linux":
        parser.error("the benchmarks need Linux, to pin processes to cores")
    # An installed package has bytecode, as the peers do; a checkout may not.
    compileall.compile_dir(Path(__file__).parent.parent / "src", quiet=1)
    bench = Bench(
        work=options.work,
        repeats=options.repeats or (1 if options.quick else 3),
        quick=options.quick,
        whole_official=options.whole_official,
        peers=options.peers,
        real_corpora=options.corpora,
    )
    print(f"{hardware()}.\n")
    print("Whole processes, with no earlier results unless a run's name says so. Ratios are of")
    print(
        f"wall times, the median of {bench.repeats} but for the largest inputs, which run once.\n"
    )
    if bench.quick:
        print("**A quick run on tiny inputs: the figures mean nothing.**\n")
    results = {}
    for name, cases in suites.items():
        print(f"## {name.capitalize()}\n", flush=True)
        results[name] = _run_suite(cases, bench)
        if options.json:
            saved = {"hardware": hardware(), "quick": bench.quick, "suites": results}
            options.json.write_text(json.dumps(saved, indent=2) + "\n")
    return any(suite["failures"] for suite in results.values())


if __name__ == "__main__":
    sys.exit(main())
