// What the page shows of `align`.

function timingCell(change, side) {
  const timing = change[`${side}_timing`];
  if (timing.state !== "timed") {
    const { state: name, ...facts } = timing;
    const details = Object.entries(facts).map(([key, value]) => `${spaced(key)}: ${value}`);
    return state([spaced(name), ...details].join(", "));
  }
  const time = (end) => markedIf(change.differences.includes(end), mediaTime(timing[`${end}_ms`]));
  return [time("start"), " – ", time("end")];
}

function timingDifference({ differences, left_timing: left, right_timing: right }) {
  const shift = (end) => `${end} ${signed(right[`${end}_ms`] - left[`${end}_ms`])}\u00a0ms`;
  return differences.map((name) =>
    name === "start" || name === "end"
      ? shift(name)
      : spaced(name).replace(" order", " out of order"),
  );
}

const TIMING_STATES = {
  timed: "%wor has a time for the word.",
  unaligned: "%wor has the word but no time.",
  no_wor_tier: "The utterance has no %wor tier.",
  wor_tier_drifted: "%wor has another number of words than the utterance.",
  wor_tier_uncorroborated: "%wor has other words than the utterance.",
};

function shiftHistogram({ centres_ms: centres, boundaries }) {
  const reach = centres.at(-1);
  const name = (centre) => (centre === reach ? "≥" : centre === -reach ? "≤" : "") + signed(centre);
  const bars = centres.map((centre, at) => ({
    value: boundaries[at],
    title: `${name(centre)} ms: ${count(boundaries[at])}`,
    label: centre % (reach / 2) === 0 && name(centre),
    noted: Math.abs(centre) === reach,
  }));
  return columnChart(bars, {
    tick: count,
    leastStep: 1,
    caption:
      `Word starts and ends by their shift, to the nearest ${centres[1] - centres[0]} ms. ` +
      "Above zero, the right side is later. The two outermost bars take all beyond them.",
  });
}

function alignmentStatistics() {
  const tolerances = Object.values(MODE.rates).filter((rate) => rate.name.startsWith("within_"));
  const quantiles = { median_ms: "Median", p95_ms: "95th percentile", max_ms: "Largest" };
  const stateColumn = (side) =>
    numberColumn(capital(side), null, (name) => [
      count(POOLED[`${side}_${name}`]),
      el("small", {}, formatValue(POOLED[`${side}_${name}_rate`])),
    ]);
  return section(
    "statistics",
    "What differs",
    POOLED.boundaries > 0
      ? part("Shifts, right minus left", shiftHistogram(POOLED.shift_histogram))
      : notice("No word is timed on both sides, so there are no times to compare."),
    columns(
      part(
        "Boundaries by tolerance",
        plainTable(
          [shortColumn("Tolerance", (rate) => rate.label), pooledColumn("Share", (rate) => rate)],
          tolerances,
        ),
      ),
      part(
        "Distance between the sides, in ms",
        plainTable(
          [
            shortColumn("Boundary", capital),
            ...Object.entries(quantiles).map(([key, label]) =>
              numberColumn(label, (end) => POOLED[`${end}_deltas`][key]),
            ),
          ],
          ["start", "end"],
        ),
        pooledCounts({
          left_order_violations: "Out of order, left",
          right_order_violations: "Out of order, right",
        }),
        muted(
          "A word is out of order if it starts or ends earlier than the speaker's word before it does.",
        ),
      ),
    ),
    part(
      "Words by timing state",
      plainTable(
        [
          shortColumn("State", spaced),
          textColumn("Meaning", (name) => TIMING_STATES[name]),
          ...SIDES.map(stateColumn),
        ],
        Object.keys(POOLED.left_timing_states),
      ),
    ),
  );
}

Object.assign(VIEW, {
  statistics: alignmentStatistics,
  hint: "A shift is right minus left.",
  marks: ["substitution"],
  kinds: (change) => change.differences.map(spaced),
  cell: timingCell,
  difference: timingDifference,
});
