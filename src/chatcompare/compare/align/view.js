// What the page shows of `align`.

const ENDS = ["start", "end"];
const TIMING_STATES = {
  timed: ["Timed", () => "%wor has a time for the word"],
  unaligned: ["No time", () => "%wor has the word, but no usable time for it"],
  no_wor_tier: ["No %wor", () => "the utterance has no %wor tier"],
  wor_tier_drifted: [
    "%wor of another length",
    ({ wor_slots: slots, main_words: words }) =>
      slots == null
        ? "%wor has another number of words than the utterance, so its times are not used"
        : `%wor has ${plural(slots, "word")} and the utterance has ${count(words)}, so its times are not used`,
  ],
  wor_tier_uncorroborated: [
    "%wor of other words",
    ({ mismatches }) =>
      `%wor differs from the utterance in ${mismatches ? plural(mismatches, "word") : "its words"}, so its times are not used`,
  ],
  no_main_token: ["No such word", () => "no equal word stands here"],
};

const why = (name, details = {}) => TIMING_STATES[name][1](details);
const timingOf = (change, side) => change[`${side}_timing`];
const isTimed = (change, side) => timingOf(change, side).state === "timed";
const wordOf = (change) => change.text ?? change.left_text ?? change.right_text;
const shiftOf = (change, end) =>
  timingOf(change, "right")[`${end}_ms`] - timingOf(change, "left")[`${end}_ms`];
const shiftedEnds = (change) => ENDS.filter((end) => change.differences.includes(end));

function timingCell(change, side, pair) {
  const timing = timingOf(change, side);
  if (!isTimed(change, side)) return state(`Not compared: ${why(timing.state, timing)}`);
  const time = (end) => markedIf(change.differences.includes(end), mediaTime(timing[`${end}_ms`]));
  const button = playButton(pair, timing.start_ms, timing.end_ms);
  return el("span", {}, time("start"), " – ", time("end"), " ", button);
}

const TIMING_KINDS = {
  start: "start",
  end: "end",
  timing_state: "not timed on both sides",
  left_order: `out of order in ${LABELS.left}`,
  right_order: `out of order in ${LABELS.right}`,
  word: MARKS.deletion,
};

const timingDifference = (change) =>
  change.differences.map((name) =>
    ENDS.includes(name) ? `${name} ${signed(shiftOf(change, name))}\u00a0ms` : TIMING_KINDS[name],
  );

/** The listed words, with each side's spans in a row. */
function wordTimeline(changes, pair) {
  const spans = (side) =>
    changes
      .filter((change) => isTimed(change, side))
      .map((change) => {
        const { start_ms: start, end_ms: end } = timingOf(change, side);
        const title = `${wordOf(change)}, ${LABELS[side]}, ${mediaSpan(start, end)}`;
        return { start, end, title, text: wordOf(change), style: side };
      });
  const rows = SIDES.map((side) => ({ label: sideName(side), spans: spans(side) }));
  return timeline(rows, { pair });
}

function wordsByShift({ pair, passages, isWhole }) {
  const words = passages.flatMap((passage) =>
    passage.changes.map((change) => {
      const sizes = shiftedEnds(change).map((end) => Math.abs(shiftOf(change, end)));
      return { passage, change, shift: sizes.length ? Math.max(...sizes) : null };
    }),
  );
  const link = ({ passage, change }) =>
    el("a", { href: changedAddress({ at: placeOf(passage) }) }, own(wordOf(change)));
  const times = ({ change }) => [
    wordTimeline([change], pair),
    SIDES.filter((side) => !isTimed(change, side)).map((side) =>
      el("p", {}, sideName(side), ". ", timingCell(change, side, pair)),
    ),
  ];
  const table = [
    shortColumn("Word", ({ change }) => wordOf(change), link),
    numberColumn("Line", ({ passage }) => passage.left_line, ({ passage }) => passage.left_line),
    numberColumn("Shift, ms", (word) => word.shift),
    { label: "Both intervals", show: times, style: "drawn" },
    shortColumn("Difference", null, ({ change }) => timingDifference(change).join(", ")),
  ];
  const threshold = count(DATA.options.review_threshold_ms);
  return (
    words.length > 0 && [
      el("h2", {}, "Words by shift"),
      muted(
        isWhole
          ? `Every shift over ${threshold} ms, the pair's largest in any case, and words that were not compared. `
          : "The passages with the largest shifts. ",
        code("tokens.parquet"),
        " has every word.",
      ),
      dataTable(table, words, {
        noun: "words",
        size: 10,
        sortedBy: [2, -1],
        kinds: ({ change }) => VIEW.kinds(change),
      }),
    ]
  );
}

/** Also those that neither side times, which are no differences. */
function uncomparedWords({ result }) {
  const lines = SIDES.flatMap((side) =>
    Object.entries(result[`${side}_timing_states`])
      .filter(([name, words]) => name !== "timed" && words > 0)
      .map(([name, words]) => [plural(words, "word"), " of ", sideName(side), `: ${why(name)}.`]),
  );
  const items = lines.map((line) => el("li", {}, line));
  return items.length > 0 && part("Not compared", el("ul", { class: "uncompared" }, items));
}

function barName(centre) {
  const reach = POOLED.shift_histogram.centres_ms.at(-1);
  return (centre === reach ? "≥" : centre === -reach ? "≤" : "") + signed(centre);
}

function shiftHistogram({ centres_ms: centres, boundaries }) {
  const reach = centres.at(-1);
  const bars = centres.map((centre, at) => ({
    value: boundaries[at],
    title: `${barName(centre)} ms: ${count(boundaries[at])}`,
    label: centre % (reach / 2) === 0 && barName(centre),
    noted: Math.abs(centre) === reach,
    href: examplesHref(`shift\t${centre}`),
  }));
  return columnChart(bars, {
    tick: count,
    leastStep: 1,
    caption:
      `Word starts and ends by their shift, to the nearest ${centres[1] - centres[0]} ms. ` +
      `Above zero, ${LABELS.right} is later. The two outermost bars take all beyond them. ` +
      "A bar leads to examples.",
  });
}

function alignmentStatistics() {
  const tolerances = Object.keys(MODE.rates).flatMap((name) => name.match(/(?<=^within_).*/) ?? []);
  const quantiles = { median_ms: "Median", p95_ms: "95th percentile", max_ms: "Largest" };
  const stateColumn = (side) =>
    numberColumn(LABELS[side], null, (name) => [
      examplesLink(
        `${side}_${name}`,
        count(POOLED[`${side}_${name}`]),
        `${TIMING_STATES[name][0]} in ${LABELS[side]}`,
      ),
      el("small", {}, formatValue(POOLED[`${side}_${name}_rate`])),
    ]);
  const stateCell = (name) => [
    TIMING_STATES[name][0],
    el("small", {}, `${capital(why(name))} (`, code(name), ")."),
  ];
  return [
    POOLED.boundaries > 0
      ? part(`Shifts, ${LABELS.right} minus ${LABELS.left}`, shiftHistogram(POOLED.shift_histogram))
      : notice("No word is timed on both sides, so there are no times to compare."),
    columns(
      part(
        "Boundaries by tolerance",
        plainTable(
          [
            shortColumn("Within", spaced),
            pooledColumn("Of those compared", (ms) => MODE.rates[`within_${ms}`]),
            pooledColumn("Recall", (ms) => MODE.rates[`recall_${ms}`]),
          ],
          tolerances,
        ),
      ),
      part(
        "Distance between the sides, in ms",
        plainTable(
          [
            shortColumn("Distance", (key) => quantiles[key]),
            ...ENDS.map((end) => numberColumn(capital(end), (key) => POOLED[`${end}_deltas`][key])),
          ],
          Object.keys(quantiles),
        ),
        pooledCounts({
          left_order_violations: sideLabel("Out of order", "left"),
          right_order_violations: sideLabel("Out of order", "right"),
        }),
        muted(
          "A word is out of order if it starts or ends earlier than the speaker's word before it does.",
        ),
      ),
    ),
    part(
      "Words by timing state",
      plainTable(
        [textColumn("State", null, stateCell), ...SIDES.map(stateColumn)],
        Object.keys(POOLED.left_timing_states),
      ),
    ),
  ];
}

Object.assign(VIEW, {
  statistics: alignmentStatistics,
  pairSection: (given) => [uncomparedWords(given), wordsByShift(given)],
  detail: (passage, pair) => wordTimeline(passage.changes.slice(0, MOST_CHANGES), pair),
  hint: `A shift is ${LABELS.right} minus ${LABELS.left}.`,
  marks: { substitution: MARKS.substitution, deletion: MARKS.deletion },
  kinds: (change) => change.differences.map((name) => TIMING_KINDS[name]),
  cell: timingCell,
  difference: timingDifference,
  topicTitle: (name, centre) =>
    name === "shift" ? `A start or end shifted by about ${barName(Number(centre))} ms` : null,
});
