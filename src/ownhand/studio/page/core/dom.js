// Building the page. Text is only ever set as text.

export const $ = (id) => document.getElementById(id);
const DRAWN = new Set(["svg", "g", "path", "circle", "image"]);

// An attribute that is false or undefined is left out, and so is such a child.
export function make(tag, attributes = {}, ...children) {
  const node = DRAWN.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

// Text that is the same is left alone, so that it is neither laid out nor read aloud again.
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Puts a copy of a template in place of `slot`. Gives the copy's elements by their `data-part`.
export function fromTemplate(id, slot) {
  const copy = $(id).content.cloneNode(true);
  const parts = Object.fromEntries([...copy.querySelectorAll("[data-part]")].map((node) => [node.dataset.part, node]));
  slot.replaceWith(copy);
  return parts;
}

// Runs `redraw`, and then gives the focus to whatever now has the id of the element that had it.
export function keepingFocus(redraw) {
  const { id } = document.activeElement;
  redraw();
  if (id && document.activeElement === document.body) $(id)?.focus({ preventScroll: true });
}

// Makes the buttons in `group` one stop for Tab, with the arrow keys, Home and End moving among them.
export function withArrowKeys(group) {
  const buttons = [...group.querySelectorAll("button")];
  const stopAt = (chosen) => buttons.forEach((button) => (button.tabIndex = button === chosen ? 0 : -1));
  stopAt(buttons[0]);
  group.addEventListener("focusin", ({ target }) => stopAt(target));
  group.addEventListener("keydown", (event) => {
    const at = buttons.indexOf(event.target);
    const places = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: buttons.length - 1,
    };
    if (!(event.key in places) || event.altKey) return;
    event.preventDefault();
    buttons[places[event.key]]?.focus();
  });
  return group;
}

// A click handler that ignores the rest of a double click, which may land on whatever has moved under the pointer.
export const singleClick = (action) => (event) => event.detail > 1 || action();

// Lays `element` over a box of its parent: left, top, width and height, as shares of the parent's size.
export function placeAt(element, box) {
  const [left, top, width, height] = box.map((share) => `${100 * share}%`);
  Object.assign(element.style, { left, top, width, height });
}

// Where a pointer is in `element`, as shares of its width and height.
export function shareAt(event, element) {
  const area = element.getBoundingClientRect();
  return [(event.clientX - area.left) / area.width, (event.clientY - area.top) / area.height];
}

const NEAR = 0.01; // of the page's size: a click so close to a word counts

// The one of `words` whose `box` is at a point, if any is.
export function wordAt(words, [x, y]) {
  const misses = words.map(({ box: [left, top, width, height] }) =>
    Math.max(left - x, x - left - width, top - y, y - top - height),
  );
  const least = Math.min(...misses);
  return least < NEAR ? words[misses.indexOf(least)] : undefined;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
