import { $, acceptFiles, make, notify } from "./page.js";
import { ask, form, job, shelf } from "./server.js";

async function change(hand, action, body = {}) {
  await ask(`hands/${hand.key}/${action}`, body);
  await shelf.refresh();
}

function card(hand) {
  const name = make("input", { value: hand.name, maxlength: 28, "aria-label": "Name" });
  name.onchange = async () => {
    await change(hand, "rename", { name: name.value });
    name.value = shelf.hands.find(({ key }) => key === hand.key).name;
    file.download = `${name.value}.hand`;
  };
  const file = make("a", { class: "button", href: `api/hands/${hand.key}/file`, download: `${hand.name}.hand` }, "Export");
  const remove = async () => {
    await change(hand, "delete");
    show();
    notify(`Deleted ${name.value}`, { undo: () => change(hand, "undelete").then(show) });
  };
  const use = (screen, label, kind) => make("a", { class: `button ${kind}`, href: `#${screen}`, onclick: () => shelf.choose(hand.key) }, label);
  return make("div", { class: "card" }, make("img", { src: shelf.preview(hand), alt: `A line in ${hand.name}` }),
    make("div", { class: "row" }, name, use("write", "Write", "end"), use("check", "Check", ""), file, make("button", { onclick: remove }, "Delete")));
}

export function show() {
  const empty = make("div", { class: "card empty" }, "You have no hand of your own yet. Until then, the built-in hands will write for you.");
  $("hand-list").replaceChildren(...(shelf.own.length ? shelf.own.map(card) : [empty]));
}

acceptFiles(null, $("import"), async ([file]) => {
  await job("Importing", "import", form({}, "file", [file]));
  await shelf.refresh();
  show();
});
