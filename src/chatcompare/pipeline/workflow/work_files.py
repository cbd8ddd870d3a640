"""What the driver and its jobs leave for one another in a work folder."""

import pickle
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from chatcompare.files import read_bytes, replace_file
from chatcompare.pipeline.model import Job
from chatcompare.pipeline.workflow.receipts import PendingReceipt
from chatcompare.runs.batching import Sizing

FAILURE = "failure"
SCHEDULE = "schedule"


class Message(NamedTuple):
    """Last words for the user."""

    text: str
    exit_code: int = 0
    results: tuple[str, ...] = ()  # Paths, for stdout.

    @property
    def is_error(self) -> bool:
        return self.text.startswith("error:")


class Errand(Protocol):
    """A job with no items to cache."""

    def run(self) -> Message: ...


@dataclass
class Order:
    """A job, and how the workflow is to carry it out."""

    job: Job
    sizing: Sizing
    patience_seconds: float
    receipt: PendingReceipt | None


def save(path: str, value: object) -> None:
    replace_file(path, pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def load(path: str) -> Any:
    """Only for files that this same run wrote."""
    return pickle.loads(read_bytes(path))
