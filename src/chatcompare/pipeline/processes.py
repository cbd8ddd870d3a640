"""Shares work between this process and spawned ones, which end when it does."""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any

from chatcompare.errors import MachineError
from chatcompare.process import tune_process

if TYPE_CHECKING:
    from concurrent.futures import Future
    from multiprocessing.connection import Connection


# A user's `random.py` must not stand in for Python's, and numpy's threads only cost.
_VARIABLES = {"PYTHONSAFEPATH": "1", "OPENBLAS_NUM_THREADS": "1"}

_function: Callable[[Any], Any]  # In a worker: its own copy, which may remember things.


def in_processes[Input, Result](
    function: Callable[[Input], Result], inputs: Sequence[Input], processes: int
) -> Iterator[Result]:
    """The result for each input, as they finish. `processes` counts this one."""
    workers = min(processes, len(inputs)) - 1
    if workers < 1:
        yield from map(function, inputs)
        return

    waiting = deque(inputs)
    finished: SimpleQueue[Future[Result]] = SimpleQueue()

    def hand_out(done: Future[Result] | None = None) -> None:
        """One input at a time for each worker, so that none is left with a backlog."""
        if done:
            finished.put(done)
        if not (done and done.exception()):
            for each in _take(waiting):
                pool.submit(_call, each).add_done_callback(hand_out)

    from multiprocessing import Pipe

    # Unlike the standard library's, loky's workers do not run the caller's script again.
    from loky import BrokenProcessPool, ProcessPoolExecutor

    with ExitStack() as cleanup:
        theirs, _ours = (cleanup.enter_context(end) for end in Pipe(duplex=False))
        try:
            with _inherited_by_workers():
                pool = ProcessPoolExecutor(
                    workers, initializer=_start_worker, initargs=(function, theirs), env=_VARIABLES
                )
                cleanup.callback(pool.shutdown, kill_workers=True)
                cleanup.callback(waiting.clear)
                for _ in range(workers):
                    hand_out()
            # This process works too, which hides the time that the others take to start.
            for _ in inputs:
                own = _take(waiting) if finished.empty() else []
                yield function(*own) if own else finished.get().result()
        except BrokenProcessPool:
            raise MachineError(
                "a worker was killed, perhaps for lack of memory; "
                "finished work is kept, so run the same command again"
            ) from None


def _take[Input](waiting: deque[Input]) -> list[Input]:
    """The next input, if another thread has not taken the last."""
    try:
        return [waiting.popleft()]
    except IndexError:
        return []


@contextmanager
def _inherited_by_workers() -> Iterator[None]:
    """What must hold before any code of ours runs in a worker, or in the pool's own helpers."""
    with ExitStack() as undo:
        for name in _VARIABLES.keys() - os.environ.keys():
            os.environ[name] = _VARIABLES[name]
            undo.callback(os.environ.pop, name)
        if sys.platform != "win32":  # Workers inherit a blocked SIGINT, so only we report Ctrl-C.
            from multiprocessing import resource_tracker

            resource_tracker.ensure_running()  # First, as starting it unblocks SIGINT.
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _start_worker(function: Callable[[Any], Any], parent: Connection) -> None:
    global _function  # noqa: PLW0603
    _function = function
    tune_process()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_when_closed, args=(parent,), daemon=True).start()


def _exit_when_closed(parent: Connection) -> None:
    """The system closes the other end even if the parent is killed."""
    with suppress(EOFError, OSError):
        parent.recv_bytes()
    os._exit(1)


def _call(argument: object) -> Any:
    return _function(argument)
