// Starts the page of an L2 evaluation.

const CHARTED_PAIRS = 20;

function wordOf([file, pair, flags, [tagging, line, speaker]]) {
  const [language, surface, item, , , , relation] = tagging;
  return { file, pair, flags, line, speaker, language, surface, item, relation };
}

const inFileOrder = (a, b) => COLLATOR.compare(a.file, b.file) || a.line - b.line;
const WORDS = {
  flagged: DATA.flagged.items.map(wordOf).sort(inFileOrder),
  other: DATA.other.items.map(wordOf).sort(inFileOrder),
};
// The language pairs and flags, alone and together, of which each section has words.
const SHOWN = new Set(
  Object.entries(WORDS).flatMap(([id, words]) =>
    words.flatMap(({ pair, flags }) =>
      ["", ...flags].flatMap((flag) => [pair, ""].map((key) => [id, key, flag].join("\t"))),
    ),
  ),
);

/** Leads to a section's words of a language pair, with a flag, or both, if the page has any. */
function wordsLink(id, pair, flag, content) {
  const href = fragment({ [id]: "", [`${id}.pair`]: pair, [`${id}.filter`]: flag });
  return SHOWN.has([id, pair, flag].join("\t")) ? el("a", { href }, content) : content;
}

// The flag of the words that lower each rate. Any flag lowers the clean rate.
const GATED = { dispatch_rate: "L2Xxx", clean_rate: "" };

function verdictLink(pair) {
  const id = pair.clean_rate < 1 ? "flagged" : "other";
  const onlyDispatch = pair.verdict === "FAIL" && pair.clean_rate >= DATA.gates.clean;
  const verdict = tag(pair.verdict, pair.verdict !== "FAIL");
  return wordsLink(id, pair.key, onlyDispatch ? GATED.dispatch_rate : "", verdict);
}

function pairRateColumn([key, label]) {
  const value = (pair) => pair[key];
  const link = (pair) => wordsLink("flagged", pair.key, GATED[key], pair[`${key}_text`]);
  return key in GATED ? numberColumn(label, value, link) : rateColumn(label, value);
}

function gateChart(title, key, gate) {
  const rated = DATA.pairs.items
    .filter((pair) => pair[key] != null)
    .sort((a, b) => a[key] - b[key]);
  const bars = rated
    .slice(0, CHARTED_PAIRS)
    .map((pair) => ({
      label: wordsLink("flagged", pair.key, GATED[key], own(pair.key)),
      value: pair[key],
      text: pair[`${key}_text`],
      noted: pair[key] < gate && "below",
    }));
  const lowest = rated.length > bars.length ? ` These are the lowest ${bars.length}.` : "";
  return (
    bars.length > 0 &&
    part(
      title,
      barChart(bars, { reference: gate, top: 1, caption: `The dashed line is the gate.${lowest}` }),
    )
  );
}

function languagePairSection() {
  const { dispatch, clean } = DATA.gates;
  const rates = {
    dispatch_rate: "Dispatch",
    splice_rate: "Splice",
    clean_rate: "Clean",
    anomaly_rate: "Anomalies",
  };
  return section(
    "pairs",
    "Language pairs",
    muted(
      `A pair passes with a dispatch rate of at least ${fixed(100 * dispatch, 0)}% `,
      `and a clean rate of at least ${fixed(100 * clean, 0)}%.`,
    ),
    omitted(DATA.pairs, "language pairs", "per-pair.csv"),
    columns(
      gateChart("Dispatch rate", "dispatch_rate", dispatch),
      gateChart("Heuristic-clean rate", "clean_rate", clean),
    ),
    dataTable(
      [
        textColumn("Pair", (pair) => pair.key),
        shortColumn("Verdict", (pair) => pair.verdict, verdictLink),
        numberColumn("Files", (pair) => pair.files),
        numberColumn("@s words", (pair) => pair.words),
        ...Object.entries(rates).map(pairRateColumn),
        textColumn("Commonest POS", (pair) => pair.top_pos),
      ],
      DATA.pairs.items,
      { noun: "pairs", kinds: (pair) => [pair.verdict] },
    ),
  );
}

function countTable(what, noun, rows, total) {
  return plainTable(
    [
      shortColumn(what, null, ([name]) => wordsLink("flagged", "", name, spaced(name))),
      textColumn("Meaning", ([, , meaning]) => meaning),
      numberColumn(noun, ([, times]) => times),
      rateColumn("Share", ([, times]) => share(times, total)),
    ],
    rows,
  );
}

function wordSection(id, title, file) {
  const filters = [
    { name: "pair", all: "language pairs", kinds: (word) => [word.pair] },
    { name: "filter", all: "flags", kinds: (word) => word.flags },
  ];
  const table = [
    textColumn("File", (word) => word.file),
    numberColumn(
      "Line",
      (word) => word.line,
      (word) => word.line,
    ),
    shortColumn("Speaker", (word) => word.speaker),
    shortColumn("Pair", (word) => word.pair),
    shortColumn("Language", (word) => word.language),
    textColumn(
      "Word",
      (word) => word.surface,
      (word) => el("b", {}, own(word.surface)),
    ),
    textColumn(
      "%mor",
      (word) => word.item,
      (word) => code(word.item),
    ),
    shortColumn("Relation", (word) => word.relation),
    id === "flagged" && shortColumn("Flags", (word) => word.flags.join(", ")),
  ].filter(Boolean);
  return (
    DATA[id].total > 0 &&
    section(
      id,
      title,
      omitted(DATA[id], `${title.toLowerCase()}, shared among the language pairs and flags`, file),
      dataTable(table, WORDS[id], { noun: "words", key: id, filters }),
    )
  );
}

function leftOutSection() {
  const lists = [
    textList("Left out of every figure", DATA.left_out, "entries", "summary.md"),
    textList("Not named in the eval set", DATA.unlisted, "files", "summary.md"),
    textList("Warnings", DATA.warnings, "warnings", "summary.md"),
  ];
  return lists.some(Boolean) && section("left-out", "Left out and warnings", lists);
}

showSections([
  languagePairSection(),
  section(
    "flags",
    "Flags",
    muted("Flags are hints for review, not errors. A word can have more than one."),
    countTable("Flag", "Words", DATA.flags, DATA.words),
  ),
  section(
    "outcomes",
    "Utterance outcomes",
    countTable(
      "Outcome",
      "Utterances",
      DATA.outcomes,
      sum(DATA.outcomes.map(([, times]) => times)),
    ),
  ),
  leftOutSection(),
  wordSection("flagged", "Flagged words", "flagged.csv"),
  wordSection("other", "Other words", "per-word.csv"),
]);
addEventListener("hashchange", () => {
  listsInView().forEach((list) => list.follow());
  showSection();
});
showSection();
