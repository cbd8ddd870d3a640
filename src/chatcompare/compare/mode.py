"""What a mode declares. Plans, caching, pooling, tables and the page all work from this."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from chatcompare.compare.figures import Counts, Figure, Figures, Formula, Statistic
from chatcompare.compare.options import Options
from chatcompare.compare.topics import Topics
from chatcompare.schemas import Label, Schema

if TYPE_CHECKING:
    from chatcompare.chat.transcript import Transcript
    from chatcompare.compare.pool import Pool
    from chatcompare.compare.results import Comparison, UnpairableError

SIDES = ("left", "right")
FILE_COLUMNS: Schema = {"pair_id": Label, "left_artifact": Label, "right_artifact": Label}
SPEAKER_COLUMNS: Schema = {"left_speaker": Label, "right_speaker": Label}
# Every mode has these counts: the words of speakers whom an explicit map leaves out.
UNSCORED = ("unscored_left_words", "unscored_right_words")
# And these, for a whole pair: the Mor-domain words that `scope` and `gems` leave out.
OUT_OF_SCOPE = ("left_words_out_of_scope", "right_words_out_of_scope")
# A mode may count the pairs that lack what it needs, and so are in none of its rates.
UNDEFINED = "undefined_pairs"


class Suspect(NamedTuple):
    """Why a pair looks wrong. It is still counted."""

    kind: str
    detail: str


class Engine(Protocol):
    """The part of a mode that computes, usually a module. It may import numpy and Arrow."""

    def compare(
        self, left: Transcript, right: Transcript, options: Any, /
    ) -> Sequence[Comparison | UnpairableError]:
        """For each pair of files. No pair's result may depend on the other pairs."""

    def describe_pool(self, pool: Pool, /) -> dict[str, Any]:
        """Further keys of `aggregate`.

        `headline` stands in for the mode's own, and the sentences of `notes` are shown under it.
        """


@dataclass(frozen=True)
class Mode:
    name: str
    subject: str
    purpose: str  # For `--help`.
    version: int  # Raised when a figure changes its meaning. Stored results do not depend on it.
    table: str  # The table of a plan that holds its options.
    options: type[Options]
    engine: Callable[[], Engine]  # Imports it, so that planning does not pay for that.

    own_counts: tuple[str, ...]  # The first is a pair's size.
    size_label: str  # What the first counts, as a column's heading.
    rates: tuple[Figure, ...]
    headline: tuple[str, ...]  # Names of rates. Pairs are ranked by the first.
    # The count that is 0 if a pair's sides have nothing to set against each other.
    common_count: str | None = None
    common_count_by_figure: Mapping[str, str] = field(default_factory=dict)  # Where that differs.
    # For each side, the count of its speakers whom the other lacks, if no figure charges that.
    lost_speakers: Mapping[str, str] = field(default_factory=dict)
    pair_counts: tuple[str, ...] = ()  # Those that a whole pair has, and none of its speakers.
    # Given the names of the label tables and histograms that were found.
    statistics: Callable[[Collection[str]], Sequence[Statistic]] = lambda sources: ()
    further_figures: str = "(?!)"  # A pattern of the other pooled keys that a gate may bound.
    describe_size: Callable[[Figures], str] | None = None
    suspect: Callable[[Counts], Suspect | None] | None = None

    # The columns that follow the files and speakers, in a row for a pair of speakers.
    # By default they are all its counts and rates.
    speaker_columns: Schema = field(default_factory=dict)
    # The same in a row for a token, and those of them that summary.csv has.
    token_columns: Schema = field(default_factory=dict)
    summary_token_columns: tuple[str, ...] = ()
    # Further keys of a token that `compare_files` gives.
    nested_token_keys: Callable[[Mapping[str, Any]], dict[str, Any]] | None = None

    view: str | None = None  # The path of a script that fills in the page's `VIEW`.
    topics: Topics = field(default_factory=Topics)  # The page's figures that lead to examples.
    seconds_per_megabyte: float = 0.02  # A rough cost, to size batches by.

    @cached_property
    def counts(self) -> tuple[str, ...]:
        return (*self.own_counts, *UNSCORED, *OUT_OF_SCOPE)

    @cached_property
    def zeros(self) -> dict[str, int]:
        return dict.fromkeys(self.counts, 0)

    @cached_property
    def pair_rates(self) -> list[Figure]:
        """Those that a single pair has."""
        return [r for r in self.rates if not (isinstance(r, Formula) and r.is_pooled_only)]

    @cached_property
    def pair_headline(self) -> list[Figure]:
        return [rate for rate in self.headline_rates() if rate in self.pair_rates]

    @cached_property
    def _keyed_rates(self) -> list[tuple[str, Callable[[Counts], float | None]]]:
        return [(rate.key, rate.of) for rate in self.pair_rates]

    def figures(self, counts: Counts) -> dict[str, Any]:
        """Each count and each rate. A count that is not given is 0."""
        whole = {**self.zeros, **counts}
        assert len(whole) == len(self.counts), f"undeclared: {whole.keys() - set(self.counts)}"
        return {**whole, **{key: of(whole) for key, of in self._keyed_rates}}

    def escapes(self, counts: Counts, key: str) -> bool:
        """Whether a pair lacks what the mode needs, and the pooled figure does not charge that."""
        if counts.get(UNDEFINED):
            return True
        common = self.common_count_by_figure.get(key, self.common_count)
        if common is None or counts[common]:
            return False
        has_left = counts[self.counts[0]] or counts[OUT_OF_SCOPE[0]]
        return bool(has_left) and self.figures(counts).get(key) is None

    def headline_rates(self, aggregate: Figures | None = None) -> list[Figure]:
        """A comparison's pooled figures may choose others than the mode's own."""
        by_name = {rate.name: rate for rate in self.rates}
        return [by_name[name] for name in (aggregate or {}).get("headline", self.headline)]

    def pooled_statistics(self, aggregate: Figures) -> list[Statistic]:
        """Those that a comparison's pooled figures have."""
        declared = self.statistics(aggregate.get("statistic_sources", ()))
        return [each for each in declared if f"{each.name}_interval" in aggregate]

    def size(self, figures: Figures) -> str:
        if self.describe_size:
            return self.describe_size(figures)
        return f"{figures[self.counts[0]]:,} {self.size_label.lower()}"

    @cached_property
    def speaker_counts(self) -> list[str]:
        return [name for name in self.counts if name not in (*self.pair_counts, *OUT_OF_SCOPE)]

    @cached_property
    def speaker_rates(self) -> list[Figure]:
        return [rate for rate in self.rates if set(rate.needs).isdisjoint(self.pair_counts)]

    @cached_property
    def speaker_schema(self) -> Schema:
        own = self.speaker_columns or {
            **figure_columns(self.speaker_counts, self.speaker_rates),
            "aggregate": Label,
        }
        return {**SPEAKER_COLUMNS, **own}

    @cached_property
    def speaker_metrics(self) -> list[str]:
        return [name for name in self.speaker_schema if name not in (*SPEAKER_COLUMNS, "aggregate")]

    @cached_property
    def token_schema(self) -> Schema:
        return {**SPEAKER_COLUMNS, **self.token_columns}

    @property
    def result_files(self) -> list[str]:
        """Those of a run folder, apart from each pair's own."""
        always = ["report.json", "report.html", "pairs.csv", "summary.csv"]
        return [
            *always,
            "differences.csv",
            "breakdowns.csv",
            *["tokens.parquet"] * bool(self.token_columns),
        ]


def figure_columns(counts: Iterable[str], rates: Iterable[Figure]) -> dict[str, type]:
    return {**dict.fromkeys(counts, int), **{rate.key: float for rate in rates}}
