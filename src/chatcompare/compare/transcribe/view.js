// What the page shows of `transcribe`.

const WORD_MARKS = {
  ...MARKS,
  speaker: "another speaker",
  corrected_form: "corrected form (no error)",
  opposite_unintelligible: "opposite xxx (no error)",
  ...(DATA.options.words === "either" && { optional: "optional (no error)" }),
};
// Only for highlighting: fillers, fragments, nonwords, and what a retrace or [e] applies to.
const OPTIONAL_TEXT =
  /((?<!\S)&[-+~*]\S+|(?:<[^<>]*>|(?<!\S)[^\s\]]+)(?: ?\[[^\]]*\])*? ?\[(?:\/+|\/[-?]|e)\])/u;

const withOptionalWords = (line) =>
  line
    .split(OPTIONAL_TEXT)
    .map((text, at) =>
      at % 2 ? el("mark", { class: "optional", title: WORD_MARKS.optional }, text) : text,
    );

/** What the marked words do not say by themselves. */
function wordNotes({ changes }) {
  const notes = changes.flatMap(({ kind, left_value: left, right_value: right }) =>
    kind === "speaker"
      ? `Speaker ${left} in ${LABELS.left} is not paired with ${right} in ${LABELS.right}.`
      : kind === "corrected_form"
        ? `Said “${left}” for “${right}”.`
        : [],
  );
  return notes.length > 0 && el("p", { class: "note" }, own([...new Set(notes)].join(" ")));
}

function transcriptionStatistics() {
  const style = {
    corrected_forms: "Corrected forms (no error)",
    opposite_unintelligible: "Words opposite xxx (no error)",
    optional_words_kept: "Optional words that both have",
  };
  return [
    pooledCounts({
      matches: "Matches",
      substitutions: "Substitutions",
      deletions: `Deletions (${MARKS.deletion})`,
      insertions: `Insertions (${MARKS.insertion})`,
      ...Object.fromEntries(Object.entries(style).filter(([key]) => POOLED[key])),
      excluded_left_tokens: sideLabel("Not scored", "left"),
      excluded_right_tokens: sideLabel("Not scored", "right"),
    }),
    muted(
      "Not scored: xxx, yyy, www and any excluded words.",
      POOLED.unit === "mixed" &&
        " In scripts written without spaces, each character counts as a word.",
    ),
    EXAMPLES.has("wrong_speakers") &&
      muted(
        "These counts are those of WER, within each speaker. Where most of a pair's edits come from who is said to speak, its examples and its share of the lists below ignore speakers, and ",
        examplesLink("wrong_speakers", "words under another speaker", "Another speaker"),
        " are shown apart.",
      ),
    columns(
      commonest("Commonest substitutions", POOLED.top_substitutions, SIDES, "changes"),
      commonest("Commonest deletions", POOLED.top_deletions, ["left"], "changes"),
      commonest("Commonest insertions", POOLED.top_insertions, ["right"], "changes"),
    ),
  ];
}

function changeTitle(name, left, right) {
  if (name !== "changes") return null;
  if (left && right) return describeCell(`“${left}”`, `“${right}”`);
  return `“${left || right}” ${left ? MARKS.deletion : MARKS.insertion}`;
}

Object.assign(VIEW, {
  statistics: transcriptionStatistics,
  hint: "Scored words are in lower case, without CHAT marks.",
  marks: WORD_MARKS,
  mark: (change) => change.kind,
  kinds: (change) => [WORD_MARKS[change.kind]],
  cell: null,
  detail: wordNotes,
  topicTitle: changeTitle,
  ...(WORD_MARKS.optional && { chat: withOptionalWords }),
});
