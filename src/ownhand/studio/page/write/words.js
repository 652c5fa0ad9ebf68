// Pointing at the words of a page, to write one again or to go to its letters.
import { make, placeAt, shareAt, wordAt } from "../core/dom.js";

export class Words {
  #words = [];
  #pointed = null;
  #addressOf = null;

  // `onagain(word)` has a word written again.
  constructor(sheet, onagain) {
    this.link = make("a", { class: "to-letters" }, "Its letters");
    this.marker = make("div", { class: "marker", hidden: true }, this.link);
    this.spoken = make("span", { class: "unseen", role: "status" });
    const label = "Words. The arrow keys choose one, Enter writes it again, and Tab goes to its letters.";
    const layer = make(
      "div",
      { class: "words", tabindex: 0, role: "application", "aria-label": label },
      this.marker,
      this.spoken,
    );
    sheet.parts.ink.after(layer);

    const under = (event) => wordAt(this.#words, shareAt(event, layer));
    let wasPointed = null;
    layer.onpointermove = (event) =>
      event.pointerType !== "touch" && event.target !== this.link && this.#point(under(event));
    layer.onpointerleave = (event) => event.pointerType !== "touch" && this.#point(null);
    layer.onpointerdown = (event) => (wasPointed = event.pointerType === "touch" ? this.#pointed : under(event));
    layer.onclick = (event) => {
      if (event.target === this.link) return;
      const word = under(event);
      if (word && word === wasPointed) onagain(word); // a finger cannot hover, so its first tap only points
      this.#point(word);
    };
    layer.onkeydown = (event) => {
      if (event.target !== layer) return;
      const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
      if (event.key === "Enter" && this.#pointed) onagain(this.#pointed);
      if (!step || !this.#words.length) return;
      event.preventDefault();
      const at = this.#pointed ? this.#words.indexOf(this.#pointed) + step : Math.min(step, 0);
      this.#point(this.#words.at(at % this.#words.length));
      this.spoken.textContent = this.#pointed.text;
      sheet.reveal(this.#pointed.box);
    };
  }

  // `addressOf(word)` gives the address of a word's letters. A built-in hand has none.
  show(words, addressOf) {
    const pointed = words.find((word) => word.ids[0] === this.#pointed?.ids[0]);
    this.#words = words;
    this.#addressOf = addressOf;
    this.#point(pointed);
  }

  #point(word) {
    this.#pointed = word;
    this.marker.hidden = !word;
    if (!word) return;
    placeAt(this.marker, word.box);
    this.link.hidden = !this.#addressOf;
    this.link.ariaLabel = `Its letters: “${word.text}”`;
    if (this.#addressOf) this.link.href = this.#addressOf(word);
  }
}
