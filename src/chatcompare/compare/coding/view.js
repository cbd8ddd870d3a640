// What the page shows of `coding`.

const DISFLUENT_WORD = "disfluent word on one side (not counted)";
const OTHER_KINDS = new Map(
  Object.entries({
    substitution: "Word",
    deletion: `Word ${MARKS.deletion}`,
    insertion: `Word ${MARKS.insertion}`,
    disfluent_word: capital(DISFLUENT_WORD),
    unmatched_utterance: "Unmatched utterance",
  }),
);

/** A tier with no pooled figures, as on a page of one pair, goes by its name. */
const judgedLabel = (name) =>
  MODE.rates[`${name}_kappa`]?.label.replace(/ kappa$/, "") ?? `%${name.replace(/^tier_/, "")}`;

const ofBothSides = (label, name) =>
  Object.fromEntries(SIDES.map((side) => [`${side}_${name}`, sideLabel(label, side)]));

function reliabilityTable(names) {
  return plainTable(
    [
      shortColumn("Decision", null, (name) => own(judgedLabel(name))),
      numberColumn("Items", (name) => POOLED[`${name}_items`]),
      pooledColumn("Agreement", (name) => MODE.rates[`${name}_agreement`]),
      pooledColumn("Kappa", (name) => MODE.rates[`${name}_kappa`]),
    ],
    names,
  );
}

function codingStatistics() {
  const judged = POOLED.judged.filter((name) => POOLED[`${name}_items`] > 0);
  const differing = judged.filter((name) => POOLED[`${name}_agreements`] < POOLED[`${name}_items`]);
  const matrix = (name) => confusionPart(name, own(judgedLabel(name)), false);
  const leftOut = {
    ...ofBothSides("Unmatched utterances", "unmatched_utterances"),
    ...ofBothSides("Disfluent words on one side", "only_disfluent_words"),
    ...ofBothSides("Word codes on no shared word", "word_codes_left_out"),
    ...ofBothSides("%pho tiers with none opposite", "pho_tiers_left_out"),
  };
  const some = Object.entries(leftOut).filter(([key]) => POOLED[key]);
  return [
    pooledCounts({
      word_agreements: "Words agreeing",
      word_disagreements: "Words disagreeing",
      matched_utterances: "Matched utterances",
      ...(POOLED.left_phones && { left_phones: "Phones compared", pho_edits: "Phones differing" }),
    }),
    reliabilityTable(judged),
    muted(
      "Kappa is agreement beyond chance: 1 is complete, and 0 is what the labels' frequencies alone would give. ",
      "For codes, agreement is over the items that either side codes, and kappa over all that could have been coded.",
    ),
    figureTable(["boundary_precision", "boundary_recall", "boundary_f1"]),
    differing.length > 0 && part("Labels", muted(MATRIX_KEY), columns(differing.map(matrix))),
    some.length > 0 && part("Not compared", pooledCounts(Object.fromEntries(some))),
  ];
}

function labelCell(change, side) {
  const label = change[`${side}_value`] ?? change[`${side}_text`];
  return label ? own(label) : state(change.kind === "unmatched_utterance" ? "no match" : "none");
}

/** A case of an agreeing cell. */
const isAlike = (change) => !OTHER_KINDS.has(change.kind) && change.left_value === change.right_value;

function markOfLabels(change) {
  if (Object.hasOwn(MARKS, change.kind)) return change.kind;
  return change.kind === "disfluent_word" ? "optional" : isAlike(change) ? "unlisted" : "speaker";
}

Object.assign(VIEW, {
  statistics: codingStatistics,
  hint: "A boundary is marked on the word before it.",
  marks: {
    ...MARKS,
    speaker: "labelled differently",
    unlisted: "labelled alike",
    optional: DISFLUENT_WORD,
  },
  mark: markOfLabels,
  difference: (change) => (isAlike(change) ? ["None"] : VIEW.kinds(change)),
  kinds: ({ kind }) => [OTHER_KINDS.get(kind) ?? judgedLabel(kind)],
  cell: labelCell,
  topicTitle: (name, left, right) =>
    POOLED.judged.includes(name) ? `${judgedLabel(name)}: ${describeCell(left, right)}` : null,
});
