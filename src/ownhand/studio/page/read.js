import { $, acceptFiles, make, save } from "./page.js";
import { ask, form, job } from "./server.js";

const SURE = 0.7;

export function show() {}

acceptFiles($("read-drop"), $("read-file"), async ([file]) => {
  const reading = await job("Reading", "read", form({}, "file", [file]));
  const pdf = await (await ask(`jobs/${reading.job}/file`)).blob();
  const stem = file.name.replace(/\.\w+$/, "");
  const word = ([text, confidence]) => [confidence < SURE ? make("mark", {}, text) : text, " "];
  $("read-pictures").replaceChildren(...reading.pictures.map((src, at) => make("img", { src, alt: `Page ${at + 1}` })));
  $("read-text").replaceChildren(...reading.pages.map((lines) => make("p", {}, ...lines.flatMap((line) => [...line.flatMap(word), "\n"]))));
  $("read-txt").onclick = () => save(new Blob([`${reading.text}\n`]), `${stem}.txt`);
  $("read-pdf").onclick = () => save(pdf, `${stem} (searchable).pdf`);
  $("read-result").hidden = false;
});
