"""Finding the lines of a page, photographed or recorded, and recognising each."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ownhand.errors import SampleError
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import despike
from ownhand.ink.lines import closed_up, lines_of
from ownhand.progress import Progress, counted
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.languages import likeliest_language
from ownhand.reading.lexicon import Lexicon, lexicon
from ownhand.reading.lines import PenLine, PhotoLine, RecognisedLine
from ownhand.reading.recogniser import HEIGHT, picture_of, recognise
from ownhand.vision.lines import find_lines_upside_down
from ownhand.vision.strips import LinePath, strip_of
from ownhand.vision.survey import survey
from ownhand.vision.tracing.page import TracedPage

NO_WRITING = "it holds no writing that could be found; use a sharp, evenly lit picture of handwriting, or pen ink"

_LEAST_CLEAR = 0.55  # clarity below which a line is no writing
_PLAINLY_CLEAR = 0.75  # clarity that a texture does not reach
_FEWEST_DISTINCT = 6  # characters in a line of words; a pattern repeats one or two

# Which way up a photo is. The numbers were chosen by trial.
_LINES_TRIED = 2  # the longest, which hold the most evidence
_SURELY_UPRIGHT = 0.5  # plausibility above which the page is not tried upside down
_TURNING_FACTOR = 1.5  # most pages are upright, so another way must be this many times as plausible
_TURNING_MARGIN = 0.15  # and by this much more
_LEAST_WORD = 3  # letters; a shorter word is often in the lexicon by chance
_PRIOR_CHARACTERS = 3  # wrong ones that every reading is taken to have, so that a few prove nothing


class MirroredError(SampleError):
    """A picture shows its writing as a mirror does."""


def recognise_page(page: Ink | Picture, progress: Progress | None = None) -> list[RecognisedLine]:
    """The lines that hold any writing, in reading order."""
    if isinstance(page, Ink):
        return [line for line in _pen_lines(page, progress) if line.ctc.words]
    return [line for line in _photo_lines(page, progress) if line.ctc.clarity > _LEAST_CLEAR]


def recognise_either_way(
    page: Ink | Picture, progress: Progress | None = None
) -> tuple[Ink | Picture, list[RecognisedLine]]:
    """`page` and its lines. If it is mirrored, it is flipped first, and the result is another picture."""
    try:
        return page, recognise_page(page, progress)
    except MirroredError:
        assert isinstance(page, Picture)
        page = unmirrored(page)
        return page, recognise_page(page, progress)


def unmirrored(picture: Picture) -> Picture:
    return replace(picture, pixels=np.ascontiguousarray(picture.pixels[:, ::-1]), pdf_page=None)


def quarter_turns(lines: Iterable[RecognisedLine]) -> int:
    """How many quarter turns clockwise the writing lies at in its picture; 0 for pen ink."""
    paths = [line.line_path.middle for line in lines if isinstance(line, PhotoLine)]
    dx, dy = sum((path[-1] - path[0] for path in paths), np.zeros(2))
    return round(np.arctan2(dy, dx) / (np.pi / 2)) % 4


def _pen_lines(page: Ink, progress: Progress | None) -> list[PenLine]:
    page = despike(replace(page, letters=None))  # any letters count through some other text than the one read here
    lines = []
    for indices in counted(lines_of(page), "Reading", progress):
        ink = page.only_strokes(indices)
        ink = ink.at(ink.points)  # float32, whatever the caller made the page of
        lines.append(PenLine(recognise(picture_of(closed_up(ink))), ink, indices))
    return lines


def _photo_lines(picture: Picture, progress: Progress | None) -> list[PhotoLine]:
    darkness, line_paths, page_length = survey(picture.pixels, _is_legible)
    read = cache(partial(_read_along, darkness))
    if _is_upside_down(darkness, line_paths, read):
        line_paths = find_lines_upside_down(darkness, page_length)
    scale = picture.scale * max(picture.pixels.shape[:2]) / max(darkness.shape)
    page = TracedPage(darkness, line_paths)
    outputs = [read(path) for path in counted(line_paths, "Reading", progress)]
    return [PhotoLine(ctc, page, index, scale) for index, ctc in enumerate(outputs)]


def _read_along(darkness: Array, line_path: LinePath) -> CtcOutput:
    return recognise(strip_of(darkness, line_path, line_path.height, HEIGHT))


def _is_legible(darkness: Array, line_path: LinePath) -> bool:
    frames = _read_along(darkness, line_path)
    return frames.clarity > _PLAINLY_CLEAR and len(set(frames.text)) >= _FEWEST_DISTINCT


def _is_upside_down(darkness: Array, line_paths: list[LinePath], read: Callable[[LinePath], CtcOutput]) -> bool:
    """Whether the longest lines read much better from their other ends. It is an error if they do so in a mirror."""
    longest = sorted(line_paths, key=lambda path: -path.length)[:_LINES_TRIED]
    upright = _plausibility([read(path) for path in longest])
    if upright >= _SURELY_UPRIGHT:
        return False
    turned = _plausibility([read(path.reversed()) for path in longest])
    if turned < _SURELY_UPRIGHT:
        strips = [strip_of(darkness, path, path.height, HEIGHT) for path in longest]
        mirrored = (_plausibility([recognise(np.flip(strip, axis)) for strip in strips]) for axis in (1, 0))
        if any(_is_much_better(plausibility, max(upright, turned)) for plausibility in mirrored):
            raise MirroredError("the picture is mirrored, as a webcam's often is; flip it from left to right")
    return _is_much_better(turned, upright)


def _is_much_better(plausibility: float, other: float) -> bool:
    return plausibility > _TURNING_FACTOR * other + _TURNING_MARGIN


def _plausibility(lines: list[CtcOutput]) -> float:
    """The share of the characters that are probably in right words.

    Half of a word's credit is the recogniser's confidence, and half is for being in a lexicon.
    """
    likeliest = lexicon(likeliest_language(line.text for line in lines))
    credit = 0.0
    characters = _PRIOR_CHARACTERS
    for line in lines:
        for word, confidence in line.words:
            credit += len(word) * ((0.5 if _is_listed(word, likeliest) else 0) + confidence / 2)
            characters += len(word)
    return credit / characters


def _is_listed(word: str, listing: Lexicon) -> bool:
    if len(word) < _LEAST_WORD or not word[:_LEAST_WORD].isalpha():
        return False
    return listing.knows(word)
