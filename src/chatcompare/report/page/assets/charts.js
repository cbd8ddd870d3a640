// Inline SVG. Widths are percentages, so that text keeps its size on a narrow screen.

const percent = (fraction) => `${100 * fraction}%`;
const tooltip = (text) => svg("title", {}, text);
const chart = (content, caption) => el("figure", {}, content, el("figcaption", {}, caption));

/** Rows of `{label, value, noted, text}`, with a dashed line at `reference`. */
function barChart(rows, { reference, top, unit, caption }) {
  const sizes = [reference ?? 0, ...rows.map((row) => row.value)].map(Math.abs);
  top = Math.max(top ?? 0, ...sizes) || 1;
  const x = percent(Math.abs(reference) / top);
  const line = ({ label, value, noted, text = formatValue(value, unit) }) => [
    el("span", { class: "label" }, label),
    svg(
      "svg",
      { width: "100%", height: 24, "aria-hidden": "true" },
      svg("rect", { class: "track", y: 5, width: "100%", height: 14 }),
      svg("rect", {
        class: noted ? "bar noted" : "bar",
        y: 5,
        width: percent(Math.abs(value) / top),
        height: 14,
      }),
      reference != null && svg("line", { class: "reference", x1: x, x2: x, y1: 0, y2: 24 }),
    ),
    el("span", { class: "number" }, noted && [tag(noted), " "], text),
  ];
  return chart(el("div", { class: "bars" }, rows.map(line)), caption);
}

/** Round numbers from zero to at least `highest`. */
function ticks(highest, leastStep) {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest / 4, leastStep)));
  const step = power * [1, 2, 5, 10].find((each) => each * power * 4 >= highest);
  return Array.from({ length: Math.max(Math.ceil(highest / step), 1) + 1 }, (_, at) => at * step);
}

/** Upright bars of `{value, title, label, noted, href}`; a `label` goes under its bar. */
function columnChart(bars, { tick, leastStep, reference, caption }) {
  const height = 190;
  const levels = ticks(Math.max(...bars.map((bar) => bar.value)), leastStep);
  const y = (value) => height * (1 - value / levels.at(-1));
  const across = (style, value) =>
    svg("line", { class: style, x1: 0, x2: "100%", y1: y(value), y2: y(value) });
  const level = (value) => [
    across("grid", value),
    svg("text", { x: -6, y: y(value) + 4, "text-anchor": "end" }, tick(value)),
  ];
  const column = ({ value, title, label, noted, href }, at) => {
    const size = value && Math.max(height - y(value), 1);
    const place = { x: percent((at + 0.08) / bars.length), width: percent(0.84 / bars.length) };
    const bar = { ...place, class: noted ? "bar noted" : "bar", y: height - size, height: size };
    return [
      svg(
        href ? "a" : "g",
        { href, "aria-label": href && title },
        tooltip(title),
        // A low bar would be too small to click.
        href && svg("rect", { ...place, class: "target", height }),
        svg("rect", bar),
      ),
      label &&
        svg(
          "text",
          { x: percent((at + 0.5) / bars.length), y: height + 17, "text-anchor": "middle" },
          label,
        ),
    ];
  };
  const plot = svg(
    "svg",
    { width: "100%", height: height + 26, role: "group", "aria-label": caption },
    levels.map(level),
    bars.map(column),
    reference != null && across("reference", reference),
  );
  return chart(el("div", { class: "plot" }, plot), caption);
}

/**
 * `counts[row][column]`, shaded by the share of the row. The first `tags` labels are single tags.
 * `hrefOf(row, column)` is where a cell leads, if anywhere.
 */
function matrixChart(labels, counts, { tags, corner, hrefOf, describe, caption }) {
  const [width, height, left] = [44, 25, 125];
  const longest = Math.max(...labels.map((label) => [...label].length));
  const isLevel = longest <= 4; // Longer labels of columns are slanted.
  const top = Math.min(Math.max(20 + 6 * longest, 42), 100);
  const short = (text) => ([...text].length > 14 ? `${[...text].slice(0, 13).join("")}…` : text);
  const compact = new Intl.NumberFormat("en-US", { notation: "compact" });
  const cell = (times, row, column) => {
    const box = { x: left + column * width, y: top + row * height, width, height };
    const strength = 0.12 + 0.7 * Math.sqrt(times / sum(counts[row]));
    const href = times > 0 && hrefOf(row, column);
    const title = `${describe(labels[row], labels[column])}: ${count(times)}`;
    return [
      svg("rect", { ...box, class: "frame" }),
      times > 0 &&
        svg(
          href ? "a" : "g",
          { href, "aria-label": href && title },
          tooltip(title),
          svg("rect", {
            ...box,
            class: row === column && row < tags ? "agrees" : "differs",
            opacity: strength,
          }),
          svg(
            "text",
            { x: box.x + width / 2, y: box.y + 17, "text-anchor": "middle" },
            times < 100000 ? String(times) : compact.format(times),
          ),
        ),
    ];
  };
  const outline = (_, at) =>
    svg("rect", { class: "diagonal", x: left + at * width, y: top + at * height, width, height });
  const axes = (label, at) =>
    [
      { x: left - 6, y: top + at * height + 17, "text-anchor": "end" },
      {
        transform: `translate(${left + (at + 0.5) * width} ${top - 6}) rotate(${isLevel ? 0 : -50})`,
        "text-anchor": isLevel && "middle",
      },
    ].map((place) => svg("text", place, tooltip(label), short(label)));
  const size = {
    width: left + labels.length * width + 50,
    height: top + labels.length * height + 4,
  };
  const plot = svg(
    "svg",
    {
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      class: "matrix fitted",
      role: "group",
      "aria-label": corner.join(" against "),
    },
    corner.map((text, at) =>
      svg(
        "text",
        { x: left - 6, y: top - 8 - 16 * at, "text-anchor": "end", "font-weight": 700 },
        `${short(text)} ${"↓→"[at]}`,
      ),
    ),
    counts.map((line, row) => line.map((times, column) => cell(times, row, column))),
    labels.slice(0, tags).map(outline),
    labels.map(axes),
  );
  return chart(plot, caption);
}
