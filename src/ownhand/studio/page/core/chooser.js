// The list of a screen's documents, with New and Delete.
import { goTo, setAddress } from "./addresses.js";
import { listed, setDeleted } from "./documents.js";
import { make, singleClick } from "./dom.js";
import { notify } from "./notices.js";
import { oneAtATime, whenToldOf } from "./server.js";
import { stepOf } from "./undo.js";

const TITLE_LENGTH = 40; // characters, about as many as the list shows

export const titleFrom = (text) => [...text.trim().replace(/\s+/g, " ")].slice(0, TITLE_LENGTH).join("");

// Fills `row`. `saved` is the screen's SavedDocument, and `noun` is what the user calls one.
export function addChooser(row, screen, saved, noun) {
  const select = make("select", { "aria-label": `Your ${noun}s`, onchange: () => goTo(screen, { id: select.value }) });
  const create = make(
    "button",
    { "aria-label": `New ${noun}`, onclick: () => goTo(screen, { id: crypto.randomUUID() }) },
    "New",
  );
  const remove = make("button", { "aria-label": `Delete this ${noun}`, onclick: singleClick(moveToBin) }, "Delete");
  row.prepend(select, create, remove);

  const list = oneAtATime(async () => {
    const all = (await listed(saved.kind)).filter((one) => !one.deleted);
    const isListed = all.some((one) => one.id === saved.id);
    row.classList.toggle("none", !all.length);
    remove.disabled = !isListed;
    if (!isListed) all.unshift({ id: saved.id, title: `New ${noun}` });
    select.replaceChildren(
      ...all.map(({ id, title }) => make("option", { value: id, selected: id === saved.id }, title)),
    );
  });

  // Opening a document takes it out of the bin, so that is all that Undo has to do.
  async function moveToBin() {
    await saved.saved();
    const [id, next] = [saved.id, crypto.randomUUID()];
    const reopen = () => saved.open(id, { keepHistory: true });
    const deleteIt = async () => {
      await saved.saved();
      await setDeleted(id, true);
      await saved.open(next, { keepHistory: true });
    };
    await deleteIt();
    saved.history.add(stepOf(reopen, deleteIt));
    notify(`Moved the ${noun} to the bin`, { Undo: () => goTo(screen, { id }) });
  }

  saved.addEventListener("list", () => {
    setAddress(screen, { id: saved.id });
    list();
  });
  whenToldOf("documents", () => select.checkVisibility() && list());
  return list;
}
