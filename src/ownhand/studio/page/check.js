import { cutsOf, pathsOf } from "./cuts.js";
import { $, addressOf, make, setAddress, showSaving } from "./page.js";
import { get, job, shelf } from "./server.js";

let key;
let saving = 0;
let failed = false; // whether any of the saves that overlapped has failed
let drawn = ""; // the hand on the screen, as JSON; empty if the user has changed the screen since

async function correct(kind, line, change) {
  if (saving++ === 0) failed = false;
  drawn = "";
  showSaving("Saving…");
  try {
    const sent = job("Saving", `hands/${key}/correct/${kind}`, { line: line.key, ...change });
    shelf.saving = Promise.allSettled([shelf.saving, sent]);
    await sent;
  } catch (error) {
    failed = true;
    throw error;
  } finally {
    if (--saving === 0) {
      showSaving(failed ? "Not saved" : "Saved", { wrong: failed });
      await load();
    }
  }
}

function lineCard(line, number) {
  const text = line.words.map(([word]) => word).join(" ");
  const doubts = line.words.filter(([, doubtful]) => doubtful).flatMap(([word]) => [make("mark", {}, word), " "]);
  const input = make("input", { id: `line-${line.key}`, value: text, "aria-label": `Text of line ${number + 1}` });
  // Not on `change`, which would miss text that `load` carried over from the field that it replaced.
  input.onkeydown = (event) => {
    if (event.key === "Enter") input.onblur();
  };
  input.onblur = () => {
    const seen = input.defaultValue;
    if (input.value === seen) return;
    input.defaultValue = input.value;
    return correct("retype", line, { text: input.value, seen });
  };
  const remove = () => confirm("Forget this line?") && correct("drop_line", line, {});
  const ink = cutsOf(line, (move) => correct("move_cut", line, move));
  return make("div", { class: "card line" },
    make("div", { class: "ink" }, line.picture ? make("img", { src: line.picture, alt: "The line in your photo" }) : "", ink),
    make("div", { class: "row" }, input, make("button", { onclick: remove }, "Remove")),
    doubts.length ? make("p", {}, make("small", {}, "Doubtful: "), ...doubts) : "");
}

function letterButtons(line) {
  const paths = pathsOf(line, line.letters);
  return [...new Set([...line.used, ...line.dropped])].sort((a, b) => a - b).map((letter) => {
    const own = line.points.filter((_, at) => line.letters[at] === letter);
    const [[left, right], [top, bottom]] = [0, 1].map((axis) => [Math.min, Math.max].map((most) => most(...own.map((point) => point[axis]))));
    const size = Math.max(2.6, bottom - top + 0.4, right - left + 0.4);
    const picture = make("svg", { viewBox: `${(left + right - size) / 2} ${(top + bottom - size) / 2} ${size} ${size}` }, make("path", { d: paths.get(letter) ?? "" }));
    const char = line.chars[letter];
    const button = make("button", { id: `letter-${line.ids[letter]}`, "aria-label": `Drop this ${char}`, "aria-pressed": String(line.dropped.includes(letter)) }, picture);
    button.onclick = () => {
      const dropped = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", dropped);
      return correct("drop_letter", line, { letter: line.ids[letter], dropped }).catch((error) => {
        button.setAttribute("aria-pressed", !dropped);
        throw error;
      });
    };
    return { char, button };
  });
}

async function load() {
  const wanted = key;
  const hand = await get(`hands/${key}`);
  if (saving || key !== wanted || JSON.stringify(hand) === drawn) return;
  drawn = JSON.stringify(hand);
  const focused = document.activeElement;
  const isTyping = focused.matches(".line input") && focused.value !== focused.defaultValue;
  if (isTyping) focused.onblur = null; // removing it must not save half a word
  const more = make("a", { href: addressOf("teach", { hand: key }) }, "Write a little more to fill the gaps");
  const borrowed = hand.borrowed.replace(/[^A-Za-z0-9]/g, "");
  $("check-report").replaceChildren(...hand.report.map((text) => make("p", {}, text)),
    borrowed ? make("p", {}, `Borrowed: ${[...borrowed].join(" ")}. `, more) : "");
  $("check-lines").replaceChildren(...hand.lines.map(lineCard));
  const rows = {};
  for (const { char, button } of hand.lines.flatMap(letterButtons)) (rows[char] ??= []).push(button);
  const order = (a, b) => /[a-z]/.test(b) - /[a-z]/.test(a) || (a > b) - (a < b);
  $("check-letters").replaceChildren(...Object.keys(rows).sort(order).map((char) => make("div", { class: "letters" }, make("b", {}, char), ...rows[char])));
  const again = focused.id && $(focused.id);
  if (again) again.focus({ preventScroll: true });
  if (again && isTyping) Object.assign(again, { defaultValue: focused.defaultValue, value: focused.value });
}

export async function show({ hand: wanted }) {
  $("check-empty").hidden = shelf.own.length > 0;
  $("check-body").hidden = !shelf.own.length;
  if (!shelf.own.length) return;
  key = [shelf.find(wanted), shelf.chosen, shelf.own[0]].find((hand) => hand?.own).key;
  shelf.choose(key);
  setAddress("check", { hand: key });
  $("check-write").href = addressOf("write", { hand: key });
  $("check-hand").replaceChildren(...shelf.own.map((hand) => make("option", { value: hand.key, selected: hand.key === key }, hand.name)));
  await load();
}

export const refresh = () => show({ hand: key });

$("check-hand").onchange = () => show({ hand: $("check-hand").value });
