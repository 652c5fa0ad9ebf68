// Drawing the letters of a line, as the server describes it.
import { make } from "../core/dom.js";

const COLOURS = ["#1d3fa8", "#c2410c", "#15803d", "#a21caf", "#0e7490"];
const TILE_HEIGHT = 2.8; // core heights or x-heights, at least, so that small letters look small
const TILE_PEN = 0.11; // in the same unit

export const colourOf = (letter) => COLOURS[letter % COLOURS.length];

// The ink that each letter has, as path data. `letters` gives each point's letter.
export function pathsOf({ points, ends }, letters) {
  const paths = new Map();
  const starts = new Set([0, ...ends]);
  const add = (letter, data) => paths.set(letter, (paths.get(letter) ?? "") + data);
  points.forEach(([x, y], at) => {
    if (!starts.has(at)) add(letters[at - 1], `L${x} ${y}`);
    if (starts.has(at) || letters[at] !== letters[at - 1]) add(letters[at], `M${x} ${y}h.01`);
  });
  return paths;
}

// The left, top, width and height of `points`, with a margin.
export function boxAround(points, margin) {
  const [xs, ys] = [0, 1].map((axis) => (points.length ? points.map((point) => point[axis]) : [0]));
  const [left, top] = [Math.min(...xs) - margin, Math.min(...ys) - margin];
  return [left, top, Math.max(...xs) + margin - left, Math.max(...ys) + margin - top];
}

export const pointsOf = (line, start, end) =>
  line.points.filter((_, at) => start <= line.letters[at] && line.letters[at] < end);

// A square picture of one letter. `unit` is a core height in the path's units.
export function tilePicture(path, points, unit) {
  const [left, top, width, height] = boxAround(points, 0.2 * unit);
  const side = Math.max(TILE_HEIGHT * unit, width, height);
  const viewBox = [left + (width - side) / 2, top + (height - side) / 2, side, side].join(" ");
  return make("svg", { viewBox, "aria-hidden": "true" }, make("path", { d: path, "stroke-width": TILE_PEN * unit }));
}

// The same for path data in x-heights, which holds only moves and lines.
export function tileOfPath(path) {
  const numbers = path.split(/[M ]/).filter(Boolean).map(Number);
  const points = numbers.flatMap((x, at) => (at % 2 ? [] : [[x, numbers[at + 1]]]));
  return tilePicture(path, points, 1);
}
