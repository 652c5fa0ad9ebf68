// Opens the screen that the address names, and sends Undo and Redo to it.
// A screen has `show(parameters)`, `refresh()` and `undoHistory()`.
import * as bin from "./bin.js";
import * as check from "./check/check.js";
import { currentAddress } from "./core/addresses.js";
import { listed } from "./core/documents.js";
import { $, capitalised } from "./core/dom.js";
import { resumeJobs } from "./core/jobs.js";
import { clearErrors, showError } from "./core/notices.js";
import { oneAtATime, STOPPED, whenToldOf } from "./core/server.js";
import { shelf } from "./core/shelf.js";
import * as hands from "./hands.js";
import * as merge from "./merge.js";
import * as read from "./read.js";
import * as teach from "./teach/teach.js";
import * as write from "./write/write.js";

const screens = { teach, check, write, merge, read, hands, bin };
let shown = null; // the name of the screen in view
let wanted = null; // the last address that was asked for

// A new user starts by teaching.
async function firstScreen() {
  return shelf.own.length || (await listed("letter")).length ? "write" : "teach";
}

async function open(address) {
  const name = Object.hasOwn(screens, address.screen) ? address.screen : await firstScreen();
  if (!Object.hasOwn(screens, currentAddress().screen)) history.replaceState(null, "", `#${name}`);
  if (name !== shown) {
    if (shown) clearErrors();
    scrollTo(0, 0);
  }
  shown = name;
  document.title = `${capitalised(name)} · Ownhand`;
  for (const other in screens) $(other).hidden = other !== name;
  for (const link of document.querySelectorAll("header nav a"))
    link.ariaCurrent = link.hash.startsWith(`#${name}`) ? "page" : null;
  await screens[name].show(address.parameters);
}

// Opens an `address`, or else brings the screen in view up to date with work that ended, here or in another tab.
const update = oneAtATime(async ({ address }) => {
  try {
    await shelf.refresh();
    await (address ? open(address) : screens[shown]?.refresh());
  } catch (error) {
    showError(error.message);
  }
  if (address) holdInput(address !== wanted);
  showUndo();
});

// Nothing may be typed into a document that is about to be replaced.
function holdInput(isHeld) {
  document.querySelector("main").ariaBusy = String(isHeld);
}

function follow() {
  wanted = currentAddress();
  holdInput(true);
  return update({ address: wanted });
}

function showUndo() {
  const steps = screens[shown]?.undoHistory();
  $("undo").disabled = !steps?.canUndo;
  $("redo").disabled = !steps?.canRedo;
}

const undo = () => screens[shown]?.undoHistory()?.undo();
const redo = () => screens[shown]?.undoHistory()?.redo();

// A field has the browser's own undo, unless it is part of a document.
const hasOwnUndo = (element) => element.matches("input:not([type]), textarea") && !element.closest("[data-undoable]");

$("undo").onclick = undo;
$("redo").onclick = redo;
addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && !event.altKey && event.key.toLowerCase();
  if ((key !== "z" && key !== "y") || hasOwnUndo(event.target)) return;
  event.preventDefault(); // or the browser would also undo the last typing, wherever that was
  if (key === "y" || event.shiftKey) redo();
  else undo();
});
addEventListener("beforeinput", (event) => {
  const action = { historyUndo: undo, historyRedo: redo }[event.inputType]; // from a menu or a gesture
  const isHeld = document.querySelector("main").ariaBusy === "true";
  if (isHeld) return event.preventDefault();
  if (!action || hasOwnUndo(event.target)) return;
  event.preventDefault();
  action();
});
addEventListener("undochange", showUndo);
addEventListener("hashchange", follow);
addEventListener("handchange", () => update());
addEventListener("reconnect", () => {
  clearErrors(STOPPED);
  update();
});
addEventListener("focus", () => update());
whenToldOf("hands", () => update());
whenToldOf("documents", () => ["bin", "teach"].includes(shown) && update());
addEventListener("unhandledrejection", (event) => showError(event.reason.message));
follow().then(resumeJobs);
