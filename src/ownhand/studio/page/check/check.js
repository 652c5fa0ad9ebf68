// The Check screen: a hand's letters, or its lines.
import { addressOf, goTo, setAddress } from "../core/addresses.js";
import { $, counted, keepingFocus, make, withArrowKeys } from "../core/dom.js";
import { get } from "../core/server.js";
import { shelf } from "../core/shelf.js";
import { UndoHistory } from "../core/undo.js";
import { correct as correctHand, corrections } from "./corrections.js";
import { borrowedTiles, isInWord, kindChooser, letterRows, lettersOf, letterTile } from "./letters.js";
import { sampleCards } from "./lines.js";

const EDITOR_PADDING = 70; // pixels between the screen's width and that of an enlarged word
const histories = new Map();
// It has a `hand` and a `view`. From Write it also has a `word`, the ids of its `letters`, and the letter it is `from`.
let address = {};
let hand = null;
let drawn = ""; // the key and version of the hand on the screen; empty if the user has changed the screen since
let openWord = null;
let openChar = null;

export function undoHistory() {
  if (!histories.has(address.hand)) histories.set(address.hand, new UndoHistory());
  return histories.get(address.hand);
}

function correct(edit) {
  drawn = "";
  return correctHand(address.hand, edit, undoHistory());
}

function drawWord(letters) {
  const { word, from } = address;
  const byId = new Map(letters.map((letter) => [letter.id, letter]));
  const copied = (address.letters ?? "")
    .split(",")
    .map((id) => byId.get(id))
    .filter(Boolean);
  const tiles = copied.map((letter, place) => letterTile(letter, correct, `in-word-${place}`));
  $("check-word-title").textContent = `The letters of “${word}”`;
  $("check-word-about").textContent = copied.length
    ? "It was made from these letters of yours. Drop a bad one, and the words that use it are written again."
    : "It was written afresh, in the manner of the letters below.";
  $("check-word-tiles").replaceChildren(withArrowKeys(make("div", { class: "tiles" }, ...tiles)));
  $("check-word-back").href = addressOf("write", { id: from });
  $("check-word-all").href = addressOf("check", { hand: address.hand });
}

async function drawLetters() {
  const kinds =
    openChar &&
    hand.borrowed.some(({ char }) => char === openChar) &&
    (await kindChooser(address.hand, openChar, correct));
  const letters = lettersOf(hand);
  const isWanted = address.word ? isInWord(address.word) : () => true;
  const shown = letters.filter(
    (letter) => isWanted(letter) && (letter.status !== "unused" || $("check-unused").checked),
  );
  const borrowed = hand.borrowed.filter(isWanted);
  keepingFocus(() => {
    if (address.word) drawWord(letters);
    $("check-own").replaceChildren(...letterRows(shown, correct));
    $("check-borrowed").replaceChildren(borrowedTiles(borrowed, openChar, openKinds), kinds || "");
  });
  $("check-borrowing").hidden = !borrowed.length;
}

async function openKinds(char) {
  openChar = char;
  await corrections.settled();
  await drawLetters();
  $("check-borrowed").querySelector(".editor")?.scrollIntoView({ block: "nearest" });
}

function drawLines() {
  const width = $("check").clientWidth - EDITOR_PADDING;
  const view = { key: address.hand, open: openWord, onopen: openCuts, width, correct };
  keepingFocus(() => $("check-lines").replaceChildren(...sampleCards(hand, view)));
}

async function openCuts(word) {
  openWord = word;
  await corrections.settled(); // so that the editor starts from the cuts as they are
  await load();
  drawLines();
  $("check-lines").querySelector(".editor")?.scrollIntoView({ block: "nearest" });
}

// Gives whether the hand has changed since it was drawn.
async function load() {
  const { key, version } = shelf.find(address.hand);
  if (drawn === key + version) return false;
  hand = await get(`hands/${key}`);
  drawn = key + version;
  return true;
}

async function draw() {
  const isLines = address.view === "lines";
  const amount = `${counted(hand.words, "word")} from ${counted(hand.samples.length, "sample")}`;
  $("check-report").textContent = `${[amount, ...hand.report].join(". ")}.`;
  $("check-more").textContent = hand.has_gaps ? "Fill the gaps" : "Add writing";
  $("check-word").hidden = !address.word;
  $("check-letters").hidden = isLines;
  $("check-samples").hidden = !isLines;
  $("to-letters").ariaCurrent = isLines ? null : "page";
  $("to-lines").ariaCurrent = isLines ? "page" : null;
  await (isLines ? drawLines() : drawLetters());
}

function listHands() {
  const option = ({ key, name }) => make("option", { value: key, selected: key === address.hand }, name);
  $("check-hand").replaceChildren(...shelf.own.map(option));
}

export async function show(parameters) {
  $("check-empty").hidden = shelf.own.length > 0;
  $("check-body").hidden = !shelf.own.length;
  if (!shelf.own.length) return;
  const { key } = [shelf.find(parameters.hand), shelf.chosen, shelf.own[0]].find((one) => one?.own);
  address = { ...parameters, hand: key };
  openWord = openChar = null;
  shelf.choose(key);
  setAddress("check", address);
  listHands();
  $("check-write").href = addressOf("write", { hand: key });
  $("check-more").href = addressOf("teach", { hand: key });
  $("to-letters").href = addressOf("check", { hand: key });
  $("to-lines").href = addressOf("check", { hand: key, view: "lines" });
  await corrections.settled();
  await load();
  await draw();
}

// It waits while the user is in the middle of an edit. Saving that calls it again.
export async function refresh() {
  if (!shelf.find(address.hand)?.own) return show({});
  const isBusy = () => corrections.isUnsaved || $("check").querySelector("[data-editing], button:active, .cut:active");
  if (isBusy() || !(await load())) return;
  if (isBusy()) {
    drawn = "";
    return;
  }
  listHands();
  await draw();
}

$("check-hand").onchange = () => goTo("check", { hand: $("check-hand").value, view: address.view });
$("check-unused").onchange = drawLetters;
