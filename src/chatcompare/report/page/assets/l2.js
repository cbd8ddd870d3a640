// Starts the page of an L2 evaluation.

const CHARTED_PAIRS = 20;
const GUARD = new RegExp(`^'(?=${DATA.formula})`);

/** Rows as objects. A last row that was cut short is dropped. */
function parseCsv(text) {
  const rows = [];
  let row = [];
  for (const [, quoted, bare, end] of text.matchAll(
    /(?:"([^"]*(?:""[^"]*)*)"|([^",\n]*))([,\n])/gy,
  )) {
    row.push((bare ?? quoted.replaceAll('""', '"')).replace(GUARD, ""));
    if (end === "\n") {
      rows.push(row);
      row = [];
    }
  }
  const names = rows.shift();
  return rows.map((cells) => Object.fromEntries(names.map((name, at) => [name, cells[at]])));
}

function gateChart(title, key, gate) {
  const rated = DATA.pairs.items
    .filter((pair) => pair[key] != null)
    .sort((a, b) => a[key] - b[key]);
  const bars = rated
    .slice(0, CHARTED_PAIRS)
    .map((pair) => ({
      label: own(pair.key),
      value: pair[key],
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
        shortColumn(
          "Verdict",
          (pair) => pair.verdict,
          (pair) => tag(pair.verdict, pair.verdict !== "FAIL"),
        ),
        numberColumn("Files", (pair) => pair.files),
        numberColumn("@s words", (pair) => pair.words),
        ...Object.entries(rates).map(([key, label]) => rateColumn(label, (pair) => pair[key])),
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
      shortColumn(what, ([name]) => spaced(name)),
      textColumn("Meaning", ([, , meaning]) => meaning),
      numberColumn(noun, ([, times]) => times),
      rateColumn("Share", ([, times]) => share(times, total)),
    ],
    rows,
  );
}

function wordSection(id, title, words, total, file) {
  const flagsOf = (word) => word.flags.split(";");
  const table = [
    textColumn("File", (word) => word.file),
    numberColumn(
      "Line",
      (word) => Number(word.line),
      (word) => word.line,
    ),
    shortColumn("Speaker", (word) => word.speaker),
    shortColumn("Pair", (word) => word.pair_key),
    shortColumn("Language", (word) => word.effective_lang),
    textColumn(
      "Word",
      (word) => word.surface,
      (word) => el("b", {}, own(word.surface)),
    ),
    textColumn(
      "%mor",
      (word) => word.mor_item,
      (word) => code(word.mor_item),
    ),
    shortColumn("Relation", (word) => word.gra_deprel),
    id === "flagged" && shortColumn("Flags", (word) => flagsOf(word).join(", ")),
  ].filter(Boolean);
  return (
    total > 0 &&
    section(
      id,
      title,
      omitted({ items: words, total }, `${title.toLowerCase()}, in file order`, file),
      dataTable(table, words, { noun: "words", kinds: id === "flagged" ? flagsOf : null }),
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
  wordSection(
    "flagged",
    "Flagged words",
    parseCsv(DATA.flagged_csv),
    DATA.words - DATA.clean,
    "flagged.csv",
  ),
  wordSection(
    "other",
    "Other words",
    parseCsv(DATA.per_word_csv).filter((word) => !word.flags),
    DATA.clean,
    "per-word.csv",
  ),
]);
