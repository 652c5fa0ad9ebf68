// The Bin screen: everything that was deleted, and the way back.
import { correct } from "./check/corrections.js";
import { setDeleted } from "./core/documents.js";
import { $, make, singleClick } from "./core/dom.js";
import { notify } from "./core/notices.js";
import { ask, get, tellOtherTabs } from "./core/server.js";
import { stepOf, UndoHistory } from "./core/undo.js";
import { setHandDeleted } from "./hands.js";
import { restoreSentence } from "./teach/teach.js";

const KINDS = {
  hand: "Hand",
  letter: "Letter",
  mailing: "Mailing",
  reading: "Reading",
  sentence: "Sentence from the pad",
  snapshot: "Writing from a hand",
  question: "Writing that was not added",
};
const steps = new UndoHistory();
let drawn = "";

export const undoHistory = () => steps;

async function restore({ id, kind }) {
  if (kind === "sentence") return restoreSentence(id).then(refresh);
  if (kind === "snapshot") {
    const { content } = await get(`documents/${id}`);
    return correct(content.hand, { kind: "put_back", snapshot: id }, steps);
  }
  const move = async (deleted) => {
    await (kind === "hand" ? setHandDeleted : setDeleted)(id, deleted);
    await refresh();
  };
  await move(false);
  steps.add(
    stepOf(
      () => move(true),
      () => move(false),
    ),
  );
}

function row(thing) {
  const when = new Date(1000 * thing.deleted).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const onclick = singleClick(async () => {
    await restore(thing);
    notify(`Restored ${thing.title}`);
  });
  return make(
    "li",
    { class: "card row" },
    make(
      "div",
      { class: "grow" },
      make("b", {}, thing.title),
      make("small", {}, `${KINDS[thing.kind]}, deleted ${when}`),
    ),
    make("button", { onclick, "aria-label": `Restore ${thing.title}` }, "Restore"),
  );
}

export async function refresh() {
  const things = await get("bin");
  if (JSON.stringify(things) === drawn) return;
  drawn = JSON.stringify(things);
  $("bin-list").replaceChildren(...things.map(row));
  $("bin-nothing").hidden = things.length > 0;
  $("bin-empty").hidden = !things.length;
}

export const show = refresh;

$("bin-empty").onclick = async () => {
  if (!confirm("Erase everything in the bin? This cannot be undone.")) return;
  await ask("bin/empty", {});
  tellOtherTabs("documents");
  steps.clear();
  await refresh();
};
