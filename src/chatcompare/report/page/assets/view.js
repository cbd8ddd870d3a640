// What a mode's own script may replace, and the names that all scripts of a comparison share.

const MODE = DATA.mode;
const LABELS = DATA.labels;
const HEADLINE = MODE.headline.map((name) => MODE.rates[name]);

const sideName = (side) => own(LABELS[side]);
const sideLabel = (text, side) => `${text}, ${LABELS[side]}`;

const MARKS = {
  substitution: "differs",
  deletion: `only in ${LABELS.left}`,
  insertion: `only in ${LABELS.right}`,
};
const markByPlace = (change) =>
  change.left_at == null ? "insertion" : change.right_at == null ? "deletion" : "substitution";

const VIEW = {
  // The overview's "What differs".
  statistics: () => generalStatistics(),
  // Stands above a pair's differences. Is given `{pair, result, passages, isWhole, forView}`.
  pairSection: () => null,
  // Stands under a passage's words. Is given the passage and its pair.
  detail: () => null,
  // What the differences can be filtered by.
  kinds: (change) => [spaced(change.kind)],
  // What a search finds of a change, besides its word.
  searched: (change, side) => change[`${side}_value`],
  // A side's cell in the table of a passage's changes. With null, the marked words say it all.
  cell: (change, side) => own(change[`${side}_value`] ?? change[`${side}_text`] ?? ""),
  difference: (change) => VIEW.kinds(change),
  // The class with which a changed word is marked, and the legend of those classes.
  mark: markByPlace,
  marks: MARKS,
  hint: "",
  // A side's CHAT line, as nodes.
  chat: (line) => line,
  // The heading of a topic's examples. With nothing, it is made from the topic.
  topicTitle: () => null,
};
