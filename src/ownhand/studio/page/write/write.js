// The Write screen.
import { corrections } from "../check/corrections.js";
import { addressOf, isShown } from "../core/addresses.js";
import { addChooser, titleFrom } from "../core/chooser.js";
import { SavedDocument } from "../core/documents.js";
import { $, make } from "../core/dom.js";
import { showError } from "../core/notices.js";
import { ask, get, oneAtATime } from "../core/server.js";
import { shelf } from "../core/shelf.js";
import { inEffect } from "./options.js";
import { download, formatCalled, listFormats, preparePrinting } from "./output.js";
import { handOf, SettingsForm } from "./settings.js";
import { Sheet } from "./sheet.js";
import { TextBox } from "./text.js";
import { Words } from "./words.js";

const FIRST_TEXT = `Dear Ada,

Thank you for the 12 tulips! They stand on the kitchen table, and everyone asks where they came from.

With love`;
const firstText = localStorage.text ?? FIRST_TEXT; // release 0.2 kept its one letter in the browser

// `takes` names the take that is wanted of each word that was written again.
const letter = new SavedDocument("letter", {
  titleOf: ({ text }) => titleFrom(text) || "Empty letter",
  blank: (isFirst) => ({
    text: isFirst ? firstText : "",
    hand: shelf.chosen.key,
    settings: { paper: "a5" },
    takes: {},
  }),
  upgraded: (content) => ({ takes: {}, ...content }),
});
let shown = {};

export const undoHistory = () => letter.history;

function edit(changes, run, extra) {
  letter.change(changes, run);
  if (!("text" in changes)) showSettings();
  return update(extra);
}

const editSettings = (changes, run) => edit({ settings: { ...letter.content.settings, ...changes } }, run);
const atCaret = () => ({ before_caret: text.beforeCaret });

const text = new TextBox($("write-text"), {
  onchange: (value, isTyped) => edit({ text: value }, isTyped && "typing", atCaret()),
  oncaret: () => update(atCaret()),
  onskip: () => editSettings({ skip_unknown: true }),
});
const settings = new SettingsForm($("write-settings"), letter, {
  onchange: editSettings,
  onhand: (hand) => edit({ hand }),
});
const sheet = new Sheet($("write-sheet"), {
  onturn: (page) => update({ page, before_caret: null }),
  onbox: (box) => editSettings({ box }),
});
const words = new Words(sheet, ({ ids }) => {
  const takes = ids.map((id) => [id, crypto.randomUUID().slice(0, 8)]);
  edit({ takes: { ...letter.content.takes, ...Object.fromEntries(takes) } });
});
const animation = make("img", { class: "animation", alt: "Your text being written" });
const listLetters = addChooser($("letters"), "write", letter, "letter");

// The letter as the server takes it.
function request() {
  const { content } = letter;
  return { text: content.text, takes: content.takes, hand: handOf(content).key, ...inEffect(content.settings) };
}

const showSettings = () => settings.show(handOf(letter.content), letter.content.settings, shown);

// One request at a time. Whatever is typed meanwhile goes in the next.
const update = oneAtATime(async (extra) => {
  await sheet.waitFor(corrections.settled());
  const asked = request();
  const hand = shelf.find(asked.hand);
  const lettersOf = (word) =>
    addressOf("check", { hand: hand.key, word: word.text, letters: word.letters.join(), from: letter.id });
  try {
    shown = await sheet.waitFor(get(`desks/${letter.id}`, { ...asked, page: sheet.page, have: sheet.have, ...extra }));
    sheet.show(shown, asked);
    if (shown.caret) sheet.reveal(shown.caret);
  } catch (error) {
    shown = { problem: error.message, words: [] };
    sheet.fade();
  }
  stopWatching();
  words.show(shown.words, hand.own && lettersOf);
  text.report(shown, hand, Boolean(asked.skip_unknown));
  showSettings();
  $("print").disabled = $("watch").disabled = "problem" in shown;
  $("write-hint").hidden = !shown.words.length;
});

function fill() {
  text.value = letter.content.text;
  showSettings();
  return update(document.activeElement === text.parts.text ? atCaret() : {});
}

export async function show({ id, hand }) {
  await letter.open(id);
  if (shelf.find(hand) && hand !== letter.content.hand) edit({ hand });
  $("to-write").href = "#write";
}

export async function refresh() {
  await letter.refresh();
  listLetters();
  update();
}

function stopWatching() {
  if (!animation.isConnected) return;
  animation.remove();
  URL.revokeObjectURL(animation.src);
  $("watch").ariaPressed = "false";
}

// Runs `action` once the page is up to date. Gaps are left only with the user's consent.
async function whenWhole(verb, action) {
  await letter.saved(); // which may give the letter a new id
  await update();
  if ("problem" in shown) throw new Error(shown.problem || "Type something first");
  if (!shown.unwritable.length || letter.content.settings.skip_unknown) return action();
  const withGaps = () => editSettings({ skip_unknown: true }).then(action);
  showError("The hand cannot write the marked characters", { [`${verb} with gaps`]: withGaps });
}

letter.addEventListener("replace", fill);
listFormats($("format"));
$("download").onclick = () => {
  const format = formatCalled($("format").value);
  const save = () => download(letter.id, request(), format, titleFrom(letter.content.text.trim().split("\n")[0]));
  return format.font ? corrections.settled().then(save) : whenWhole("Download", save);
};
$("print").onclick = () => whenWhole("Print", () => print());
addEventListener("beforeprint", () => {
  if (isShown("write") && !("problem" in shown)) preparePrinting(letter.id, { ...request(), skip_unknown: true });
});
$("watch").onclick = async () => {
  if (animation.isConnected) return stopWatching();
  await update();
  const response = await ask(`desks/${letter.id}/svg`, {
    ...request(),
    skip_unknown: true,
    animate: true,
    page: sheet.page,
  });
  animation.src = URL.createObjectURL(await response.blob());
  sheet.parts.paper.append(animation);
  $("watch").ariaPressed = "true";
};
sheet.parts.tools.append($("watch"), $("write-hint"));
