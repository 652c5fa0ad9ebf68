// One word, enlarged over its photo, with a handle at each cut.
import { make } from "../core/dom.js";
import { boxAround, colourOf, pathsOf, pointsOf } from "./ink.js";

const MOST_SCALE = 90; // pixels to a core height
const LEAST_SCALE = 44; // below this, handles would cover each other, so a long word scrolls instead
const MOST_HEIGHT = 340; // pixels
const HANDLE_RADIUS = 13; // pixels
const MARGIN = 0.7; // core heights around the word
const PEN = 0.06; // core heights
const KEY_STEP = 2; // points, about a seventh of a core height

// The places where the ink passes from one letter to another, in a word or from it along one stroke.
function cutsIn(line, { start, end }) {
  const { letters, ends } = line;
  const isInWord = (at) => start <= letters[at] && letters[at] < end;
  const cuts = [...letters.keys()].filter((at) => at && letters[at] !== letters[at - 1]);
  return cuts.filter((at) => (ends.includes(at) ? isInWord(at - 1) && isInWord(at) : isInWord(at - 1) || isInWord(at)));
}

// The ink's coordinates are those of the middles of pixels.
function photoOf(key, line) {
  const [width, height] = line.photo;
  return make("image", { href: `api/hands/${key}/lines/${line.key}/photo.png`, x: -0.5, y: -0.5, width, height });
}

// `width` is the room in pixels. `move` is called with each cut that the user has moved.
export function cutEditor(key, line, word, width, move) {
  const { points, unit } = line;
  const letters = [...line.letters]; // with the moves that are not saved yet
  const box = boxAround(pointsOf(line, word.start, word.end), MARGIN * unit);
  const fitting = Math.min(MOST_SCALE / unit, width / box[2], MOST_HEIGHT / box[3]);
  const scale = Math.max(fitting, LEAST_SCALE / unit);
  const ink = make("g", { "stroke-width": PEN * unit });
  const size = { viewBox: box.join(" "), width: box[2] * scale, height: box[3] * scale };
  const svg = make(
    "svg",
    { ...size, role: "group", "aria-label": `Cuts in “${word.text}”` },
    line.photo && photoOf(key, line),
    ink,
  );

  function paint() {
    const isInWord = (letter) => word.start <= letter && letter < word.end;
    const path = ([letter, d]) => make("path", { d, stroke: isInWord(letter) ? colourOf(letter) : "#999" });
    ink.replaceChildren(...[...pathsOf(line, letters)].map(path));
  }

  function handleAt(point, number) {
    const [before, after] = [letters[point - 1], letters[point]];
    const handle = make("circle", {
      id: `cut-${number}`,
      class: "cut",
      r: HANDLE_RADIUS / scale,
      role: "slider",
      tabindex: 0,
      "aria-label": `Cut between ${line.chars[before]} and ${line.chars[after]}`,
    });
    let saved = point;

    // The first and last places that leave both letters some ink.
    function range() {
      let [first, last] = [point, point];
      while (letters[first - 2] === before) first--;
      while (letters[last + 1] === after) last++;
      return [first, last];
    }

    function place(wanted) {
      const [first, last] = range();
      const to = Math.max(first, Math.min(last, wanted));
      letters.fill(to > point ? before : after, Math.min(point, to), Math.max(point, to));
      point = to;
      const [cx, cy] = points[point];
      const attributes = { cx, cy, "aria-valuenow": point, "aria-valuemin": first, "aria-valuemax": last };
      for (const [name, value] of Object.entries(attributes)) handle.setAttribute(name, value);
      svg.toggleAttribute("data-editing", point !== saved);
    }

    function commit() {
      if (point === saved) return;
      move({ kind: "move_cut", line: line.key, point: saved, to: point, between: [line.ids[before], line.ids[after]] });
      saved = point;
      svg.removeAttribute("data-editing");
    }

    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const [first, last] = range();
      const distances = points.slice(first, last + 1).map(([px, py]) => Math.hypot(px - x, py - y));
      place(first + distances.indexOf(Math.min(...distances)));
      paint();
    };
    handle.onkeydown = (event) => {
      const step = { ArrowLeft: -KEY_STEP, ArrowDown: -KEY_STEP, ArrowRight: KEY_STEP, ArrowUp: KEY_STEP }[event.key];
      if (!step) return;
      event.preventDefault();
      place(point + step);
      paint();
    };
    handle.onpointerup = handle.onkeyup = handle.onblur = commit;
    place(point);
    return handle;
  }

  svg.append(...cutsIn(line, word).map(handleAt));
  paint();
  return svg;
}
