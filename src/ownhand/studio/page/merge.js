// The Merge screen: a letter and an envelope for each row of a spreadsheet.
import { corrections } from "./check/corrections.js";
import { addChooser } from "./core/chooser.js";
import { SavedDocument } from "./core/documents.js";
import { $, counted, make, withArrowKeys } from "./core/dom.js";
import { acceptFiles } from "./core/files.js";
import { saveFile, startJob, whenDone } from "./core/jobs.js";
import { notify, sentence, showError } from "./core/notices.js";
import { get, oneAtATime } from "./core/server.js";
import { shelf } from "./core/shelf.js";
import { inEffect } from "./write/options.js";
import { handOf, SettingsForm } from "./write/settings.js";
import { Sheet } from "./write/sheet.js";
import { TextBox } from "./write/text.js";

const PARTS = ["letter", "envelope"];
const SURVEY_DELAY_MS = 400; // all rows are checked once typing pauses

const fileNameOf = (table) => table.replace(/^\S+ /, "");

// `table` names the spreadsheet among the attachments. `fixes` replace cells, by row and field. `leftOut` is by row.
const mailing = new SavedDocument("mailing", {
  titleOf: ({ table }) => (table ? fileNameOf(table) : "Empty mailing"),
  blank: () => ({
    table: null,
    encoding: null,
    hand: shelf.chosen.key,
    letter: { text: "", settings: { paper: "a5" } },
    envelope: { text: "", settings: { paper: "c6" } },
    fixes: {},
    leftOut: {},
    seed: Math.floor(Math.random() * 1e9),
  }),
});
let part = "letter";
let row = 0; // its number in the spreadsheet
let shown = {};
let survey = { rows: [], problems: {} };
let listedSurvey = null; // the one in the list of rows, which may have thousands
let surveyTimer = null;
let fieldsOf = ""; // the table and encoding whose headings are shown

export const undoHistory = () => mailing.history;

const path = (action) => `mailings/${mailing.id}/${action}`;
const leftOutRows = () => Object.keys(mailing.content.leftOut).map(Number);

function request() {
  const { content } = mailing;
  const { table, encoding, fixes, seed } = content;
  const parts = PARTS.map((name) => [name, { text: content[name].text, ...inEffect(content[name].settings) }]);
  return {
    table,
    encoding,
    fixes,
    seed,
    hand: handOf(content).key,
    parts: Object.fromEntries(parts),
    left_out: leftOutRows(),
  };
}

function edit(changes, run) {
  mailing.change(changes, run);
  return fill();
}

const editPart = (changes, run) => edit({ [part]: { ...mailing.content[part], ...changes } }, run && `${part} ${run}`);
const editSettings = (changes, run) => editPart({ settings: { ...mailing.content[part].settings, ...changes } }, run);

function setLeftOut(rows, isLeftOut) {
  const others = leftOutRows().filter((other) => !rows.includes(other));
  return edit({ leftOut: Object.fromEntries([...others, ...(isLeftOut ? rows : [])].map((number) => [number, true])) });
}

const text = new TextBox($("merge-text"), {
  onchange: (value, isTyped) => editPart({ text: value }, isTyped && "typing"),
  onskip: () => editSettings({ skip_unknown: true }),
});
const settings = new SettingsForm($("merge-settings"), mailing, {
  onchange: editSettings,
  onhand: (hand) => edit({ hand }),
});
const sheet = new Sheet($("merge-sheet"), {
  onturn: (page) => update({ page }),
  onbox: (box) => editSettings({ box }),
});
const listMailings = addChooser($("mailings"), "merge", mailing, "mailing");

async function showFields() {
  const { table, encoding } = mailing.content;
  if (fieldsOf === table + encoding) return;
  fieldsOf = table + encoding;
  const button = (heading) => make("button", { class: "chip", onclick: () => text.insert(`{${heading}}`) }, heading);
  try {
    const headings = await get(path("headings"), { table, encoding });
    $("merge-fields").replaceChildren(withArrowKeys(make("div", { class: "chips" }, ...headings.map(button))));
    $("merge-encoding-field").hidden = !encoding;
  } catch (error) {
    $("merge-fields").replaceChildren();
    $("merge-encoding-field").hidden = !encoding && !error.message.includes("encoding");
  }
}

// The cells that the row's letter uses. A cell that is being typed in is left alone.
function showCells(cells) {
  const field = ([key, name]) => {
    const oninput = ({ target }) => {
      const { fixes } = mailing.content;
      edit({ fixes: { ...fixes, [row]: { ...fixes[row], [key]: target.value } } }, `cell ${row} ${key}`);
    };
    return make("label", { class: "field" }, make("span", {}, name), make("textarea", { name: key, rows: 1, oninput }));
  };
  const inputs = () => [...$("merge-cells").querySelectorAll("textarea")];
  if (String(inputs().map(({ name }) => name)) !== String(cells.map(([key]) => key)))
    $("merge-cells").replaceChildren(...cells.map(field));
  inputs().forEach((input, index) => {
    const [key, , cell] = cells[index];
    const value = mailing.content.fixes[row]?.[key] ?? cell;
    if (input.value !== value) input.value = value;
  });
}

function showRows() {
  const { rows, problems, hidden } = survey;
  const index = rows.findIndex(([number]) => number === row);
  const faulty = Object.keys(problems).map(Number);
  const leftOut = leftOutRows();
  const option = ([number, label]) => {
    const mark = leftOut.includes(number) ? " (left out)" : "";
    return make("option", { value: number }, `${number in problems ? "⚠ " : ""}Row ${number}: ${label}${mark}`);
  };
  if (listedSurvey !== survey) $("merge-row").replaceChildren(...rows.map(option));
  listedSurvey = survey;
  $("merge-row").value = row;
  $("row-back").disabled = index <= 0;
  $("row-on").disabled = index === rows.length - 1;
  $("merge-leave-out").checked = leftOut.includes(row);
  $("merge-row-problem").textContent = (problems[row] ?? []).map(sentence).join(". ");
  if (row in problems) $("merge-this-row").open = true;

  const counts = [
    counted(rows.length, "row"),
    leftOut.length && `${leftOut.length} left out`,
    hidden && `${hidden} hidden`,
  ];
  $("merge-count").textContent = rows.length ? counts.filter(Boolean).join(", ") : "";
  $("merge-problems").hidden = !faulty.length;
  $("merge-problem-count").textContent = `${counted(faulty.length, "row")} with a problem`;
}

const update = oneAtATime(async (extra) => {
  await corrections.settled();
  if (!mailing.content.table) return;
  const asked = { ...request(), part, row };
  const ofPart = asked.parts[part];
  try {
    shown = await sheet.waitFor(get(path("preview"), { ...asked, page: sheet.page, have: sheet.have, ...extra }));
    if (row === asked.row) row = shown.row;
    sheet.show(shown, ofPart);
    if (row === shown.row) showCells(shown.cells);
  } catch (error) {
    shown = { problem: error.message };
    sheet.fade();
  }
  const hand = handOf(mailing.content);
  text.report(shown, hand, Boolean(ofPart.skip_unknown));
  settings.show(hand, mailing.content[part].settings, shown);
  showRows();
});

// A mailing that is refused as a whole has no rows to flag. The preview says why.
const checkRows = oneAtATime(async () => {
  clearTimeout(surveyTimer);
  if (!mailing.content.table) return;
  survey = await get(path("rows"), request()).catch(() => ({ ...survey, problems: {} }));
  showRows();
});

function fill() {
  const { content } = mailing;
  $("merge-start").hidden = Boolean(content.table);
  $("merge-body").hidden = $("merge-desk").hidden = !content.table;
  $("merge").classList.toggle("workbench", Boolean(content.table));
  if (!content.table) return;
  $("merge-table-name").textContent = fileNameOf(content.table);
  $("merge-encoding").value = content.encoding ?? "";
  for (const name of PARTS) $(`merge-${name}`).ariaPressed = String(name === part);
  text.parts.text.placeholder = part === "letter" ? "Dear …" : "Click the fields of the address, a line at a time";
  text.value = content[part].text;
  settings.show(handOf(content), content[part].settings, shown);
  clearTimeout(surveyTimer);
  surveyTimer = setTimeout(checkRows, SURVEY_DELAY_MS);
  return Promise.all([showFields(), update()]);
}

function goToRow(number) {
  row = number;
  showRows();
  return update({ page: 0 });
}

function turnRow(step) {
  const next = survey.rows[survey.rows.findIndex(([number]) => number === row) + step];
  if (next) goToRow(next[0]);
}

function goToNextProblem() {
  const faulty = Object.keys(survey.problems).map(Number);
  return goToRow(faulty.find((number) => number > row) ?? faulty[0]);
}

// The rows belong to one spreadsheet, so what was said of them goes with it. Undo brings it all back.
async function takeTable([file]) {
  const table = await mailing.attach(file);
  row = 0;
  await edit({ table, encoding: null, fixes: {}, leftOut: {} });
}

async function downloadAll() {
  const choice = $("merge-wanted").value;
  const hasText = ({ text, settings }) => text.trim() || settings.layout_file;
  const wanted = PARTS.filter((name) => (choice ? name === choice : hasText(mailing.content[name])));
  if (!wanted.length) throw new Error("Type the letter or the envelope first");
  await Promise.all([mailing.saved(), corrections.settled()]);
  await startJob(path("write"), { ...request(), wanted });
}

async function written(job) {
  const { problems, notices } = job.result;
  if (!problems) {
    await saveFile(job);
    return notify([`Downloaded ${job.result.name}`, ...notices].join(". "));
  }
  const faulty = Object.keys(problems).map(Number);
  const example = `Row ${faulty[0]}: ${problems[faulty[0]][0]}`;
  const message = `Nothing was written, because of a problem in ${counted(faulty.length, "row")}. ${example}`;
  if (job.of !== mailing.id) return showError(message);
  await checkRows();
  survey = { ...survey, problems };
  showError(message, { "Download the rest": () => setLeftOut(faulty, true).then(downloadAll) });
  await goToRow(faulty[0]);
}

export async function show({ id }) {
  const before = mailing.id;
  await mailing.open(id);
  if (mailing.id !== before) await Promise.all([goToRow(0), checkRows()]);
}

export async function refresh() {
  await mailing.refresh();
  listMailings();
  update();
}

whenDone("merge", written);
mailing.addEventListener("replace", fill);
acceptFiles($("merge-start"), $("merge-file"), takeTable);
acceptFiles($("merge-table"), $("merge-other-file"), takeTable);
for (const name of PARTS) {
  $(`merge-${name}`).onclick = () => {
    part = name;
    return fill();
  };
}
$("merge-encoding").onchange = ({ target }) => edit({ encoding: target.value || null });
$("merge-row").onchange = ({ target }) => goToRow(Number(target.value));
$("row-back").onclick = () => turnRow(-1);
$("row-on").onclick = () => turnRow(1);
$("merge-next-problem").onclick = goToNextProblem;
$("merge-leave-problems").onclick = () => setLeftOut(Object.keys(survey.problems).map(Number), true);
$("merge-leave-out").onchange = ({ target }) => setLeftOut([row], target.checked);
$("merge-download").onclick = downloadAll;
sheet.parts.tools.prepend($("merge-rows"));
