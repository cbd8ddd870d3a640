// The body of a function. Gives what lies outside the window, is clipped, or overlaps other text.

const width = document.documentElement.clientWidth;
const shown = [...document.querySelectorAll("main *")].filter((node) => node.checkVisibility());

function isCutOff(node) {
  const box = node.getBoundingClientRect();
  const isClipped =
    node instanceof HTMLElement && node.clientWidth && node.scrollWidth > node.clientWidth + 1;
  return box.width && (box.right > width + 1 || box.left < -1 || isClipped);
}

function overlapping(drawing) {
  const texts = [...drawing.querySelectorAll("text")];
  const boxes = texts.map((each) => each.getBoundingClientRect());
  const meet = (a, b) =>
    a.left + 1 < b.right && b.left + 1 < a.right && a.top + 4 < b.bottom && b.top + 4 < a.bottom;
  return texts.filter((_, at) => boxes.slice(at + 1).some((other) => meet(boxes[at], other)));
}

// A span of a time line clips its word on purpose.
return [
  ...shown.filter((node) => !node.closest(".span") && isCutOff(node)),
  ...shown.filter((node) => node.matches(".tree svg, .plot svg")).flatMap(overlapping),
]
  .slice(0, 5)
  .map((node) => node.outerHTML.slice(0, 150));
