"""Compare and evaluate TalkBank CHAT transcripts."""

from importlib import import_module
from typing import TYPE_CHECKING

from chatcompare.errors import ChatcompareError, InputError, MachineError
from chatcompare.version import __version__

if TYPE_CHECKING:
    from chatcompare.api import (
        RunFolder,
        author_manifest,
        compare_files,
        compare_folders,
        contrast_runs,
        evaluate_l2,
        load_run,
        read_transcript,
        run_plan,
    )
    from chatcompare.runs.outcome import Outcome

__all__ = [
    "ChatcompareError",
    "InputError",
    "MachineError",
    "Outcome",
    "RunFolder",
    "__version__",
    "author_manifest",
    "compare_files",
    "compare_folders",
    "contrast_runs",
    "evaluate_l2",
    "load_run",
    "read_transcript",
    "run_plan",
]


def __getattr__(name: str) -> object:
    """The library is loaded on first use, so that the workflow's jobs do not pay for it."""
    if name in __all__:
        return getattr(import_module("chatcompare.api"), name)
    raise AttributeError(f"module 'chatcompare' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
