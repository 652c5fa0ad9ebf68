"""Strokes in millimetres, in the three languages that plotters take."""

import numpy as np

from ownhand.formats.paths import polyline
from ownhand.formats.svg import frame, pen_group
from ownhand.ink import Ink
from ownhand.ink.page import Page


def gcode(ink: Ink, pen_down: str, pen_up: str, speed: float) -> list[str]:
    """`speed` is in millimetres a second."""
    lines = ["; Made with Ownhand"]
    for stroke in ink.strokes:
        lines += [polyline(stroke[:1], "G0 X%.3f Y%.3f", ""), pen_down, f"G1 F{60 * speed:.0f}"]
        lines += [polyline(stroke[1:], "G1 X%.3f Y%.3f", "\n"), pen_up]
    return lines


def hpgl(ink: Ink, units: float) -> list[str]:
    strokes = ink.split(np.rint(ink.points * units))
    return [*(f"PU{polyline(s[:1], '%d,%d', '')};PD{polyline(s[1:], '%d,%d', ',')};" for s in strokes), "PU;"]


def svg(page: Page, ink: Ink) -> bytes:
    paths = [f'<path d="M{polyline(stroke, "%.3f %.3f", " L")}"/>' for stroke in ink.strokes]
    return frame(page, [pen_group(page), *paths, "</g>"], transparent=True)
