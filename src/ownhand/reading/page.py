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
from ownhand.progress import Progress
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.languages import likeliest_language
from ownhand.reading.lexicon import Lexicon, lexicon
from ownhand.reading.lines import PenLine, PhotoLine, RecognisedLine
from ownhand.reading.recogniser import HEIGHT, picture_of, recognise
from ownhand.reading.spaces import with_sure_spaces
from ownhand.vision.lines import find_lines, find_lines_upside_down
from ownhand.vision.strips import LinePath, direction_of, strip_of
from ownhand.vision.survey import survey
from ownhand.vision.tracing.page import TracedPage
from ownhand.workers import in_threads

NO_WRITING = "it holds no writing that could be found; use a sharp, evenly lit picture of handwriting, or pen ink"

_SPAN_ON_A_PAGE = 1.15  # line heights that are read; the detector's height clips long loops, unlike a lone line's
_LEAST_CLEAR = 0.55  # clarity below which a line is no writing
_PLAINLY_CLEAR = 0.75  # clarity that a texture does not reach
_FEW_WORDS = 6  # line heights, which are enough to tell writing from a desk's grain
_FEWEST_DISTINCT = 6  # characters in a line of words; a pattern repeats one or two

# Which way up a photo is. The numbers were chosen by trial.
_LINES_TRIED = 3  # the longest, which hold the most evidence
_SURELY_UPRIGHT = 0.5  # plausibility above which the page is not tried upside down
_TURNING_FACTOR = 1.5  # most pages are upright, so another way must be this many times as plausible
_TURNING_MARGIN = 0.15  # and by this much more
_CLEARER = 0.11  # or else have this much more clarity
_LEAST_CLEAR_TURNED = 0.7  # and at least this
_TELLING_CHARACTERS = 25  # and at least so many characters
_SIDEWAYS = 0.5  # the cosine of a line's angle to the others, below which it runs up or down the page
_LEAST_WORD = 3  # letters; a shorter word is often in the lexicon by chance
_PRIOR_CHARACTERS = 3  # wrong ones that every reading is taken to have, so that a few prove nothing


Reader = Callable[[LinePath], CtcOutput]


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


def quarter_turns(lines: Iterable[RecognisedLine | LinePath]) -> int:
    """How many quarter turns clockwise the writing lies at in its picture; 0 for pen ink."""
    paths = (line.line_path if isinstance(line, PhotoLine) else line for line in lines)
    dx, dy = direction_of([path for path in paths if isinstance(path, LinePath)])
    return round(np.arctan2(dy, dx) / (np.pi / 2)) % 4


def _pen_lines(page: Ink, progress: Progress | None) -> list[PenLine]:
    page = despike(replace(page, letters=None))  # any letters count through some other text than the one read here

    def recognised(indices: Array) -> PenLine:
        ink = page.only_strokes(indices)
        ink = ink.at(ink.points)  # float32, whatever the caller made the page of
        return PenLine(with_sure_spaces(recognise(picture_of(closed_up(ink)))), ink, indices)

    return in_threads(recognised, lines_of(page), "Reading", progress)


def paths_of_writing(picture: Picture) -> list[LinePath]:
    """The lines of `recognise_page`, in the picture's pixels. It is quicker, since it reads only a part of each."""
    darkness, line_paths, _ = _found_in(picture)
    scale = max(picture.pixels.shape[:2]) / max(darkness.shape)
    legible = [path for path in line_paths if _read_along(darkness, _start_of(path)).clarity > _LEAST_CLEAR]
    return [LinePath(path.middle * scale, path.height * scale) for path in legible]


def _start_of(line_path: LinePath) -> LinePath:
    steps = np.hypot(*np.diff(line_path.middle, axis=0).T)
    count = int(np.searchsorted(np.cumsum(steps), _FEW_WORDS * line_path.height))
    return LinePath(line_path.middle[: count + 2], line_path.height)


def _found_in(picture: Picture) -> tuple[Array, list[LinePath], Reader]:
    """Its darkness, its lines the right way up, and a reader that remembers those that it has read."""
    darkness, line_paths, page_length = survey(picture.pixels, _is_legible)
    read = cache(partial(_read_along, darkness, span=_SPAN_ON_A_PAGE if len(line_paths) > 1 else 1))
    line_paths = _the_right_way_up(darkness, line_paths, page_length, read)
    return darkness, _with_sideways_righted(line_paths, read), read


def _photo_lines(picture: Picture, progress: Progress | None) -> list[PhotoLine]:
    darkness, line_paths, read = _found_in(picture)
    scale = picture.scale * max(picture.pixels.shape[:2]) / max(darkness.shape)
    page = TracedPage(darkness, line_paths)
    outputs = in_threads(lambda path: with_sure_spaces(read(path)), line_paths, "Reading", progress)
    return [PhotoLine(ctc, page, index, scale) for index, ctc in enumerate(outputs)]


def _read_along(darkness: Array, line_path: LinePath, span: float = 1) -> CtcOutput:
    return recognise(strip_of(darkness, line_path, span * line_path.height, HEIGHT))


def _is_legible(darkness: Array, line_path: LinePath) -> bool:
    frames = _read_along(darkness, line_path)
    return frames.clarity > _PLAINLY_CLEAR and len(set(frames.text)) >= _FEWEST_DISTINCT


def _the_right_way_up(darkness: Array, found: list[LinePath], page_length: float, read: Reader) -> list[LinePath]:
    """The lines, found again if the page reads much better another way up. It is an error if it does so in a mirror."""
    longest = _longest(found)
    as_found = [read(path) for path in longest]
    if _plausibility(as_found) >= _SURELY_UPRIGHT:
        return found
    turned = [read(path.reversed()) for path in longest]
    if _plausibility(turned) < _SURELY_UPRIGHT:
        strips = [strip_of(darkness, path, path.height, HEIGHT) for path in longest]
        for axis in (1, 0):
            mirrored = [recognise(np.flip(strip, axis)) for strip in strips]
            if _is_much_better(mirrored, as_found) and _is_much_better(mirrored, turned):
                raise MirroredError("the picture is mirrored, as a webcam's often is; flip it from left to right")
        dx, dy = direction_of(found)
        if abs(dy) > abs(dx):  # the detector also takes columns of single letters for lines
            unturned = find_lines(darkness, page_length, may_turn=False)
            rows = [path for path in unturned if np.ptp(path.middle[:, 0]) > np.ptp(path.middle[:, 1])]
            if _clarity([read(path) for path in _longest(rows)]) > max(_clarity(as_found), _clarity(turned)):
                return unturned
    return find_lines_upside_down(darkness, page_length) if _is_much_better(turned, as_found) else found


def _longest(line_paths: list[LinePath]) -> list[LinePath]:
    return sorted(line_paths, key=lambda path: -path.length)[:_LINES_TRIED]


def _with_sideways_righted(line_paths: list[LinePath], read: Reader) -> list[LinePath]:
    """A note that runs up or down a margin may start at either end, so it is tried from both."""
    across = direction_of(line_paths)

    def righted(path: LinePath) -> LinePath:
        if (path.middle[-1] - path.middle[0]) @ across > _SIDEWAYS * path.length:
            return path
        return max(path, path.reversed(), key=lambda way: _plausibility([read(way)]))

    return list(map(righted, line_paths))


def _is_much_better(lines: list[CtcOutput], others: list[CtcOutput]) -> bool:
    """By their words, or by their clarity if there is enough of them, since no lexicon may know their language."""
    if _plausibility(lines) > _TURNING_FACTOR * _plausibility(others) + _TURNING_MARGIN:
        return True
    is_enough = sum(len(line.text) for line in lines) >= _TELLING_CHARACTERS
    return is_enough and _clarity(lines) > max(_clarity(others) + _CLEARER, _LEAST_CLEAR_TURNED)


def _clarity(lines: list[CtcOutput]) -> float:
    return sum(line.clarity for line in lines) / max(len(lines), 1)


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
