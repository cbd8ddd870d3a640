"""What the pages of a whole comparison and of one pair share."""

from chatcompare.chat.diagnostics import WARNINGS
from chatcompare.compare.mode import Mode
from chatcompare.report.page.labels import Labels
from chatcompare.report.page.pooled import Report
from chatcompare.report.page.rates import describe_mode

AGREEMENT_ONLY = "These figures measure agreement. They do not say which side is right."

_SCRIPTS = (
    *("view.js", "audio.js", "timeline.js", "advice.js", "passages.js", "pair.js"),
    *("examples.js", "statistics.js"),
)
# A setting that may mend a kind of suspect or unpairable pair.
_REMEDIES = [
    {
        "kind": "incomplete",
        "key": "scope",
        "value": "shared",
        "effect": "If one side covers only part of a recording, this scores just that part:",
    },
    {
        "kind": "speakers_swapped",
        "key": "speakers",
        "value": "infer",
        "effect": "If the sides give the same codes to other speakers, this pairs the speakers "
        "by what they say:",
    },
    {
        "kind": "token_identity_mismatch",
        "table": "alignment",
        "key": "words",
        "value": "matching",
        "effect": "Where the words differ, this compares the times of the equal ones:",
    },
]


def shared_scripts(mode: Mode) -> tuple[str, ...]:
    return *_SCRIPTS, *filter(None, [mode.view])


def shared_data(mode: Mode, report: Report, labels: Labels) -> dict[str, object]:
    options = report["options"]
    return {
        "mode": describe_mode(mode, report["aggregate"], labels),
        "labels": labels,
        "options": {key: each for key, each in options.items() if isinstance(each, str | int)},
        "remedies": [each for each in _REMEDIES if options.get(each["key"]) != each["value"]],
        "warnings": WARNINGS,
    }
