// Changes to a comparison's settings, in each form in which the settings can be given.
// A run folder is the same however it was asked for, so the page cannot know which form applies.

/** JSON's escapes are also TOML's and YAML's, but those two want more characters escaped. */
const settingText = (text) =>
  JSON.stringify(text).replace(
    /[\x7f-\x9f\u2028\u2029\ufffe\uffff]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

/** Each form is its text and where that goes. A form with no text is not offered. */
function adviceForms({ flag, key, config, plan }) {
  const form = (name, title, [text, place]) =>
    text && el("div", { class: name }, el("b", {}, title), muted(place), copyable(text));
  return el(
    "div",
    { class: "columns advice" },
    form("flag", "If you gave --left and --right", flag),
    form("key", "If you gave Snakemake --config left=… right=…", key),
    form("config", "If you gave a config entry", config),
    form("plan", "If you gave a plan", plan),
  );
}

const AFTER_CONFIG = "Add to those keys.";
const IN_CONFIG = "Add to the end of an entry that has left and right.";

function settingAdvice({ table, key, value }) {
  const text = settingText(value);
  return adviceForms({
    flag: [`--${key} ${shellQuoted(value)}`, "Add to the command."],
    key: [shellQuoted(table ? `${table}={${key}: ${value}}` : `${key}=${value}`), AFTER_CONFIG],
    config: [
      table ? `    ${table}:\n      ${key}: ${text}\n` : `    ${key}: ${text}\n`,
      `${IN_CONFIG} If it has ${table ?? key} already, change that.`,
    ],
    plan: table
      ? [`[${table}]\n${key} = ${text}\n`, `Add to its end. If it has [${table}], set ${key} there.`]
      : [`${key} = ${text}\n`, `Add to its top. If it has ${key} already, change that.`],
  });
}

/** For `[left file, reason]` pairs. */
function holdOutAdvice(held) {
  const each = (write, between = "") => held.map(write).join(between);
  // The flag's value is cut at its first `=`.
  const hasFlag = held.every(([left]) => !/[=\p{Cc}]/u.test(left));
  const flag = ([left, reason]) => `--hold-out=${shellQuoted(`${left}=${reason}`)}`;
  const entry = ([left, reason]) =>
    `      - left: ${settingText(left)}\n        reason: ${settingText(reason)}\n`;
  const inline = ([left, reason]) => `{left: ${settingText(left)}, reason: ${settingText(reason)}}`;
  const table = ([left, reason]) =>
    `[[held_out]]\nleft = ${settingText(left)}\nreason = ${settingText(reason)}\n`;
  return adviceForms({
    flag: [hasFlag && each(flag, " "), "Add to the command."],
    key: [shellQuoted(`held_out=[${each(inline, ", ")}]`), AFTER_CONFIG],
    config: [
      `    held_out:\n${each(entry)}`,
      `${IN_CONFIG} If it has held_out already, add the items to that.`,
    ],
    plan: [each(table), "Add to its end."],
  });
}

const suspectReason = (suspect) => `${spaced(suspect.kind)}: ${suspect.detail}`;

/** The settings that may mend pairs with these kinds of trouble. */
const remedies = (kinds) =>
  DATA.remedies
    .filter((remedy) => kinds.includes(remedy.kind))
    .map((remedy) =>
      el("div", { class: "remedy" }, el("p", {}, remedy.effect), settingAdvice(remedy)),
    );
