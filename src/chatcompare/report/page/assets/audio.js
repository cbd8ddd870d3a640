// Plays stretches of recordings that the reader picks. The files stay on the reader's machine.

const RECORDING_NAME = /\.(wav|mp3|m4a|mp4|mov|flac|ogg|oga|opus|aac|aiff?|webm|mkv)$/i;
const PLAYER = el("audio", { preload: "auto" });
const RECORDINGS = new Map(); // Lists of files, by each of their stems.
const PICKED_FOR = new Map(); // A file that was picked for one pair, by the pair's id.
const AUDIO_STATUS = el("p", { id: "audio-status", role: "status" });
let playing = null; // The file, and the timer that stops it.

/** `a.gold.cha` gives `a.gold.cha`, `a.gold` and `a`. */
function stemsOf(path) {
  const pieces = searchable(path.split("/").at(-1)).split(".");
  return pieces.map((_, at) => pieces.slice(0, pieces.length - at).join("."));
}

/** By the name in @Media, or else by the transcript's. Among equal names, by the folders. */
function recordingOf(pair) {
  if (PICKED_FOR.has(pair.id)) return PICKED_FOR.get(pair.id);
  const names = [...(pair.media ?? []).map(searchable), ...SIDES.flatMap((s) => stemsOf(pair[s]))];
  const files = names.map((name) => RECORDINGS.get(name)).find(Boolean) ?? [];
  if (files.length < 2) return files[0];
  const folderOf = (path) => searchable(`/${path}`).replace(/[^/]*$/, "");
  const inFolder = files.filter((file) =>
    SIDES.some((side) => folderOf(file.webkitRelativePath).endsWith(folderOf(pair[side]))),
  );
  const folders = new Set(inFolder.map((file) => folderOf(file.webkitRelativePath)));
  return folders.size === 1 ? inFolder[0] : undefined;
}

function takeRecordings(files, pair) {
  const taken = files.filter(
    (file) => /^(audio|video)\//.test(file.type) || RECORDING_NAME.test(file.name),
  );
  const added = Map.groupBy(taken, (file) => searchable(file.name).replace(/\.[^.]*$/, ""));
  for (const [stem, ofStem] of added) RECORDINGS.set(stem, ofStem);
  if (pair && taken.length === 1) PICKED_FOR.set(pair.id, taken[0]);
  AUDIO_STATUS.textContent = taken.length
    ? `${plural(taken.length, "recording")} ready to play.`
    : "None of those is a sound or video file.";
}

/** A single file that is picked on a pair's page is that pair's, whatever its name. */
function recordingPicker(pair, then, attributes) {
  const input = el("input", {
    type: "file",
    hidden: true,
    ...attributes,
    change: () => {
      takeRecordings([...input.files], attributes.multiple && pair);
      input.value = "";
      then?.();
    },
  });
  return input;
}

function audioControls(pair) {
  const pickers = {
    "Pick audio files": recordingPicker(pair, null, { multiple: true }),
    "Pick an audio folder": recordingPicker(pair, null, { webkitdirectory: true }),
  };
  return el(
    "div",
    { class: "controls audio" },
    Object.entries(pickers).map(([label, input]) => [
      input,
      el("button", { click: () => input.click() }, label),
    ]),
    el("span", { class: "muted" }, "to play ▶. Nothing is copied or sent."),
  );
}

function stop() {
  clearTimeout(playing?.timer);
  PLAYER.pause();
}

async function play(pair, start, end) {
  const file = recordingOf(pair);
  if (!file) {
    const retry = () => recordingOf(pair) && play(pair, start, end);
    const picker = recordingPicker(pair, retry, { multiple: true });
    const name = own(pair.media?.[0] ?? pair.left);
    // A browser may discard a picker that is not in the page while its dialog is open.
    AUDIO_STATUS.replaceChildren("Pick the recording of ", name, ".", picker);
    return picker.click();
  }
  stop();
  if (playing?.file !== file) {
    URL.revokeObjectURL(PLAYER.src);
    PLAYER.src = URL.createObjectURL(file);
  }
  const mine = (playing = { file });
  PLAYER.currentTime = start / 1000;
  try {
    await PLAYER.play();
  } catch (error) {
    if (error.name === "AbortError") return; // Another stretch was asked for.
    playing = null;
    return AUDIO_STATUS.replaceChildren("This browser cannot play ", own(file.name), ".");
  }
  if (start / 1000 >= PLAYER.duration) {
    stop();
    return AUDIO_STATUS.replaceChildren(own(file.name), ` ends before ${mediaTime(start)}.`);
  }
  AUDIO_STATUS.replaceChildren(own(file.name), ` ${mediaSpan(start, end)} (Esc stops it)`);
  // `timeupdate` comes only four times a second, which is longer than many a word.
  (function stopAtEnd() {
    const left = end - 1000 * PLAYER.currentTime;
    if (playing !== mine || PLAYER.paused) return;
    if (left <= 0) stop();
    else mine.timer = setTimeout(stopAtEnd, Math.min(left, 100));
  })();
}

const playButton = (pair, start, end) =>
  el(
    "button",
    {
      class: "play",
      "aria-label": `Play ${mediaSpan(start, end)}`,
      click: () => play(pair, start, end),
    },
  );

document.body.append(PLAYER, AUDIO_STATUS);
addEventListener("keydown", ({ key }) => key === "Escape" && stop());
addEventListener("hashchange", () => (stop(), AUDIO_STATUS.replaceChildren()));
