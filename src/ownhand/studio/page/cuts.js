// A line's ink, coloured by letter, with a handle at each cut.
import { make } from "./page.js";

const COLOURS = ["#233a80", "#c2410c", "#15803d", "#a21caf", "#0e7490"];
const SCALE = 22; // pixels for each unit of a line's ink

// The pieces of ink that each letter has, as path data.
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

export function cutsOf(line, move) {
  const { points, letters, chars } = line;
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const box = [Math.min(...xs) - 0.5, Math.min(...ys) - 0.5];
  box.push(Math.max(...xs) + 0.5 - box[0], Math.max(...ys) + 0.5 - box[1]);
  const ink = make("g", { "stroke-width": 0.09 });
  const paint = (own) => ink.replaceChildren(...[...pathsOf(line, own)].map(([letter, d]) => make("path", { d, stroke: COLOURS[letter % COLOURS.length] })));
  const svg = make("svg", { viewBox: box.join(" "), width: box[2] * SCALE, height: box[3] * SCALE, role: "group" }, ink);
  const cuts = letters.map((_, at) => at).filter((at) => at && letters[at] !== letters[at - 1]);
  paint(letters);

  cuts.forEach((point, index) => {
    const [first, last] = [(cuts[index - 1] ?? 0) + 1, (cuts[index + 1] ?? points.length) - 1]; // each letter keeps some ink
    const between = [line.ids[letters[point - 1]], line.ids[letters[point]]];
    const label = `Cut between ${chars[letters[point - 1]]} and ${chars[letters[point]]}`;
    const range = { "aria-valuemin": first, "aria-valuemax": last, "aria-valuenow": point, "aria-label": label };
    const handle = make("circle", { id: `cut-${line.key}-${index}`, class: "cut", r: 0.22, cx: xs[point], cy: ys[point], role: "slider", tabindex: index ? -1 : 0, ...range });
    let to = point;
    const place = (wanted) => {
      to = Math.max(first, Math.min(last, wanted));
      const shown = Math.min(to, points.length - 1);
      Object.entries({ cx: xs[shown], cy: ys[shown], "aria-valuenow": to }).forEach(([name, value]) => handle.setAttribute(name, value));
      paint(letters.map((letter, at) => (at >= Math.min(point, to) && at < Math.max(point, to) ? letters[point - (to > point)] : letter)));
    };
    let sent = point;
    const commit = () => to !== sent && move({ point: sent, to: (sent = to), between });
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(svg.getScreenCTM().inverse());
      const near = points.slice(first, last + 1).map(([px, py]) => Math.hypot(px - x, py - y));
      place(first + near.indexOf(Math.min(...near)));
    };
    handle.onpointerup = handle.onblur = commit;
    handle.onkeydown = (event) => {
      const step = { ArrowLeft: -2, ArrowRight: 2 }[event.key];
      const neighbour = { ArrowUp: handle.previousElementSibling, ArrowDown: handle.nextElementSibling }[event.key];
      if (step) place(to + step);
      else if (neighbour) neighbour.focus();
      else if (event.key === "Enter") commit();
      else return;
      event.preventDefault();
    };
    svg.append(handle);
  });
  return svg;
}
