// Building the page, and telling the user things. Text is only ever set as text.

export const $ = (id) => document.getElementById(id);
const DRAWN = new Set(["svg", "path", "circle", "g"]);

export function make(tag, attributes = {}, ...children) {
  const node = DRAWN.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false) node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const sentence = (text) => (/^\S+\.\w+:/.test(text) ? text : text[0].toUpperCase() + text.slice(1));

export function notify(message, { wrong = false, undo } = {}) {
  const notice = $("notice");
  const close = () => (notice.hidden = true);
  const buttons = undo ? [make("button", { onclick: () => (close(), undo()) }, "Undo")] : [];
  notice.replaceChildren(make("span", {}, sentence(message)), ...buttons, make("button", { onclick: close }, "Close"));
  notice.className = wrong ? "wrong" : "";
  notice.hidden = false;
}

export function showSaving(text, { wrong = false } = {}) {
  $("saved").textContent = text;
  $("saved").classList.toggle("error", wrong);
}

// An address names a screen and what it shows, as in #write?id=12ab.
export const addressOf = (screen, parameters) => `#${screen}?${new URLSearchParams(parameters)}`;

// Changes the address without opening the screen again, unless the user has gone on to another.
export function setAddress(screen, parameters) {
  const address = addressOf(screen, parameters);
  if (location.hash.startsWith(`#${screen}`) && location.hash !== address) history.replaceState(null, "", address);
}

// A click handler that ignores the rest of a double click, which may land on whatever has moved under the pointer.
export const singleClick = (action) => (event) => event.detail > 1 || action();

export function save(blob, name) {
  const link = make("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

export function acceptFiles(area, input, take) {
  input.addEventListener("change", () => {
    const files = [...input.files];
    input.value = "";
    if (files.length) take(files);
  });
  area?.addEventListener("dragover", () => area.classList.add("over"));
  area?.addEventListener("dragleave", () => area.classList.remove("over"));
  area?.addEventListener("drop", (event) => {
    area.classList.remove("over");
    if (event.dataTransfer.files.length) take([...event.dataTransfer.files]);
  });
}
