"""`launcher.py RESULT CORES COMMAND...` runs a command on so many cores and records its costs.

It is a bare process of its own because a child's peak memory starts from its parent's.
"""

import json
import os
import sys
import time

result, cores, *command = sys.argv[1:]
os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-int(cores) :])
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(command[0], command, os.environ), 0)
wall = time.perf_counter() - started
with open("/proc/self/io") as counters:  # These include the children that have ended.
    read_by_calls = int(counters.readline().split()[1])
costs = {
    "wall_s": wall,
    "cpu_s": usage.ru_utime + usage.ru_stime,
    "peak_mb": usage.ru_maxrss * 1024 / 1e6,
    # A mapped file is read with no call, and shows only as blocks from the disk.
    "read_mb": max(read_by_calls, usage.ru_inblock * 512) / 1e6,
}
with open(result, "w") as file:
    json.dump(costs, file)
sys.exit(os.waitstatus_to_exitcode(status))
