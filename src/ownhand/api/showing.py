"""`ownhand.describe`, `ownhand.measure` and `ownhand.specimen`."""

import math
import string
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ownhand.api.writing import hand_of, write
from ownhand.formats.files import PathLike
from ownhand.hand import store
from ownhand.hand.builtin import DESCRIPTIONS
from ownhand.hand.hand import Hand
from ownhand.hand.report import report
from ownhand.ink import Array
from ownhand.ink.page import Line
from ownhand.layout.document import Document
from ownhand.layout.specimen import SIZE, endpoints_of, form_rows, own_forms
from ownhand.scripts import LATIN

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
    return dict(DESCRIPTIONS)


def saved_hands() -> dict[str, Path]:
    """The hands in the studio, by name."""
    return {name: path for path, name in store.names().items()}


def describe(hand: Hand | PathLike) -> str:
    """What was learned, what was dropped and why, what is borrowed, and what to write to fill the gaps."""
    return report(hand_of(hand))


def measure(hand: Hand | PathLike) -> dict[str, Any]:
    """A hand's measurements as plain data. Lengths are in x-heights, with y downward from the baseline."""
    hand = hand_of(hand)
    metrics, forms = hand.model.metrics, hand.model.spline.forms_of

    def usual(chars: str, extent: Callable[[Array], float]) -> float:
        chosen = [min(forms(char), key=lambda form: form.cost) for char in chars]
        return round(float(np.median([extent(form.ink.points) for form in chosen])), 2)

    letters = {
        char: {"samples": len(own), "forms": len({form.style for form in own})}
        | dict(zip(("starts", "ends"), (points.astype(float).round(2).tolist() for points in endpoints_of(own))))
        for char, own in own_forms(hand.model.spline).items()
    }
    return {
        "name": hand.name,
        "slant": round(math.degrees(math.atan(metrics.slant)), 1),
        "proportions": {
            "width": usual("aceonu", lambda points: np.ptp(points[:, 0])),
            "ascender": usual(LATIN.rising, lambda points: -points[:, 1].min()),
            "descender": usual(LATIN.falling, lambda points: points[:, 1].max()),
            "capital": usual("AEHST", lambda points: -points[:, 1].min()),
        },
        "spacing": {"letters": round(metrics.letter_gap, 2), "words": round(metrics.word_gap, 2)},
        "joined": round(hand.model.spline.joins.share, 2),
        "borrowed": hand.borrowed,
        "letters": letters,
    }


def specimen(hand: Hand | PathLike) -> Document:
    """One page: the measurements, the usual characters with borrowed ones in orange, and each letter's forms."""
    hand = hand_of(hand)
    facts = measure(hand)
    ratios, gaps = facts["proportions"], facts["spacing"]
    text = [
        "The quick brown fox jumps over the lazy dog.",
        f"Slant {facts['slant']:.0f}°, joined {facts['joined']:.0%}. In x-heights: width {ratios['width']:.1f}, "
        f"ascenders {ratios['ascender']:.1f}, descenders {ratios['descender']:.1f}, spaces {gaps['words']:.1f}.",
        *["Blue is your own. Orange is borrowed."] * bool(hand.samples),
        *(" ".join(row) for row in _ROWS),
        *["Your forms. Strokes start at green and end at red."] * bool(hand.samples),
    ]
    spacing = min(1.4 / hand.model.metrics.word_gap, 1.0)
    page = write(
        "\n".join(text), hand, seed=1, size=SIZE, pen="ballpoint", paper="210x900mm", margin=12, word_spacing=spacing
    ).pages[0]
    orange = replace(page.pen, colour=_BORROWED) if hand.samples else None

    def marked(line: Line) -> Line:
        words = (replace(w, pen=orange) if len(w.text) == 1 and not hand.owns(w.text) else w for w in line.words)
        return replace(line, words=tuple(words))

    lines = (*map(marked, page.lines), *form_rows(hand.model.spline, 12, 198, page.lines[-1].baseline + 8))
    return Document((replace(page, lines=lines, height=round(lines[-1].baseline + 16)),))
