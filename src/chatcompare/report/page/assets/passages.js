// Differing utterances, side by side: the CHAT lines as written, and the words as scored.

const MOST_CHANGES = 200; // Of one utterance; more would stall the browser.
const MOST_PARTS = 30; // Passages in one card.

const UNSPACED = `[ーｰ${"Han Hiragana Katakana Bopomofo Yi Thai Lao Khmer Myanmar Tibetan"
  .split(" ")
  .map((script) => `\\p{Script=${script}}`)
  .join("")}]`;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, "u");

/** Words keep their spaces; characters that were split off only for scoring are joined again. */
const gap = (before, after, unit) =>
  unit && unit !== "word" && STARTS_UNSPACED.test(before) && STARTS_UNSPACED.test(after) ? "" : " ";

/** Names a passage in an address. */
const placeOf = (passage) => SIDES.map((side) => passage[`${side}_line`] ?? "").join("-");
/** A word of tokens.parquet that stands as an example. */
const isUnlisted = (change) => change.kind === "unlisted";

function markedWords(passage, side, unit) {
  const words = passage[`${side}_context`].split(" ");
  const markOf = (change) => (isUnlisted(change) ? "unlisted" : VIEW.mark(change));
  const marks = new Map(passage.changes.map((change) => [change[`${side}_at`], markOf(change)]));
  const line = el("p", { class: "words", dir: "auto" });
  let holder = line;
  words.forEach((word, at) => {
    const kind = marks.get(at);
    // With no table of changes, a run of like ones reads best as one.
    const continues = at > 0 && kind === marks.get(at - 1) && (!VIEW.cell || !kind);
    if (at) (continues ? holder : line).append(gap(words[at - 1], word, unit));
    if (!continues) {
      holder = kind ? line.appendChild(el("mark", { class: kind, title: VIEW.marks[kind] })) : line;
    }
    holder.append(word);
  });
  line.normalize();
  return line;
}

const hasSide = (passage, side) => Boolean(passage[`${side}_context`] || passage[`${side}_chat`]);

/** Passages that share an utterance go together, so that a split one is seen whole. */
function groupedPassages(passages) {
  const [groups, byLine] = [[], new Map()];
  for (const passage of passages) {
    const lines = SIDES.filter((side) => hasSide(passage, side) && passage[`${side}_line`]).map(
      (side) => `${side} ${passage[`${side}_line`]}`,
    );
    const earlier = lines.map((line) => byLine.get(line)).find((each) => each?.length < MOST_PARTS);
    const group = earlier ?? [];
    if (!earlier) groups.push(group);
    group.push(passage);
    for (const line of lines) byLine.set(line, group);
  }
  return groups;
}

/** The span of a line's bullets, if it ends in one. */
function bulletTime(chat) {
  const bullets = chat?.endsWith("•") ? [...chat.matchAll(/•(\d+)_(\d+)•/g)] : [];
  return bullets.length ? [Number(bullets[0][1]), Number(bullets.at(-1)[2])] : null;
}

/** A side's utterances in a group, each once and in order. */
function utterancesOf(group, side) {
  const found = new Map();
  for (const passage of group) {
    for (const [line, chat] of passage[`${side}_parts`] ?? []) {
      if (!found.has(line)) found.set(line, { line, chat, time: bulletTime(chat) });
    }
    if (!hasSide(passage, side)) continue;
    const [line, chat, speaker, time] = ["line", "chat", "speaker", "time_ms"].map(
      (key) => passage[`${side}_${key}`],
    );
    found.set(line, { line, chat, speaker, time: bulletTime(chat) ?? time });
  }
  return [...found.values()].sort((a, b) => a.line - b.line);
}

function writtenSide(group, side, pair) {
  const utterances = utterancesOf(group, side);
  const { [`${side}_line`]: near, [`${side}_speaker`]: who } = group[0];
  const written = ({ line, chat, speaker, time }) =>
    el(
      "div",
      { class: "utterance" },
      el(
        "p",
        { class: "place" },
        line && `line ${line}`,
        !chat && speaker && [" · ", el("b", {}, own(speaker))],
        time && [" · ", mediaSpan(...time), " ", playButton(pair, ...time)],
      ),
      chat && el("p", { class: "chat" }, VIEW.chat(chat, side)),
    );
  return el(
    "div",
    { class: `side ${side}` },
    el(
      "p",
      { class: "file" },
      el("b", {}, sideName(side)),
      " · ",
      own(pair[`${side}_converted`] ?? pair[side]),
      !utterances.length && [who && [" · speaker ", own(who)], near && ` · near line ${near}`],
    ),
    utterances.map(written),
  );
}

function scoredSide(passage, side, unit, isPart) {
  const line = isPart && hasSide(passage, side) && `, line ${passage[`${side}_line`]}`;
  return el(
    "div",
    { class: `side ${side}` },
    el("p", { class: "place" }, sideName(side), " as scored", line),
    passage[`${side}_context`]
      ? markedWords(passage, side, unit)
      : el("p", { class: "words" }, state("Not on this side")),
  );
}

function changeTable(changes, pair) {
  const wordsOf = (change) =>
    [...new Set([change.text, change.left_text, change.right_text])].filter(Boolean);
  const word = (change) => wordsOf(change).map((text, at) => [at > 0 && " / ", own(text)]);
  const difference = (change) =>
    isUnlisted(change) && !change.differences.length ? "" : VIEW.difference(change).join(", ");
  const shown = changes.slice(0, MOST_CHANGES);
  const table = plainTable(
    [
      shown.some((change) => wordsOf(change).length) && shortColumn("Word", null, word),
      ...SIDES.map((side) => shortColumn(LABELS[side], null, (c) => VIEW.cell(c, side, pair))),
      shortColumn("Difference", null, difference),
    ].filter(Boolean),
    shown,
  );
  const list = { items: shown, total: changes.length };
  return [table, omitted(list, "differing words of this utterance", "differences.csv")];
}

/** `link` leads to the card. `pair.unit` is there for transcription only. */
function passageCard(group, pair, link, isCurrent) {
  const sides = (style, draw) => el("div", { class: `sides ${style}` }, SIDES.map(draw));
  const scored = (passage) => [
    SIDES.some((side) => passage[`${side}_context`]) &&
      sides("scored", (side) => scoredSide(passage, side, pair.unit, group.length > 1)),
    VIEW.detail(passage, pair),
    VIEW.cell && changeTable(passage.changes, pair),
  ];
  return el(
    "article",
    { class: isCurrent ? "passage current" : "passage", tabindex: isCurrent && -1 },
    sides("written", (side) => writtenSide(group, side, pair)),
    group.map(scored),
    el("p", { class: "link" }, link),
  );
}

function legend() {
  return el(
    "p",
    { class: "legend" },
    Object.entries(VIEW.marks).map(([kind, meaning]) => el("mark", { class: kind }, own(meaning))),
    el("span", { class: "muted" }, VIEW.hint),
  );
}

/** Has what a search of the passages looks in. */
function passageText(passage, unit) {
  const joined = (context) =>
    context
      .split(" ")
      .map((word, at, all) => (at ? gap(all[at - 1], word, unit) : "") + word)
      .join("");
  return SIDES.flatMap((side) => [
    passage[`${side}_speaker`],
    `line ${passage[`${side}_line`]}`,
    passage[`${side}_chat`],
    joined(passage[`${side}_context`]),
    ...passage.changes.map((change) => VIEW.searched(change, side)),
  ]).join("\n");
}

function passageList(passages, pair) {
  const body = el("div");
  const isCurrent = (group) => group.some((passage) => placeOf(passage) === address().get("at"));
  const card = (group) => {
    const href = changedAddress({ at: placeOf(group[0]), "differences.page": null });
    return passageCard(group, pair, el("a", { href }, "Link to this"), isCurrent(group));
  };
  const kinds = (group) =>
    group.flatMap((passage) => passage.changes.filter((c) => !isUnlisted(c)).flatMap(VIEW.kinds));
  const groups = groupedPassages(passages);
  const list = pagedList({
    items: groups,
    noun: "differences",
    size: 30,
    body,
    isCurrent,
    text: (group) => group.map((passage) => passageText(passage, pair.unit)).join("\n"),
    filters: kindFilter("differences", kinds),
    draw: (shown) => {
      body.replaceChildren();
      for (const group of shown) body.append(card(group));
    },
  });
  const together = `Passages that share an utterance are shown together, which makes ${count(groups.length)}.`;
  return [groups.length < passages.length && muted(together), list.node];
}

/** Gives whether the address names a passage that is shown. */
function showCurrent() {
  const card = document.querySelector(".passage.current");
  card?.focus({ preventScroll: true });
  card?.scrollIntoView();
  return Boolean(card);
}
