"""The lines of a page, photographed or recorded, each with what the recogniser made of it."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import despike, level
from ownhand.ink.lines import closed_up, lines_of
from ownhand.progress import Progress, counted
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.lexicon import LANGUAGES, lexicon
from ownhand.reading.recogniser import HEIGHT, picture_of, recognise
from ownhand.vision.lines import find_lines_upside_down
from ownhand.vision.strips import LinePath, Tracing, on_page, strip_of, traced
from ownhand.vision.survey import survey

NO_WRITING = "it holds no writing that could be found; use a sharp, evenly lit picture of handwriting, or pen ink"
_ABOVE_BASELINE = 85  # the percentage of a line's ink that lies above its baseline
_BASELINE = 0.18  # line heights from the middle of a photographed line down to its baseline
_GUIDE_POINTS = 8  # enough to follow a line on a curled page
_SURELY_UPRIGHT = 0.5  # sureness above which the page is not tried upside down
_PLAINLY_CLEAR = 0.75  # clarity that a texture does not reach
_FEWEST_DISTINCT = 6  # characters in a line of words; a pattern repeats one or two
_LEAST_CLEAR = 0.55  # below this, a line is no writing


@dataclass(frozen=True, eq=False)
class PenLine:
    """`indices` are those of its strokes in the page, once that is despiked."""

    ctc: CtcOutput
    ink: Ink
    indices: Array

    def strokes(self) -> Ink:
        """The line's ink, running from left to right."""
        return self.ink

    def ink_on_page(self) -> tuple[Ink, Array]:
        """The ink in the page's units, and how far along the line each point is, from 0 to 1."""
        return self.ink, self._along

    @cached_property
    def _along(self) -> Array:
        x = level(closed_up(self.ink)).points[:, 0]
        return (x - x.min()) / max(float(np.ptp(x)), 1e-9)

    def outline(self, start: float, end: float) -> Array:
        """Points of the page that bound the stretch between two shares of the line."""
        ink, along = self.ink_on_page()
        outside = np.maximum(start - along, along - end)
        return ink.points[outside <= max(outside.min(), 0)]

    def guides(self) -> tuple[Array, Array, Array]:
        """The line's top, baseline and bottom, each as points of the page from its start to its end."""
        points = self.ink.points.astype(float)
        levelled = level(self.ink).points
        to_page = np.linalg.lstsq(np.c_[levelled, np.ones(len(points))], points)[0]
        start, end = levelled[:, 0].min(), levelled[:, 0].max()
        top, baseline, bottom = (
            np.array([[start, y, 1], [end, y, 1]]) @ to_page
            for y in np.percentile(levelled[:, 1], [0, _ABOVE_BASELINE, 100])
        )
        return top, baseline, bottom


@dataclass(frozen=True, eq=False)
class PhotoLine:
    """`scale` turns the pixels of `darkness` into those of the file."""

    ctc: CtcOutput
    darkness: Array
    line_path: LinePath
    scale: float

    @cached_property
    def tracing(self) -> Tracing:
        """Made on first use: reading alone never needs it."""
        return traced(self.darkness, self.line_path)

    def strokes(self) -> Ink:
        return self.tracing.ink

    def ink_on_page(self) -> tuple[Ink, Array]:
        ink, along = self.tracing.on_page, self.tracing.ink.points[:, 0] / self.tracing.strip.shape[1]
        return ink.at(ink.points * self.scale), along

    def outline(self, start: float, end: float) -> Array:
        down = np.array([-0.45, -0.45, 0.45, 0.45]) * self.line_path.height
        return on_page(self.line_path, np.array([start, end, end, start]), down) * self.scale

    def guides(self) -> tuple[Array, Array, Array]:
        along = np.tile(np.linspace(0, 1, _GUIDE_POINTS), 3)
        down = np.repeat([-0.5, _BASELINE, 0.5], _GUIDE_POINTS) * self.line_path.height
        top, baseline, bottom = np.split(on_page(self.line_path, along, down) * self.scale, 3)
        return top, baseline, bottom


RecognisedLine = PenLine | PhotoLine


def recognise_page(page: Ink | Picture, progress: Progress | None = None) -> list[RecognisedLine]:
    """The lines that hold any writing, in reading order."""
    if isinstance(page, Ink):
        return [line for line in _recorded(despike(page), progress) if line.ctc.words]
    return [line for line in _photographed(page, progress) if line.ctc.clarity > _LEAST_CLEAR]


def _recorded(page: Ink, progress: Progress | None) -> list[PenLine]:
    strokes = page.strokes
    lines = []
    for indices in counted(lines_of(page), "Reading", progress):
        ink = Ink.of(strokes[index] for index in indices)
        lines.append(PenLine(recognise(picture_of(closed_up(ink))), ink, indices))
    return lines


def _sureness(lines: list[CtcOutput]) -> float:
    """The share of the characters that are probably in right words. It is low for a few, which prove nothing."""
    words = [word for line in lines for word in line.words]
    listed = [
        any(lexicon(language).knows(word) for language in LANGUAGES) and word[:3].isalpha() and len(word) > 2
        for word, _ in words
    ]
    weights = [len(word) * (0.5 + sure / 2 if known else sure / 2) for (word, sure), known in zip(words, listed)]
    return sum(weights) / (sum(len(word) for word, _ in words) + 3)


def _is_legible(darkness: Array, line_path: LinePath) -> bool:
    frames = recognise(strip_of(darkness, line_path, line_path.height, HEIGHT))
    return frames.clarity > _PLAINLY_CLEAR and len(set(frames.text)) >= _FEWEST_DISTINCT


def _photographed(picture: Picture, progress: Progress | None) -> list[PhotoLine]:
    darkness, line_paths, page_length = survey(picture.pixels, _is_legible)

    @cache
    def read(line_path: LinePath) -> CtcOutput:
        return recognise(strip_of(darkness, line_path, line_path.height, HEIGHT))

    longest = sorted(line_paths, key=lambda line_path: -line_path.length)[:2]
    sure = _sureness([read(line_path) for line_path in longest])
    if sure < _SURELY_UPRIGHT and _sureness([read(line_path.reversed()) for line_path in longest]) > 1.5 * sure + 0.15:
        line_paths = find_lines_upside_down(darkness, page_length)
    scale = picture.scale * max(picture.pixels.shape[:2]) / max(darkness.shape)
    return [
        PhotoLine(read(line_path), darkness, line_path, scale) for line_path in counted(line_paths, "Reading", progress)
    ]
