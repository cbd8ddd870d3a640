// The sections of a run's page.

const LEAD = HEADLINE[0];
const DIVERGENT_FIRST = LEAD.is_agreement ? 1 : -1;
const SIZE = MODE.row_figures[0];
const CHARTED_PAIRS = 15;

const statusOf = (pair) =>
  pair.reason
    ? "unpairable"
    : pair.heldOut
      ? "held out"
      : pair.suspect
        ? `suspect: ${spaced(pair.suspect.kind)}`
        : "included";

/** A pair's row has the counts of a ratio, which are shorter than its value. */
function rateOf(rate, row) {
  if (!row) return null;
  const figure = (name) => row[MODE.row_figures.indexOf(name)];
  if (!rate.numerator) return figure(rate.key);
  const [some, all] = [figure(rate.numerator), figure(rate.denominator)];
  return share(rate.complement ? all - some : some, all);
}

function firstLook(pairs) {
  const passagesOf = (pair) => DATA.evidence[pair.id]?.review.differences ?? [];
  const candidates = pairs.filter((pair) => !pair.heldOut && passagesOf(pair).length);
  const files = candidates.find((each) => !each.suspect) ?? candidates[0];
  if (!files) return null;
  const { outcome, review } = DATA.evidence[files.id];
  const pair = { ...files, ...review, unit: outcome.result.totals.unit };
  const groups = groupedPassages(review.differences);
  const short = groups.filter((group) => group.length < 3);
  const shown = (short.length ? short : groups).slice(0, VIEW.cell ? 1 : 2);
  return section(
    "first-look",
    "A first look",
    muted(
      `From the ${plural(review.difference_count, "passage")} of `,
      pairLink(pair.id, pair.left),
      ", one of the most divergent pairs.",
    ),
    legend(),
    shown.map((group) => passageCard(group, pair, passageLink(pair, group[0]))),
  );
}

function suspectSection() {
  const suspects = POOLED.suspect_pairs;
  return (
    suspects.total > 0 &&
    section(
      "suspects",
      "Suspect pairs",
      notice(
        `${plural(suspects.total, "pair")} may not be comparable as given, and can move the figures a long way. `,
        "Nothing is dropped unless you hold it out.",
      ),
      omitted(suspects, "suspect pairs", "report.json"),
      dataTable(
        [
          textColumn(
            "Pair",
            (each) => each.left_artifact,
            (each) => pairLink(shortId(each.pair_id), each.left_artifact),
          ),
          shortColumn("Trouble", (each) => spaced(each.kind)),
          textColumn("Because", (each) => each.detail),
        ],
        suspects.items,
        { noun: "suspect pairs", key: "suspects", size: 10 },
      ),
      remedies(suspects.items.map((each) => each.kind)),
      el(
        "div",
        { class: "hold-out" },
        el("p", {}, "To hold these pairs out of the pooled figures:"),
        holdOutAdvice(suspects.items.map((each) => [each.left_artifact, suspectReason(each)])),
      ),
    )
  );
}

function rateCharts(pairs) {
  const { points, total } = DATA.curve;
  if (total < 2) return null;
  const [reference, unit] = [POOLED[LEAD.key], LEAD.unit];
  const bars = pairs
    .map((pair) => ({ pair, value: rateOf(LEAD, pair.row) }))
    .filter(({ pair, value }) => !pair.heldOut && value != null)
    .sort((a, b) => DIVERGENT_FIRST * (a.value - b.value))
    .slice(0, CHARTED_PAIRS)
    .map(({ pair, value }) => ({
      label: pairLink(pair.id, pair.left),
      value,
      noted: pair.suspect && "suspect",
    }));
  const dashes = `The dashed line is the pooled ${formatValue(reference, unit)}.`;
  const spread = POOLED[`${LEAD.name}_spread`];
  const curve = () =>
    columnChart(
      points.map(([rank, value], at) => ({
        value: Math.abs(value),
        title: `Rank ${count(rank)}: ${formatValue(value, unit)}`,
        label: [0, points.length >> 1, points.length - 1].includes(at) && count(rank),
      })),
      {
        reference: reference && Math.abs(reference),
        leastStep: 0.0001,
        tick: (value) => (unit === "rate" ? `${+(100 * value).toFixed(2)}%` : count(value)),
        caption: `The most divergent pair is first. ${dashes}`,
      },
    );
  return [
    columns(
      part(
        bars.length < total ? `${LEAD.label}: the most divergent pairs` : `${LEAD.label} by pair`,
        barChart(bars, { reference, unit, top: LEAD.is_agreement ? 1 : null, caption: dashes }),
      ),
      bars.length < total && part(`${LEAD.label}: all ${count(total)} pairs by rank`, curve()),
    ),
    el(
      "p",
      {},
      `The median pair has ${formatValue(spread.median, unit)}, and the middle half lie from `,
      `${formatInterval([spread.p25, spread.p75], unit)}.`,
      LEAD.numerator && " The pooled figure gives longer pairs more weight.",
    ),
  ];
}

function statusCell(pair) {
  const status = statusOf(pair);
  return [
    status === "included" ? el("span", { class: "muted" }, status) : tag(status),
    pair.hasWarnings && [" ", tag("warnings", true)],
    [explained(pair.reason), pair.heldOut].map((why) => why && el("small", {}, own(why))),
  ];
}

const definedRates = (isDefined) => HEADLINE.filter((rate) => rate === LEAD || isDefined(rate));

function evidenceNotice(compared) {
  const reviews = Object.values(DATA.evidence).map((each) => each.review);
  const cut = reviews.filter((each) => each.differences.length < each.difference_count).length;
  const lacks = [
    reviews.length < compared &&
      `the differences of ${plural(compared - reviews.length, "pair")} (it keeps the most divergent)`,
    cut > 0 && `some differences of ${plural(cut, "long pair")}`,
  ].filter(Boolean);
  return (
    lacks.length > 0 &&
    notice(
      `To stay small, this page leaves out ${lacks.join(", and ")}. `,
      "For any pair, run ",
      code("chatcompare review . FILE"),
      " in the run folder.",
    )
  );
}

function pairSection(pairs) {
  const total = sum(DATA.pairs.map((list) => list.total));
  const table = [
    textColumn(
      "Pair",
      (pair) => `${pair.left}\n${pair.right}`,
      (pair) => [
        pairLink(pair.id, pair.left),
        pair.right !== pair.left && el("small", {}, "with ", own(pair.right)),
      ],
    ),
    pairs.some((pair) => pair.group) && shortColumn("Group", (pair) => pair.group),
    numberColumn(MODE.size_label, (pair) => pair.row?.[0]),
    ...definedRates((rate) => pairs.some((pair) => rateOf(rate, pair.row) != null)).map((rate) =>
      rateColumn(rate.label, (pair) => rateOf(rate, pair.row), rate.unit),
    ),
    textColumn(
      "Status",
      (pair) => `${statusOf(pair)} ${explained(pair.reason)} ${pair.heldOut}`,
      statusCell,
    ),
  ].filter(Boolean);
  const lead = table.findIndex((column) => column.label === LEAD.label);
  return section(
    "pairs",
    "Pairs",
    rateCharts(pairs),
    el("h3", {}, "Table of pairs"),
    muted(
      "Open a pair to see its differences.",
      POOLED.held_out > 0 &&
        ` ${count(POOLED.held_out)} held out: compared, but in no pooled figure.`,
      POOLED.unpairable > 0 &&
        ` ${count(POOLED.unpairable)} unpairable: not compared, for the reason given.`,
    ),
    omitted({ items: pairs, total }, "pairs, most divergent first", "pairs.csv"),
    evidenceNotice(total - POOLED.unpairable),
    dataTable(table, pairs, {
      noun: "pairs",
      sortedBy: [lead, DIVERGENT_FIRST],
      kinds: (pair) => [statusOf(pair), ...(pair.hasWarnings ? ["read with warnings"] : [])],
    }),
  );
}

function breakdown(what) {
  const list = POOLED[`by_${what}`];
  // One folder or role that holds everything would only repeat the headline.
  if (list.total < (what === "group" ? 1 : 2)) return null;
  const name = (row) => examplesLink(cellTopic(`by_${what}`, row.label), own(row.label));
  return part(
    `By ${what}`,
    omitted(list, `${what}s`, "report.json"),
    dataTable(
      [
        textColumn(capital(what), (row) => row.label, name),
        numberColumn("Pairs", (row) => row.pairs),
        numberColumn(MODE.size_label, (row) => row[SIZE]),
        ...definedRates((rate) => list.items.some((row) => row[rate.key] != null)).map((rate) =>
          rateColumn(
            rate.label,
            (row) => row[rate.key],
            rate.unit,
            (row) => row[`${rate.name}_interval`],
          ),
        ),
      ],
      list.items,
      { noun: `${what}s`, size: 10 },
    ),
  );
}

function breakdownSection() {
  const parts = ["group", "folder", "role"].map(breakdown).filter(Boolean);
  return (
    parts.length > 0 &&
    section(
      "breakdowns",
      "Breakdowns",
      muted(
        "Pooled figures, each with its 95% interval where two or more pairs have it. ",
        "A name leads to examples, if there are differences.",
      ),
      parts,
    )
  );
}

function settingsSection() {
  const { method, resamples, seed } = POOLED.intervals;
  const shown = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value));
  return section(
    "settings",
    "Settings",
    muted(`Intervals: ${method}, ${count(resamples)} resamples, seed ${seed}.`),
    omitted(DATA.settings, "settings", "report.json"),
    plainTable(
      [shortColumn("Setting", ([name]) => name), textColumn("Value", ([, value]) => shown(value))],
      DATA.settings.items,
    ),
  );
}
