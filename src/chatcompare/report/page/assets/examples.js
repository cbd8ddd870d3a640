// The examples that a figure leads to. A topic names them, as compare/topics.py does.

const EXAMPLES = new Map(Object.entries(DATA.examples?.topics ?? {}));
const TOPIC_TITLES = new Map(); // What the figure that leads to a topic calls it.

const cellTopic = (table, left, right) => [table, left ?? "", right ?? ""].join("\t");
const examplesHref = (topic) => EXAMPLES.has(topic) && fragment({ examples: topic });

/** Just the content, if the page has no examples of the topic. */
function examplesLink(topic, content, title) {
  if (title) TOPIC_TITLES.set(topic, title);
  const href = examplesHref(topic);
  return href ? el("a", { href, title: "Show examples" }, content) : content;
}

const pairLink = (id, name) => el("a", { href: fragment({ pair: id }) }, own(name));

function passageLink(pair, passage, topic) {
  const href = fragment({ pair: pair.id, at: placeOf(passage), examples: topic });
  return el("a", { href }, "Open in ", own(pair.left));
}

function topicTitle(topic) {
  const [name, left, right] = topic.split("\t");
  const title = VIEW.topicTitle(name, left, right) ?? TOPIC_TITLES.get(topic);
  if (title) return title;
  if (name.startsWith("by_")) return `Differences of the ${name.slice(3)} ${left}`;
  return capital(spaced(name)) + (left == null ? "" : `: ${describeCell(left, right)}`);
}

const describeCell = (left, right) =>
  `${left || "nothing"} in ${LABELS.left}, ${right || "nothing"} in ${LABELS.right}`;

function examplesView(topic) {
  const examples = EXAMPLES.get(topic) ?? [];
  const card = ([id, passage]) => {
    const pair = PAIRS_BY_ID.get(id);
    return passageCard([passage], pair, passageLink(pair, passage, topic));
  };
  const pairs = new Set(examples.map(([id]) => id)).size;
  const hasUnlisted = examples.some(([, passage]) => passage.changes.some(isUnlisted));
  return [
    el("h1", { tabindex: -1 }, own(topicTitle(topic))),
    muted(
      examples.length
        ? `${plural(examples.length, "example")} from ${plural(pairs, "pair")}, with only what bears on this marked. `
        : "This page has no examples of that. ",
      "In the run folder, ",
      code("differences.csv"),
      " has every listed difference",
      MODE.has_tokens && [", and ", code("tokens.parquet"), " every word"],
      ".",
      hasUnlisted && " A word that is no listed difference is shown without its CHAT lines.",
    ),
    examples.length > 0 && [legend(), audioControls(), examples.map(card)],
  ];
}
