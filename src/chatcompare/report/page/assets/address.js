// The part of the address after `#`: a section or a view, and the state of its lists.

const address = () => new URLSearchParams(location.hash.slice(1));

/** A name with the value "" stands alone, as a section's does. */
function fragment(entries) {
  const written = ([name, value]) =>
    encodeURIComponent(name) + (value === "" ? "" : `=${encodeURIComponent(value)}`);
  const given = Object.entries(entries).filter(([, value]) => value != null);
  return `#${given.map(written).join("&")}`;
}

/** The present address with these changes. Null takes a name out. */
const changedAddress = (changes) => fragment({ ...Object.fromEntries(address()), ...changes });

function remember(changes) {
  const changed = changedAddress(changes);
  if (changed !== changedAddress({})) history.replaceState(null, "", changed);
}

/** Shows the section that the address starts with, and moves the keyboard there. */
function showSection() {
  const [first] = address().keys();
  const node = first && document.getElementById(first);
  if (!node) return;
  if (node.matches("details")) node.open = true;
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
  node.scrollIntoView();
}
