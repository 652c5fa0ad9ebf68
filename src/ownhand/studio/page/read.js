import { fillChooser, listed, moveToBin, restore } from "./documents.js";
import { $, acceptFiles, make, notify, save, setAddress, singleClick } from "./page.js";
import { ask, form, get, job } from "./server.js";

const SURE = 0.7;
let shownId = "";

function pageBesideText(id, { picture, lines }, index) {
  const word = ([text, confidence]) => [confidence < SURE ? make("mark", {}, text) : text, " "];
  const image = make("img", { src: `api/documents/${id}/${picture}`, alt: `Page ${index + 1}`, loading: "lazy" });
  const text = make("div", { class: "card" }, ...lines.flatMap((line) => [...line.flatMap(word), "\n"]));
  return make("div", { class: "pair" }, image, text);
}

// Shows the reading with that id, or else the latest.
export async function show({ id }) {
  const all = await listed("reading");
  const chosen = all.find((one) => one.id === id) ?? all.find((one) => !one.deleted);
  if (chosen?.deleted) await restore(chosen.id);
  shownId = chosen?.id ?? "";
  setAddress("read", { id: shownId });
  $("read-choice").hidden = !all.length;
  $("read-result").hidden = $("reading-delete").disabled = !chosen;
  await fillChooser($("readings"), "reading", shownId, "Choose a reading");
  if (!chosen) return;
  const { content } = await get(`documents/${chosen.id}`);
  const stem = content.name.replace(/\.\w+$/, "");
  $("read-text").replaceChildren(...content.pages.map((page, index) => pageBesideText(chosen.id, page, index)));
  $("read-txt").onclick = () => save(new Blob([`${content.text}\n`]), `${stem}.txt`);
  $("read-pdf").onclick = async () => {
    const response = await ask(`documents/${chosen.id}/searchable.pdf`);
    save(await response.blob(), `${stem} (searchable).pdf`);
  };
}

export const refresh = () => (shownId ? fillChooser($("readings"), "reading", shownId, "Choose a reading") : show({}));

$("readings").onchange = () => show({ id: $("readings").value });
$("reading-delete").onclick = singleClick(async () => {
  await moveToBin("read", shownId);
  await show({});
});
acceptFiles($("read-drop"), $("read-file"), async (files) => {
  const outcomes = await Promise.allSettled(files.map(async (file) => job("Reading", "read", form({}, "file", [file]))));
  const readings = outcomes.filter(({ value }) => value).map(({ value }) => value.reading);
  const problems = outcomes.filter(({ reason }) => reason).map(({ reason }) => reason.message);
  if (readings.length) await show({ id: readings[0] });
  if (problems.length) notify(problems.join(". "), { wrong: true });
  else if (readings.length > 1) notify(`Read ${readings.length} files. Choose among them in the list.`);
});
