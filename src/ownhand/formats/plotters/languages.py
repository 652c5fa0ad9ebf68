"""Strokes in the machine's millimetres, as a file in each of the three languages that plotters take."""

from dataclasses import replace

import numpy as np

from ownhand.formats.documents.paths import polyline
from ownhand.formats.documents.svg import frame, pen_groups
from ownhand.ink import Ink
from ownhand.ink.page import Page

# HP-GL has no comments: an old plotter would obey the letters of one as instructions. So the producer is named by a
# move of the raised pen, close to the origin, whose coordinates are "Ownhand" in ASCII.
HPGL_PRODUCER = "PU79,119,110,104,97,110,100,0;"
_HPGL_START = "IN;SP1;"  # a plotter that has taken no pen draws nothing
_ABSOLUTE_MILLIMETRES = "G21\nG90"


def gcode(ink: Ink, start: str, pen_down: str, pen_up: str, end: str, speed: float) -> bytes:
    """`speed` is in millimetres a second."""
    lines = ["; Made with Ownhand", _ABSOLUTE_MILLIMETRES]
    if start:
        lines += [start, _ABSOLUTE_MILLIMETRES]  # the profile's own start may leave other modes set
    lines.append(pen_up)

    # In laser mode GRBL holds the spindle output at zero while G0 is the motion mode, so G1 comes before the pen.
    feed = f"G1 F{max(round(60 * speed), 1)}"
    lowering = [feed, pen_down]
    if "F" in pen_down.upper():
        lowering.append(feed)  # the pen's own feed would stay in force
    for stroke in ink.strokes:
        lines.append(polyline(stroke[:1], "G0 X%.3f Y%.3f", ""))
        lines += lowering
        lines += [polyline(stroke[1:], "G1 X%.3f Y%.3f", "\n"), pen_up]
    return _file_of([*lines, end])


def hpgl(ink: Ink, start: str, pen_up: str, end: str, units: float) -> bytes:
    """`units` is the number of plotter units in a millimetre."""
    lines = [start or _HPGL_START, pen_up, "PA;", HPGL_PRODUCER]
    for stroke in ink.split(np.rint(ink.points * units)):
        lines.append(f"PU{polyline(stroke[:1], '%d,%d', '')};PD{polyline(stroke[1:], '%d,%d', ',')};")
    return _file_of([*lines, "PU;", end])


def svg(page: Page, ink: Ink, width: float, height: float) -> bytes:
    """A document of the given size, with the text and the pen of `page`."""
    paths = [f'<path d="M{polyline(stroke, "%.3f %.3f", " L")}"/>' for stroke in ink.strokes]
    return frame(replace(page, width=width, height=height), pen_groups(page, paths), transparent=True)


def _file_of(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines if line).encode()
