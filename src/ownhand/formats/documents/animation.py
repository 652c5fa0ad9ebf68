"""A page being written at a human pace, as SVG and as GIF."""

import io
from dataclasses import replace

import numpy as np

from ownhand.formats.documents import png, svg
from ownhand.formats.documents.paths import polyline
from ownhand.ink import Array, Ink
from ownhand.ink.page import Page

_PACE = 0.2  # seconds for each letter, lifts aside: some 30 words a minute in all
_LIFT = 0.11  # seconds
_FRAME = 0.06  # seconds
_HOLD = 2.5  # seconds for which a GIF shows the finished page
_GIF_DPI = 130  # at most


def times_of(page: Page) -> Array:
    """When the pen passes each point, in seconds."""
    ink = page.ink
    steps = ink.steps
    speed = max(steps.sum(), 1e-6) / (_PACE * len("".join(page.text.split())))
    hops = np.hypot(*(ink.points[ink.starts] - ink.points[np.maximum(ink.starts - 1, 0)]).T)
    seconds = steps / speed
    seconds[ink.starts] = _LIFT + np.minimum(hops / (3 * speed), 0.6)
    return np.cumsum(seconds)


def as_svg(page: Page, transparent: bool) -> bytes:
    """A viewer that cannot animate shows the finished page."""
    style = (
        "<style>@keyframes pen{0%{stroke-dashoffset:1;opacity:0}2%{opacity:1}100%{stroke-dashoffset:0}}"
        ".stroke{stroke-dasharray:1 2;animation:pen linear both}</style>"
    )
    ink, paths = page.ink, []
    for stroke, times in zip(ink.strokes, ink.split(times_of(page))):
        data = polyline(np.vstack([stroke, stroke[-1] + 0.02]), "%.2f %.2f", " ")
        timing = f"animation-delay:{times[0]:.2f}s;animation-duration:{max(times[-1] - times[0], 0.03):.2f}s"
        paths.append(f'<path class="stroke" pathLength="1" style="{timing}" d="M{data}"/>')
    return svg.frame(page, [style, *svg.rules(page), svg.pen_group(page), *paths, "</g>"], transparent)


def as_gif(page: Page, dpi: float) -> bytes:
    """The page's picture uncovered along the strokes. Each frame holds only the patch that changed.

    Plain paper is cropped to the writing.
    """
    import cv2
    from PIL import GifImagePlugin, Image

    dpi, ink = min(png.checked_dpi(dpi), _GIF_DPI), page.ink
    points, width = ink.points * dpi / 25.4, int(page.pen.thickest * dpi / 25.4) + 3
    done, blank = (
        Image.open(io.BytesIO(png.write(own, dpi, False))).convert("RGB") for own in (page, replace(page, lines=()))
    )
    if not page.background:
        low, high = (
            np.maximum(points.min(0) - dpi / 4, 0).astype(int),
            np.minimum(points.max(0) + dpi / 4, done.size).astype(int),
        )
        done, blank, points = done.crop((*low, *high)), blank.crop((*low, *high)), points - low
    palette = done.quantize(255, dither=Image.Dither.NONE)
    finished, shown = (np.array(image.quantize(palette=palette, dither=Image.Dither.NONE)) for image in (done, blank))
    notes = {"loop": 0, "comment": "Made with Ownhand"}
    parts = GifImagePlugin.getheader(palette, info=notes)[0] + GifImagePlugin.getdata(
        Image.fromarray(shown), duration=300
    )
    frames = (times_of(page) / _FRAME).astype(int)
    firsts = np.flatnonzero(np.diff(frames, prepend=-1))
    ends = np.append(firsts[1:], len(points))
    for first, end, wait in zip(
        np.maximum(firsts - 1, 0), ends, np.diff(frames[firsts], append=frames[-1] + 1) * _FRAME
    ):
        own = points[first:end]
        left, top = np.maximum(own.min(0) - width, 0).astype(int).tolist()
        window = np.s_[top : int(own[:, 1].max()) + width + 1, left : int(own[:, 0].max()) + width + 1]
        breaks = ink.ends[np.searchsorted(ink.ends, first, "right") : np.searchsorted(ink.ends, end)] - first
        piece = Ink(own - [left, top], np.append(breaks, len(own)))
        uncovered = np.zeros(shown[window].shape, np.uint8)
        cv2.polylines(
            uncovered, [np.vstack([s, s[-1:]]).round().astype(np.int32) for s in piece.strokes], False, (1,), width
        )
        shown[window] = np.where(uncovered, finished[window], shown[window])
        parts += GifImagePlugin.getdata(
            Image.fromarray(shown[window]), (left, top), duration=round(1000 * wait), disposal=1
        )
    return b"".join([*parts, *GifImagePlugin.getdata(Image.fromarray(finished), duration=1000 * _HOLD), b";"])
