// What the page shows of `diarize`.

const ERROR_KINDS = ["missed", "false_alarm", "confusion"];
const ZOOM_SECONDS = [600, 120, 30];
const FINEST_STEP_MS = 10;

const seconds = (ms) => `${count(Math.round(ms / 100) / 10)} s`;

function diarizationStatistics() {
  if (POOLED.der_rate == null) return [notice("No speaker time was scored.")];
  const bars = ERROR_KINDS.map((kind) => ({
    label: examplesLink(`${kind}_ms`, MODE.rates[kind].label, MODE.rates[kind].label),
    value: POOLED[`${kind}_rate`],
    text: `${formatValue(POOLED[`${kind}_rate`])}, ${seconds(POOLED[`${kind}_ms`])}`,
  }));
  const caption = `Each is a share of the speaker time of ${LABELS.left}. Together they are the DER.`;
  const sideColumn = (side) => numberColumn(LABELS[side], null, (row) => row.of(side));
  const counted = (name) => (side) => count(POOLED[`${side}_${name}`]);
  return [
    columns(
      part("The parts of DER", barChart(bars, { top: POOLED.der_rate, caption })),
      part(
        "What each side has",
        plainTable(
          [shortColumn("", null, (row) => row.label), ...SIDES.map(sideColumn)],
          [
            { label: "Speaker time", of: (side) => seconds(POOLED[`${side}_speech_ms`]) },
            { label: "Speakers, in all files", of: counted("speakers") },
            { label: "Utterances with no bullet", of: counted("untimed_utterances") },
            { label: "Files with no bullets", of: counted("files_without_bullets") },
          ],
        ),
      ),
    ),
  ];
}

/** `lengths` are silences and turns in alternation. */
function turnSpans(lengths, stepMs, style) {
  const spans = [];
  for (let at = 0, end = 0; at < lengths.length; at += 2) {
    const start = end + lengths[at] * stepMs;
    end = start + lengths[at + 1] * stepMs;
    spans.push({ start, end, style });
  }
  return spans;
}

/** Partners are next to each other, and those who speak most come first. */
function speakerLanes(turns, speakerMap) {
  const lane = (side, name) => ({
    label: [own(name), " ", el("span", { class: "muted" }, sideName(side))],
    spans: turnSpans(
      Object.hasOwn(turns[side], name) ? turns[side][name] : [],
      turns.step_ms,
      side,
    ),
  });
  const partnered = { left: Object.keys(speakerMap), right: Object.values(speakerMap) };
  const alone = (side) =>
    Object.keys(turns[side]).filter((each) => !partnered[side].includes(each));
  const speech = (lanes) => sum(lanes[0].spans.map(({ start, end }) => end - start));
  return [
    Object.entries(speakerMap).map(([left, right]) => [lane("left", left), lane("right", right)]),
    ...SIDES.map((side) => alone(side).map((name) => [lane(side, name)])),
  ].flatMap((groups) => groups.sort((a, b) => speech(b) - speech(a)).flat());
}

function errorLanes(passages) {
  return ERROR_KINDS.map((kind) => ({
    label: MODE.rates[kind].label,
    spans: passages
      .filter((each) => each.changes[0].kind === kind)
      .map(({ left_time_ms: [start, end] }) => ({ start, end, style: "noted" })),
  }));
}

function pairTimeline({ pair, result, passages, isWhole }) {
  const turns = pair.for_view;
  if (!turns) return null;
  const lanes = speakerLanes(turns, result.speaker_map);
  const length = lanes.reduce((most, { spans }) => Math.max(most, spans.at(-1)?.end ?? 0), 0);
  if (!length) return null;
  if (turns.windows_ms) {
    lanes.push({
      label: "In scope",
      spans: turns.windows_ms.map(([start, end]) => ({ start, end })),
    });
  }
  // Lanes with only the first errors would pass the rest of the recording off as right.
  if (isWhole && result.totals.der_rate != null) lanes.push(...errorLanes(passages));
  const caption =
    "Each speaker's turns, with their partner's beneath them." +
    (isWhole ? " The errors are those in the list below." : "") +
    (turns.step_ms > FINEST_STEP_MS
      ? ` Turns are drawn to the nearest ${seconds(turns.step_ms)}.`
      : "");

  const widths = ZOOM_SECONDS.map((each) => each * 1000).filter(
    (ms) => ms < length && ms >= 40 * turns.step_ms,
  );
  const option = (ms, text) => el("option", { value: ms }, text);
  const zoom = el(
    "select",
    { "aria-label": "Length shown", change: draw },
    option(length, "Whole recording"),
    widths.map((ms) => option(ms, ms < 60000 ? seconds(ms) : `${ms / 60000} min`)),
  );
  const position = el("input", {
    type: "range",
    max: 1000,
    value: 0,
    "aria-label": "Position",
    input: draw,
  });
  const drawing = el("div");
  function draw() {
    const width = Number(zoom.value);
    const start = Math.round(((length - width) * position.value) / 1000);
    position.disabled = width === length;
    drawing.replaceChildren(timeline(lanes, { start, end: start + width, pair, caption }));
  }
  draw();
  const controls = widths.length > 0 && el("div", { class: "controls" }, zoom, position);
  return part("Who spoke when", controls, drawing);
}

function errorSummary({ changes: [change], left_time_ms: [start, end] }, pair) {
  const text = `${MODE.rates[change.kind].label} for ${count(end - start)} ms, ${mediaSpan(start, end)} `;
  return el("p", { class: "note" }, text, playButton(pair, start, end));
}

Object.assign(VIEW, {
  statistics: diarizationStatistics,
  pairSection: pairTimeline,
  detail: errorSummary,
  cell: null,
  marks: {},
  hint: "Each is a stretch of time in which one speaker is missed, added or taken for another.",
});
