"""A hand as the Check screen draws it."""

from collections import defaultdict
from typing import Any

import numpy as np

import ownhand
from ownhand import Hand, Ink
from ownhand.hand.report import not_redone, prompts_for
from ownhand.ink import Array
from ownhand.ink.geometry import lean
from ownhand.letters.boxed import is_boxed
from ownhand.letters.line import LabelledLine, Medium
from ownhand.scripts.text import letters_of

_DOUBTFUL = 0.6  # a word is marked for checking if the mean confidence in its letters is lower; chosen by trial
_REPORT_LINES = slice(1, 3)  # of a hand's report: its habits, and what was dropped
_PEN_UNIT = 20  # units to a core height, in a line that has no photo
_THUMBNAIL_MARGIN = 0.3  # core heights
_THUMBNAIL_PEN = 0.1  # core heights


def details_of(hand: Hand) -> dict[str, Any]:
    """Each line's ink and cuts, which of its letters the hand uses, and how it writes each borrowed character."""
    used = defaultdict(set)
    for form in hand.model.spline.forms:
        if form.own:
            used[form.line].add(form.letter)
    return {
        "name": hand.name,
        "words": hand.words,
        "report": ownhand.describe(hand).splitlines()[_REPORT_LINES] + not_redone(hand),
        "has_gaps": bool(prompts_for(hand.borrowed)),
        "borrowed": [_borrowed(hand, char) for char in hand.borrowed],
        "samples": samples_of(hand),
        "lines": [_line_as_json(line) | {"used": sorted(used[number])} for number, line in enumerate(hand.samples)],
    }


def samples_of(hand: Hand) -> list[dict[str, Any]]:
    """The hand's lines, by the page or pad sentence that they came from. Boxed characters count as one sample."""
    by_page = defaultdict(list)
    for line in hand.samples:
        by_page[line.page.key if line.page else _kind_of(line)].append(line)
    return [
        {
            "kind": _kind_of(lines[0]),
            "lines": [line.key for line in lines],
            "words": sum(len(line.words) for line in lines),
            "text": lines[0].text,
        }
        for lines in by_page.values()
    ]


def _kind_of(line: LabelledLine) -> str:
    if is_boxed(line):
        return "Single characters"
    return "Photo or scan" if line.origin.medium == Medium.PHOTO else "Pen recording"


def kinds_of(hand: Hand, char: str) -> list[dict[str, Any]]:
    kinds = ownhand.kinds_of(hand, char)
    return [{"number": kind.number, "status": kind.status, "path": path_of(kind.ink)} for kind in kinds]


def _borrowed(hand: Hand, char: str) -> dict[str, Any]:
    ink = min(hand.model.spline.forms_of(char), key=lambda form: (form.is_joined, form.cost)).ink
    leaning = ink.at(lean(ink.points, hand.model.metrics.slant))
    return {"char": char, "path": path_of(leaning), "picked": char in hand.picks}


def _line_as_json(line: LabelledLine) -> dict[str, Any]:
    """A photographed line's points are in the pixels of its photo. `unit` is the length of a core height."""
    points, unit, photo = line.ink.points * _PEN_UNIT, float(_PEN_UNIT), None
    if line.crop is not None and line.transform:
        points = line.transform.to_crop(line.ink.points)
        unit = float(np.linalg.norm(line.transform.matrix[1]))
        photo = line.crop.shape[::-1]
    words = [
        {"text": text, "start": start, "end": end, "doubtful": bool(line.confidence[start:end].mean() < _DOUBTFUL)}
        for text, (start, end) in zip(line.words, line.word_spans)
    ]
    return {
        "key": line.key,
        "words": words,
        "chars": list(letters_of(line.text)),
        "ids": line.letter_ids,
        "points": points.astype(float).round(1).tolist(),
        "ends": line.ink.ends.tolist(),
        "letters": np.asarray(line.ink.letters).tolist(),
        "dropped": line.dropped,
        "unit": unit,
        "photo": photo,
    }


def path_of(ink: Ink) -> str:
    """SVG path data. Each stroke repeats its first point, so that a dot shows too."""
    strokes = (np.vstack([stroke[:1], stroke]).ravel().tolist() for stroke in ink.strokes)
    return "".join("M" + " ".join(f"{number:.5g}" for number in numbers) for numbers in strokes)


def svg_of(ink: Ink, extent: Array | None = None, pen_width: float = _THUMBNAIL_PEN) -> bytes:
    """A plain picture of `ink`. `extent` has the top left and bottom right corners of what is shown."""
    if extent is None:
        extent = np.array([ink.points.min(0) - _THUMBNAIL_MARGIN, ink.points.max(0) + _THUMBNAIL_MARGIN])
    left, top = extent[0]
    width, height = extent[1] - extent[0]
    moved = ink.at(ink.points - [left, top])
    look = f'fill="none" stroke="#233a80" stroke-width="{pen_width:.3g}" stroke-linecap="round" stroke-linejoin="round"'
    frame = f'xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.5g} {height:.5g}"'
    return f'<svg {frame}><path {look} d="{path_of(moved)}"/></svg>'.encode()
