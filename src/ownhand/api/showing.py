"""`ownhand.describe`, `ownhand.measure` and `ownhand.specimen`."""

import math
import string
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from ownhand.api.writing import hand_of, write
from ownhand.engines.spline.forms.form import Form
from ownhand.formats.files import PathLike
from ownhand.hand import store
from ownhand.hand.builtin import DESCRIPTIONS
from ownhand.hand.hand import Hand
from ownhand.hand.report import report
from ownhand.ink import Array
from ownhand.ink.page import Line
from ownhand.ink.pens import Pen
from ownhand.layout.document import Document
from ownhand.layout.specimen import X_HEIGHT, endpoints_of, form_rows, own_forms
from ownhand.scripts import LATIN

_BORROWED = (214, 120, 40)  # the ink of characters that are not the writer's own
_PAGE_WIDTH = 210  # mm, as A4
_TALLEST_PAGE = 900  # mm; more than any hand needs, and the page is cut to its content
_MARGIN = 12  # mm
_GAP_ABOVE_FORMS = 8  # mm
_GAP_AT_FOOT = 16  # mm below the last baseline
_WIDEST_SPACE = 1.4  # x-heights; wider spaces are narrowed, so that the rows of characters stay compact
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
    metrics = hand.model.metrics

    def usual(chars: str, extent: Callable[[Array], float]) -> float:
        """The median `extent` of the best forms of `chars`."""
        best = [min(hand.model.spline.forms_of(char), key=lambda form: form.cost) for char in chars]
        return round(float(np.median([extent(form.ink.points) for form in best])), 2)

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
        "page": {name: round(value, 3) for name, value in asdict(metrics.page).items()},
        "joined": round(hand.model.spline.joins.share, 2),
        "borrowed": hand.borrowed,
        "letters": {char: _measure_letter(forms) for char, forms in own_forms(hand.model.spline).items()},
    }


def _measure_letter(forms: list[Form]) -> dict[str, Any]:
    starts, ends = endpoints_of(forms)
    return {
        "samples": len(forms),
        "forms": len({form.style for form in forms}),
        "starts": starts.astype(float).round(2).tolist(),
        "ends": ends.astype(float).round(2).tolist(),
    }


def specimen(hand: Hand | PathLike) -> Document:
    """One page: the measurements, the usual characters with borrowed ones in orange, and each letter's forms."""
    hand = hand_of(hand)
    document = write(
        _specimen_text(hand),
        hand,
        seed=1,
        size=X_HEIGHT,
        pen="ballpoint",
        paper=(_PAGE_WIDTH, _TALLEST_PAGE),
        box=(_MARGIN, _MARGIN, _PAGE_WIDTH - 2 * _MARGIN, _TALLEST_PAGE - 2 * _MARGIN),  # which keeps the rows level
        fit=False,
        word_spacing=min(_WIDEST_SPACE / hand.model.metrics.word_gap, 1.0),
    )
    page = document.pages[0]
    lines = list(page.lines)
    if hand.samples:
        orange = replace(page.pen, colour=_BORROWED)
        lines = [_with_borrowed_in(orange, line, hand) for line in lines]
    lines += form_rows(hand.model.spline, _MARGIN, _PAGE_WIDTH - _MARGIN, lines[-1].baseline + _GAP_ABOVE_FORMS)
    height = round(lines[-1].baseline + _GAP_AT_FOOT)
    return Document((replace(page, lines=tuple(lines), height=height),))


def _specimen_text(hand: Hand) -> str:
    facts = measure(hand)
    ratios = facts["proportions"]
    space = facts["spacing"]["words"]
    heading = [
        "The quick brown fox jumps over the lazy dog.",
        f"Slant {facts['slant']:.0f}°, joined {facts['joined']:.0%}. In x-heights: width {ratios['width']:.1f}, "
        f"ascenders {ratios['ascender']:.1f}, descenders {ratios['descender']:.1f}, spaces {space:.1f}.",
    ]
    characters = [" ".join(row) for row in _ROWS]
    if hand.samples:
        heading.append("Blue is your own. Orange is borrowed.")
        characters.append("Your forms. Strokes start at green and end at red.")
    return "\n".join(heading + characters)


def _with_borrowed_in(pen: Pen, line: Line, hand: Hand) -> Line:
    """The line with `pen` for each lone character that is not the writer's own."""
    words = []
    for word in line.words:
        is_borrowed = len(word.text) == 1 and not hand.owns(word.text)
        words.append(replace(word, pen=pen) if is_borrowed else word)
    return replace(line, words=tuple(words))
