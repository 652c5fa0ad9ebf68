import * as check from "./check.js";
import { listed } from "./documents.js";
import * as hands from "./hands.js";
import { $, notify } from "./page.js";
import * as read from "./read.js";
import { resumeJobs, shelf } from "./server.js";
import * as teach from "./teach.js";
import * as write from "./write.js";

const screens = { teach, check, write, read, hands };
let visits = 0;

// A new user starts by teaching.
async function firstScreen() {
  return shelf.own.length || (await listed("letter")).length ? "write" : "teach";
}

async function open() {
  const visit = ++visits;
  let [name, query] = location.hash.slice(1).split("?");
  await shelf.refresh();
  if (!Object.hasOwn(screens, name)) name = await firstScreen();
  if (visit !== visits) return; // the user has already gone on
  if (!location.hash.startsWith(`#${name}`)) history.replaceState(null, "", `#${name}`);
  for (const other in screens) $(other).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash.startsWith(`#${name}`)) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  scrollTo(0, 0);
  await screens[name].show(Object.fromEntries(new URLSearchParams(query)));
}

// Brings the screen in view up to date with work that ended, here or in another tab.
async function refresh() {
  await shelf.refresh();
  await screens[document.querySelector("main > section:not([hidden])")?.id]?.refresh?.();
}

async function announce(resumed) {
  const { title, result } = await resumed;
  if (title === "Learning") return teach.learned(result);
  notify(result.hand || result.reading ? `${title} is done` : `${title} was interrupted; try again`);
  await refresh();
}

addEventListener("hashchange", open);
addEventListener("handchange", refresh);
addEventListener("focus", refresh);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message, { wrong: true });
});
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault()); // a miss must not leave the page
open().then(() => resumeJobs().forEach(announce));
