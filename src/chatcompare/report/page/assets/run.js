// Starts a run's page, and moves between the overview, examples and pairs as the address changes.

const shortId = (id) => id.slice(0, DATA.id_length);
const SUSPECTS = new Map(POOLED.suspect_pairs.items.map((each) => [shortId(each.pair_id), each]));

function pairOf([id, left, right, group, heldOut, reason, hasWarnings, row]) {
  return {
    id,
    left,
    right: right || left,
    group,
    heldOut,
    reason,
    row,
    hasWarnings: Boolean(hasWarnings),
    suspect: SUSPECTS.get(id),
  };
}

/** A name that would be taken for a flag, or would not survive pasting, gives way to the id. */
function reviewCommand({ id, left }) {
  const name = !left || /^-|[\p{C}\\]/u.test(left) ? id : left;
  return [
    "For all of them, run this in the run folder:",
    copyable(`chatcompare review . ${shellQuoted(name)}`),
  ];
}

/** `id` is a pair's whole id, or its start. */
function pairView(id, topic) {
  const isId = /^[0-9a-f]{6,}$/.test(id);
  const pair = isId && [...PAIRS_BY_ID.values()].find((each) => each.id.startsWith(shortId(id)));
  if (!pair) {
    return [
      el("h1", { tabindex: -1 }, "This pair is not on this page"),
      isId && notice("The page may have left out its differences. ", reviewCommand({ id })),
    ];
  }
  const rates = definedRates((rate) => rateOf(rate, pair.row) != null);
  const examples = (EXAMPLES.get(topic) ?? [])
    .filter(([of, passage]) => of === pair.id && placeOf(passage) === address().get("at"))
    .map(([, passage]) => passage);
  return [
    el("h1", { tabindex: -1 }, own(pair.left)),
    pairFacts(pair),
    pair.row &&
      figures(rates.map((rate) => [rate.label, formatValue(rateOf(rate, pair.row), rate.unit)])),
    pair.row && pairEvidence(pair, DATA.evidence[pair.id], reviewCommand(pair), examples),
  ];
}

const PAIRS = DATA.pairs.flatMap((list) => list.items).map(pairOf);
const PAIRS_BY_ID = new Map(PAIRS.map((pair) => [pair.id, pair]));
// The table may lack a pair that an example comes from.
for (const [row, facts] of DATA.examples.pairs) {
  PAIRS_BY_ID.set(row[0], { ...pairOf(row), ...facts, unit: POOLED.unit });
}
const OVERVIEW = document.getElementById("overview");
const TITLE = document.title;
const DEPARTURES = new Map(); // Where the reader left each view, by its name.
let inView = null;

const viewName = (from) =>
  from.has("pair") ? `pair ${from.get("pair")}` : from.has("examples") ? from.get("examples") : "";

function showDetail(id, topic) {
  const back = (name, href, text) =>
    el("a", { href: DEPARTURES.get(name)?.address ?? href }, `← ${text}`);
  const links = [
    back("", id == null ? "#statistics" : "#pairs", "Overview"),
    id != null && topic != null && back(topic, fragment({ examples: topic }), "Examples"),
  ];
  const node = el(
    "div",
    { id: id == null ? "examples" : "pair", class: "detail" },
    el("nav", { "aria-label": "Back" }, links),
    id == null ? examplesView(topic) : pairView(id, topic),
  );
  OVERVIEW.after(node);
  const heading = node.querySelector("h1");
  document.title = `${heading.textContent} · ${TITLE}`;
  if (showCurrent()) return;
  heading.focus();
  scrollTo(0, 0);
}

function route() {
  const [id, topic, name] = [address().get("pair"), address().get("examples"), viewName(address())];
  const departure = name !== inView && DEPARTURES.get(name);
  inView = name;
  document.querySelector(".detail")?.remove();
  OVERVIEW.hidden = id != null || topic != null;
  document.title = TITLE;
  if (OVERVIEW.hidden) showDetail(id, topic);
  else listsInView().forEach((list) => list.follow());
  if (departure && id == null) {
    const again = () => document.querySelector(`.detail a[href="${departure.href}"]`);
    (departure.link.isConnected ? departure.link : again())?.focus({ preventScroll: true });
    scrollTo(0, departure.top);
  } else if (!OVERVIEW.hidden) showSection();
}

showSections([
  firstLook(PAIRS),
  suspectSection(),
  pairSection(PAIRS),
  POOLED.included > 0 && section("statistics", "What differs", VIEW.statistics()),
  breakdownSection(),
  leftOutSection(PAIRS),
  settingsSection(),
]);
addEventListener("click", ({ target }) => {
  const link = target.closest('a[href^="#"]');
  const href = link?.getAttribute("href");
  if (link && !link.closest("nav")) {
    DEPARTURES.set(inView, { top: scrollY, link, href, address: location.hash || "#" });
  }
});
addEventListener("hashchange", route);
route();
