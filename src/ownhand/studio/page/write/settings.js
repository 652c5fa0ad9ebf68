// The form with the hand and all the options.
import { $, capitalised, make } from "../core/dom.js";
import { shelf } from "../core/shelf.js";
import { CONTROLS } from "./controls.js";
import { GROUPS, MAIN } from "./options.js";

const CLEARING_THE_BOX = ["paper", "landscape", "background_file"]; // it might lie off the new page

const nameOf = (hand) => (hand.own ? hand.name : capitalised(hand.name));

// A document's own hand may be in the bin.
export const handOf = ({ hand }) => shelf.find(hand) ?? shelf.chosen;

// Shows a line in every hand, and calls `choose` with the key of the one that is clicked.
function showGallery(chosen, choose) {
  const tile = (hand) =>
    make(
      "button",
      { class: "tile", "aria-current": hand === chosen && "true", onclick: () => choose(hand.key) },
      make("img", { src: shelf.preview(hand), alt: "", loading: "lazy" }),
      make("small", {}, hand.own ? hand.name : `${nameOf(hand)}: ${hand.about}`),
    );
  $("gallery-hands").replaceChildren(...shelf.hands.map(tile));
  $("gallery").showModal();
}

export class SettingsForm {
  #controls = [];
  #listed = "";
  #shown = "";

  // `onchange(changes, run)` is given the settings that changed, and `onhand(key)` another hand.
  constructor(form, saved, { onchange, onhand }) {
    const choose = (key) => {
      shelf.choose(key);
      onhand(key);
    };
    const control = (option) => {
      const cleared = CLEARING_THE_BOX.includes(option.name) ? { box: undefined } : {};
      const isGradual = ["slider", "colour", "number", "lines", "box"].includes(option.type);
      const set = (value) => onchange({ [option.name]: value, ...cleared }, isGradual && option.name);
      const made = CONTROLS[option.type](option, set, saved);
      this.#controls.push({ ...option, ...made });
      return made.element;
    };
    this.hand = make("select", { name: "hand", onchange: () => choose(this.hand.value) });
    const gallery = make(
      "button",
      { type: "button", class: "reset", onclick: () => showGallery(handOf(saved.content), choose) },
      "See all",
    );
    const handField = make(
      "div",
      { class: "field" },
      make("label", { class: "field" }, make("span", {}, "Hand"), this.hand),
      gallery,
    );
    const group = ([title, options]) =>
      make("details", {}, make("summary", {}, title), make("div", { class: "fields" }, ...options.map(control)));
    form.append(
      make("div", { class: "fields" }, handField, ...MAIN.map(control)),
      ...Object.entries(GROUPS).map(group),
    );
    form.onsubmit = (event) => event.preventDefault();
  }

  // Most keystrokes change none of this, so they leave the form alone.
  show(hand, settings, { size, color, shrunk_to }) {
    const preview = { size, color, shrunk_to };
    const state = JSON.stringify([shelf.hands, hand.key, settings, preview]);
    if (state === this.#shown) return;
    this.#shown = state;
    this.#listHands();
    this.hand.value = hand.key;
    for (const { name, when, element, show } of this.#controls) {
      element.hidden = Boolean(when && !when(settings));
      show(settings[name] ?? undefined, preview);
    }
  }

  #listHands() {
    const listing = JSON.stringify(shelf.hands.map(({ key, name }) => [key, name]));
    if (listing === this.#listed) return;
    this.#listed = listing;
    const group = ([label, hands]) =>
      make("optgroup", { label }, ...hands.map((hand) => make("option", { value: hand.key }, nameOf(hand))));
    this.hand.replaceChildren(...[...Map.groupBy(shelf.hands, (hand) => (hand.own ? "Yours" : "Built in"))].map(group));
  }
}

$("gallery").onclick = (event) => event.target.closest("button") && $("gallery").close();
