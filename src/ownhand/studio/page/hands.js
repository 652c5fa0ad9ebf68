import { $, acceptFiles, addressOf, make, notify, save, singleClick } from "./page.js";
import { ask, form, get, job, shelf } from "./server.js";

const keysOf = (hands) => hands.map((hand) => hand.key).sort().join();
let drawn = ""; // the keys of the hands on the screen

async function change(key, action) {
  await ask(`hands/${key}/${action}`, {});
  await shelf.refresh();
  await show();
}

function card(hand) {
  const name = make("input", { value: hand.name, maxlength: 28, "aria-label": "Name" });
  let renaming;
  const rename = async () => {
    try {
      hand.name = await get(`hands/${hand.key}/rename`, { name: name.value });
    } finally {
      name.value = hand.name;
    }
  };
  name.onchange = () => {
    renaming = rename().catch((error) => notify(error.message, { wrong: true }));
  };
  const exportFile = async () => {
    await renaming;
    save(await (await ask(`hands/${hand.key}/file`)).blob(), `${hand.name}.hand`);
  };
  const remove = async () => {
    await renaming;
    await change(hand.key, "delete");
    notify(`Deleted ${hand.name}`, { undo: () => change(hand.key, "undelete") });
  };
  const use = (screen, label, kind) => make("a", { class: `button ${kind}`, href: addressOf(screen, { hand: hand.key }) }, label);
  const buttons = [make("button", { onclick: exportFile }, "Export"), make("button", { onclick: singleClick(remove) }, "Delete")];
  return make("div", { class: "card" }, make("img", { src: shelf.preview(hand), alt: `A line in ${hand.name}` }),
    make("div", { class: "row" }, name, use("write", "Write", "end"), use("check", "Check", ""), ...buttons));
}

function binRow([key, name]) {
  const restore = make("button", { class: "end", onclick: singleClick(() => change(key, "undelete")) }, "Restore");
  return make("div", { class: "card row" }, name, restore);
}

export async function show() {
  const binned = Object.entries(await get("bin"));
  const empty = make("div", { class: "card empty" }, "You have no hand of your own yet. Until then, the built-in hands will write for you.");
  $("hand-list").replaceChildren(...(shelf.own.length ? shelf.own.map(card) : [empty]));
  $("binned-hands").replaceChildren(...binned.map(binRow));
  $("hand-bin").hidden = !binned.length;
  drawn = keysOf(shelf.own);
}

// Cards are left alone unless a hand has come or gone, so that a name being typed is not lost.
export const refresh = () => keysOf(shelf.own) === drawn || show();

acceptFiles(null, $("import"), ([file]) => job("Importing", "import", form({}, "file", [file])));
