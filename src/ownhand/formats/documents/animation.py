"""A page being written at a human pace, as SVG and as GIF."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import GifImagePlugin, Image

from ownhand.formats.documents import png, svg
from ownhand.formats.documents.paths import polyline
from ownhand.ink import Array
from ownhand.ink.drawing import WIDEST
from ownhand.ink.page import Page
from ownhand.scripts.text import letters_of

_PACE = 0.2  # seconds for each letter, lifts aside: some 30 words a minute in all
_LIFT = 0.11  # seconds to lift the pen and put it down again
_AIR_SPEED = 3  # times as fast as it writes that the pen moves through the air
_LONGEST_HOP = 0.6  # seconds in the air, even back to the start of a line
_SHORTEST_STROKE = 0.03  # seconds, so that a dot has a duration
_FRAME = 0.06  # seconds
_OPENING = 0.3  # seconds for which a GIF shows the blank page
_HOLD = 2.5  # seconds for which a GIF shows the finished page
_GIF_DPI = 130  # at most, to keep the file small
_GIF_MARGIN = 0.25  # inches around the writing
_STYLE = (
    "<style>@keyframes pen{0%{stroke-dashoffset:1;opacity:0}2%{opacity:1}100%{stroke-dashoffset:0}}"
    ".stroke{stroke-dasharray:1 2;animation:pen linear both}</style>"
)


def times_of(page: Page) -> Array:
    """When the pen passes each point, in seconds."""
    ink = page.ink
    steps = ink.steps
    speed = max(steps.sum(), 1e-6) / (_PACE * max(len(letters_of(page.text)), 1))
    lifted_at = ink.points[np.maximum(ink.starts - 1, 0)]
    hops = np.hypot(*(ink.points[ink.starts] - lifted_at).T)
    seconds = steps / speed
    seconds[ink.starts] = _LIFT + np.minimum(hops / (_AIR_SPEED * speed), _LONGEST_HOP)
    return np.cumsum(seconds)


def as_svg(page: Page, transparent: bool) -> bytes:
    """A viewer that cannot animate shows the finished page."""
    ink = page.ink
    paths = []
    for stroke, times in zip(ink.strokes, ink.split(times_of(page))):
        lengthened = np.vstack([stroke, stroke[-1] + 0.02])  # a dot needs some length to be drawn
        data = polyline(lengthened, "%.2f %.2f", " ")
        duration = max(times[-1] - times[0], _SHORTEST_STROKE)
        timing = f"animation-delay:{times[0]:.2f}s;animation-duration:{duration:.2f}s"
        paths.append(f'<path class="stroke" pathLength="1" style="{timing}" d="M{data}"/>')
    return svg.frame(page, [_STYLE, *svg.rules(page), *svg.pen_groups(page, paths)], transparent)


def as_gif(page: Page, dpi: float) -> bytes:
    """The page's picture uncovered along the strokes. Each frame holds only the patch that changed.

    Plain paper is cropped to the writing.
    """
    dpi = min(png.checked_dpi(dpi), _GIF_DPI)
    ink = page.ink
    points = ink.points * dpi / 25.4
    brush = int(WIDEST * page.pen.width * dpi / 25.4) + 3  # pixels, wide enough for a stroke's soft edges
    written = _picture_of(page, dpi)
    blank = _picture_of(replace(page, lines=()), dpi)
    if not page.background:
        top_left = np.maximum(points.min(0) - _GIF_MARGIN * dpi, 0).astype(int)
        bottom_right = np.minimum(points.max(0) + _GIF_MARGIN * dpi, written.size).astype(int)
        box = (*top_left.tolist(), *bottom_right.tolist())  # Pillow takes no NumPy integers
        written = written.crop(box)
        blank = blank.crop(box)
        points = points - top_left

    palette = written.quantize(255, dither=Image.Dither.NONE)
    finished = np.array(written.quantize(palette=palette, dither=Image.Dither.NONE))
    shown = np.array(blank.quantize(palette=palette, dither=Image.Dither.NONE))
    parts, _ = GifImagePlugin.getheader(palette, info={"loop": 0, "comment": "Made with Ownhand"})
    parts += _gif_frame(shown, _OPENING)
    for first, end, seconds in _frames_of(page):
        stroke_ends = ink.ends[np.searchsorted(ink.ends, first, "right") : np.searchsorted(ink.ends, end)]
        strokes = np.split(points[first:end], stroke_ends - first)
        patch, corner = _uncover(shown, finished, strokes, brush)
        parts += _gif_frame(patch, seconds, offset=corner, disposal=1)  # 1 leaves the earlier frames in place
    parts += _gif_frame(finished, _HOLD)
    return b"".join([*parts, b";"])


def _picture_of(page: Page, dpi: float) -> Image.Image:
    return Image.open(io.BytesIO(png.write(page, dpi, transparent=False))).convert("RGB")


def _frames_of(page: Page) -> Iterator[tuple[int, int, float]]:
    """For each frame: its first point, which is the last of the frame before; the index past its last; its seconds."""
    frame_of_point = (times_of(page) / _FRAME).astype(int)
    starts = np.flatnonzero(np.diff(frame_of_point, prepend=-1))
    ends = np.append(starts[1:], len(frame_of_point))
    durations = np.diff(frame_of_point[starts], append=frame_of_point[-1] + 1) * _FRAME
    return zip(np.maximum(starts - 1, 0), ends, durations)


def _uncover(shown: Array, finished: Array, strokes: list[Array], brush: int) -> tuple[Array, tuple[int, int]]:
    """Copies `finished` into `shown` along `strokes`. Returns the patch that changed, and its left and top."""
    import cv2

    points = np.vstack(strokes)
    left, top = np.maximum(points.min(0) - brush, 0).astype(int).tolist()
    right, bottom = points.max(0).astype(int) + brush + 1
    window = np.s_[top:bottom, left:right]
    in_window = [np.vstack([stroke, stroke[-1:]]) - [left, top] for stroke in strokes]  # a dot needs two points
    mask = np.zeros(shown[window].shape, np.uint8)
    cv2.polylines(mask, [stroke.round().astype(np.int32) for stroke in in_window], False, (1,), brush)
    shown[window] = np.where(mask, finished[window], shown[window])
    return shown[window], (left, top)


def _gif_frame(colour_indices: Array, seconds: float, **options: Any) -> list[bytes]:
    return GifImagePlugin.getdata(Image.fromarray(colour_indices), duration=round(1000 * seconds), **options)
