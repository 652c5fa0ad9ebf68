// The Read screen: each page beside its text, in which any word can be corrected.
import { goTo, isShown } from "./core/addresses.js";
import { addChooser } from "./core/chooser.js";
import { SavedDocument } from "./core/documents.js";
import { $, counted, make, placeAt, setText, shareAt, wordAt } from "./core/dom.js";
import { acceptFiles } from "./core/files.js";
import { startJob, underWay, whenDone } from "./core/jobs.js";
import { notify } from "./core/notices.js";
import { ask, form, get, oneAtATime, tellOtherTabs } from "./core/server.js";

const FORMAT_NAMES = {
  txt: "Text",
  pdf: "Searchable PDF",
  md: "Markdown",
  docx: "Word",
  json: "JSON",
  alto: "ALTO XML",
};

// `corrections` has the text of each word that the user has retyped or confirmed, by the word's id.
const reading = new SavedDocument("reading", {
  titleOf: ({ name }) => name,
  blank: () => ({ name: "", corrections: {} }),
  upgraded: (content) => ({ corrections: {}, ...content }),
});
const listReadings = addChooser($("readings"), "read", reading, "reading");
const highlight = make("div", { class: "marker" });
let words = []; // of all the pages, each with its `element` and its page's `picture`
let current = null;
let drawn = null; // the id of the reading whose pages are on the screen
let finished = []; // the readings of the files that were dropped together

export const undoHistory = () => reading.history;

const wordsOf = (blocks) => blocks.flatMap(({ lines }) => lines.flat());
const isDoubtful = (word) => word.doubtful && !(word.id in reading.content.corrections);

function correct(word, text, run) {
  reading.change({ corrections: { ...reading.content.corrections, [word.id]: text } }, run);
  showWord(word);
  showCount();
}

function showWord(word) {
  const text = reading.content.corrections[word.id] ?? word.text;
  setText(word.element, text);
  word.element.className = isDoubtful(word) ? "doubtful" : text === word.text ? "" : "corrected";
}

function showCount() {
  const count = words.filter(isDoubtful).length;
  $("read-next").disabled = !count;
  $("read-count").textContent = count ? `${counted(count, "word")} to check.` : "No doubtful words are left.";
}

function showInk(word) {
  placeAt(highlight, word.box);
  word.picture.append(highlight);
}

// Puts the caret in a word, with its text selected unless `edge` says at which end.
function enter(word, edge) {
  word.element.focus();
  getSelection().selectAllChildren(word.element);
  if (edge) getSelection()[edge === "start" ? "collapseToStart" : "collapseToEnd"]();
}

function goToDoubtful(step) {
  const at = current ? words.indexOf(current) : -1;
  const inTurn =
    step > 0 ? [...words.slice(at + 1), ...words] : [...words, ...words.slice(0, Math.max(at, 0))].reverse();
  const next = inTurn.find(isDoubtful);
  if (next) enter(next);
}

function onKey(event, word) {
  const { isCollapsed, anchorOffset } = getSelection();
  const neighbour = (step) => words[words.indexOf(word) + step];
  if (event.key === "Enter" && !event.isComposing) {
    if (isDoubtful(word) && !event.shiftKey) correct(word, word.text);
    goToDoubtful(event.shiftKey ? -1 : 1);
  } else if (event.key === "ArrowLeft" && isCollapsed && anchorOffset === 0 && neighbour(-1)) {
    enter(neighbour(-1), "end");
  } else if (
    event.key === "ArrowRight" &&
    isCollapsed &&
    anchorOffset === word.element.textContent.length &&
    neighbour(1)
  ) {
    enter(neighbour(1), "start");
  } else {
    return;
  }
  event.preventDefault();
}

function wordField(word, picture) {
  word.picture = picture;
  word.element = make("span", {
    contenteditable: "plaintext-only",
    role: "textbox",
    spellcheck: "false",
    "aria-label": `Word read as “${word.text}”`,
    oninput: () => correct(word, word.element.textContent, word.id),
    onkeydown: (event) => onKey(event, word),
    onpointerenter: () => showInk(word),
    onpointerleave: () => (current ? showInk(current) : highlight.remove()),
    onfocus: () => {
      current = word;
      showInk(word);
      const frame = picture.parentElement;
      frame.scrollTop = (word.box[1] + word.box[3] / 2) * picture.offsetHeight - frame.clientHeight / 2;
    },
  });
  return word.element;
}

function pageBesideText({ picture: name, shape: [width, height], blocks }, index) {
  const image = make("img", { src: `api/documents/${reading.id}/${name}`, alt: `Page ${index + 1}`, loading: "lazy" });
  image.style.aspectRatio = width / height;
  const picture = make("div", { class: "picture" }, image);
  picture.onclick = (event) => {
    const word = wordAt(wordsOf(blocks), shareAt(event, picture));
    if (word) enter(word);
  };
  const row = (line) => make("p", {}, ...line.flatMap((word) => [wordField(word, picture), " "]));
  const text = blocks.map(({ kind, lines }) => make("div", { class: `block ${kind}` }, ...lines.map(row)));
  const frame = make(
    "div",
    { class: "frame", tabindex: 0, role: "group", "aria-label": `Picture of page ${index + 1}` },
    picture,
  );
  return make(
    "div",
    { class: "pair page" },
    frame,
    make("div", { class: "card" }, ...text, !text.length && "Nothing was read on this page."),
  );
}

// An earlier release kept no words to correct, but its PDF has the pages.
function offerRereading({ name, text }) {
  const reread = async () =>
    readFiles([new File([await (await ask(`documents/${reading.id}/searchable.pdf`)).blob()], name)]);
  const button = make("button", { onclick: reread }, "Read it again, to correct and download it");
  $("read-pages").replaceChildren(
    make("div", { class: "card" }, button, ...text.split("\n").map((line) => make("p", {}, line))),
  );
}

const fill = oneAtATime(async () => {
  const { id, content } = reading;
  const hasWords = Boolean(content.name) && !content.text;
  $("read").classList.toggle("has-reading", Boolean(content.name));
  $("read-tools").hidden = !hasWords;
  if (drawn !== id) {
    const pages = hasWords ? await get(`readings/${id}`) : [];
    if (id !== reading.id) return;
    drawn = id;
    current = null;
    words = pages.flatMap((page) => wordsOf(page.blocks));
    $("read-pages").replaceChildren(...pages.map(pageBesideText));
    if (content.text) offerRereading(content);
  }
  words.forEach(showWord);
  showCount();
});

const isReading = () => underWay().some((job) => job.kind === "read");

async function readFiles(files) {
  if (!isReading()) finished = [];
  const how = { language: $("read-language").value, clean: $("read-clean").checked };
  for (const file of files) await startJob("readings", form(how, "file", [file]));
}

// The first of several files is opened, unless the user is correcting another reading.
async function wasRead({ result }) {
  const openIt = (id) => () => goTo("read", { id });
  tellOtherTabs("documents");
  finished.push(result.reading);
  const [first] = finished;
  const isIdle = isShown("read") && !document.activeElement.isContentEditable;
  if (isIdle && finished.length === 1) openIt(first)();
  if (reading.id) listReadings();
  if (isReading()) return;
  const message =
    finished.length > 1 ? `Read ${finished.length} files. Choose among them in the list.` : "Read the file";
  notify(message, isIdle ? {} : { Open: openIt(first) });
}

export async function show({ id }) {
  await reading.open(id);
  await fill();
}

export async function refresh() {
  await reading.refresh();
  listReadings();
}

const { languages, formats } = await get("readings/choices");
const languageNames = new Intl.DisplayNames("en", { type: "language" });
$("read-language").append(...languages.map((code) => make("option", { value: code }, languageNames.of(code))));
$("read-format").append(
  ...Object.keys(formats).map((format) => make("option", { value: format }, FORMAT_NAMES[format] ?? format)),
);

whenDone("read", wasRead);
reading.addEventListener("replace", () => fill());
acceptFiles($("read"), $("read-file"), readFiles);
$("read-next").onclick = () => goToDoubtful(1);
$("read-download").onclick = () =>
  startJob(`readings/${reading.id}/${$("read-format").value}`, { corrections: reading.content.corrections });
addEventListener("keydown", (event) => {
  if (event.key === "F8" && isShown("read")) goToDoubtful(event.shiftKey ? -1 : 1);
});
