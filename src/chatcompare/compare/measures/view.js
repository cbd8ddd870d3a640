// What the page shows of `measures`.

// In the order of a row of `sample_points`, after its role.
const MEASURES = [
  { name: "utterances", key: "utterances", label: "Utterances", digits: 0 },
  { name: "words", key: "words", label: "Words", digits: 0 },
  { name: "mlu", key: "mlu", label: "MLU", digits: 2 },
  { name: "different_words", key: "different_words", label: "Different words", digits: 0 },
  { name: "intelligible", key: "intelligible_rate", label: "Intelligible utterances", digits: 1 },
].map((measure, at) => ({ ...measure, at: 1 + 2 * at, isRate: measure.key.endsWith("_rate") }));
const MLU_FIRST = [...MEASURES].sort((a, b) => (b.name === "mlu") - (a.name === "mlu"));

function measureText({ isRate, digits }, value, extraDigits = 0) {
  if (value == null) return "–";
  return isRate ? `${fixed(100 * value, digits)}%` : fixed(value, digits || extraDigits);
}

/** Round numbers that enclose the values. */
function enclosingTicks(values, leastStep) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const step = ticks(high - low, leastStep)[1];
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  const margin = first === last ? 1 : 0;
  return Array.from(
    { length: last - first + 1 + 2 * margin },
    (_, at) => (first - margin + at) * step,
  );
}

function blandAltmanPlot(measure, rows, pooled) {
  const points = rows
    .map((row) => ({ role: row[0], left: row[measure.at], right: row[measure.at + 1] }))
    .filter(({ left, right }) => left != null && right != null)
    .map((point) => ({ ...point, x: (point.left + point.right) / 2, y: point.right - point.left }));
  if (!points.length) return part(measure.label, muted("No speaker has it on both sides."));
  const [bias, lower, upper] = ["mean_difference", "lower_limit", "upper_limit"].map(
    (figure) => pooled[MODE.rates[`${measure.name}_${figure}`].key],
  );
  const lines = [bias, lower, upper].filter((value) => value != null);
  const leastStep = measure.isRate ? 0.01 : measure.digits ? 0.1 : 1;
  const xs = enclosingTicks(
    points.map(({ x }) => x),
    leastStep,
  );
  const ys = enclosingTicks([0, ...lines, ...points.map(({ y }) => y)], leastStep);
  const height = 170;
  const fraction = (value, levels) => (value - levels[0]) / (levels.at(-1) - levels[0]);
  const x = (value) => percent(fraction(value, xs));
  const y = (value) => height * (1 - fraction(value, ys));
  const tick = (value) => (measure.isRate ? `${Math.round(100 * value)}%` : count(value || 0));
  const across = (style, value) =>
    svg("line", { class: style, x1: 0, x2: "100%", y1: y(value), y2: y(value) });
  const dot = (point) => {
    const isOutside = lower != null && (point.y < lower - 1e-4 || point.y > upper + 1e-4);
    const values = SIDES.map((side) => `${LABELS[side]} ${measureText(measure, point[side])}`);
    return svg(
      "circle",
      {
        class: isOutside ? "bar noted" : "bar",
        cx: x(point.x),
        cy: y(point.y),
        r: 3.5,
        opacity: 0.7,
      },
      tooltip(`${point.role}: ${values.join(", ")}`),
    );
  };
  const caption =
    `Up: ${LABELS.right} minus ${LABELS.left}. Across: their mean. ` +
    `Mean difference ${measureText(measure, bias, 1)}` +
    (lower == null
      ? "."
      : `, limits ${[lower, upper].map((each) => measureText(measure, each, 1)).join(" to ")}.`);
  const plot = svg(
    "svg",
    {
      width: "100%",
      height: height + 26,
      role: "img",
      "aria-label": `${measure.label}. ${caption}`,
    },
    ys.map((value) => [
      across("grid", value),
      svg("text", { x: -8, y: y(value) + 4, "text-anchor": "end" }, tick(value)),
    ]),
    xs.map((value) =>
      svg("text", { x: x(value), y: height + 19, "text-anchor": "middle" }, tick(value)),
    ),
    lines.map((value) => across("reference", value)),
    points.map(dot),
  );
  return part(measure.label, chart(el("div", { class: "plot" }, plot), caption));
}

function agreementTable(pooled) {
  const value = (measure, figure) => pooled[MODE.rates[`${measure.name}_${figure}`].key];
  const withInterval = (label, figure, format) =>
    numberColumn(label, null, (measure) => [
      format(measure, value(measure, figure)),
      el(
        "small",
        {},
        pooled[`${measure.name}_${figure}_interval`]
          ?.map((end) => format(measure, end))
          .join(" to "),
      ),
    ]);
  const inItsUnit = (measure, each) => measureText(measure, each, 1);
  return plainTable(
    [
      shortColumn("Measure", null, (measure) => measure.label),
      numberColumn("Speakers", null, (measure) => count(pooled[`${measure.name}_speakers`])),
      ...SIDES.map((side) =>
        numberColumn(`Mean, ${LABELS[side]}`, null, (measure) =>
          inItsUnit(measure, value(measure, `${side}_mean`)),
        ),
      ),
      withInterval("Mean difference", "mean_difference", inItsUnit),
      withInterval("Lower limit", "lower_limit", inItsUnit),
      withInterval("Upper limit", "upper_limit", inItsUnit),
      withInterval("ICC(2,1)", "icc", (_, each) => formatValue(each, "number")),
    ],
    MLU_FIRST,
  );
}

function measuresStatistics() {
  const points = POOLED.sample_points.items;
  if (!points.length) return [notice("No speaker has a language sample on both sides.")];
  const roles = POOLED.by_role.items.filter((role) => role.words_speakers > 0);
  const choices = [{ ...POOLED, label: null }, ...(roles.length > 1 ? roles : [])];
  const chooser = el(
    "select",
    { "aria-label": "Role", change: draw },
    choices.map(({ label }, at) => el("option", { value: at }, label ?? "All speakers")),
  );
  const content = el("div");
  function draw() {
    const pooled = choices[chooser.value];
    const rows = points.filter(([role]) => pooled.label === null || role === pooled.label);
    const shown =
      rows.length < pooled.words_speakers
        ? `They have ${count(rows.length)} of the ${count(pooled.words_speakers)} speakers: those who differ most, and an even selection. `
        : "";
    content.replaceChildren(
      agreementTable(pooled),
      muted(
        "In these Bland-Altman plots a point is a speaker, and the dashed lines are the mean difference and its 95% limits. ",
        shown,
      ),
      columns(MLU_FIRST.map((measure) => blandAltmanPlot(measure, rows, pooled))),
    );
  }
  draw();
  return [choices.length > 1 && el("div", { class: "controls" }, chooser), content];
}

function speakerMeasures({ result }) {
  const speakers = (row) => SIDES.map((side) => row[`${side}_speaker`] ?? "–").join(" / ");
  const both = (measure) =>
    numberColumn(measure.label, null, ({ metrics }) => {
      const [left, right] = SIDES.map((side) => metrics[`${side}_${measure.key}`]);
      return markedIf(
        left !== right,
        `${measureText(measure, left)} / ${measureText(measure, right)}`,
      );
    });
  return part(
    `Measures: ${LABELS.left} / ${LABELS.right}`,
    plainTable(
      [shortColumn("Speaker", null, (row) => own(speakers(row))), ...MLU_FIRST.map(both)],
      result.speaker_agreements,
    ),
  );
}

const measureOf = (change) => MEASURES.find(({ key }) => key === change.kind);

function differingMeasures({ changes }) {
  const values = (change) =>
    SIDES.map((side) =>
      measureText(measureOf(change), change[`${side}_value`] && Number(change[`${side}_value`])),
    );
  const entries = changes.map((change) => [measureOf(change).label, values(change).join(" / ")]);
  return el("div", { class: "note" }, figures(entries));
}

Object.assign(VIEW, {
  statistics: measuresStatistics,
  pairSection: speakerMeasures,
  kinds: (change) => [measureOf(change).label],
  detail: differingMeasures,
  cell: null,
  marks: {},
  hint: "Each lists the measures that differ for a pair of speakers.",
});
