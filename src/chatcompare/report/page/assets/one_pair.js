// Starts the page that `chatcompare review` writes.

const CONTENT = el("div", { id: "pair" });

function route() {
  const rest = [code(`review/${DATA.pair.id}.json`), " in the run folder has them all."];
  CONTENT.replaceChildren();
  fill(CONTENT, {}, [
    pairFacts(DATA.pair),
    !DATA.pair.reason && pairEvidence(DATA.pair, DATA.evidence, rest),
  ]);
  showCurrent();
}

showContent(CONTENT);
addEventListener("hashchange", route);
route();
