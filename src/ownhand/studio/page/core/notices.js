// Telling the user what has happened, and whether their work is saved.
import { $, capitalised, make, setText } from "./dom.js";

const NOTICE_MS = 8000;
const MOST_ERRORS = 3; // in view at once

// The server words its advice for the command line. These say the same in the studio's terms.
const REWORDINGS = [
  [/`ownhand sheet`/, "the sheet on the Teach screen"],
  [/, or use --skip-unknown to leave a gap/, ", or choose “Leave gaps”"],
  [/name its encoding, as in --encoding \S+/, "name its alphabet"],
  [/; see docs\/\S+/, ""],
  [/leave out --no-wrap/, "turn on “Wrap long lines”"],
  [/--fit\b/g, "“Shrink to fit”"],
  [/--min-size\b/g, "“Least size”"],
  [/--background\b/g, "a picture of the paper"],
  [/(^|\s)--([a-z-]+)/g, (_, space, option) => `${space}“${capitalised(option.replaceAll("-", " "))}”`],
];

// A message from the server as a sentence. One that starts with a file's name keeps its case.
export function sentence(message) {
  const reworded = REWORDINGS.reduce((text, [words, others]) => text.replace(words, others), message);
  return /^[^:;]+\.\w+:/.test(reworded) ? reworded : capitalised(reworded);
}

function notice(message, kind, actions) {
  const close = () => box.remove();
  const buttons = Object.entries(actions).map(([label, act]) =>
    make("button", { onclick: () => (close(), act()) }, label),
  );
  const closer = make("button", { class: "quiet", "aria-label": "Close", onclick: close }, "✕");
  const box = make("div", { class: kind }, make("span", {}, sentence(message)), ...buttons, closer);
  return box;
}

// `actions` are buttons, as functions by their labels. The notice goes by itself, unless the user is at it.
export function notify(message, actions = {}) {
  const box = notice(message, "notice", actions);
  $("notice").replaceChildren(box);
  const timer = setInterval(() => {
    if (box.matches(":hover, :focus-within") || document.hidden) return;
    box.remove();
    clearInterval(timer);
  }, NOTICE_MS);
}

// An error stays until it is closed, or the user goes to another screen.
export function showError(message, actions = {}) {
  const box = notice(message, "notice wrong", actions);
  const others = [...$("errors").children].filter((other) => other.textContent !== box.textContent);
  $("errors").replaceChildren(...[...others, box].slice(-MOST_ERRORS));
}

// Closes the errors that hold those `words`, or else all of them.
export function clearErrors(words = "") {
  for (const error of [...$("errors").children]) if (error.textContent.includes(words)) error.remove();
}

const savers = new Map();

// `state` is "saving", "saved" or "failed". The header shows the worst state that any `saver` is in.
// A failure stands while its saver `isUnsaved`. One that was refused for good stands until the next change.
export function showSaving(saver, state) {
  const refused = [...savers.keys()].filter((other) => savers.get(other) === "failed" && !other.isUnsaved);
  if (state === "saving") refused.forEach((other) => savers.delete(other));
  savers.set(saver, state);
  const states = [...savers.values()];
  const worst = ["failed", "saving", "saved"].find((one) => states.includes(one));
  setText($("saved"), { failed: "Not saved", saving: "Saving…", saved: "Saved" }[worst]);
  $("saved").className = worst;
}

addEventListener("beforeunload", (event) => {
  if ([...savers.keys()].some((saver) => saver.isUnsaved)) event.preventDefault();
});
