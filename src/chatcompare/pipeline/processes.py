"""A pool of forked processes that end with their parent."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from chatcompare.errors import MachineError

Result = TypeVar("Result")

_job: Callable[[int], Any]


def in_processes(job: Callable[[int], Result], count: int, cores: int) -> Iterator[Result]:
    """`job(0)`, `job(1)` and so on, as they finish. Each process keeps its own copy of `job`."""
    if min(count, cores) < 2:
        yield from map(job, range(count))
        return

    import multiprocessing
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed

    # A worker ends at once when it reads from this pipe: a byte or, if we are killed, its end.
    lifeline = os.pipe()
    # Forking needs no `if __name__ == "__main__"` in a script that calls the library.
    forking = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(count, cores), forking, _start_process, (job, *lifeline))
    try:
        with _deaf_to_ctrl_c():  # Workers are born so, and stay so: we report it, once.
            futures = [pool.submit(_run, index) for index in range(count)]
        for future in as_completed(futures):
            yield future.result()
    except BrokenExecutor:
        raise MachineError(
            "a worker was killed, perhaps for lack of memory; "
            "finished work is kept, so run the same command again"
        ) from None
    finally:
        os.write(lifeline[1], bytes(cores))
        for end in lifeline:
            os.close(end)
        pool.shutdown()


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_process(job: Callable[[int], Any], read_end: int, write_end: int) -> None:
    global _job  # noqa: PLW0603
    _job = job
    os.close(write_end)
    threading.Thread(target=_exit_on, args=(read_end,), daemon=True).start()


def _exit_on(read_end: int) -> None:
    os.read(read_end, 1)
    os._exit(1)


def _run(index: int) -> Any:
    return _job(index)
