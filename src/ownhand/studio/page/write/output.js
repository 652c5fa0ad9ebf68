// Downloading and printing a letter.
import { $, make } from "../core/dom.js";
import { save } from "../core/files.js";
import { startJob } from "../core/jobs.js";
import { ask } from "../core/server.js";
import { choices } from "./options.js";
import { drawingOf } from "./sheet.js";

const plotters = Object.entries(choices.plotters).map(([plotter, format]) => [
  `${plotter} (.${format})`,
  { format, plotter },
]);

// Each has the file's `format`, and any options for saving it.
const FORMATS = {
  Page: {
    PDF: { format: "pdf" },
    "PDF like a scan": { format: "pdf", scanned: true },
    PNG: { format: "png" },
    "PNG at 600 dpi": { format: "png", dpi: 600 },
    "PNG like a scan": { format: "png", scanned: true },
    "PNG with no paper": { format: "png", transparent: true },
    SVG: { format: "svg" },
    "SVG with no paper": { format: "svg", transparent: true },
  },
  Animation: { GIF: { format: "gif" }, "Animated SVG": { format: "svg", animate: true } },
  Plotter: Object.fromEntries(plotters),
  "Pen apps": { InkML: { format: "inkml" }, "Xournal++": { format: "xopp" } },
  "The hand as a font": { "TTF font": { font: "ttf" }, "OTF font": { font: "otf" }, "WOFF2 font": { font: "woff2" } },
};

export function listFormats(select) {
  const group = ([label, formats]) =>
    make("optgroup", { label }, ...Object.keys(formats).map((name) => make("option", {}, name)));
  select.replaceChildren(...Object.entries(FORMATS).map(group));
}

export const formatCalled = (name) => Object.assign({}, ...Object.values(FORMATS))[name];

// `request` is the letter as the server takes it. The file is named after `title`.
export async function download(id, request, { font, format, ...saving }, title) {
  if (font) return startJob(`hands/${request.hand}/font/${font}`, {});
  const blob = await (await ask(`desks/${id}/${format}`, { ...request, ...saving })).blob();
  const stem = title.replace(/[^\p{L}\p{N}]+/gu, " ").trim() || "Letter";
  save(blob, `${stem}.${blob.type === "application/zip" ? "zip" : format}`);
}

const pageSize = new CSSStyleSheet();
document.adoptedStyleSheets.push(pageSize);

// Lays out every page at its true size, for the browser to print in place of the screen.
// The request is synchronous, because the browser's own Print command waits for nothing.
export function preparePrinting(id, request) {
  const asking = new XMLHttpRequest();
  asking.open("POST", `api/desks/${id}/print`, false);
  asking.setRequestHeader("Content-Type", "application/json");
  asking.send(JSON.stringify(request));
  const { error, size_mm: size, pages } = JSON.parse(asking.responseText);
  if (error) throw new Error(error);
  pageSize.replaceSync(`@page { size: ${size[0]}mm ${size[1]}mm; margin: 0 }`);
  $("printing").replaceChildren(...pages.map((svg) => make("div", {}, drawingOf(svg))));
}

addEventListener("afterprint", () => {
  $("printing").replaceChildren();
  pageSize.replaceSync("");
});
