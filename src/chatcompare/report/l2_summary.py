"""summary.md, and what the terminal says, for an L2 evaluation."""

from dataclasses import dataclass
from textwrap import indent

from chatcompare.evaluate.l2.flags import FLAGS
from chatcompare.evaluate.l2.results import L2XXX, MISSING_MOR, OUTCOMES
from chatcompare.report import markdown
from chatcompare.report.l2_counts import (
    CLEAN_GATE,
    DISPATCH_GATE,
    NO_DATA,
    PAIR_CLEAN_GATE,
    Counts,
    gated_percent,
    share,
    verdict,
)

_OUTCOME_ORDER = (OUTCOMES[1], OUTCOMES[0], *OUTCOMES[2:])
_OUTCOME_NAMES = [outcome.title().replace("_", "") for outcome in _OUTCOME_ORDER]


@dataclass
class L2Summary:
    input: str
    eval_set: str | None
    command: str
    pairs: dict[str, Counts]
    overall: Counts
    left_out: list[str]  # Entries with no file, and files that cannot be read.
    warnings: list[str]
    unlisted: list[str]  # Files that the eval set does not name.

    def verdicts(self) -> list[tuple[str, str]]:
        return [
            ("overall dispatch", verdict(self.overall.dispatch_rate, DISPATCH_GATE)),
            ("overall heuristic-clean", verdict(self.overall.clean_rate, CLEAN_GATE)),
            *((f"pair {key}", counts.verdict) for key, counts in self.pairs.items()),
        ]


def headline(summary: L2Summary) -> list[str]:
    overall = summary.overall
    lines = [f"{overall.files} files, {overall.words} @s words, {len(summary.pairs)} pairs"]
    if overall.words:
        lines.append(f"Splice rate: {_percent(overall.splice_rate, 1)}")
        lines.append(f"Heuristic-clean rate: {gated_percent(overall.clean_rate, CLEAN_GATE, 1)}")
    return lines


def summary_markdown(summary: L2Summary) -> str:
    sections = [
        _opening(summary),
        _listing("Left out of every figure", summary.left_out),
        _pairs(summary.pairs),
        _flags(summary.overall),
        _outcomes(summary.overall),
        _anomalies(summary.pairs),
        _listing("Warnings", summary.warnings),
        _listing("Files that the eval set does not name", summary.unlisted),
        f"## To repeat this run\n\n{indent(summary.command, '    ', lambda line: True)}",
    ]
    return "\n\n".join(filter(None, sections)) + "\n"


def _opening(summary: L2Summary) -> str:
    overall = summary.overall
    (_, dispatch), (_, clean), *_ = summary.verdicts()
    eval_set = markdown.text(summary.eval_set or "none; each file's pair key is its @Languages")
    figures = [
        (
            "Dispatch rate",
            gated_percent(overall.dispatch_rate, DISPATCH_GATE, 2),
            f"at least {DISPATCH_GATE:.0%}",
            dispatch,
        ),
        ("Splice rate", _percent(overall.splice_rate, 2), "", ""),
        (
            "Heuristic-clean rate",
            gated_percent(overall.clean_rate, CLEAN_GATE, 1),
            f"at least {CLEAN_GATE:.0%}",
            clean,
        ),
    ]
    return (
        "# Tagging of code-switched words\n\n"
        f"- Eval set: {eval_set}\n- Transcripts: {markdown.text(summary.input)}\n"
        f"- Files: {overall.files}\n- `@s` words: {overall.words}\n\n"
        + markdown.table(("Overall", "Value", "Gate", "Verdict"), figures)
    )


def _pairs(pairs: dict[str, Counts]) -> str:
    columns = (
        "Pair",
        "Files",
        "Words",
        "Dispatch",
        "Splice",
        L2XXX,
        MISSING_MOR,
        "Clean",
        "Verdict",
    )
    rows = [
        (
            *(
                key,
                each.files,
                each.words,
                gated_percent(each.dispatch_rate, DISPATCH_GATE, 2),
                _percent(each.splice_rate, 1),
            ),
            *(
                each.statuses[L2XXX],
                each.statuses[MISSING_MOR],
                gated_percent(each.clean_rate, PAIR_CLEAN_GATE, 1),
                each.verdict,
            ),
        )
        for key, each in pairs.items()
    ]
    return (
        f"## Language pairs\n\nA pair passes with a dispatch rate of at least {DISPATCH_GATE:.0%} "
        f"and a clean rate of at least {PAIR_CLEAN_GATE:.0%}.\n\n{markdown.table(columns, rows)}"
    )


def _flags(overall: Counts) -> str:
    rows = [
        (flag, count, _percent(share(count, overall.words), 1))
        for flag in FLAGS
        if (count := overall.flags[flag])
    ]
    if not rows:
        return "## Flags\n\nNo word was flagged."
    table = markdown.table(("Flag", "Words", "Share"), rows)
    return f"## Flags\n\nThese are hints, not errors. flagged.csv lists the words.\n\n{table}"


def _outcomes(overall: Counts) -> str:
    total = overall.outcomes.total()
    counts = [overall.outcomes[outcome] for outcome in _OUTCOME_ORDER]
    rows = [
        (name, count, _percent(share(count, total), 1))
        for name, count in zip(_OUTCOME_NAMES, counts, strict=True)
    ]
    return (
        f"## Utterance outcomes\n\nUtterances: {total}\n\n"
        f"{markdown.table(('Outcome', 'Utterances', 'Share'), rows)}\n\n"
        f"Anomaly rate: {_percent(overall.anomaly_rate, 2)}"
    )


def _anomalies(pairs: dict[str, Counts]) -> str:
    rows = [
        (
            key,
            each.outcomes.total(),
            *map(each.outcomes.__getitem__, _OUTCOME_ORDER),
            _percent(each.anomaly_rate, 2),
        )
        for key, each in sorted(pairs.items(), key=lambda pair: (-pair[1].anomalies, pair[0]))
        if each.anomalies
    ]
    table = markdown.table(("Pair", "Utterances", *_OUTCOME_NAMES, "Anomaly rate"), rows)
    return f"## Pairs with anomalies\n\n{table}" if rows else ""


def _listing(title: str, lines: list[str]) -> str:
    return (
        f"## {title}\n\n" + "\n".join(f"- {markdown.text(line)}" for line in lines) if lines else ""
    )


def _percent(rate: float | None, decimals: int) -> str:
    return NO_DATA if rate is None else f"{rate:.{decimals}%}"
