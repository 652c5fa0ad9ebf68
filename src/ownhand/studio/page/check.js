import { cutsOf, pathsOf } from "./cuts.js";
import { $, make } from "./page.js";
import { get, job, shelf } from "./server.js";

let key;
let saving = 0;

async function correct(kind, line, change) {
  saving++;
  try {
    await job("Saving", `hands/${key}/correct/${kind}`, { line: line.key, ...change });
  } finally {
    if (--saving === 0) await load();
  }
}

function lineCard(line, number) {
  const text = line.words.map(([word]) => word).join(" ");
  const doubts = line.words.filter(([, doubtful]) => doubtful).flatMap(([word]) => [make("mark", {}, word), " "]);
  const input = make("input", { id: `line-${line.key}`, value: text, "aria-label": `Text of line ${number + 1}`, onchange: () => correct("retype", line, { text: input.value }) });
  const remove = () => confirm("Forget this line?") && correct("drop_line", line, {});
  const ink = cutsOf(line, (point, to) => correct("move_cut", line, { point, to }));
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
    const button = make("button", { id: `letter-${line.key}-${letter}`, "aria-label": `Drop this ${char}`, "aria-pressed": String(line.dropped.includes(letter)) }, picture);
    button.onclick = () => {
      const dropped = button.getAttribute("aria-pressed") !== "true";
      button.setAttribute("aria-pressed", dropped);
      return correct("drop_letter", line, { letter, dropped });
    };
    return { char, button };
  });
}

async function load() {
  const hand = await get(`hands/${key}`);
  const focused = document.activeElement;
  const typing = focused.matches(".line input") && focused.value !== focused.defaultValue ? focused.value : null;
  const more = make("a", { href: "#teach", onclick: () => (sessionStorage.teach = key) }, "Write a little more to fill the gaps");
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
  if (again && typing !== null) again.value = typing;
}

export async function show() {
  $("check-empty").hidden = shelf.own.length > 0;
  $("check-body").hidden = !shelf.own.length;
  if (!shelf.own.length) return;
  key = (shelf.chosen.own ? shelf.chosen : shelf.own[0]).key;
  shelf.choose(key);
  $("check-hand").replaceChildren(...shelf.own.map((hand) => make("option", { value: hand.key, selected: hand.key === key }, hand.name)));
  await load();
}

$("check-hand").onchange = () => (shelf.choose($("check-hand").value), show());
