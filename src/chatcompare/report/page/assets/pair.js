// What is shown of one pair, on a run's page and on a page of its own.

const UNPAIRABLE = {
  artifact_read: "A file could not be read",
  artifact_parse: "A file is not readable CHAT",
  speaker_correspondence: "The speakers could not be matched",
  invalid_speaker_map: "The speaker map does not fit",
  token_identity_mismatch: "The two sides have different words",
};

const explained = (reason) =>
  reason.replace(/^\w+/, (kind) => UNPAIRABLE[kind] ?? capital(spaced(kind)));

function pairFacts(pair) {
  return [
    (pair.right !== pair.left || pair.group) &&
      muted(
        "Left: ",
        own(pair.left),
        " · Right: ",
        own(pair.right),
        pair.group && [" · Group: ", own(pair.group)],
      ),
    pair.reason &&
      notice(el("b", {}, "Unpairable, so in no figure. "), own(explained(pair.reason))),
    pair.heldOut && notice(el("b", {}, "Held out of the pooled figures: "), own(pair.heldOut)),
    pair.suspect &&
      notice(
        el("b", {}, `Looks ${pair.suspect.kind}: `),
        pair.suspect.detail,
        ". It is still counted. These plan lines would hold it out:",
        copyable(pair.suspect.plan_lines),
      ),
  ];
}

function speakerMap(result) {
  const rows = [
    ...Object.entries(result.speaker_map).map(([left, right]) => ({ left, right })),
    ...SIDES.flatMap((side) =>
      result[`unmatched_${side}_speakers`].map(({ speaker, words }) => ({
        [side]: speaker,
        words,
      })),
    ),
  ];
  const metrics = (row) =>
    result.speaker_agreements.find((each) =>
      SIDES.every((side) => each[`${side}_speaker`] === (row[side] ?? null)),
    )?.metrics;
  const speaker = (side) => (row) =>
    side in row ? own(row[side]) : state(`no partner for ${plural(row.words, "word")}`);
  if (!result.speaker_agreements) {
    const item = (row) => el("li", {}, speaker("left")(row), " ↔ ", speaker("right")(row));
    return el("ul", { class: "speakers" }, rows.map(item));
  }
  return plainTable(
    [
      ...SIDES.map((side) => ({ label: capital(side), show: speaker(side) })),
      ...SIDES.map((side) =>
        numberColumn(`${capital(side)} words`, (row) => metrics(row)?.[`${side}_words`]),
      ),
      rateColumn(HEADLINE[0].label, (row) => metrics(row)?.[HEADLINE[0].key]),
    ],
    rows,
  );
}

function warningList(result) {
  const lines = SIDES.flatMap((side) =>
    result[`${side}_warnings`].map(({ kind, count: times, lines }) =>
      el(
        "li",
        {},
        `${capital(side)}, line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}`,
        `: ${DATA.warnings[kind] ?? spaced(kind)}`,
        times > lines.length && ` (${count(times)} times)`,
      ),
    ),
  );
  return lines.length > 0 && part("Reader warnings", el("ul", {}, lines));
}

/** `rest` says where the differences are that the page lacks. */
function pairEvidence(evidence, rest) {
  if (!evidence)
    return notice("To stay small, this page does not have this pair's differences. ", rest);
  const {
    outcome: { result },
    review: { differences, difference_count: total },
  } = evidence;
  return [
    columns(
      part(`Speakers (${result.speaker_map_source} map)`, speakerMap(result)),
      warningList(result),
    ),
    el("h2", {}, total ? `${plural(total, "passage")} to look at` : "No differences to look at"),
    differences.length < total &&
      notice(`To stay small, this page has the first ${count(differences.length)} of them. `, rest),
    differences.length > 0 && [legend(), passageList(differences, result.totals.unit)],
  ];
}
