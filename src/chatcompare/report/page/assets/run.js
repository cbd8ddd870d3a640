// Starts a run's page, and moves between the overview and a pair as the address changes.

const shortId = (id) => id.slice(0, DATA.id_length);
const SUSPECTS = new Map(POOLED.suspect_pairs.items.map((each) => [shortId(each.pair_id), each]));

function pairOf([id, left, right, group, heldOut, reason, hasWarnings, counts]) {
  return {
    id,
    left,
    right: right || left,
    group,
    heldOut,
    reason,
    counts,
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

function pairView(id) {
  const pair = PAIRS.find((each) => each.id === id);
  const back = el("nav", { "aria-label": "Pair" }, el("a", { href: "#pairs" }, "← Overview"));
  if (!pair) {
    return [
      back,
      el("h1", { tabindex: -1 }, "This pair is not on this page"),
      /^[0-9a-f]{6,}$/.test(id) &&
        notice("The page may have left out its differences. ", reviewCommand({ id })),
    ];
  }
  const rates = definedRates((rate) => rateOf(rate, pair.counts) != null);
  return [
    back,
    el("h1", { tabindex: -1 }, own(pair.left)),
    pairFacts(pair),
    pair.counts && [
      figures(rates.map((rate) => [rate.label, formatValue(rateOf(rate, pair.counts), rate.unit)])),
      pairEvidence(DATA.evidence[id], reviewCommand(pair)),
    ],
  ];
}

const PAIRS = DATA.pairs.flatMap((list) => list.items).map(pairOf);
const OVERVIEW = document.getElementById("overview");
const TITLE = document.title;
let departure = null; // Where the reader left the overview.

function route() {
  const id = location.hash.match(/^#pair=(.*)/)?.[1];
  const wasOnPair = OVERVIEW.hidden;
  document.getElementById("pair")?.remove();
  OVERVIEW.hidden = id != null;
  document.title = TITLE;
  if (id != null) {
    OVERVIEW.after(el("div", { id: "pair" }, pairView(id)));
    const heading = document.querySelector("#pair h1");
    document.title = `${heading.textContent} · ${TITLE}`;
    heading.focus();
    scrollTo(0, 0);
  } else if (wasOnPair && departure) {
    departure.link.focus({ preventScroll: true });
    scrollTo(0, departure.top);
    departure = null;
  } else {
    document.getElementById(location.hash.slice(1))?.scrollIntoView();
  }
}

showSections([
  firstLook(PAIRS),
  suspectSection(),
  pairSection(PAIRS),
  POOLED.included > 0 && VIEW.statistics(),
  breakdownSection(),
  leftOutSection(),
  settingsSection(),
]);
OVERVIEW.addEventListener("click", ({ target }) => {
  const link = target.closest('a[href^="#pair="]');
  if (link) departure = { top: scrollY, link };
});
addEventListener("hashchange", route);
route();
