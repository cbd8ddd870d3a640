// What the page shows of `transcribe`.

function transcriptionStatistics() {
  return section(
    "statistics",
    "What differs",
    pooledCounts({
      matches: "Matches",
      substitutions: "Substitutions",
      deletions: "Deletions (only on the left)",
      insertions: "Insertions (only on the right)",
      excluded_left_tokens: "Not scored, left",
      excluded_right_tokens: "Not scored, right",
    }),
    muted(
      "Not scored: xxx, yyy, www and any excluded words.",
      POOLED.unit === "mixed" &&
        " In scripts written without spaces, each character counts as a word.",
    ),
    columns(
      commonest("Commonest substitutions", POOLED.top_substitutions, SIDES),
      commonest("Commonest deletions", POOLED.top_deletions, ["left"]),
      commonest("Commonest insertions", POOLED.top_insertions, ["right"]),
    ),
  );
}

Object.assign(VIEW, {
  statistics: transcriptionStatistics,
  hint: "Words appear as scored: in lower case, without CHAT marks.",
  kinds: (change) => [MARKS[change.kind] ?? spaced(change.kind)],
  cell: null,
});
