// What the page shows of `morphotag`.

const axisLabel = (axis) => MODE.rates[`${axis}_agreement`]?.label.replace(/ agreement$/, "");
const UNANALYSED = {
  no_main_token: "no such word",
  absent: "the utterance has no tags",
  misaligned: "the tags do not fit the words",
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
      ? state("no usable dependencies")
      : [
          markedIf(differs("relation"), code(relation)),
          " → ",
          markedIf(differs("dependency_head"), el("span", {}, ...heads.flatMap(chunkHead))),
        ],
  ];
}

/** For each chunk of a side's words, `{word, head, relation}`. See trees.py for the form. */
function arcsOf(tree) {
  return tree.split(" ").flatMap((chunks, word) =>
    chunks
      .split("~")
      .filter(Boolean)
      .map((chunk) => {
        const [, offset, relation] = chunk.match(/^(.*?)\|(.*)/);
        return { word, head: offset ? word + Number(offset) : null, relation };
      }),
  );
}

/** Arcs run from a head to its dependent. Each word has its relations under it. */
function treeChart(passage, side) {
  const words = passage[`${side}_context`].split(" ");
  const arcs = arcsOf(passage[`${side}_detail`]);
  const differing = (axis) =>
    new Set(
      passage.changes.filter((c) => c.differences.includes(axis)).map((c) => c[`${side}_at`]),
    );
  const [otherHeads, otherRelations] = ["dependency_head", "relation"].map(differing);
  const relations = words.map((_, at) =>
    arcs
      .filter((arc) => arc.word === at)
      .map((arc) => arc.relation)
      .join("~"),
  );
  // Short arcs go under the long ones that span them.
  const ends = ({ word, head }) => [Math.min(word, head), Math.max(word, head)];
  const linking = arcs.filter((arc) => arc.head != null && arc.head !== arc.word);
  linking.sort((a, b) => Math.abs(a.word - a.head) - Math.abs(b.word - b.head));
  linking.forEach((arc, at) => {
    const [low, high] = ends(arc);
    const under = linking.slice(0, at).filter((b) => ends(b)[0] < high && ends(b)[1] > low);
    arc.level = 1 + Math.max(0, ...under.map((each) => each.level));
  });
  const levels = Math.max(1, ...linking.map((arc) => arc.level)) + 1;
  const tree = { words, relations, arcs, linking, levels, otherHeads, otherRelations };
  return el(
    "div",
    { class: "tree" },
    el("p", { class: "place" }, sideName(side)),
    [treeDrawing(tree, false), treeDrawing(tree, true)],
  );
}

/** A narrow screen shows the `upright` drawing, in which the words run down the page. */
function treeDrawing(tree, upright) {
  const { words, relations, arcs, linking, levels, otherHeads, otherRelations } = tree;
  const step = upright ? Math.min(12, 120 / levels) : 12;
  const width = (text) => sum([...text].map((each) => (each < "\u2e80" ? 8 : 15)));
  const widths = words.map((word, at) => Math.max(width(word), 6.5 * relations[at].length) + 14);
  const sizes = upright ? words.map(() => 22) : widths;
  const [length, base] = [sum(sizes), levels * step + 4];
  const middle = (at) =>
    at < 0 ? 0 : at >= words.length ? length : sum(sizes.slice(0, at)) + sizes[at] / 2;
  const point = (along, level) => {
    const across = base - level * step;
    return upright ? `${across} ${along}` : `${along} ${across}`;
  };
  const arrow = ({ word, head, level = levels }) => {
    const to = middle(word);
    const from = head == null ? to : middle(head) + 4 * Math.sign(word - head);
    const start = head != null && head in words ? `${point(from, 0)} L ` : "";
    const tip = `M ${point(to - 3, 5 / step)} L ${point(to, 0)} L ${point(to + 3, 5 / step)}`;
    return svg("path", {
      class: otherHeads.has(word) || otherRelations.has(word) ? "arc noted" : "arc",
      d: `M ${start}${point(from, level)} L ${point(to, level)} L ${point(to, 0)} ${tip}`,
    });
  };
  const label = (word, at) => {
    const style = `relation ${otherRelations.has(at) ? "noted" : ""}`;
    const noted = otherHeads.has(at) ? "word noted" : "word";
    const centred = { x: middle(at), "text-anchor": "middle" };
    const [first, second] = upright
      ? [base + 6, base + 16 + Math.max(...words.map(width))].map((x) => ({ x, y: middle(at) + 4 }))
      : [base + 15, base + 29].map((y) => ({ ...centred, y }));
    return [
      svg("text", { ...first, class: noted }, word),
      svg("text", { ...second, class: style }, relations[at]),
    ];
  };
  const beside = Math.max(...words.map(width)) + 7 * Math.max(...relations.map((r) => r.length));
  const size = upright
    ? { width: base + 20 + beside, height: length }
    : { width: length, height: base + 34 };
  const spoken = arcs.map(({ word, head, relation }) =>
    head == null ? `${words[word]}: root` : `${words[word]}: ${relation} of ${words[head] ?? "…"}`,
  );
  // A long row of words would be too small to read on any screen.
  const shape = upright ? "upright" : "across";
  return svg(
    "svg",
    {
      ...size,
      viewBox: `0 0 ${size.width} ${size.height}`,
      class: `fitted ${shape} ${sum(widths) > 1500 ? "long" : sum(widths) > 360 ? "wide" : ""}`,
      role: "img",
      "aria-label": spoken.join("; "),
    },
    [...linking, ...arcs.filter((arc) => arc.head == null)].map(arrow),
    words.map(label),
  );
}

function trees(passage) {
  const sides = SIDES.filter((side) => passage[`${side}_detail`]);
  return sides.length > 0 && el("div", { class: "trees" }, sides.map((s) => treeChart(passage, s)));
}

function morphotagStatistics() {
  const differing = (axis) =>
    examplesLink(
      `${axis}_differing`,
      count(POOLED.axes[axis].differing),
      `${axisLabel(axis)} differences`,
    );
  return [
    muted(
      "Coverage is the share of all tokens that both sides annotate on an axis. Agreement is among those.",
    ),
    plainTable(
      [
        shortColumn("Axis", axisLabel),
        pooledColumn("Agreement", (axis) => MODE.rates[`${axis}_agreement`]),
        numberColumn("Differing", null, differing),
        numberColumn("Comparable", (axis) => POOLED.axes[axis].comparable),
        pooledColumn("Coverage", (axis) => MODE.rates[`${axis}_coverage`]),
      ],
      Object.keys(POOLED.axes),
    ),
    figureTable(["pos_kappa", "relation_kappa"]),
    muted(
      "Kappa is agreement beyond chance: 1 is complete, and 0 is what the tags' frequencies alone would give.",
    ),
    confusionPart("pos", "POS confusion matrix"),
    columns(
      commonest("Commonest POS confusions", POOLED.top_pos_confusions, SIDES, "pos"),
      commonest("Commonest relation confusions", POOLED.top_relation_confusions, SIDES, "relation"),
    ),
  ];
}

Object.assign(VIEW, {
  statistics: morphotagStatistics,
  hint: "An analysis is its tag, then its relation → its head. In a tree, arrows run from heads.",
  kinds: (change) => (change.differences.length ? change.differences.map(axisLabel) : ["Annotation"]),
  cell: analysisCell,
  searched: (change, side) => {
    const { mor, relation } = change[`${side}_analysis`];
    return [mor, relation].join(" ");
  },
  detail: trees,
  topicTitle: (name, left, right) => (name === "pos" ? `POS: ${describeCell(left, right)}` : null),
});
