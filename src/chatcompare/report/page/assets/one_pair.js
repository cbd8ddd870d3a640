// Starts the page that `chatcompare review` writes.

showContent(
  pairFacts(DATA.pair),
  !DATA.pair.reason &&
    pairEvidence(DATA.evidence, [
      code(`review/${DATA.pair.id}.json`),
      " in the run folder has them all.",
    ]),
);
