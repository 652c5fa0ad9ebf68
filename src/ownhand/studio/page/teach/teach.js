// The Teach screen.
import { correct } from "../check/corrections.js";
import { describeSample, removeButton } from "../check/lines.js";
import { addressOf, goTo, isShown, setAddress } from "../core/addresses.js";
import { SavedDocument } from "../core/documents.js";
import { $, make } from "../core/dom.js";
import { acceptFiles } from "../core/files.js";
import { startJob, whenDone } from "../core/jobs.js";
import { notify, showError } from "../core/notices.js";
import { form, get } from "../core/server.js";
import { shelf } from "../core/shelf.js";
import { showQuestions } from "./questions.js";
import { Sentences } from "./sentences.js";

// `sentTranscript` went with the last files. It is kept apart, so that it cannot spoil the next page's.
const BLANK = { sentences: {}, prompt: "", name: "My hand", transcript: "", sentTranscript: "" };
const sample = new SavedDocument("pad", {
  blank: () => BLANK,
  titleOf: ({ sentences, transcript }) => (Object.keys(sentences).length || transcript ? "Unfinished" : ""),
  resumable: (samples) => samples.filter(({ title }) => title),
  upgraded({ lines = [], strokes = [], ...content }) {
    const sentences = Object.fromEntries(strokes.length ? [...lines, [content.prompt, strokes]] : lines);
    return { ...BLANK, sentences, ...content };
  },
});
let address = {}; // the `hand` to add to, and `characters` to teach it
let samplesDrawn = "";

const target = () => ({ hand: address.hand ?? "", name: sample.content.name });
const sentences = new Sentences(sample, target);

export const undoHistory = () => sample.history;
export const restoreSentence = (id) => sentences.restore(id);

function fill() {
  const { name, transcript, sentTranscript } = sample.content;
  if ($("teach-name").value !== name) $("teach-name").value = name;
  if ($("teach-text").value !== transcript) $("teach-text").value = transcript;
  if (transcript) $("teach-transcript").open = true;
  $("teach-reuse").hidden = !sentTranscript || Boolean(transcript);
  sentences.draw();
}

function sampleRow(one, key, isAlone) {
  const correctIt = (edit) => correct(key, edit, sample.history);
  return make(
    "li",
    { class: "row" },
    make(
      "div",
      { class: "grow" },
      make("img", { class: "on-paper", src: `api/hands/${key}/lines/${one.lines[0]}/ink.svg`, alt: one.text }),
      make("small", {}, describeSample(one)),
    ),
    !isAlone && removeButton(one, correctIt),
  );
}

async function showSamples(hand) {
  $("teach-samples").hidden = !hand;
  if (!hand || samplesDrawn === hand.key + hand.version) return;
  const samples = await get(`hands/${hand.key}/samples`);
  samplesDrawn = hand.key + hand.version;
  $("teach-samples-title").textContent = `What ${hand.name} has learned from`;
  $("teach-sample-list").replaceChildren(...samples.map((one) => sampleRow(one, hand.key, samples.length === 1)));
}

// It adds to a hand only if the address names one.
async function showTarget() {
  const hand = shelf.own.find(({ key }) => key === address.hand);
  address.hand = hand?.key;
  const choices = shelf.own.map(({ key, name }) =>
    make("option", { value: key, selected: key === hand?.key }, `Add to ${name}`),
  );
  $("teach-into").replaceChildren(make("option", { value: "" }, "Make a new hand"), ...choices);
  $("teach-choice").hidden = !choices.length;
  $("teach-naming").hidden = Boolean(hand);
  $("teach-title").textContent = hand ? `Add to ${hand.name}` : "Teach it your handwriting";
  setAddress("teach", { id: sample.id, ...address });
  await Promise.all([showSamples(hand), showQuestions()]);
}

function showSheets() {
  const { characters } = address;
  for (const link of $("teach-sheets").children) {
    link.href = `api/sheet.pdf?${new URLSearchParams({ paper: link.dataset.paper, ...(characters && { characters }) })}`;
  }
  $("teach-sheet-about").textContent = characters
    ? `Print the sheet, and write ${[...characters].join(" ")} in its boxes. Then drop a photo of it here.`
    : "Print the sheet and copy its ten sentences. They cover every letter and digit. Then drop a photo of it here.";
}

export async function show({ id, hand, characters }) {
  address = { hand, characters };
  await sample.open(id);
  await showTarget();
  showSheets();
  await sentences.loadPrompts(characters);
  if (characters) $("pad").scrollIntoView({ block: "center" });
}

export async function refresh() {
  await sample.refresh();
  await showTarget();
}

async function learned({ result, sent }) {
  if (sent && !sample.id) await sample.open(sent.pad);
  if (sent && sent.pad === sample.id) sentences.removeLearned(sent, result.illegible);
  if (!sent && sample.content?.sentTranscript) sample.note({ sentTranscript: "" });
  if (sample.content) fill();
  if (result.illegible?.length)
    showError(`No words could be made out for “${result.illegible[0]}”, so that is still on the pad`);
  await shelf.changed();
  if (result.question) {
    const look = () => (isShown("teach") ? scrollTo(0, 0) : goTo("teach"));
    if (isShown("teach")) look();
    return notify("That writing looks like someone else’s, so it has not been added yet", { Look: look });
  }
  const { key, name } = shelf.find(result.hand);
  const checkIt = () => goTo("check", { hand: key });
  const isIdle = isShown("teach") && !Object.keys(sample.content.sentences).length && !sample.content.transcript;
  shelf.choose(key);
  $("to-write").href = addressOf("write", { hand: key });
  notify(`Learned ${name}`, isIdle ? {} : { "Check it": checkIt });
  if (isIdle) checkIt();
}

whenDone("learn", learned);
sample.addEventListener("replace", fill);
sample.addEventListener("list", () => setAddress("teach", { id: sample.id, ...address }));
$("teach-into").onchange = ({ target: { value } }) => goTo("teach", { id: sample.id, ...address, hand: value });
$("teach-name").oninput = ({ target: { value } }) => sample.note({ name: value });
$("teach-text").oninput = ({ target: { value } }) => sample.note({ transcript: value });
$("teach-reuse").onclick = () => {
  sample.note({ transcript: sample.content.sentTranscript, sentTranscript: "" });
  fill();
};
acceptFiles($("teach"), $("teach-files"), async (files) => {
  const text = sample.content.transcript;
  const upload = form({ text, ...target() }, "files", files);
  if (text) sample.note({ transcript: "", sentTranscript: text });
  fill();
  await startJob("learn", upload);
});
