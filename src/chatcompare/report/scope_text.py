"""Says what a comparison's figures cover."""

from collections.abc import Mapping
from typing import Any

from chatcompare.chat.diagnostics import quoted
from chatcompare.compare.mode import OUT_OF_SCOPE, UNDEFINED

SHARED_SCOPE_ADVICE = (
    'if one side covers only part of the recording, scope = "shared" (--scope shared) '
    "scores just that part"
)


def with_scope(aggregate: dict[str, Any], heading: Mapping[str, Any]) -> dict[str, Any]:
    """Adds `left_files`, a first note, and advice on the pairs that look incomplete."""
    options = heading["options"]
    pairs = sum(aggregate[status] for status in ("included", "held_out", "unpairable"))
    left_files = pairs + len(heading["unpaired_files"]["left"])
    scored = aggregate["included"] - aggregate.get(UNDEFINED, 0)
    note = f"Scored {scored:,} of {left_files:,} left files: {_words(options)}"
    if options["gems"] or options["scope"] != "all":
        left, right = (aggregate[name] for name in OUT_OF_SCOPE)
        note += f"; {left:,} left and {right:,} right words were left out"
    return aggregate | {
        "left_files": left_files,
        "notes": [f"{note}.", *aggregate.get("notes", ())],
        "suspect_pairs": [
            _with_advice(each)
            if (each["kind"], options["scope"]) == ("incomplete", "all")
            else each
            for each in aggregate["suspect_pairs"]
        ],
    }


def _words(options: Mapping[str, Any]) -> str:
    is_shared, gems = options["scope"] == "shared", options["gems"]
    if not gems:
        return "the words of the stretch that both sides cover" if is_shared else "all their words"
    named = f"the words of the gem{'s' * (len(gems) > 1)} {', '.join(map(quoted, gems))}"
    return f"{named}, where both sides cover them" if is_shared else named


def _with_advice(suspect: dict[str, str]) -> dict[str, str]:
    lines = f"# At the top of the plan: {SHARED_SCOPE_ADVICE}. Otherwise:\n{suspect['plan_lines']}"
    return suspect | {"advice": SHARED_SCOPE_ADVICE, "plan_lines": lines}
