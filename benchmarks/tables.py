"""The results as Markdown."""

import os
import platform
import re
from pathlib import Path

from benchmarks.bench import Measurement, Row
from chatcompare.version import BUILD


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{memory:.0f} GiB, Linux {platform.release()}, Python {platform.python_version()}, {BUILD}"
    )


def measurement_row(each: Measurement) -> Row:
    costs, millions = each.median, each.words / 1e6
    return {
        "Run": each.name,
        "Text": each.corpus if each.files else "",
        "Files a side": each.files or "",
        "Words a side": each.words or "",
        "Cores": each.cores,
        "Wall s": costs.wall_s,
        "CPU s": costs.cpu_s,
        "Million words/s": f"{millions / costs.wall_s:.3f}" if millions else "",
        "Peak MB": round(each.peak_mb),
        "Snakemake jobs": costs.snakemake_jobs or "",
        "Disk MB per million words": round(costs.disk_mb / millions) or "" if millions else "",
    }


def markdown(rows: list[Row]) -> str:
    """Columns with nothing in them are left out."""
    names = dict.fromkeys(name for row in rows for name in row)
    columns = [[name, *(_cell(row.get(name, "")) for row in rows)] for name in names]
    columns = [column for column in columns if any(column[1:])]
    for column in columns:
        width = max(3, *map(len, column))
        column[:] = [cell.ljust(width) for cell in (column[0], "-" * width, *column[1:])]
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*columns, strict=True))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:,.2f}"
    return f"{value:,}" if isinstance(value, int) else str(value).replace("|", r"\|")
