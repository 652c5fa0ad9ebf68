"""`ownhand.describe` and `ownhand.specimen`."""

import string
from dataclasses import replace
from pathlib import Path

from ownhand.api.writing import write
from ownhand.hand import shelf
from ownhand.hand.builtin import RECIPES
from ownhand.hand.hand import Hand
from ownhand.hand.report import report
from ownhand.ink.page import Line
from ownhand.layout.document import Document

_BORROWED = (214, 120, 40)  # the ink of characters that are not the writer's own
_ROWS = (
    string.ascii_lowercase,
    string.ascii_uppercase,
    string.digits,
    string.punctuation,
    "àáâäãåæçèéêëìíîïñòóôöõøœßùúûüÿ",
    "ÀÂÄÅÆÇÈÉÊÎÑÔÖØŒÜ€£°¿¡«»‘’“”–—…",
)


def built_in_hands() -> dict[str, str]:
    """Each built-in hand's name, and a few words on it."""
    return {name: recipe.description for name, recipe in RECIPES.items()}


def saved_hands() -> dict[str, Path]:
    """The hands in the studio, by name."""
    return {name: path for path, name in shelf.names().items()}


def describe(hand: Hand) -> str:
    """What was learned, what was dropped and why, what is borrowed, and what to write to fill the gaps."""
    return report(hand)


def specimen(hand: Hand) -> Document:
    """One page with a sentence and every character. In a learned hand, borrowed characters are orange."""
    heading = ["The quick brown fox jumps over the lazy dog."]
    heading += ["Blue is your own. Orange is borrowed."] * bool(hand.samples)
    text = "\n".join([*heading, "", *(" ".join(row) for row in _ROWS)])
    spacing = min(1.4 / hand.model.manner.word_gap, 1.0)
    page = write(
        text, hand, seed=1, size=3, pen="ballpoint", paper="210x400mm", margin=12, word_spacing=spacing, line_spacing=13
    ).pages[0]
    orange = replace(page.pen, colour=_BORROWED) if hand.samples else None

    def marked(line: Line) -> Line:
        words = (replace(w, pen=orange) if len(w.text) == 1 and not hand.owns(w.text) else w for w in line.words)
        return replace(line, words=tuple(words))

    return Document((replace(page, lines=tuple(map(marked, page.lines)), height=round(page.lines[-1].baseline + 16)),))
