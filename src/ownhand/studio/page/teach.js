import { Pad } from "./pad.js";
import { $, acceptFiles, make } from "./page.js";
import { form, get, job, shelf } from "./server.js";

let [prompts, at, lines, learning] = [[], 0, [], false];
const pad = new Pad($("pad"), showPrompt);
const target = () => ({ hand: $("teach-into").value, name: $("teach-name").value });

function showPrompt() {
  $("prompt").textContent = prompts[at % prompts.length] ?? "";
  $("prompt-count").textContent = `${(at % prompts.length) + 1} of ${prompts.length}${lines.length ? `, ${lines.length} written` : ""}`;
  $("pad-undo").disabled = $("pad-clear").disabled = !pad.strokes.length;
  $("pad-learn").disabled = learning || (!pad.strokes.length && !lines.length);
  $("pad-next").textContent = pad.strokes.length ? "Next sentence" : "Skip sentence";
}

async function loadPrompts() {
  $("teach-naming").hidden = Boolean(target().hand);
  if (!pad.strokes.length && !lines.length) [prompts, at] = [await get(`prompts?hand=${target().hand}`), 0];
  showPrompt();
}

function next() {
  if (pad.strokes.length) lines.push([prompts[at % prompts.length], pad.take()]);
  at++;
  showPrompt();
}

function learned({ hand }) {
  shelf.choose(hand);
  if (!$("teach").hidden) location.hash = "check";
}

export async function show() {
  const choices = shelf.own.map((hand) => make("option", { value: hand.key }, hand.name));
  const wanted = sessionStorage.teach ?? target().hand;
  delete sessionStorage.teach;
  $("teach-into").replaceChildren(make("option", { value: "" }, "A new hand"), ...choices);
  if (shelf.own.some((hand) => hand.key === wanted)) $("teach-into").value = wanted;
  await loadPrompts();
}

$("teach-into").onchange = loadPrompts;
$("pad-undo").onclick = () => pad.undo();
$("pad-clear").onclick = () => pad.take();
$("pad-next").onclick = next;
$("pad-learn").onclick = async () => {
  learning = true;
  const written = pad.strokes.length ? [[prompts[at % prompts.length], structuredClone(pad.strokes)]] : [];
  showPrompt();
  try {
    const result = await job("Learning", "draw", { lines: [...lines, ...written], ...target() });
    lines = [];
    pad.take();
    learned(result);
  } finally {
    learning = false;
    showPrompt();
  }
};
addEventListener("keydown", (event) => {
  if ((event.ctrlKey || event.metaKey) && event.key === "z" && !$("teach").hidden && !event.target.matches("input, textarea")) pad.undo();
});
addEventListener("beforeunload", (event) => (lines.length || pad.strokes.length) && event.preventDefault());
acceptFiles($("teach-drop"), $("teach-files"), async (files) => {
  const result = await job("Learning", "learn", form({ text: $("teach-text").value, ...target() }, "files", files));
  $("teach-text").value = "";
  learned(result);
});
