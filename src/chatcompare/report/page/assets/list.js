// Long lists: searched, filtered, sorted and shown a page at a time, but printed whole.

const searchable = (text) => text.normalize("NFC").toLowerCase();
const COLLATOR = new Intl.Collator("en", { numeric: true });
const LISTS = new WeakMap(); // By node.
let isPrinting = false;

const listsInView = () =>
  [...document.querySelectorAll(".list")]
    .filter((node) => !node.closest("[hidden]"))
    .map((node) => LISTS.get(node));

/**
 * `draw` shows one page of items inside `body`, and `text` is what a search looks in. Each of
 * `filters` is `{name, all, kinds}`, where `kinds` gives an item's labels. `sort` is told of each
 * new order, and sorts `items` in place. The list opens at the first item that `isCurrent`.
 * Its state is kept in the address, under `key`.
 */
function pagedList({ items, noun, key = noun, size, body, draw, text, ...more }) {
  const { filters = [], sort, isCurrent } = more;
  const names = ["search", ...filters.map((each) => each.name), "sort", "page"];
  const inAddress = (name) => address().get(`${key}.${name}`) ?? "";
  let chosen = Object.fromEntries(names.map((name) => [name, inAddress(name)]));
  let [found, page, order] = [items, 0, null];

  const search = el("input", {
    type: "search",
    placeholder: `Search ${noun}`,
    "aria-label": `Search ${noun}`,
    input: () => choose({ search: search.value }),
  });
  const menus = filters.map(({ name, all, kinds }) => {
    const labels = [...new Set(items.flatMap(kinds))].sort(COLLATOR.compare);
    const menu = el(
      "select",
      { "aria-label": `Filter ${all}`, change: () => choose({ [name]: menu.value }) },
      el("option", { value: "" }, `All ${all}`),
      labels.map((label) => el("option", { value: label }, label)),
    );
    menu.hidden = labels.length < 2;
    return menu;
  });
  const pagers = items.length > size && size > 10 ? [pager(), pager()] : [pager()];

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
    chosen.page = String(page + 1);
    publish();
    show();
    if (node.getBoundingClientRect().top < 0) node.scrollIntoView();
  }
  function show() {
    const first = isPrinting ? 0 : page * size;
    const shown = isPrinting ? found : found.slice(first, first + size);
    const range = `${count(first + 1)}–${count(first + shown.length)}`;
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
    if (order !== chosen.sort) sort?.((order = chosen.sort));
    if (search.value !== chosen.search) search.value = chosen.search;
    // A link may name a label that nothing here has.
    filters.forEach(({ name }, at) => {
      menus[at].value = chosen[name];
      if (menus[at].selectedIndex < 0) menus[at].value = chosen[name] = "";
    });
    const wanted = text && searchable(chosen.search.trim());
    found = items.filter(
      (item) =>
        filters.every(({ name, kinds }) => !chosen[name] || kinds(item).includes(chosen[name])) &&
        (!wanted || searchable(text(item)).includes(wanted)),
    );
    page = chosen.page
      ? parseInt(chosen.page) - 1
      : Math.floor((isCurrent ? found.findIndex(isCurrent) : 0) / size);
    if (!exists(page)) page = 0;
    show();
  }
  const publish = () =>
    remember(Object.fromEntries(names.map((name) => [`${key}.${name}`, chosen[name] || null])));
  function choose(changes) {
    chosen = { ...chosen, page: "", ...changes };
    publish();
    refresh();
  }
  /** A new address that says nothing of this list leaves it as it is. */
  function follow() {
    if (!names.some((name) => address().has(`${key}.${name}`))) return publish();
    if (names.every((name) => chosen[name] === inAddress(name))) return;
    chosen = Object.fromEntries(names.map((name) => [name, inAddress(name)]));
    refresh();
  }

  const controls = ({ status, buttons }, ...others) =>
    el("div", { class: "controls" }, others, el("span", { class: "pager" }, status, buttons));
  const hasControls =
    items.length > Math.min(size, 10) ||
    menus.some((menu) => !menu.hidden && items.length > 2) ||
    names.some(inAddress);
  const node = el(
    "div",
    { class: "list" },
    hasControls && controls(pagers[0], text && search, menus),
    body,
    pagers.slice(1).map((each) => controls(each)),
  );
  LISTS.set(node, { follow, repaint: () => found.length > size && show() });
  refresh();
  return { node, choose };
}

const kindFilter = (noun, kinds) => (kinds ? [{ name: "filter", all: noun, kinds }] : []);

function setPrinting(now) {
  if (now === isPrinting) return;
  isPrinting = now;
  for (const list of listsInView()) list.repaint();
}

addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").addEventListener("change", ({ matches }) => setPrinting(matches));
