"""How many processes a job is worth, and this machine can bear."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SECONDS_WORTH_A_PROCESS = 0.15  # As estimated from file sizes; the real time is longer.
_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")


def process_count(asked: int | None, *, seconds: float, bytes_each: int) -> int:
    """At least one. `seconds` is for the whole job, and `bytes_each` is one process's peak."""
    count = int(seconds / _SECONDS_WORTH_A_PROCESS)
    count = min(count, asked or count)
    return 1 if count < 2 else max(1, min(count, usable_cores(), usable_memory() // bytes_each))


def usable_cores() -> int:
    """Within this process's affinity and its container's quota."""
    from loky import cpu_count

    return int(cpu_count())


def usable_memory() -> int:
    """The bytes that are free, within the limits of a container, a cluster job or `ulimit`."""
    import psutil

    return min([int(psutil.virtual_memory().available), *_cgroup_limits(), *_resource_limits()])


def _cgroup_limits() -> Iterator[int]:
    """A limit may be set on any ancestor of our group, as Slurm does."""
    for line in _OWN_CGROUPS.read_bytes().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controllers, group = os.fsdecode(line).split(":", 2)
        if not controllers:
            mount, file = _CGROUPS, "memory.max"
        elif "memory" in controllers.split(","):
            mount, file = _CGROUPS / "memory", "memory.limit_in_bytes"
        else:
            continue
        own = Path(group.lstrip("/"))
        for folder in (own, *own.parents):
            with suppress(OSError, ValueError):  # No such file, or "max".
                yield int((mount / folder / file).read_bytes())


def _resource_limits() -> list[int]:
    if sys.platform == "win32":
        return []
    import resource

    limits = (resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA))
    return [limit for limit in limits if limit != resource.RLIM_INFINITY]
