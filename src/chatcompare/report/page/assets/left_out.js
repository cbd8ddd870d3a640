// One list of all that is in no pooled figure.

const NO_FIGURES = "nothing to compare";

/** A kind and a reason, or null if the pair counts. */
function whyLeftOut({ id, reason, heldOut, row }) {
  if (reason) return ["unpairable", explained(reason)];
  if (heldOut) {
    return ["held out", `The settings hold it out: ${heldOut}. To count it, take that out of them.`];
  }
  if (row.some(Boolean)) return null;
  const notes = DATA.evidence[id]?.outcome.result.notes?.join(" ");
  return [NO_FIGURES, notes || "Neither file has anything that this mode compares."];
}

function leftOutSection(pairs) {
  const ofPairs = pairs.flatMap((pair) => {
    const [kind, why] = whyLeftOut(pair) ?? [];
    return kind ? { what: pair.left, id: pair.id, kind, why } : [];
  });
  const others = DATA.left_out.flatMap((list) => list.items);
  const rows = [...ofPairs, ...others.map(([what, kind, why]) => ({ what, kind, why }))];
  const total =
    sum([...DATA.pairs.slice(1), ...DATA.left_out].map((list) => list.total)) +
    ofPairs.filter((row) => row.kind === NO_FIGURES).length;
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
