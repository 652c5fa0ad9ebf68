// The box that a text is typed in. It marks the characters that the hand cannot write, and offers ways on.
import { addressOf } from "../core/addresses.js";
import { fromTemplate, make, setText } from "../core/dom.js";
import { sentence } from "../core/notices.js";

const MOST_NAMED = 12; // characters; the rest are only marked
const graphemes = new Intl.Segmenter();

const nameOf = (char) =>
  /[\p{C}\p{M}\p{Z}]/u.test(char) ? `U+${char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}` : char;

export class TextBox {
  #unwritable = new Set();

  // `onchange(text, isTyped)` is called for each edit, `oncaret()` when the caret moves,
  // and `onskip()` for "Leave gaps".
  constructor(slot, { onchange, oncaret = () => {}, onskip }) {
    this.parts = fromTemplate("text-box", slot);
    const { text, marks, skip, remove } = this.parts;
    this.onchange = onchange;
    text.oninput = () => {
      this.#mark();
      onchange(text.value, true);
    };
    text.onclick = oncaret;
    text.onkeyup = (event) => /^(Arrow|Page|Home|End)/.test(event.key) && oncaret();
    text.onscroll = () => (marks.scrollTop = text.scrollTop);
    skip.onclick = onskip;
    remove.onclick = () => {
      this.value = this.#runs()
        .filter((run) => !run.isUnwritable)
        .map((run) => run.text)
        .join("");
      onchange(text.value, false);
    };
  }

  // The caret goes to the end of what has changed, as it does after any editor's Undo.
  set value(value) {
    const { text } = this.parts;
    const old = text.value;
    if (old === value) return;
    let shared = 0;
    while (shared < Math.min(old.length, value.length) && old.at(-1 - shared) === value.at(-1 - shared)) shared++;
    text.value = value;
    text.setSelectionRange(value.length - shared, value.length - shared);
    this.#mark();
  }

  get beforeCaret() {
    return this.parts.text.value.slice(0, this.parts.text.selectionEnd);
  }

  insert(words) {
    const { text } = this.parts;
    text.setRangeText(words, text.selectionStart, text.selectionEnd, "end");
    text.focus();
    this.onchange(text.value, false);
  }

  // Shows what a preview has found. `hand` is the one that could be taught.
  report({ problem, unwritable = [], teachable = [] }, hand, isSkipping) {
    const { parts } = this;
    this.#unwritable = new Set(unwritable);
    this.#mark();
    const names = unwritable.slice(0, MOST_NAMED).map(nameOf).join(" ") + (unwritable.length > MOST_NAMED ? " …" : "");
    parts.unwritable.hidden = !unwritable.length;
    setText(parts.names, isSkipping ? `Gaps are left for ${names}` : `This hand cannot write ${names}`);
    parts.skip.hidden = isSkipping;
    parts.teach.hidden = !teachable.length;
    parts.teach.href = addressOf("teach", { hand: hand.own && hand.key, characters: teachable.join("") });
    setText(parts.problem, problem ? sentence(problem) : "");
  }

  // The text in runs of whole graphemes, so that an emoji or an accented letter is never split.
  #runs() {
    const runs = [];
    for (const { segment } of graphemes.segment(this.parts.text.value)) {
      const isUnwritable = [...segment.normalize()].some((char) => this.#unwritable.has(char));
      if (runs.at(-1)?.isUnwritable === isUnwritable) runs.at(-1).text += segment;
      else runs.push({ text: segment, isUnwritable });
    }
    return runs;
  }

  // A copy of the text lies behind the box, and only its marks show.
  #mark() {
    const { text, marks } = this.parts;
    const runs = this.#unwritable.size ? this.#runs() : [];
    if (!runs.length && !marks.firstChild) return;
    marks.replaceChildren(...runs.map((run) => (run.isUnwritable ? make("mark", {}, run.text) : run.text)));
    if (runs.length) marks.append("\n");
    marks.scrollTop = text.scrollTop;
  }
}
