// Numbers, times and commands as text, the same in every locale.

const count = (number) => number.toLocaleString("en-US");
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const spaced = (name) => name.replaceAll("_", " ");
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const signed = (number) => (number > 0 ? "+" : number < 0 ? "−" : "") + count(Math.abs(number));

/** An exact tie goes to the even digit, as it does on the terminal. */
function fixed(number, digits) {
  const isTie = Math.abs(number * 2 ** (digits + 1)) % 2 === 1;
  const scale = 10 ** digits;
  return (isTie ? (2 * Math.round((number * scale) / 2)) / scale : number).toFixed(digits);
}

function formatValue(value, unit = "rate") {
  if (value == null) return "–";
  if (unit === "ms") return `${fixed(value, 1)} ms`;
  if (unit === "number") return fixed(value, 3);
  if (value > 0 && value < 0.00005) return "<0.01%";
  if (value >= 0.99995 && value < 1) return ">99.99%";
  return `${fixed(value * 100, 2)}%`;
}

const formatInterval = (ends, unit) =>
  ends?.map((end) => formatValue(end, unit).replace(" ", "\u00a0")).join(" to ");
const share = (some, all) => (all ? some / all : null);

function mediaTime(ms) {
  const pad = (number, width) => String(Math.floor(number)).padStart(width, "0");
  const minutes = Math.floor(ms / 60000);
  const start = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes % 60, 2)}`;
  return `${start}:${pad((ms / 1000) % 60, 2)}.${pad(ms % 1000, 3)}`;
}

const mediaSpan = (start, end) => `${mediaTime(start)}–${mediaTime(end)}`;

/** Double quotes where they are safe, as the shells of Windows take those too. */
function shellQuoted(text) {
  if (/^[\w./+,:@=-]+$/.test(text)) return text;
  return /["$`\\!]/.test(text) ? `'${text.replaceAll("'", `'"'"'`)}'` : `"${text}"`;
}
