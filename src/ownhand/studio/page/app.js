import * as check from "./check.js";
import * as hands from "./hands.js";
import { $, notify } from "./page.js";
import * as read from "./read.js";
import { shelf } from "./server.js";
import * as teach from "./teach.js";
import * as write from "./write.js";

const screens = { teach, check, write, read, hands };

async function open() {
  const name = Object.hasOwn(screens, location.hash.slice(1)) ? location.hash.slice(1) : "write";
  await shelf.refresh();
  for (const other in screens) $(other).hidden = other !== name;
  for (const link of document.querySelectorAll("nav a")) {
    if (link.hash === `#${name}`) link.setAttribute("aria-current", "page");
    else link.removeAttribute("aria-current");
  }
  scrollTo(0, 0);
  await screens[name].show();
}

addEventListener("hashchange", open);
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  notify(event.reason.message, { wrong: true });
});
for (const kind of ["dragover", "drop"]) addEventListener(kind, (event) => event.preventDefault()); // a miss must not leave the page
open();
