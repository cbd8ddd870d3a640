// The statistics that only one mode has.

const POOLED = DATA.aggregate;
const MATRIX_TAGS = 18;

const pooledColumn = (label, rateOf) =>
  numberColumn(label, null, (row) => {
    const { key, name, unit } = rateOf(row);
    return [
      formatValue(POOLED[key], unit),
      el("small", {}, formatInterval(POOLED[`${name}_interval`], unit)),
    ];
  });

function commonest(title, list, sides) {
  const table = () =>
    dataTable(
      [
        ...sides.map((side) => ({
          ...textColumn(capital(side), (row) => row[side] ?? ""),
          style: "word",
        })),
        numberColumn("Times", (row) => row.count),
      ],
      list.items,
      { noun: "rows", size: 10, searched: false },
    );
  return part(
    title,
    omitted(list, "commonest", "report.json"),
    list.total ? table() : muted("None."),
  );
}

const pooledCounts = (labels) =>
  figures(Object.entries(labels).map(([key, label]) => [label, count(POOLED[key])]));

function transcriptionStatistics() {
  return section(
    "statistics",
    "What differs",
    pooledCounts({
      matches: "Matches",
      substitutions: "Substitutions",
      deletions: "Deletions (only on the left)",
      insertions: "Insertions (only on the right)",
      excluded_left_tokens: "Not scored, left",
      excluded_right_tokens: "Not scored, right",
    }),
    muted(
      "Not scored: xxx, yyy, www and any excluded words.",
      POOLED.unit === "mixed" &&
        " In scripts written without spaces, each character counts as a word.",
    ),
    columns(
      commonest("Commonest substitutions", POOLED.top_substitutions, SIDES),
      commonest("Commonest deletions", POOLED.top_deletions, ["left"]),
      commonest("Commonest insertions", POOLED.top_insertions, ["right"]),
    ),
  );
}

/** The tags that differ most; the others share a last row and column, without their agreements. */
function confusionMatrix(cells) {
  const weights = new Map();
  for (const [left, right, times] of cells) {
    for (const name of [left, right]) {
      const [differing, all] = weights.get(name) ?? [0, 0];
      weights.set(name, [differing + (left === right ? 0 : times), all + times]);
    }
  }
  const ranked = [...weights].sort(([, a], [, b]) => b[0] - a[0] || b[1] - a[1]);
  const tags = ranked
    .slice(0, MATRIX_TAGS)
    .map(([name]) => name)
    .sort(COLLATOR.compare);
  const others = weights.size - tags.length;
  const labels = others ? [...tags, `(${plural(others, "other")})`] : tags;
  const place = (name) => (tags.includes(name) ? tags.indexOf(name) : tags.length);
  const counts = labels.map(() => labels.map(() => 0));
  for (const [left, right, times] of cells) {
    if (left !== right || tags.includes(left)) counts[place(left)][place(right)] += times;
  }
  return matrixChart(
    labels,
    counts,
    tags.length,
    "Tokens by their tag on each side. The outlined cells agree; the stronger a cell, the larger its share of the row." +
      (others
        ? ` These are the ${tags.length} tags that differ most. The last corner counts only differences among the others.`
        : ""),
  );
}

function morphotagStatistics() {
  const matrix = POOLED.pos_confusion_matrix;
  const kappa = (value) => (value == null ? "undefined" : fixed(value, 3));
  const cellColumns = [
    ...SIDES.map((side, at) => textColumn(capital(side), (cell) => cell[at])),
    numberColumn("Tokens", (cell) => cell[2]),
  ];
  return section(
    "statistics",
    "What differs",
    muted(
      "Coverage is the share of all tokens that both sides annotate on an axis. Agreement is among those.",
    ),
    plainTable(
      [
        shortColumn("Axis", axisLabel),
        pooledColumn("Agreement", (axis) => MODE.rates[`${axis}_agreement`]),
        numberColumn("Differing", (axis) => POOLED.axes[axis].differing),
        numberColumn("Comparable", (axis) => POOLED.axes[axis].comparable),
        pooledColumn("Coverage", (axis) => MODE.rates[`${axis}_coverage`]),
      ],
      Object.keys(POOLED.axes),
    ),
    figures([
      ["Cohen's kappa, POS", kappa(POOLED.pos_kappa)],
      ["Cohen's kappa, relation", kappa(POOLED.relation_kappa)],
    ]),
    muted(
      "Kappa is agreement beyond chance: 1 is complete, and 0 is what the tags' frequencies alone would give.",
    ),
    matrix.total > 0 &&
      part(
        "POS confusion matrix",
        omitted(matrix, "cells, commonest first", "report.json"),
        confusionMatrix(matrix.items),
        el(
          "details",
          {},
          el("summary", {}, "Look up any tag"),
          dataTable(cellColumns, matrix.items, { noun: "tags", size: 10 }),
        ),
      ),
    columns(
      commonest("Commonest POS confusions", POOLED.top_pos_confusions, SIDES),
      commonest("Commonest relation confusions", POOLED.top_relation_confusions, SIDES),
    ),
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

const modeStatistics = {
  transcribe: transcriptionStatistics,
  morphotag: morphotagStatistics,
  align: alignmentStatistics,
}[MODE.name];
