// One list of all that is in no pooled figure.

function leftOutSection(pairs) {
  const ofPairs = pairs
    .filter((pair) => pair.reason || pair.heldOut)
    .map((pair) => ({
      what: pair.left,
      id: pair.id,
      kind: pair.reason ? "unpairable" : "held out",
      why: pair.reason
        ? explained(pair.reason)
        : `The settings hold it out: ${pair.heldOut}. To count it, take that out of them.`,
    }));
  const others = DATA.left_out.flatMap((list) => list.items);
  const rows = [...ofPairs, ...others.map(([what, kind, why]) => ({ what, kind, why }))];
  const total = sum([...DATA.pairs.slice(1), ...DATA.left_out].map((list) => list.total));
  const name = (row) => (row.id ? pairLink(row.id, row.what) : own(row.what));
  return (
    total > 0 &&
    section(
      "left-out",
      "Left out",
      muted("These are in no pooled figure."),
      omitted({ items: rows, total }, "entries", "report.json"),
      dataTable(
        [
          textColumn("What", (row) => row.what, name),
          shortColumn("Kind", (row) => row.kind),
          textColumn("Why, and how to mend it", (row) => row.why),
        ],
        rows,
        { noun: "entries", key: "left-out", size: 15, kinds: (row) => [row.kind] },
      ),
      remedies(pairs.filter((pair) => pair.reason).map(reasonKind)),
    )
  );
}
