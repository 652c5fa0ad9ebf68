// Writing that was to be added to a hand, but looks like someone else's. It waits here for the user's word.
import { listed, setDeleted } from "../core/documents.js";
import { $, make, singleClick } from "../core/dom.js";
import { startJob } from "../core/jobs.js";
import { notify } from "../core/notices.js";
import { get } from "../core/server.js";
import { shelf } from "../core/shelf.js";

let drawn = "";

async function card({ id }) {
  const { content } = await get(`documents/${id}`);
  const hand = shelf.find(content.hand);
  const name = make("input", { value: "Another hand", maxlength: 28, "aria-label": "Name for the new hand" });
  const answer = (target) => singleClick(() => startJob(`questions/${id}`, target()));
  const discard = singleClick(async () => {
    await setDeleted(id, true);
    await showQuestions();
    notify("Moved the writing to the bin", { Undo: () => setDeleted(id, false).then(showQuestions) });
  });
  const figure = (file, caption) =>
    make(
      "figure",
      {},
      make("img", { class: "on-paper", src: `api/documents/${id}/${file}`, alt: "" }),
      make("figcaption", {}, caption),
    );
  return make(
    "div",
    { class: "card question" },
    make("h2", {}, "Is this the same person?"),
    make("p", {}, `The new writing ${content.signs.join(", ")}. Nothing has been added yet.`),
    make(
      "div",
      { class: "pair" },
      figure("page-old.svg", hand?.name ?? "The hand"),
      figure("page-new.svg", "The new writing"),
    ),
    make(
      "div",
      { class: "row" },
      name,
      make("button", { class: "main", onclick: answer(() => ({ name: name.value })) }, "No, make a new hand"),
      hand && make("button", { onclick: answer(() => ({ hand: hand.key })) }, `Yes, add it to ${hand.name}`),
      make("button", { onclick: discard }, "Discard it"),
    ),
  );
}

export async function showQuestions() {
  const open = (await listed("question")).filter((question) => !question.deleted);
  if (JSON.stringify(open) === drawn) return;
  drawn = JSON.stringify(open);
  $("questions").replaceChildren(...(await Promise.all(open.map(card))));
}
