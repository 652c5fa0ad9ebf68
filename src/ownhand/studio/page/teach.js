import { SavedDocument } from "./documents.js";
import { Pad } from "./pad.js";
import { $, acceptFiles, addressOf, make, notify, setAddress, singleClick } from "./page.js";
import { form, get, job, shelf } from "./server.js";

const LEAST_SENTENCE = 40; // CSS pixels across; less ink is a stray mark, since even one word is wider
let prompts = [];
let learning = false;

// `lines` are the finished sentences, each as its text and strokes. `strokes` are those on the pad, which copy `prompt`.
const sample = new SavedDocument("pad", {
  blank: () => ({ lines: [], strokes: [], prompt: "" }),
  titleOf: ({ lines, strokes }) => (lines.length || strokes.length ? "Unfinished" : ""),
  resumable: (samples) => samples.filter(({ title }) => title),
  onsave: showAddress,
});
const pad = new Pad($("pad"), keepStrokes);
const target = () => ({ hand: $("teach-into").value, name: $("teach-name").value });

function showAddress() {
  setAddress("teach", { id: sample.id, hand: target().hand });
}

function keepStrokes() {
  if (!sample.content) return;
  const isChanged = JSON.stringify(pad.strokes) !== JSON.stringify(sample.content.strokes);
  if (isChanged) sample.change({ strokes: structuredClone(pad.strokes) });
  showPrompt();
}

function lineRow(line) {
  const remove = () => {
    sample.change({ lines: sample.content.lines.filter((other) => other !== line) });
    showPrompt();
    notify("Removed the sentence", { undo: () => addLine(line) });
  };
  return make("div", { class: "row" }, line[0], make("button", { class: "end", onclick: singleClick(remove) }, "Remove"));
}

function addLine(line) {
  sample.change({ lines: [...sample.content.lines, line] });
  showPrompt();
}

function showPrompt() {
  const { lines, prompt } = sample.content;
  const place = prompts.indexOf(prompt) + 1;
  $("prompt").textContent = prompt;
  $("prompt-count").textContent = place ? `${place} of ${prompts.length}` : "";
  $("pad-lines").replaceChildren(...lines.map(lineRow));
  $("pad-undo").disabled = $("pad-clear").disabled = !pad.strokes.length;
  $("pad-learn").disabled = learning || (!pad.strokes.length && !lines.length);
  $("pad-next").textContent = pad.strokes.length ? "Next sentence" : "Skip sentence";
}

async function loadPrompts() {
  $("teach-naming").hidden = Boolean(target().hand);
  showAddress();
  prompts = await get(`prompts?hand=${target().hand}`);
  const isStarted = pad.strokes.length || sample.content.lines.length;
  if (!isStarted || !sample.content.prompt) sample.content.prompt = prompts[0];
  showPrompt();
}

// Keeps what is on the pad as a sentence, unless it is a stray mark, and moves on to the next prompt.
function next() {
  const { prompt } = sample.content;
  const isSentence = pad.extent >= LEAST_SENTENCE;
  const strokes = pad.take();
  sample.change({ prompt: prompts[(prompts.indexOf(prompt) + 1) % prompts.length] });
  if (isSentence) addLine([prompt, strokes]);
  showPrompt();
}

export async function learned({ hand }) {
  shelf.choose(hand);
  $("to-write").href = addressOf("write", { hand });
  await shelf.refresh();
  if ($("teach").hidden || pad.strokes.length) notify(`Learned ${shelf.find(hand).name}. It is under Hands.`);
  else location.hash = addressOf("check", { hand });
}

// It adds to a hand only if the address names one.
export async function show({ id, hand }) {
  const choices = shelf.own.map(({ key, name }) => make("option", { value: key, selected: key === hand }, name));
  $("teach-into").replaceChildren(make("option", { value: "" }, "A new hand"), ...choices);
  await sample.open(id);
  pad.strokes = structuredClone(sample.content.strokes);
  pad.draw();
  await loadPrompts();
}

$("teach-into").onchange = loadPrompts;
$("pad-undo").onclick = () => pad.undo();
$("pad-clear").onclick = () => pad.take();
$("pad-next").onclick = next;
$("pad-learn").onclick = async () => {
  if (pad.strokes.length) next();
  const { lines } = sample.content;
  if (!lines.length) throw new Error("That is too little to learn from. Copy the sentence first.");
  learning = true;
  showPrompt();
  try {
    const result = await job("Learning", "draw", { lines, ...target() });
    const sent = new Set(lines.map((line) => JSON.stringify(line)));
    sample.change({ lines: sample.content.lines.filter((line) => !sent.has(JSON.stringify(line))) });
    await learned(result);
  } finally {
    learning = false;
    showPrompt();
  }
};
addEventListener("keydown", (event) => {
  const isUndo = (event.ctrlKey || event.metaKey) && event.key === "z";
  if (!isUndo || $("teach").hidden || event.target.matches("input, textarea")) return;
  event.preventDefault(); // or the browser would also undo the last typing
  pad.undo();
});
$("pad").addEventListener("pointerdown", () => document.activeElement.blur()); // a stylus leaves the focus where it was
acceptFiles($("teach-drop"), $("teach-files"), async (files) => {
  const text = $("teach-text").value;
  if (text.trim()) $("teach-transcript").open = true; // if this fails, what will go with the next page is in view
  const result = await job("Learning", "learn", form({ text, ...target() }, "files", files));
  if ($("teach-text").value === text) $("teach-text").value = "";
  await learned(result);
});
