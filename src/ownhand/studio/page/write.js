import { fillChooser, moveToBin, SavedDocument } from "./documents.js";
import { $, addressOf, make, save, sentence, setAddress, singleClick } from "./page.js";
import { ask, get, job, shelf } from "./server.js";

const TITLE_LENGTH = 40; // characters, about as many as the list of letters shows
// The options of `write` in a new letter. Null follows the hand.
const SETTINGS = { paper: "a5", ruling: "none", pen: null, color: null, size: null, neatness: 0.5, markup: false, skip_unknown: false };
const fields = $("options").elements;
const firstText = localStorage.text ?? $("text").defaultValue; // earlier releases kept the one letter in the browser
const letter = new SavedDocument("letter", {
  titleOf: ({ text }) => [...text.trim().replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join("") || "Empty letter",
  blank: (isFirst) => ({ text: isFirst ? firstText : "", hand: shelf.chosen.key, settings: { ...SETTINGS } }),
  resumable: (letters) => letters.slice(0, 1),
  onsave: listLetters,
});
const desk = () => `desks/${letter.id}`;
const handOf = ({ hand }) => shelf.find(hand) ?? shelf.chosen; // its own may be in the bin
const marker = make("div", { title: "Write this word again" });
let shown = { page: 0, pages: 1, words: [] };
let [pointed, waiting, drawing] = [-1, null, null];

function display({ layers, size_mm: [width, height] }) {
  const preview = $("preview");
  preview.setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const layer of [...preview.children]) if (!(layer.id in layers)) layer.remove();
  for (const [id, svg] of Object.entries(layers).filter(([, svg]) => svg)) {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const layer = make("g", { id }, ...drawing.children);
    id === Object.keys(layers)[0] ? preview.prepend(layer) : preview.append(layer); // the paper comes first
  }
  $("animation").hidden = true;
}

async function draw(extra) {
  await letter.saved(); // if another tab got there first, this gives the letter a new id
  const { text, settings } = letter.content;
  const have = [...$("preview").children].map((layer) => layer.id);
  let problem = text.trim() ? "" : "Type something, and it will be written here.";
  if (!problem) {
    try {
      shown = await get(desk(), { text, hand: handOf(letter.content).key, page: shown.page, have, ...settings, ...extra });
      display(shown);
      fields.color.value = letter.content.settings.color ?? shown.color;
      fields.size.value = letter.content.settings.size ?? shown.size;
      $("size-shown").value = shown.shrunk_to ? `${shown.shrunk_to} mm, to fit` : `${shown.size} mm`;
    } catch (error) {
      problem = sentence(error.message.replace(/, or use --skip.*/, ", or tick “Skip unknown signs”"));
    }
  }
  $("follow-hand").hidden = settings.color === null && settings.size === null;
  $("neatness-shown").value = settings.neatness;
  $("write-error").textContent = problem;
  $("write-error").hidden = !problem;
  $("sheet").classList.toggle("stale", Boolean(problem));
  $("download").disabled = $("watch").disabled = Boolean(problem);
  $("watch").textContent = "Watch it write";
  $("pager").hidden = shown.pages < 2;
  $("page-number").textContent = `${shown.page + 1} of ${shown.pages}`;
  point(pointed);
}

// One request at a time. Whatever is typed meanwhile goes in the next.
function update(extra = {}) {
  const again = [...(waiting?.again ?? []), ...(extra.again ?? [])];
  waiting = { ...waiting, ...extra, again };
  return (drawing ??= (async () => {
    while (waiting) await draw([waiting, (waiting = null)][0]);
    drawing = null;
  })());
}

function point(index) {
  pointed = shown.words[index] ? index : -1;
  if (pointed < 0) return marker.remove();
  const [left, top, width, height] = shown.words[index].box.map((share) => `${100 * share}%`);
  Object.assign(marker.style, { left, top, width, height });
  $("words").append(marker);
}

function wordAt(event) {
  const area = $("words").getBoundingClientRect();
  const [x, y] = [(event.clientX - area.left) / area.width, (event.clientY - area.top) / area.height];
  const misses = shown.words.map(({ box: [left, top, width, height] }) => Math.max(left - x, x - left - width, top - y, y - top - height));
  return Math.min(...misses) < 0.01 ? misses.indexOf(Math.min(...misses)) : -1;
}

function writeAgain(index) {
  letter.change();
  return update({ again: shown.words[index].ids });
}

async function listLetters() {
  setAddress("write", { id: letter.id });
  await fillChooser($("letters"), "letter", letter.id, "New letter");
}

// Puts the letter into the controls, and writes it.
async function fill() {
  const { text, settings } = letter.content;
  if ($("text").value !== text) $("text").value = text;
  for (const [name, value] of Object.entries(settings)) {
    if (fields[name].type === "checkbox") fields[name].checked = value;
    else if (value !== null || name === "pen") fields[name].value = value ?? "";
  }
  await Promise.all([listLetters(), update()]);
}

function listHands() {
  $("hand-choice").replaceChildren(...shelf.hands.map((hand) =>
    make("label", { title: hand.about ?? "Your own" },
      make("input", { type: "radio", name: "hand", value: hand.key, checked: hand === handOf(letter.content) }),
      hand.name, make("img", { src: shelf.preview(hand), alt: "" }))));
}

export async function show({ id, hand }) {
  $("write").inert = true; // nothing may be typed into a letter that is about to be replaced
  try {
    await drawing;
    await letter.open(id);
  } finally {
    $("write").inert = false;
  }
  if (shelf.find(hand) && hand !== letter.content.hand) letter.change({ hand });
  $("to-write").href = "#write";
  listHands();
  await fill();
}

export async function refresh() {
  if (!letter.content) return;
  await letter.refresh();
  if (fields.hand.value !== handOf(letter.content).key) listHands();
  await fill();
}

$("letters").onchange = () => (location.hash = addressOf("write", { id: $("letters").value }));
$("letter-new").onclick = () => (location.hash = addressOf("write", { id: crypto.randomUUID() }));
$("letter-delete").onclick = singleClick(async () => {
  await letter.saved();
  await moveToBin("write", letter.id);
  await show({ id: crypto.randomUUID() });
});
$("text").oninput = ({ target }) => {
  letter.change({ text: target.value });
  update({ before_caret: target.value.slice(0, target.selectionEnd) });
};
$("options").oninput = ({ target }) => {
  if (target.name === "hand") {
    shelf.choose(target.value);
    letter.change({ hand: target.value });
  } else {
    const value = target.type === "checkbox" ? target.checked : target.value || null;
    letter.change({ settings: { ...letter.content.settings, [target.name]: value } });
  }
  update();
};
$("follow-hand").onclick = () => {
  letter.change({ settings: { ...letter.content.settings, color: null, size: null } });
  update();
};
$("words").onpointermove = (event) => wordAt(event) !== pointed && point(wordAt(event));
$("words").onpointerleave = () => point(-1);
$("words").onclick = (event) => wordAt(event) >= 0 && writeAgain(wordAt(event));
$("words").onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) point((pointed + step + shown.words.length) % shown.words.length);
  else if (event.key === "Enter" && pointed >= 0) writeAgain(pointed);
};
$("page-back").onclick = () => update({ page: Math.max(shown.page - 1, 0) });
$("page-on").onclick = () => update({ page: shown.page + 1 });
$("watch").onclick = async () => {
  if ($("watch").textContent !== "Watch it write") return update();
  await update();
  URL.revokeObjectURL($("animation").src);
  $("animation").src = URL.createObjectURL(await (await ask(`${desk()}/svg?animate=1&page=${shown.page}`)).blob());
  $("animation").hidden = false;
  $("watch").textContent = "Show it whole";
};
$("download").onclick = async () => {
  const choice = $("format").value;
  const [format] = choice.split("?");
  if (["ttf", "otf", "woff2"].includes(format)) {
    const hand = handOf(letter.content);
    const made = await job("Making the font", `hands/${hand.key}/font/${format}`, {});
    return save(await (await ask(`jobs/${made.job}/file`)).blob(), `${hand.name}.${format}`);
  }
  await shelf.saving;
  await update(); // the server may have restarted, or previewed this letter for another tab
  const blob = await (await ask(`${desk()}/${choice}`)).blob();
  save(blob, `letter.${blob.type === "application/zip" ? "zip" : format}`);
};
