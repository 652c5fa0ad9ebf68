// A control for each type of option. Each is given the option, `set(value)` and the SavedDocument.
// It returns its `element`, and `show(value, preview)`. The preview tells what an unset option has come to.
import { make } from "../core/dom.js";
import { acceptFiles } from "../core/files.js";
import { choices, labelOf } from "./options.js";

const OTHER_PAPER = "150x100mm"; // the size that "Other size" starts from
const MOST_SEED = 1e9;

const labelled = (label, ...parts) => make("label", { class: "field" }, make("span", {}, label), ...parts);
const optionOf = (value) => make("option", { value }, labelOf(value));

// A field that is being typed in is left alone, unless its value has been undone.
function showText(input, value) {
  const isSame =
    input.type === "number" && input.value && value !== undefined
      ? input.valueAsNumber === value
      : input.value === String(value ?? "");
  if (!isSame) input.value = value ?? "";
}

function choice({ name, label, values, unset }, set) {
  const select = make(
    "select",
    { name, onchange: () => set(select.value || undefined) },
    make("option", { value: "" }, unset),
    ...values.map(optionOf),
  );
  return { element: labelled(label, select), show: (value) => (select.value = value ?? "") };
}

function yesOrNo({ name, label }, set) {
  const options = [
    ["", "Automatic"],
    ["true", "Yes"],
    ["false", "No"],
  ].map(([value, text]) => make("option", { value }, text));
  const select = make(
    "select",
    { name, onchange: () => set(select.value ? select.value === "true" : undefined) },
    ...options,
  );
  return { element: labelled(label, select), show: (value) => (select.value = value ?? "") };
}

function paper({ name, label }, set) {
  const groups = Object.entries(choices.paper).map(([kind, names]) =>
    make("optgroup", { label: kind }, ...names.map(optionOf)),
  );
  const select = make(
    "select",
    { name, onchange: () => set(select.value) },
    ...groups,
    make("option", { value: OTHER_PAPER }, "Other size…"),
  );
  const size = make("input", { "aria-label": "Size of the paper", onchange: () => set(size.value) });
  function show(value) {
    size.hidden = Object.values(choices.paper).flat().includes(value);
    select.value = size.hidden ? value : OTHER_PAPER;
    if (document.activeElement !== size) size.value = value;
  }
  return { element: make("div", { class: "field" }, labelled(label, select), size), show };
}

// A control whose value follows the hand until it is set, with a button that makes it follow again.
function withReset(label, caption, input, set) {
  const reset = make(
    "button",
    { type: "button", class: "reset", "aria-label": `Reset ${label}`, onclick: () => set(undefined) },
    "Reset",
  );
  return { element: make("div", { class: "field" }, labelled(caption, input), reset), reset };
}

function colour({ name, label }, set) {
  const input = make("input", { name, type: "color", oninput: () => set(input.value) });
  const { element, reset } = withReset(label, label, input, set);
  function show(value, preview) {
    input.value = value ?? preview.color ?? "#000000";
    reset.hidden = !value;
  }
  return { element, show };
}

function slider({ name, label, min, max, step, usual, unit = "" }, set) {
  const input = make("input", {
    name,
    type: "range",
    min,
    max,
    step,
    "aria-label": label,
    oninput: () => set(input.valueAsNumber),
  });
  const shown = make("b", { "data-shows": name });
  const { element, reset } = withReset(label, make("span", {}, `${label} `, shown), input, set);
  function show(value, preview) {
    const number = value ?? usual ?? preview[name] ?? "";
    input.value = number;
    const text = number === "" ? "" : `${number}${unit}`;
    shown.textContent = name === "size" && preview.shrunk_to ? `${preview.shrunk_to}${unit}, to fit` : text;
    reset.hidden = (value ?? usual) === usual;
  }
  return { element, show };
}

function number({ name, label, min, step }, set) {
  const input = make("input", { name, type: "number", min, step, placeholder: "Automatic" });
  input.oninput = () => set(input.value ? input.valueAsNumber : undefined);
  return { element: labelled(label, input), show: (value) => showText(input, value) };
}

function lines({ name, label }, set) {
  const input = make("textarea", { name, rows: 2, oninput: () => set(input.value || undefined) });
  const element = labelled(label, input);
  element.classList.add("wide");
  return { element, show: (value) => showText(input, value) };
}

function switchOf({ name, label, usual = false }, set) {
  const input = make("input", { name, type: "checkbox", onchange: () => set(input.checked) });
  return {
    element: make("label", { class: "switch" }, input, label),
    show: (value) => (input.checked = value ?? usual),
  };
}

// The value is the name of an attachment: a hash, a space and the file's own name.
function file({ name, label, accept }, set, saved) {
  const input = make("input", { name, type: "file", accept });
  const caption = make("span", { class: "cropped" });
  const remove = make(
    "button",
    { type: "button", "aria-label": `Remove: ${label}`, onclick: () => set(undefined) },
    "Remove",
  );
  const button = make("label", { class: "button grow" }, input, make("span", { class: "unseen" }, label), caption);
  const element = make(
    "div",
    { class: "field wide" },
    make("span", { "aria-hidden": "true" }, label),
    make("div", { class: "row" }, button, remove),
  );
  acceptFiles(element, input, async ([chosen]) => set(await saved.attach(chosen)));
  function show(value) {
    caption.textContent = value?.replace(/^\S+ /, "") ?? "Choose a file…";
    remove.hidden = !value;
  }
  return { element, show };
}

function box({ label }, set) {
  const inputs = ["Left", "Top", "Width", "Height"].map((side) =>
    make("input", {
      type: "number",
      min: 0,
      step: "any",
      placeholder: side,
      "aria-label": `${side} of the box`,
      oninput,
    }),
  );
  const remove = make(
    "button",
    { type: "button", "aria-label": "Remove the box", onclick: () => set(undefined) },
    "Remove",
  );
  let wasSet = false;
  function oninput() {
    if (inputs.every((input) => input.value)) set(inputs.map((input) => input.valueAsNumber));
  }
  function show(value) {
    if (value || wasSet) inputs.forEach((input, side) => showText(input, value?.[side])); // some sides may be typed already
    wasSet = Boolean(value);
    remove.hidden = !value;
  }
  return {
    element: make(
      "div",
      { class: "field wide" },
      make("span", {}, label),
      make("div", { class: "row sides" }, ...inputs, remove),
    ),
    show,
  };
}

function seed({ label }, set) {
  const onclick = () => set(Math.floor(Math.random() * MOST_SEED));
  return { element: make("button", { type: "button", onclick }, label), show() {} };
}

export const CONTROLS = { choice, yesOrNo, paper, colour, slider, number, lines, switch: switchOf, file, box, seed };
