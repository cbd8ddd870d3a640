// What is shown of one pair, on a run's page and on a page of its own.

const UNPAIRABLE = {
  artifact_read: "A file could not be read",
  artifact_parse: "A file is not readable CHAT",
  speaker_correspondence: "The speakers could not be matched",
  invalid_speaker_map: "The speaker map does not fit",
  missing_gem: "A gem is missing",
  token_identity_mismatch: "The two sides have different words",
};

const explained = (reason) =>
  reason.replace(/^\w+/, (kind) => UNPAIRABLE[kind] ?? capital(spaced(kind)));

const reasonKind = (pair) => pair.reason.split(":")[0];

function pairFacts(pair) {
  const { suspect } = pair;
  const reason = suspect ? suspectReason(suspect) : "set aside after review";
  return [
    muted(
      SIDES.map((side, at) => [at > 0 && " · ", el("b", {}, sideName(side)), " ", own(pair[side])]),
      pair.group && [" · Group: ", own(pair.group)],
    ),
    pair.reason && [
      notice(el("b", {}, "Unpairable, so in no figure. "), own(explained(pair.reason))),
      remedies([reasonKind(pair)]),
    ],
    pair.heldOut && notice(el("b", {}, "Held out of the pooled figures: "), own(pair.heldOut)),
    suspect && [
      notice(el("b", {}, "Suspect, but still counted. "), own(capital(reason))),
      remedies([suspect.kind]),
    ],
    !pair.reason &&
      !pair.heldOut &&
      folded("Hold this pair out of the pooled figures", holdOutAdvice([[pair.left, reason]])),
  ];
}

function speakerMap(result) {
  const lead = HEADLINE[0];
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
  const hasMetric = (key) => result.speaker_agreements.some((each) => key in each.metrics);
  const speaker = (side) => (row) =>
    side in row
      ? own(row[side])
      : state(row.words == null ? "no partner" : `no partner for ${plural(row.words, "word")}`);
  if (!result.speaker_agreements) {
    const item = (row) => el("li", {}, speaker("left")(row), " ↔ ", speaker("right")(row));
    return el("ul", { class: "speakers" }, rows.map(item));
  }
  return plainTable(
    [
      ...SIDES.map((side) => shortColumn(LABELS[side], null, speaker(side))),
      ...SIDES.filter((side) => hasMetric(`${side}_words`)).map((side) =>
        numberColumn(sideLabel("Words", side), (row) => metrics(row)?.[`${side}_words`]),
      ),
      hasMetric(lead.key) && rateColumn(lead.label, (row) => metrics(row)?.[lead.key], lead.unit),
    ].filter(Boolean),
    rows,
  );
}

function warningList(result) {
  const lines = SIDES.flatMap((side) =>
    result[`${side}_warnings`].map(({ kind, count: times, lines }) =>
      el(
        "li",
        {},
        sideName(side),
        `, line${lines.length > 1 ? "s" : ""} ${lines.join(", ")}`,
        `: ${DATA.warnings[kind] ?? spaced(kind)}`,
        times > lines.length && ` (${count(times)} times)`,
      ),
    ),
  );
  return lines.length > 0 && part("Reader warnings", el("ul", {}, lines));
}

/** `rest` says where the differences are that the page lacks. */
function pairEvidence(files, evidence, rest, examples = []) {
  const { outcome: { result } = {}, review = { differences: [] } } = evidence ?? {};
  const { differences, difference_count: total, ...facts } = review;
  const pair = { ...files, ...facts, unit: result?.totals.unit ?? files.unit };
  const isWhole = differences.length === total;
  // The example that a reader came by may be one that the page lacks, or no difference at all.
  const places = new Set(differences.map(placeOf));
  const others = examples.filter((each) => !places.has(placeOf(each))).slice(0, 1);
  const passages = [...others, ...differences];
  return [
    result && [
      result.notes?.map((note) => muted(own(note))),
      columns(
        result.speaker_map &&
          part(`Speakers (${result.speaker_map_source} map)`, speakerMap(result)),
        warningList(result),
      ),
      VIEW.pairSection({ pair, result, passages: differences, isWhole, forView: facts.for_view }),
      el("h2", {}, total ? `${plural(total, "passage")} to look at` : "No differences to look at"),
    ],
    !isWhole &&
      notice(
        result
          ? `To stay small, this page has ${count(differences.length)} of them. `
          : "To stay small, this page does not have this pair's differences. ",
        rest,
      ),
    passages.length > 0 && [
      legend(),
      audioControls(pair),
      passageList(passages, pair),
    ],
  ];
}
