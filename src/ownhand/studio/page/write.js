import { $, make, save, sentence } from "./page.js";
import { ask, get, job, shelf } from "./server.js";

const desk = `desks/${crypto.randomUUID()}`;
const fields = $("options").elements;
const chosen = { color: null, size: null }; // null follows the hand
const marker = make("div", { title: "Write this word again" });
let shown = { page: 0, pages: 1, words: [] };
let [pointed, waiting, drawing] = [-1, null, null];

function display({ layers, size_mm: [width, height] }) {
  const preview = $("preview");
  preview.setAttribute("viewBox", `0 0 ${width} ${height}`);
  for (const layer of [...preview.children]) if (!(layer.id in layers)) layer.remove();
  for (const [id, svg] of Object.entries(layers).filter(([, svg]) => svg)) {
    const drawing = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    const layer = make("g", { id }, ...drawing.children);
    layer.querySelector("desc").textContent ? preview.append(layer) : preview.prepend(layer); // the paper has no text
  }
  $("animation").hidden = true;
}

async function draw(extra) {
  const text = $("text").value;
  const [paper, ruling, pen, neatness] = ["paper", "ruling", "pen", "neatness"].map((name) => fields[name].value);
  const have = [...$("preview").children].map((layer) => layer.id);
  let problem = text.trim() ? "" : "Type something, and it will be written here.";
  if (!problem) {
    try {
      shown = await get(desk, { text, hand: shelf.chosen.key, page: shown.page, have, paper, ruling, pen: pen || null, neatness, ...chosen, ...extra });
      display(shown);
      [fields.color.value, fields.size.value] = [shown.color, chosen.size ?? shown.size];
    } catch (error) {
      problem = sentence(error.message.replace(/, or use --skip.*/, ""));
    }
  }
  $("write-error").textContent = problem;
  $("write-error").hidden = !problem;
  $("sheet").classList.toggle("stale", Boolean(problem));
  $("download").disabled = $("watch").disabled = Boolean(problem);
  $("watch").textContent = "Watch it write";
  $("pager").hidden = shown.pages < 2;
  $("page-number").textContent = `${shown.page + 1} of ${shown.pages}`;
  point(pointed);
}

// One request at a time. Whatever is typed meanwhile goes in the next.
function update(extra = {}) {
  waiting = { ...waiting, ...extra };
  return (drawing ??= (async () => {
    while (waiting) await draw([waiting, (waiting = null)][0]);
    drawing = null;
  })());
}

function point(index) {
  pointed = shown.words[index] ? index : -1;
  if (pointed < 0) return marker.remove();
  const [left, top, width, height] = shown.words[index].slice(1).map((share) => `${100 * share}%`);
  Object.assign(marker.style, { left, top, width, height });
  $("words").append(marker);
}

function wordAt(event) {
  const area = $("words").getBoundingClientRect();
  const [x, y] = [(event.clientX - area.left) / area.width, (event.clientY - area.top) / area.height];
  const misses = shown.words.map(([, left, top, width, height]) => Math.max(left - x, x - left - width, top - y, y - top - height));
  return Math.min(...misses) < 0.01 ? misses.indexOf(Math.min(...misses)) : -1;
}

export function show() {
  $("hand-choice").replaceChildren(...shelf.hands.map((hand) =>
    make("label", { title: hand.about ?? "Your own" },
      make("input", { type: "radio", name: "hand", value: hand.key, checked: hand === shelf.chosen }),
      hand.name, make("img", { src: shelf.preview(hand), alt: "" }))));
  return update();
}

$("text").value = localStorage.text ?? $("text").value;
$("text").oninput = () => ((localStorage.text = $("text").value), update());
$("options").oninput = ({ target }) => {
  if (target.name in chosen) chosen[target.name] = target.value;
  if (target.name === "hand") shelf.choose(target.value);
  if (target.name === "hand" || target.name === "pen") chosen.color = null;
  update();
};
$("words").onpointermove = (event) => wordAt(event) !== pointed && point(wordAt(event));
$("words").onpointerleave = () => point(-1);
$("words").onclick = (event) => wordAt(event) >= 0 && update({ again: wordAt(event) });
$("words").onkeydown = (event) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (step) point((pointed + step + shown.words.length) % shown.words.length);
  else if (event.key === "Enter" && pointed >= 0) update({ again: pointed });
};
$("page-back").onclick = () => update({ page: Math.max(shown.page - 1, 0) });
$("page-on").onclick = () => update({ page: shown.page + 1 });
$("watch").onclick = async () => {
  if ($("watch").textContent !== "Watch it write") return update();
  URL.revokeObjectURL($("animation").src);
  $("animation").src = URL.createObjectURL(await (await ask(`${desk}/svg?animate=1&page=${shown.page}`)).blob());
  $("animation").hidden = false;
  $("watch").textContent = "Show it whole";
};
$("download").onclick = async () => {
  const [format] = $("format").value.split("?");
  if (["ttf", "otf", "woff2"].includes(format)) {
    const made = await job("Making the font", `hands/${shelf.chosen.key}/font/${format}`, {});
    return save(await (await ask(`jobs/${made.job}/file`)).blob(), `${shelf.chosen.name}.${format}`);
  }
  await drawing;
  const blob = await (await ask(`${desk}/${$("format").value}`)).blob();
  save(blob, `letter.${blob.type === "application/zip" ? "zip" : format}`);
};
