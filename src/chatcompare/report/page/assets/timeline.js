// Stretches of time, drawn one row above another.

/** Tab stops once in a row, which may have hundreds of spans. The arrows move along it. */
function onSpanKey(event, hear) {
  const span = event.currentTarget;
  const actions = {
    Enter: hear,
    " ": hear,
    ArrowLeft: () => span.previousElementSibling.focus(),
    ArrowRight: () => span.nextElementSibling?.focus(),
  };
  if (!(event.key in actions) || event.altKey) return;
  event.preventDefault();
  actions[event.key]();
}

/**
 * Rows of `{label, spans}` on one axis of time. A span is `{start, end, title, text, style}`.
 * With a `pair`, a span plays when it is clicked.
 */
function timeline(rows, { start, end, pair, caption } = {}) {
  const all = rows.flatMap((row) => row.spans);
  start ??= all.reduce((least, span) => Math.min(least, span.start), Infinity);
  end ??= all.reduce((most, span) => Math.max(most, span.end), start + 1);
  const fraction = (ms) => Math.min(Math.max((ms - start) / (end - start), 0), 1);
  const draw = (span, at) => {
    const title = span.title ?? mediaSpan(span.start, span.end);
    const hear = () => play(pair, span.start, span.end);
    const control = pair && {
      role: "button",
      tabindex: at ? -1 : 0,
      "aria-label": `Play ${title}`,
      click: hear,
      keydown: (event) => onSpanKey(event, hear),
    };
    const width = percent(Math.max(fraction(span.end) - fraction(span.start), 0.002));
    return svg(
      "svg",
      { class: `span ${span.style ?? ""}`, x: percent(fraction(span.start)), width, ...control },
      tooltip(title),
      svg("rect", { y: 2, width: "100%", height: 18 }),
      span.text && svg("text", { x: 3, y: 15 }, span.text),
    );
  };
  const line = ({ label, spans }) => [
    el("span", { class: "label" }, label),
    svg(
      "svg",
      { width: "100%", height: 22 },
      svg("rect", { class: "track", y: 2, width: "100%", height: 18 }),
      spans.filter((span) => span.end >= start && span.start <= end).map(draw),
    ),
  ];
  const ends = [start, end].map((ms) => el("span", {}, mediaTime(ms)));
  const axis = [el("span"), el("span", { class: "axis" }, ends)];
  return all.length > 0 && chart(el("div", { class: "timeline" }, rows.map(line), axis), caption);
}
