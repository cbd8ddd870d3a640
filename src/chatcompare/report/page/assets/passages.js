// Differing utterances, side by side.

const MODE = DATA.mode;
const HEADLINE = MODE.headline.map((name) => MODE.rates[name]);
const MARKS = {
  substitution: "differs",
  deletion: "only on the left",
  insertion: "only on the right",
};
const MOST_CHANGES = 200; // Of one utterance; more would stall the browser.

const UNSPACED = `[ーｰ${"Han Hiragana Katakana Bopomofo Yi Thai Lao Khmer Myanmar Tibetan"
  .split(" ")
  .map((script) => `\\p{Script=${script}}`)
  .join("")}]`;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");

/** Words keep their spaces; characters that were split off only for scoring are joined again. */
const gap = (before, after, unit) =>
  unit && unit !== "word" && STARTS_UNSPACED.test(before) && STARTS_UNSPACED.test(after) ? "" : " ";

const markOf = (change) =>
  change.left_at == null ? "insertion" : change.right_at == null ? "deletion" : "substitution";
const axisLabel = (axis) => MODE.rates[`${axis}_agreement`]?.label.replace(/ agreement$/, "");

function kindsOf(change) {
  if (!change.differences) return [MARKS[change.kind]];
  const kinds = change.differences.map((name) => axisLabel(name) ?? spaced(name));
  return kinds.length ? kinds : ["Annotation"];
}

function markedWords(passage, side, unit) {
  const words = passage[`${side}_context`].split(" ");
  const marks = new Map(passage.changes.map((change) => [change[`${side}_at`], markOf(change)]));
  const line = el("p", { class: "words", dir: "auto" });
  let holder = line;
  words.forEach((word, at) => {
    const kind = marks.get(at);
    // In transcription a run of like changes reads best as one; elsewhere each has its own row.
    const continues = at > 0 && kind === marks.get(at - 1) && (unit || !kind);
    if (at) (continues ? holder : line).append(gap(words[at - 1], word, unit));
    if (!continues) {
      holder = kind ? line.appendChild(el("mark", { class: kind, title: MARKS[kind] })) : line;
    }
    holder.append(word);
  });
  line.normalize();
  return line;
}

function passageSide(passage, side, unit) {
  const [speaker, line, time, context] = ["speaker", "line", "time_ms", "context"].map(
    (key) => passage[`${side}_${key}`],
  );
  return el(
    "div",
    { class: `side ${side}` },
    el(
      "p",
      { class: "place" },
      capital(side),
      speaker && [" · ", el("b", {}, own(speaker))],
      line && ` · ${context ? "line" : "near line"} ${line}`,
      time && ` · ${mediaSpan(...time)}`,
    ),
    context
      ? markedWords(passage, side, unit)
      : el("p", { class: "words muted" }, el("i", {}, "Not on this side")),
  );
}

const markedIf = (differs, content) => (differs ? el("mark", {}, content) : content);
const state = (text) => el("i", { class: "muted" }, text);
const UNANALYSED = {
  no_main_token: "no such word",
  absent: "no %mor",
  misaligned: "%mor does not fit",
};

function chunkHead(head, index) {
  return [index ? "~" : "", head ? own(head) : el("i", {}, "root")];
}

function analysisCell(change, side) {
  const { state: name, mor, relation, heads } = change[`${side}_analysis`];
  if (name in UNANALYSED) return state(UNANALYSED[name]);
  const differs = (...axes) => axes.some((axis) => change.differences.includes(axis));
  return [
    markedIf(differs("lemma", "pos", "feature_set", "clitic_chunk"), code(mor)),
    " · ",
    relation == null
      ? state("no usable %gra")
      : [
          markedIf(differs("relation"), code(relation)),
          " → ",
          markedIf(differs("dependency_head"), el("span", {}, ...heads.flatMap(chunkHead))),
        ],
  ];
}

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

function changeTable(changes) {
  const [cell, difference] =
    MODE.name === "align" ? [timingCell, timingDifference] : [analysisCell, kindsOf];
  const word = (change) =>
    [...new Set([change.text, change.left_text, change.right_text])]
      .filter(Boolean)
      .map((text, at) => [at > 0 && " / ", own(text)]);
  const table = plainTable(
    [
      { label: "Word", show: word },
      ...SIDES.map((side) => ({ label: capital(side), show: (change) => cell(change, side) })),
      { label: "Difference", show: (change) => difference(change).join(", ") },
    ],
    changes.slice(0, MOST_CHANGES),
  );
  const shown = { items: changes.slice(0, MOST_CHANGES), total: changes.length };
  return [table, omitted(shown, "differing words of this utterance", "summary.csv")];
}

/** `unit` is given for transcription only. */
function passageView(passage, unit) {
  return el(
    "article",
    { class: "passage" },
    el(
      "div",
      { class: "sides" },
      SIDES.map((side) => passageSide(passage, side, unit)),
    ),
    MODE.name !== "transcribe" && changeTable(passage.changes),
  );
}

function legend() {
  const kinds = MODE.name === "align" ? ["substitution"] : Object.keys(MARKS);
  const hint = {
    transcribe: "Words appear as scored: in lower case, without CHAT marks.",
    morphotag: "An analysis is its %mor item, then its relation → its head.",
    align: "A shift is right minus left.",
  }[MODE.name];
  return el(
    "p",
    { class: "legend" },
    kinds.map((kind) => el("mark", { class: kind }, MARKS[kind])),
    el("span", { class: "muted" }, hint),
  );
}

function passageList(passages, unit) {
  const body = el("div");
  const joined = (context) =>
    context
      .split(" ")
      .map((word, at, all) => (at ? gap(all[at - 1], word, unit) : "") + word)
      .join("");
  const text = (passage) =>
    SIDES.flatMap((side) => [
      passage[`${side}_speaker`],
      `line ${passage[`${side}_line`]}`,
      joined(passage[`${side}_context`]),
      ...passage.changes.flatMap((change) => [
        change[`${side}_analysis`]?.mor,
        change[`${side}_analysis`]?.relation,
      ]),
    ]).join("\n");
  return pagedList({
    items: passages,
    noun: "differences",
    size: 40,
    body,
    text,
    kinds: (passage) => passage.changes.flatMap(kindsOf),
    draw: (shown) => body.replaceChildren(...shown.map((passage) => passageView(passage, unit))),
  }).node;
}
