// What the page shows of `morphotag`.

const axisLabel = (axis) => MODE.rates[`${axis}_agreement`]?.label.replace(/ agreement$/, "");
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

function morphotagStatistics() {
  const matrix = POOLED.pos_confusion_matrix;
  const kappa = (value) => (value == null ? "undefined" : fixed(value, 3));
  const cellColumns = [
    ...SIDES.map((side, at) => textColumn(capital(side), (cell) => cell[at])),
    numberColumn("Tokens", (cell) => cell[2]),
  ];
  return section(
    "statistics",
    "What differs",
    muted(
      "Coverage is the share of all tokens that both sides annotate on an axis. Agreement is among those.",
    ),
    plainTable(
      [
        shortColumn("Axis", axisLabel),
        pooledColumn("Agreement", (axis) => MODE.rates[`${axis}_agreement`]),
        numberColumn("Differing", (axis) => POOLED.axes[axis].differing),
        numberColumn("Comparable", (axis) => POOLED.axes[axis].comparable),
        pooledColumn("Coverage", (axis) => MODE.rates[`${axis}_coverage`]),
      ],
      Object.keys(POOLED.axes),
    ),
    figures([
      ["Cohen's kappa, POS", kappa(POOLED.pos_kappa)],
      ["Cohen's kappa, relation", kappa(POOLED.relation_kappa)],
    ]),
    muted(
      "Kappa is agreement beyond chance: 1 is complete, and 0 is what the tags' frequencies alone would give.",
    ),
    matrix.total > 0 &&
      part(
        "POS confusion matrix",
        omitted(matrix, "cells, commonest first", "report.json"),
        confusionMatrix(matrix.items),
        el(
          "details",
          {},
          el("summary", {}, "Look up any tag"),
          dataTable(cellColumns, matrix.items, { noun: "tags", size: 10 }),
        ),
      ),
    columns(
      commonest("Commonest POS confusions", POOLED.top_pos_confusions, SIDES),
      commonest("Commonest relation confusions", POOLED.top_relation_confusions, SIDES),
    ),
  );
}

Object.assign(VIEW, {
  statistics: morphotagStatistics,
  hint: "An analysis is its %mor item, then its relation → its head.",
  kinds: (change) => (change.differences.length ? change.differences.map(axisLabel) : ["Annotation"]),
  cell: analysisCell,
});
