// The Hands screen: renaming, exporting, importing and deleting, and the choice of models.
import { addressOf } from "./core/addresses.js";
import { $, keepingFocus, make, singleClick } from "./core/dom.js";
import { acceptFiles, save } from "./core/files.js";
import { startJob, whenDone } from "./core/jobs.js";
import { notify, showError, showSaving } from "./core/notices.js";
import { ask, form, get } from "./core/server.js";
import { shelf } from "./core/shelf.js";
import { stepOf, UndoHistory } from "./core/undo.js";

const steps = new UndoHistory();
let renaming = Promise.resolve();

export const undoHistory = () => steps;

export async function setHandDeleted(key, deleted) {
  await ask(`hands/${key}/${deleted ? "delete" : "undelete"}`, {});
  await shelf.changed();
}

// Gives the step that brings the old name back.
async function rename(key, seen, name) {
  showSaving(steps, "saving");
  try {
    const given = await get(`hands/${key}/rename`, { name, seen });
    showSaving(steps, "saved");
    return () => rename(key, given, seen);
  } catch (error) {
    showSaving(steps, "failed");
    throw error;
  } finally {
    await shelf.changed();
  }
}

function card({ key }) {
  const name = make("input", { id: `name-${key}`, maxlength: 28, "aria-label": "Name" });
  name.onchange = () => {
    const [seen, typed] = [name.defaultValue, name.value];
    name.defaultValue = typed;
    renaming = renaming
      .then(() => rename(key, seen, typed))
      .then(
        (step) => steps.add(step),
        (error) => showError(error.message),
      );
  };
  async function exportFile() {
    await renaming;
    save(await (await ask(`hands/${key}/file`)).blob(), `${shelf.find(key).name}.hand`);
  }
  async function remove() {
    await renaming;
    const deletedName = shelf.find(key).name;
    const restore = () => setHandDeleted(key, false);
    await setHandDeleted(key, true);
    steps.add(stepOf(restore, () => setHandDeleted(key, true)));
    notify(`Moved ${deletedName} to the bin`, { Undo: restore });
  }
  const link = (screen, label) => make("a", { class: "button", href: addressOf(screen, { hand: key }) }, label);
  return make(
    "div",
    { class: "card hand", id: `hand-${key}` },
    make("img", { class: "on-paper" }),
    make(
      "div",
      { class: "row" },
      name,
      link("write", "Write"),
      link("check", "Check"),
      link("teach", "Add writing"),
      make("button", { onclick: exportFile }, "Export"),
      make("button", { onclick: singleClick(remove) }, "Delete"),
    ),
  );
}

// A hand keeps its card, so that neither a name that is being typed nor a click is lost.
function updatedCard(hand) {
  const element = $(`hand-${hand.key}`) ?? card(hand);
  const name = element.querySelector("input");
  if (name.value === name.defaultValue) name.value = name.defaultValue = hand.name;
  Object.assign(element.querySelector("img"), { src: shelf.preview(hand), alt: `A line in ${hand.name}` });
  return element;
}

// A set that the studio was started with, from a folder, is shown but cannot be chosen again.
async function showModelSet() {
  const { name, folder } = await get("models");
  $("model-set").querySelector(":disabled")?.remove();
  if (!name) $("model-set").append(make("option", { value: "", disabled: true }, `Your own: ${folder}`));
  $("model-set").value = name ?? "";
}

$("model-set").onchange = async ({ target }) => {
  const name = target.value;
  try {
    await ask("models", { name });
    notify(`Now using the ${name} models`);
  } finally {
    await shelf.changed();
  }
};

export async function refresh() {
  const cards = shelf.own.map(updatedCard);
  const list = $("hand-list");
  keepingFocus(() => {
    for (const old of [...list.children]) if (!cards.includes(old)) old.remove();
    list.append(...cards.filter((one) => !one.isConnected));
  });
  $("no-hands").hidden = cards.length > 0;
  await showModelSet();
}

export const show = refresh;

acceptFiles($("hands"), $("import"), (files) => files.forEach((file) => startJob("import", form({}, "file", [file]))));
whenDone("import", async ({ result }) => {
  await shelf.changed();
  steps.add(
    stepOf(
      () => setHandDeleted(result.hand, true),
      () => setHandDeleted(result.hand, false),
    ),
  );
  notify(`Imported ${shelf.find(result.hand).name}`);
});
