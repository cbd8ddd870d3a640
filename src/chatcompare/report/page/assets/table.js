// Long lists: searched, filtered, sorted and shown a page at a time.

const searchable = (text) => text.normalize("NFC").toLowerCase();
const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * `draw` shows one page of items inside `body`, `text` is what a search looks in, and `kinds`
 * gives the labels that an item can be filtered by.
 */
function pagedList({ items, noun, size, body, draw, text, kinds }) {
  let [found, page] = [items, 0];
  const search = el("input", {
    type: "search",
    placeholder: `Search ${noun}`,
    "aria-label": `Search ${noun}`,
    input: refresh,
  });
  const labels = kinds ? [...new Set(items.flatMap(kinds))].sort() : [];
  const filter = el(
    "select",
    { "aria-label": `Filter ${noun}`, change: refresh },
    el("option", { value: "" }, `All ${noun}`),
    labels.map((label) => el("option", { value: label }, label)),
  );
  const pagers = [pager()];

  function pager() {
    const status = el("span", { role: "status" });
    const buttons = [
      ["Previous", -1],
      ["Next", 1],
    ].map(([label, step]) => el("button", { click: () => turn(step) }, label));
    return { status, buttons };
  }
  const exists = (number) => number >= 0 && number * size < found.length;
  function turn(step) {
    if (!exists(page + step)) return;
    page += step;
    show();
    if (node.getBoundingClientRect().top < 0) node.scrollIntoView();
  }
  function show() {
    const shown = found.slice(page * size, (page + 1) * size);
    const range = `${count(page * size + 1)}–${count(page * size + shown.length)}`;
    for (const { status, buttons } of pagers) {
      status.textContent = shown.length ? `${range} of ${count(found.length)}` : "Nothing matches";
      buttons.forEach((button, index) => {
        button.hidden = found.length <= size;
        button.setAttribute("aria-disabled", !exists(page + (index ? 1 : -1)));
      });
    }
    draw(shown);
  }
  function refresh() {
    const wanted = searchable(search.value.trim());
    found = items.filter(
      (item) =>
        (!filter.value || kinds(item).includes(filter.value)) &&
        (!wanted || searchable(text(item)).includes(wanted)),
    );
    page = 0;
    show();
  }

  const controls = ({ status, buttons }, ...others) =>
    el("div", { class: "controls" }, others, el("span", { class: "pager" }, status, buttons));
  if (items.length > size && size > 10) pagers.push(pager());
  const node = el(
    "div",
    { class: "list" },
    items.length > Math.min(size, 10) || (labels.length > 1 && items.length > 3)
      ? controls(pagers[0], text && search, labels.length > 1 && filter)
      : null,
    body,
    pagers.slice(1).map((each) => controls(each)),
  );
  show();
  return { node, refresh };
}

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
  return el(
    "tr",
    {},
    columnList.map(({ value, show, style }) =>
      el("td", { class: style }, show ? show(row) : own(value(row))),
    ),
  );
}

function tableFrame(columnList, body, heading = (column) => column.label) {
  const headings = columnList.map((column, index) =>
    el("th", { scope: "col", class: column.style }, heading(column, index)),
  );
  return el(
    "div",
    { class: "scroll" },
    el("table", {}, el("thead", {}, el("tr", {}, headings)), body),
  );
}

function plainTable(columnList, rows) {
  return tableFrame(
    columnList,
    el(
      "tbody",
      {},
      rows.map((row) => tableRow(columnList, row)),
    ),
  );
}

/** `sortedBy` is a column's index and 1 or -1. Undefined values come last either way. */
function dataTable(columnList, rows, { noun, size = 25, kinds, sortedBy, searched = true }) {
  const items = [...rows];
  const body = el("tbody");
  const frame = tableFrame(columnList, body, (column, index) =>
    el("button", { click: () => toggle(index) }, column.label),
  );
  const texts = columnList.filter((column) => column.style !== "number");
  const list = pagedList({
    items,
    noun,
    size,
    kinds,
    body: frame,
    draw: (shown) => body.replaceChildren(...shown.map((row) => tableRow(columnList, row))),
    text: searched && ((row) => texts.map((column) => column.value(row)).join("\n")),
  });

  function toggle(index) {
    const first = columnList[index].style === "number" ? -1 : 1;
    sort(index, sortedBy?.[0] === index ? -sortedBy[1] : first);
  }
  function sort(index, direction) {
    sortedBy = [index, direction];
    const { value, style } = columnList[index];
    const compare = style === "number" ? (a, b) => a - b : COLLATOR.compare;
    const keyed = items.map((row) => [value(row), row]);
    keyed.sort(([a], [b]) =>
      a == null || b == null ? (a == null) - (b == null) : direction * compare(a, b),
    );
    keyed.forEach(([, row], place) => (items[place] = row));
    frame.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
    frame
      .querySelectorAll("th")
      [index].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    list.refresh();
  }
  if (sortedBy) sort(...sortedBy);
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
