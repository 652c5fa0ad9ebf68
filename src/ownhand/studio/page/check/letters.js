// The tiles of a hand's own letters, and of the characters that it borrows.
import { make, withArrowKeys } from "../core/dom.js";
import { get } from "../core/server.js";
import { pathsOf, pointsOf, tileOfPath, tilePicture } from "./ink.js";

const plainOf = (char) => char.normalize("NFD")[0];
const rankOf = (char) => [/\p{Ll}/u, /\p{Lu}/u, /\d/, /./u].findIndex((kind) => kind.test(char));
const inOrder = (first, second) => rankOf(first) - rankOf(second) || first.localeCompare(second, "en");

// Every letter of the hand's lines. Its status is "used", "dropped" by the writer, or "unused".
export function lettersOf(hand) {
  return hand.lines.flatMap((line) => {
    const paths = pathsOf(line, line.letters);
    return line.chars.map((char, index) => ({
      line,
      index,
      char,
      id: line.ids[index],
      word: line.words.find(({ end }) => index < end).text,
      path: paths.get(index) ?? "",
      status: line.dropped.includes(index) ? "dropped" : line.used.includes(index) ? "used" : "unused",
    }));
  });
}

// A button that drops the letter, or restores it. `group` keeps the ids of two tiles of one letter apart.
export function letterTile({ line, index, char, id, word, path, status }, correct, group = "letter") {
  const button = make(
    "button",
    {
      id: `${group}-${id}`,
      class: `tile ${status}`,
      title: `From “${word}”`,
      "aria-label": `Drop this ${char} of “${word}”`,
      "aria-pressed": String(status === "dropped"),
      "data-letter": id,
    },
    tilePicture(path, pointsOf(line, index, index + 1), line.unit),
  );
  button.onclick = () => {
    const dropped = button.ariaPressed !== "true";
    for (const tile of document.querySelectorAll(`[data-letter="${id}"]`)) tile.ariaPressed = String(dropped);
    return correct({ kind: "drop_letter", line: line.key, letter: id, dropped });
  };
  return button;
}

// A group of tiles for each character. One with an accent is a sample of its plain letter too.
export function letterRows(letters, correct) {
  const groups = Map.groupBy(letters, ({ char }) => plainOf(char));
  return [...groups.keys()].sort(inOrder).map((char) => {
    const tiles = groups.get(char).map((letter) => letterTile(letter, correct));
    return withArrowKeys(
      make(
        "div",
        { class: "letters", role: "group", "aria-label": `Samples of ${char}` },
        make("b", {}, char),
        ...tiles,
      ),
    );
  });
}

export const isInWord = (word) => (letter) => [...word].some((char) => plainOf(char) === plainOf(letter.char));

// `onchoose` is called with the character whose kinds are wanted.
export function borrowedTiles(borrowed, openChar, onchoose) {
  const tiles = borrowed
    .toSorted((first, second) => inOrder(first.char, second.char))
    .map(({ char, path, picked }) =>
      make(
        "button",
        {
          id: `borrowed-${char.codePointAt(0)}`,
          class: picked ? "tile picked" : "tile",
          "aria-label": `Choose a kind of ${char}`,
          "aria-expanded": String(char === openChar),
          onclick: () => onchoose(char === openChar ? null : char),
        },
        tileOfPath(path),
        make("small", {}, char),
      ),
    );
  return withArrowKeys(make("div", { class: "tiles", role: "group", "aria-label": "Borrowed characters" }, ...tiles));
}

export async function kindChooser(key, char, correct) {
  const kinds = await get(`hands/${key}/kinds?${new URLSearchParams({ character: char })}`);
  const pick = (number) => correct({ kind: "pick", character: char, number });
  const tiles = kinds.map(({ number, status, path }) =>
    make(
      "button",
      {
        id: `kind-${number}`,
        class: "tile kind",
        "aria-label": `Kind ${number} of ${char}`,
        "aria-pressed": String(status !== "unused"),
        onclick: ({ currentTarget }) => {
          for (const tile of tiles) tile.ariaPressed = String(tile === currentTarget);
          return pick(number);
        },
      },
      tileOfPath(path),
    ),
  );
  const isPicked = kinds.some(({ status }) => status === "picked");
  return make(
    "div",
    { class: "editor" },
    make(
      "div",
      { class: "row" },
      make("h3", { class: "grow" }, `Which ${char} is most like yours?`),
      isPicked && make("button", { onclick: () => pick(null) }, "Let Ownhand choose"),
    ),
    withArrowKeys(make("div", { class: "tiles", role: "group", "aria-label": `Kinds of ${char}` }, ...tiles)),
  );
}
