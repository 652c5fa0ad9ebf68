// A hand's samples, line by line. A line's text can be retyped, and a click on a word opens its cuts.
import { counted, make, singleClick, withArrowKeys } from "../core/dom.js";
import { notify } from "../core/notices.js";
import { cutEditor } from "./cuts.js";
import { boxAround, colourOf, pathsOf, pointsOf } from "./ink.js";

const WORD_SCALE = 13; // pixels to a core height
const PEN = 0.1; // core heights

export const describeSample = ({ kind, lines, words }) =>
  `${kind}: ${counted(words, "word")} in ${counted(lines.length, "line")}`;

export function removeButton(sample, correct) {
  const onclick = singleClick(async () => {
    const undo = await correct({ kind: "remove_sample", lines: sample.lines });
    notify("Moved the sample to the bin", { Undo: undo });
  });
  return make("button", { onclick, "aria-label": `Remove the sample that starts “${sample.text}”` }, "Remove sample");
}

function wordButtons(line, { open, onopen }) {
  const paths = pathsOf(line, line.letters);
  const [, top, , height] = boxAround(line.points, 0.2 * line.unit);
  const scale = WORD_SCALE / line.unit;
  return line.words.map((word, index) => {
    const [left, , width] = boxAround(pointsOf(line, word.start, word.end), 0.2 * line.unit);
    const picture = make("svg", {
      viewBox: [left, top, width, height].join(" "),
      width: width * scale,
      height: height * scale,
      "aria-hidden": "true",
    });
    for (let letter = word.start; letter < word.end; letter++) {
      picture.append(make("path", { d: paths.get(letter), stroke: colourOf(letter), "stroke-width": PEN * line.unit }));
    }
    const isOpen = open?.line === line.key && open.word === index;
    return make(
      "button",
      {
        id: `word-${line.key}-${index}`,
        class: "word",
        "aria-label": `Cuts of “${word.text}”${word.doubtful ? ", which is doubtful" : ""}`,
        "aria-expanded": String(isOpen),
        onclick: () => onopen(isOpen ? null : { line: line.key, word: index }),
      },
      picture,
      make(word.doubtful ? "mark" : "span", {}, word.text),
    );
  });
}

function textField(line, correct) {
  const text = line.words.map((word) => word.text).join(" ");
  const input = make("input", {
    id: `text-${line.key}`,
    class: "grow",
    value: text,
    "aria-label": "What this line says",
  });
  input.oninput = () => input.toggleAttribute("data-editing", input.value !== input.defaultValue);
  input.onchange = () => {
    const seen = input.defaultValue;
    input.defaultValue = input.value;
    input.removeAttribute("data-editing");
    return correct({ kind: "retype", line: line.key, seen, text: input.value });
  };
  return input;
}

function lineBlock(line, view) {
  const { key, open, width, correct } = view;
  const word = open?.line === line.key && line.words[open.word];
  const remove = singleClick(async () => {
    const undo = await correct({ kind: "remove_line", lines: [line.key] });
    notify("Moved the line to the bin", { Undo: undo });
  });
  const editor =
    word &&
    make(
      "div",
      { class: "editor" },
      make("div", { class: "cuts" }, cutEditor(key, line, word, width, correct)),
      make("small", {}, "Drag a ring along the ink to move a cut, or Tab to it and use the arrow keys."),
    );
  return make(
    "div",
    { class: "line" },
    withArrowKeys(make("div", { class: "tiles", role: "group", "aria-label": "Words" }, ...wordButtons(line, view))),
    editor,
    make("div", { class: "row" }, textField(line, correct), make("button", { onclick: remove }, "Remove line")),
  );
}

// `view` has the hand's `key`, the `open` word, `onopen`, the `width` for its editor and `correct`.
export function sampleCards(hand, view) {
  const lines = new Map(hand.lines.map((line) => [line.key, line]));
  return hand.samples.map((sample) =>
    make(
      "div",
      { class: "card sample" },
      make(
        "div",
        { class: "row" },
        make("h2", { class: "grow" }, describeSample(sample)),
        hand.samples.length > 1 && removeButton(sample, view.correct),
      ),
      ...sample.lines.map((key) => lineBlock(lines.get(key), view)),
    ),
  );
}
