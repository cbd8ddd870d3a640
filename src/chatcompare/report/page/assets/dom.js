"use strict";
// Building elements. A string always becomes a text node, never markup.

const DATA = JSON.parse(document.getElementById("data").textContent);
const SIDES = ["left", "right"];

/** Children may be nested in arrays; false, null, undefined and "" are skipped. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value != null && value !== false) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false && child !== "") node.append(child);
  }
  return node;
}

const el = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The user's text, kept from reordering the text around it. */
const own = (text) => el("bdi", {}, text);
const code = (text) => el("code", {}, own(text));
const muted = (...children) => el("p", { class: "muted" }, children);
const notice = (...children) => el("div", { class: "notice" }, children);
const tag = (text, quiet) => el("span", { class: quiet ? "tag quiet" : "tag" }, text);
const part = (title, ...children) => el("div", {}, el("h3", {}, title), children);
const columns = (...children) => el("div", { class: "columns" }, children);
const state = (text) => el("i", { class: "muted" }, text);
const markedIf = (differs, content) => (differs ? el("mark", {}, content) : content);
const folded = (title, ...children) => el("details", {}, el("summary", {}, title), children);
const section = (id, title, ...children) => el("section", { id }, el("h2", {}, title), children);

function figures(entries) {
  const figure = ([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value));
  return el("dl", { class: "figures" }, entries.map(figure));
}

function copyable(text) {
  const block = el("pre", {}, text);
  const button = el("button", { "aria-live": "polite", click: copy }, "Copy");
  async function copy() {
    getSelection().selectAllChildren(block);
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected";
    }
  }
  return el("div", { class: "copyable" }, block, button);
}

/** Says so if a list was cut to keep the page small. */
function omitted({ items, total }, what, file) {
  return (
    items.length < total &&
    notice(
      `To stay small, this page has ${count(items.length)} of the ${count(total)} ${what}. `,
      code(file),
      " in the run folder has them all.",
    )
  );
}

/** Puts the content in place of what shows without JavaScript. */
function showContent(...children) {
  document.getElementById("plain").replaceWith(el("div", {}, children));
}

function showSections(sections) {
  const shown = sections.filter(Boolean);
  const links = shown.map((each) => el("a", { href: `#${each.id}` }, each.firstChild.textContent));
  showContent(el("nav", { class: "sections", "aria-label": "Sections" }, links), shown);
}
