// Parts from which a mode's view builds its statistics.

const POOLED = DATA.aggregate;
const MATRIX_TAGS = 18;
const MATRIX_KEY =
  "Items by their label on each side. The outlined cells agree; the stronger a cell, the larger its share of the row. An underlined number leads to examples.";

const pooledColumn = (label, rateOf) =>
  numberColumn(label, null, (row) => {
    const { key, name, unit } = rateOf(row);
    return [
      formatValue(POOLED[key], unit),
      el("small", {}, formatInterval(POOLED[`${name}_interval`], unit)),
    ];
  });

function figureTable(names) {
  const rates = names.map((name) => MODE.rates[name]);
  return plainTable(
    [
      textColumn("Figure", null, (rate) => [own(rate.label), el("small", {}, rate.meaning)]),
      pooledColumn("Pooled, with its 95% interval", (rate) => rate),
    ],
    rates,
  );
}

const pooledCounts = (labels) =>
  figures(
    Object.entries(labels).map(([key, label]) => [
      own(label),
      examplesLink(key, count(POOLED[key]), label),
    ]),
  );

/** Rows of `{left, right, count}`, each leading to the examples of that cell of `table`. */
function cellTable(rows, sides, table, options) {
  const link = (row, content) => examplesLink(cellTopic(table, row.left, row.right), content);
  const label = (side) => (row) => {
    const text = row[side] ? own(row[side]) : state("none");
    return side === sides[0] ? link(row, text) : text;
  };
  return dataTable(
    [
      ...sides.map((side) => ({
        ...shortColumn(LABELS[side], (row) => row[side] ?? "", label(side)),
        style: "word",
      })),
      numberColumn("Times", (row) => row.count),
    ],
    rows,
    { noun: "rows", size: 10, ...options },
  );
}

function commonest(title, list, sides, table) {
  const key = title.toLowerCase().replaceAll(" ", "-");
  return part(
    title,
    omitted(list, "commonest", "report.json"),
    list.total ? cellTable(list.items, sides, table, { key, searched: false }) : muted("None."),
  );
}

/** The tags that differ most; the others share a last row and column, without their agreements. */
function confusionMatrix(cells, table, hasKey) {
  const weights = new Map();
  for (const [left, right, times] of cells) {
    for (const name of [left, right]) {
      const [differing, all] = weights.get(name) ?? [0, 0];
      weights.set(name, [differing + (left === right ? 0 : times), all + times]);
    }
  }
  const ranked = [...weights].sort(([, a], [, b]) => b[0] - a[0] || b[1] - a[1]);
  const tags = ranked
    .slice(0, MATRIX_TAGS)
    .map(([name]) => name)
    .sort(COLLATOR.compare);
  const others = weights.size - tags.length;
  const names = tags.map((name) => name || "(none)");
  const labels = others ? [...names, `(${plural(others, "other")})`] : names;
  const place = (name) => (tags.includes(name) ? tags.indexOf(name) : tags.length);
  const counts = labels.map(() => labels.map(() => 0));
  for (const [left, right, times] of cells) {
    if (left !== right || tags.includes(left)) counts[place(left)][place(right)] += times;
  }
  const hrefOf = (row, column) =>
    Math.max(row, column) < tags.length
      ? examplesHref(cellTopic(table, tags[row], tags[column]))
      : fragment({ [`${table}-cells`]: "" });
  return matrixChart(labels, counts, {
    tags: tags.length,
    corner: SIDES.map((side) => LABELS[side]),
    hrefOf,
    describe: describeCell,
    caption:
      (hasKey ? MATRIX_KEY : "") +
      (others
        ? ` These are the ${tags.length} labels that differ most. The last corner counts only differences among the others.`
        : ""),
  });
}

/** Of the pooled `TABLE_confusion_matrix`. */
function confusionPart(table, title = `${capital(spaced(table))} confusion matrix`, hasKey = true) {
  const matrix = POOLED[`${table}_confusion_matrix`];
  if (!matrix?.total) return null;
  const rows = matrix.items.map(([left, right, times]) => ({ left, right, count: times }));
  const list = folded(
    "All cells as a list",
    cellTable(rows, SIDES, table, { noun: "cells", key: `${table}-cells` }),
  );
  list.id = `${table}-cells`;
  // On a phone a large matrix is too small to read.
  list.open =
    (rows.length > 20 && matchMedia("(max-width: 48rem)").matches) ||
    [...address().keys()].some((name) => name.startsWith(list.id));
  return part(
    title,
    omitted(matrix, "cells, commonest first", "report.json"),
    confusionMatrix(matrix.items, table, hasKey),
    list,
  );
}

/** For a mode whose view has no statistics of its own. */
function generalStatistics() {
  const tables = Object.keys(POOLED).flatMap((key) => key.match(/.*(?=_confusion_matrix$)/) ?? []);
  const defined = Object.keys(MODE.rates).filter((name) => POOLED[MODE.rates[name].key] != null);
  return [figureTable(defined), tables.map((table) => confusionPart(table))];
}
