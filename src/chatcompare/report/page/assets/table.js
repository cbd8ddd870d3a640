// Tables. On a narrow screen each row of a wide one becomes a block of labelled cells.

const [NARROW_COLUMNS, ROOMY_COLUMNS] = [3, 9];

// A column has a `label`, a `value` to sort and search by, and perhaps its own way to `show` a row.
const textColumn = (label, value, show) => ({ label, value, show, style: "wide" });
const shortColumn = (label, value, show) => ({ label, value, show });
const numberColumn = (
  label,
  value,
  show = (row) => (value(row) == null ? "–" : count(value(row))),
) => ({ label, value, show, style: "number" });
const rateColumn = (label, value, unit, interval = () => null) =>
  numberColumn(label, value, (row) => [
    formatValue(value(row), unit),
    el("small", {}, formatInterval(interval(row), unit)),
  ]);

function tableRow(columnList, row) {
  const cell = ({ label, value, show, style }) =>
    el("td", { class: style, "data-label": label }, show ? show(row) : own(value(row)));
  return el("tr", {}, columnList.map(cell));
}

function fillRows(body, columnList, rows) {
  body.replaceChildren();
  for (const row of rows) body.append(tableRow(columnList, row));
  return body;
}

function tableFrame(columnList, body, heading = (column) => own(column.label)) {
  const headings = columnList.map((column, index) =>
    el("th", { scope: "col", class: column.style }, heading(column, index)),
  );
  const size = columnList.length;
  const style = size > ROOMY_COLUMNS ? "stacks dense" : size > NARROW_COLUMNS && "stacks";
  return el(
    "div",
    { class: "scroll" },
    el("table", { class: style }, el("thead", {}, el("tr", {}, headings)), body),
  );
}

const plainTable = (columnList, rows) =>
  tableFrame(columnList, fillRows(el("tbody"), columnList, rows));

/** `sortedBy` is a column's index and 1 or -1. Undefined values come last either way. */
function dataTable(columnList, rows, { noun, key, size = 25, kinds, sortedBy, ...more }) {
  const { searched = true, filters = kindFilter(noun, kinds) } = more;
  const items = [...rows];
  const body = el("tbody");
  const frame = tableFrame(columnList, body, (column, index) =>
    column.value ? el("button", { click: () => toggle(index) }, own(column.label)) : column.label,
  );
  const texts = columnList.filter((column) => column.value && column.style !== "number");
  let present = null;
  const list = pagedList({
    items,
    noun,
    key,
    size,
    filters,
    sort,
    body: frame,
    draw: (shown) => fillRows(body, columnList, shown),
    text: searched && ((row) => texts.map((column) => column.value(row)).join("\n")),
  });

  function toggle(index) {
    const first = columnList[index].style === "number" ? -1 : 1;
    list.choose({ sort: String((index + 1) * (present?.[0] === index ? -present[1] : first)) });
  }
  /** `order` is a column's number, negative for a falling order. */
  function sort(order) {
    const named = Math.abs(order) - 1;
    present = columnList[named]?.value ? [named, Math.sign(order)] : sortedBy;
    if (!present) return;
    const [index, direction] = present;
    const { value, style } = columnList[index];
    const compare = style === "number" ? (a, b) => a - b : COLLATOR.compare;
    const keyed = rows.map((row) => [value(row), row]);
    keyed.sort(([a], [b]) =>
      a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b),
    );
    keyed.forEach(([, row], place) => (items[place] = row));
    frame.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    frame
      .querySelectorAll("th")
      [index].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  }
  return list.node;
}

/** A list of names or messages, or nothing if it is empty. */
function textList(title, list, noun, file) {
  return (
    list.total > 0 &&
    part(
      `${title} (${count(list.total)})`,
      omitted(list, noun, file),
      dataTable([textColumn(capital(noun), (line) => line)], list.items, { noun, size: 10 }),
    )
  );
}
