// Parts from which a mode's view builds its statistics.

const POOLED = DATA.aggregate;
const MATRIX_TAGS = 18;

const pooledColumn = (label, rateOf) =>
  numberColumn(label, null, (row) => {
    const { key, name, unit } = rateOf(row);
    return [
      formatValue(POOLED[key], unit),
      el("small", {}, formatInterval(POOLED[`${name}_interval`], unit)),
    ];
  });

function commonest(title, list, sides) {
  const table = () =>
    dataTable(
      [
        ...sides.map((side) => ({
          ...textColumn(capital(side), (row) => row[side] ?? ""),
          style: "word",
        })),
        numberColumn("Times", (row) => row.count),
      ],
      list.items,
      { noun: "rows", size: 10, searched: false },
    );
  return part(
    title,
    omitted(list, "commonest", "report.json"),
    list.total ? table() : muted("None."),
  );
}

const pooledCounts = (labels) =>
  figures(Object.entries(labels).map(([key, label]) => [label, count(POOLED[key])]));

/** The tags that differ most; the others share a last row and column, without their agreements. */
function confusionMatrix(cells) {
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
  const labels = others ? [...tags, `(${plural(others, "other")})`] : tags;
  const place = (name) => (tags.includes(name) ? tags.indexOf(name) : tags.length);
  const counts = labels.map(() => labels.map(() => 0));
  for (const [left, right, times] of cells) {
    if (left !== right || tags.includes(left)) counts[place(left)][place(right)] += times;
  }
  return matrixChart(
    labels,
    counts,
    tags.length,
    "Tokens by their tag on each side. The outlined cells agree; the stronger a cell, the larger its share of the row." +
      (others
        ? ` These are the ${tags.length} tags that differ most. The last corner counts only differences among the others.`
        : ""),
  );
}
