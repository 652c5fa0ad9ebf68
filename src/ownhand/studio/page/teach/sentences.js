// The pad with its prompts, and the sentences that have been written on it.
// The document's `sentences` has the strokes that copy each prompt, and `prompt` is the one on the pad.
import { setDeleted } from "../core/documents.js";
import { $, keepingFocus, make, singleClick } from "../core/dom.js";
import { startJob, underWay } from "../core/jobs.js";
import { ask, get } from "../core/server.js";
import { boundsOf, Pad } from "./pad.js";

const LEAST_SENTENCE = 40; // CSS pixels across; less ink is a stray mark, since even one word is wider
const THUMBNAIL_MARGIN = 8;

const isCharacter = (prompt) => [...prompt].length === 1;
const pointsIn = (strokes) => strokes.reduce((sum, stroke) => sum + stroke.length, 0);

function isWritten([prompt, strokes]) {
  const { left, top, right, bottom } = boundsOf(strokes);
  return isCharacter(prompt) || Math.max(right - left, bottom - top) >= LEAST_SENTENCE;
}

const thumbnails = new WeakMap(); // by strokes, so that a stroke redraws only its own sentence

function thumbnailOf(strokes) {
  if (!thumbnails.has(strokes)) {
    const { left, top, right, bottom } = boundsOf(strokes);
    const viewBox = [
      left - THUMBNAIL_MARGIN,
      top - THUMBNAIL_MARGIN,
      right - left + 2 * THUMBNAIL_MARGIN,
      bottom - top + 2 * THUMBNAIL_MARGIN,
    ];
    const d = strokes.map((stroke) => `M${[stroke[0], ...stroke].map(([x, y]) => `${x} ${y}`).join(" ")}`).join("");
    thumbnails.set(
      strokes,
      make(
        "svg",
        { viewBox: viewBox.join(" "), preserveAspectRatio: "xMinYMid", "aria-hidden": "true" },
        make("path", { d }),
      ),
    );
  }
  return thumbnails.get(strokes);
}

export class Sentences {
  #prompts = [];

  // `sample` is the SavedDocument. `target()` gives the `hand` to add to, and the `name` for a new one.
  constructor(sample, target) {
    this.sample = sample;
    this.target = target;
    this.pad = new Pad($("pad"), (stroke) => this.#setStrokes(this.#prompt, [...this.#strokes, stroke]));
    $("pad-back").onclick = () => this.#turn(-1);
    $("pad-next").onclick = () => this.#turn(1);
    $("pad-undo").onclick = () => this.#setStrokes(this.#prompt, this.#strokes.slice(0, -1));
    $("pad-clear").onclick = () => this.#setStrokes(this.#prompt, []);
    $("pad-learn").onclick = () => this.#learn();
    addEventListener("jobchange", () => sample.content && this.#showLearn());
  }

  // The prompts that were asked for, and any others that have been written.
  get #allPrompts() {
    return [...new Set([...this.#prompts, ...Object.keys(this.sample.content.sentences)])];
  }

  get #prompt() {
    const { prompt } = this.sample.content;
    return this.#allPrompts.includes(prompt) ? prompt : this.#firstUnwritten();
  }

  get #strokes() {
    return this.sample.content.sentences[this.#prompt] ?? [];
  }

  get #written() {
    return Object.entries(this.sample.content.sentences).filter(isWritten);
  }

  #firstUnwritten() {
    return this.#prompts.find((prompt) => !this.sample.content.sentences[prompt]) ?? this.#prompts[0] ?? "";
  }

  // The first of any `characters` goes on the pad at once.
  async loadPrompts(characters = "") {
    this.#prompts = await get(`prompts?${new URLSearchParams({ hand: this.target().hand, characters })}`);
    const isAtCharacter = isCharacter(this.#prompt);
    if (isCharacter(this.#prompts[0]) && !isAtCharacter) this.#open(this.#prompts[0]);
    this.draw();
  }

  #setStrokes(prompt, strokes) {
    if (this.sample.content.prompt !== this.#prompt) this.sample.note({ prompt: this.#prompt });
    const sentences = { ...this.sample.content.sentences, [prompt]: strokes };
    if (!strokes.length) delete sentences[prompt];
    this.sample.change({ sentences });
    this.draw();
  }

  async #moveToBin(prompt, strokes) {
    const id = crypto.randomUUID();
    await ask(`documents/${id}`, { kind: "sentence", title: `“${prompt}”`, content: { prompt, strokes }, seen: 0 });
    await setDeleted(id, true);
    this.#setStrokes(prompt, []);
  }

  // Puts a sentence from the bin back on the pad.
  async restore(id) {
    const { prompt, strokes } = (await get(`documents/${id}`)).content;
    await this.sample.open();
    const present = this.sample.content.sentences[prompt];
    if (present && pointsIn(present) !== pointsIn(strokes))
      throw new Error("That sentence has been written again; remove the new one first");
    this.#setStrokes(prompt, strokes);
    await this.sample.saved();
    if (!this.sample.isUnsaved) await ask(`documents/${id}/erase`, {});
  }

  #open(prompt) {
    this.sample.note({ prompt });
    this.draw();
  }

  #turn(step) {
    const prompts = this.#allPrompts;
    this.#open(prompts.at((prompts.indexOf(this.#prompt) + step) % prompts.length));
  }

  // The pad moves on to an unwritten prompt, so that what is written meanwhile is a sentence of its own.
  async #learn() {
    const written = this.#written;
    const points = Object.fromEntries(written.map(([prompt, strokes]) => [prompt, pointsIn(strokes)]));
    $("pad-learn").disabled = true;
    this.#open(this.#firstUnwritten());
    await this.sample.saved();
    await startJob("draw", {
      sentences: Object.fromEntries(written),
      ...this.target(),
      sent: { pad: this.sample.id, points },
    });
  }

  // Takes the sentences that were `sent` off the pad, except any that was `illegible` or has been changed since.
  removeLearned(sent, illegible) {
    const left = Object.entries(this.sample.content.sentences).filter((sentence) => {
      const [prompt, strokes] = sentence;
      return isWritten(sentence) && (illegible.includes(prompt) || sent.points[prompt] !== pointsIn(strokes));
    });
    this.sample.change({ sentences: Object.fromEntries(left) });
    if (!left.length) this.sample.note({ prompt: "" });
    this.draw();
  }

  #showLearn() {
    const isLearning = underWay().some((job) => job.sent?.pad === this.sample.id);
    $("pad-learn").disabled = isLearning || !this.#written.length;
  }

  #row(sentence) {
    const [prompt, strokes] = sentence;
    const id = `sentence-${this.#allPrompts.indexOf(prompt)}`;
    const label = isWritten(sentence) ? prompt : `${prompt} (only a stray mark, which is not learned)`;
    const revisit = () => {
      this.#open(prompt);
      $("pad").scrollIntoView({ block: "nearest" });
    };
    return make(
      "li",
      { class: "row" },
      make(
        "button",
        { id, class: "sentence grow", "aria-current": prompt === this.#prompt && "true", onclick: revisit },
        thumbnailOf(strokes),
        make("small", {}, label),
      ),
      make(
        "button",
        { "aria-label": `Remove “${prompt}”`, onclick: singleClick(() => this.#moveToBin(prompt, strokes)) },
        "Remove",
      ),
    );
  }

  draw() {
    const prompt = this.#prompt;
    const prompts = this.#allPrompts;
    $("prompt").textContent = isCharacter(prompt)
      ? `Write ${prompt} once in each box, standing on the dark line.`
      : prompt;
    $("prompt-count").textContent = `${prompts.indexOf(prompt) + 1} of ${prompts.length}`;
    $("pad-undo").disabled = $("pad-clear").disabled = !this.#strokes.length;
    this.pad.show(this.#strokes, isCharacter(prompt));
    const rows = Object.entries(this.sample.content.sentences).map((sentence) => this.#row(sentence));
    keepingFocus(() => $("pad-lines").replaceChildren(...rows));
    this.#showLearn();
  }
}
