// Differing utterances, side by side.

const MODE = DATA.mode;
const HEADLINE = MODE.headline.map((name) => MODE.rates[name]);
const MARKS = {
  substitution: "differs",
  deletion: "only on the left",
  insertion: "only on the right",
};
// A mode's own script replaces any of these.
const VIEW = {
  statistics: () => null, // A section of the overview.
  hint: "", // Stands beside the legend.
  marks: Object.keys(MARKS), // Those in the legend.
  kinds: (change) => [spaced(change.kind)], // What the list can be filtered by.
  // A side's cell in the table of a passage's changes. With null, the marked words say it all.
  cell: (change, side) => own(change[`${side}_value`] ?? change[`${side}_text`] ?? ""),
  difference: (change) => VIEW.kinds(change),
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

function changeTable(changes) {
  const { cell, difference } = VIEW;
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
    VIEW.cell && changeTable(passage.changes),
  );
}

function legend() {
  return el(
    "p",
    { class: "legend" },
    VIEW.marks.map((kind) => el("mark", { class: kind }, MARKS[kind])),
    el("span", { class: "muted" }, VIEW.hint),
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
      ...passage.changes.map((change) => change[`${side}_value`]),
    ]).join("\n");
  return pagedList({
    items: passages,
    noun: "differences",
    size: 40,
    body,
    text,
    kinds: (passage) => passage.changes.flatMap(VIEW.kinds),
    draw: (shown) => body.replaceChildren(...shown.map((passage) => passageView(passage, unit))),
  }).node;
}
