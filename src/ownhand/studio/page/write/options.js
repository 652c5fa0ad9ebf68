// The options of `write` as the studio shows them. A setting that is left out follows the hand and the paper.
import { capitalised } from "../core/dom.js";
import { get } from "../core/server.js";

export const choices = await get("choices");

const LABELS = {
  dl: "DL envelope",
  c5: "C5 envelope",
  c6: "C6 envelope",
  no10: "No. 10 envelope",
  narrow: "Narrow notebook",
  college: "College notebook",
  wide: "Wide notebook",
  squares: "5 mm squares",
  dots: "5 mm dots",
  background: "As in the picture",
  spline: "Your own letters",
  neural: "The network",
  center: "Centre",
};
export const labelOf = (value) => LABELS[value] ?? capitalised(value.replaceAll("-", " "));

const isEnvelope = ({ envelope, paper }) => envelope ?? choices.paper.Envelopes.includes(paper);
const isNoEnvelope = (settings) => !isEnvelope(settings);
const but = (values, left) => values.filter((value) => value !== left);

// `type` names one of controls.js. An option is hidden, and has no effect, unless its `when` holds.
export const MAIN = [
  { name: "paper", label: "Paper", type: "paper" },
  { name: "pen", label: "Pen", type: "choice", values: choices.pen, unset: "The hand’s own" },
  { name: "color", label: "Colour", type: "colour" },
  { name: "size", label: "Size", type: "slider", min: 1, max: 10, step: 0.1, unit: " mm" },
  { name: "neatness", label: "Neatness", type: "slider", min: 0, max: 1, step: 0.1, usual: 0.5 },
  {
    name: "ruling",
    label: "Ruling",
    type: "choice",
    values: but(choices.ruling, "auto"),
    unset: "Automatic",
    when: isNoEnvelope,
  },
  { name: "fit", label: "Shrink to fit", type: "yesOrNo" },
  { name: "return_address", label: "Return address", type: "lines", when: isEnvelope },
  { name: "markup", label: "Markdown", type: "switch", when: isNoEnvelope },
  { name: "landscape", label: "Landscape", type: "switch" },
];

export const GROUPS = {
  "Cards and envelopes": [
    { name: "envelope", label: "Write as an address", type: "yesOrNo" },
    {
      name: "impose",
      label: "Several on a sheet of",
      type: "choice",
      values: choices.impose,
      unset: "One at a time",
      when: isNoEnvelope,
    },
    { name: "fold", label: "Folded card", type: "switch", when: isNoEnvelope },
    { name: "layout_file", label: "Layout of several boxes", type: "file", accept: ".toml" },
  ],
  "Your own paper": [
    { name: "background_file", label: "Photo or PDF of the paper", type: "file", accept: "image/*,.heic,.pdf" },
    {
      name: "ink_only",
      label: "Print and download only the ink",
      type: "switch",
      when: (settings) => settings.background_file,
    },
    { name: "box", label: "Box to write in, in mm", type: "box", when: (settings) => !settings.layout_file },
  ],
  "Place and spacing": [
    { name: "align", label: "Align", type: "choice", values: ["left", "center", "right"], unset: "Automatic" },
    { name: "valign", label: "Height", type: "choice", values: ["top", "middle", "bottom"], unset: "Automatic" },
    { name: "margin", label: "Margin, mm", type: "number", min: 0, step: 1 },
    { name: "line_spacing", label: "Line spacing, mm", type: "number", min: 1, step: 0.5 },
    { name: "word_spacing", label: "Word spacing", type: "slider", min: 0.4, max: 3, step: 0.1, usual: 1, unit: " ×" },
    {
      name: "letter_spacing",
      label: "Letter spacing",
      type: "slider",
      min: 0.6,
      max: 2,
      step: 0.1,
      usual: 1,
      unit: " ×",
    },
    { name: "slant", label: "Slant", type: "slider", min: -30, max: 30, step: 1, usual: 0, unit: "°" },
    { name: "min_size", label: "Least size, mm", type: "number", min: 0.5, step: 0.1 },
    { name: "wrap", label: "Wrap long lines", type: "switch", usual: true },
  ],
  "Pen and letters": [
    { name: "pen_width", label: "Pen width, mm", type: "number", min: 0.05, step: 0.05 },
    {
      name: "engine",
      label: "Written from",
      type: "choice",
      values: but(choices.engine, "auto"),
      unset: "A mix of both",
    },
    { name: "skip_unknown", label: "Leave gaps for unknown signs", type: "switch" },
    { name: "seed", label: "Write it all again", type: "seed" },
  ],
};

const ALL = [...MAIN, ...Object.values(GROUPS).flat()];

// The settings that have an effect, as the server takes them.
export function inEffect(settings) {
  const isInEffect = ({ name, when }) => (settings[name] ?? null) !== null && (!when || when(settings));
  return Object.fromEntries(ALL.filter(isInEffect).map(({ name }) => [name, settings[name]]));
}
