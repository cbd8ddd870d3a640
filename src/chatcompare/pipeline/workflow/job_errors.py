"""Watches Snakemake's log for failed jobs, so that the user gets one message with the cause."""

import logging
import os
import re

from chatcompare.errors import BAD_INPUT, MACHINE_FAILURE

_REFUSED = re.compile(rf"returned non-zero exit status ({BAD_INPUT}|{MACHINE_FAILURE})\.$")
# These send the user up the screen, but the cause comes last.
_LOOK_ABOVE = ("Shutting down, this might take", "Exiting because a job execution failed")
_SEE_THE_LOGS = "For further error details"


class JobErrors(logging.Filter):
    """Drops only what our own last words say better. Other workflows' errors pass untouched."""

    def __init__(self, work: str) -> None:
        super().__init__()
        self._work = work
        # By work folder: what the cluster's scheduler said of its last failed job, if anything.
        self.ours: dict[str, str] = {}
        self.has_others = False

    def filter(self, record: logging.LogRecord) -> bool:
        if getattr(record, "event", None) == "job_error":
            self._note(vars(record))
            return True
        text = str(record.msg).rstrip()
        if text.startswith(_LOOK_ABOVE):
            return self.has_others or not self.ours
        return not (self._work in text and _REFUSED.search(text))

    def _note(self, details: dict[str, object]) -> None:
        logs = details.get("log")
        own, *cluster_logs = logs if isinstance(logs, list) and logs else [""]
        if not own.startswith(self._work):
            self.has_others = True
            return
        said = str(details.get("rule_msg") or "").partition(_SEE_THE_LOGS)[0]
        lines = [said.partition("    sbatch call:")[0].strip(), *filter(None, cluster_logs)]
        self.ours[os.path.dirname(os.path.dirname(own))] = "\n".join(lines) if said else ""
