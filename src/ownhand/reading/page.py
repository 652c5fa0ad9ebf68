"""The lines of a page, photographed or recorded, each with what the recogniser made of it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import despike
from ownhand.ink.lines import lines_of
from ownhand.progress import Progress, counted
from ownhand.reading.recogniser import HEIGHT, Frames, picture_of, recognise
from ownhand.vision.lines import courses_of
from ownhand.vision.paper import darkness_of
from ownhand.vision.strips import Course, strip_of, traced

_SURELY_UPRIGHT = 0.6  # evidence for each character read, above which the page is not tried upside down


@dataclass(frozen=True)
class SeenLine:
    frames: Frames
    strokes: Callable[[], tuple[Ink, Array | None]]
    """Gives the line's ink, and for a photo the strip that it is traced from. Reading alone never needs it."""


def see(page: Ink | Array, progress: Progress | None = None) -> list[SeenLine]:
    """The lines of pen ink or of an RGB picture that hold any writing, in reading order."""
    seen = _recorded(page, progress) if isinstance(page, Ink) else _photographed(page, progress)
    return [line for line in seen if any(sure > 0.5 or len(word) > 2 for word, sure in line.frames.words)]


def _recorded(page: Ink, progress: Progress | None) -> list[SeenLine]:
    def seen(line: Ink) -> SeenLine:
        return SeenLine(recognise(picture_of(line)), lambda: (line, None))

    return [seen(line) for line in counted(lines_of(despike(page)), "Reading", progress)]


def _photographed(image: Array, progress: Progress | None) -> list[SeenLine]:
    darkness = darkness_of(image)
    courses, known = courses_of(darkness), dict[Course, Frames]()

    def read(course: Course) -> Frames:
        if course not in known:
            known[course] = recognise(strip_of(darkness, course, course.height, HEIGHT))
        return known[course]

    longest = sorted(courses, key=lambda course: -course.length)[:3]
    evidence = sum(read(course).evidence for course in longest)
    doubtful = evidence <= _SURELY_UPRIGHT * sum(len(read(course).text) for course in longest) / 2
    if doubtful and sum(read(course.reversed()).evidence for course in longest) > 1.5 * evidence + 1:
        darkness = darkness[::-1, ::-1].copy()
        courses = courses_of(darkness)
    return [SeenLine(read(course), partial(traced, darkness, course)) for course in counted(courses, "Reading", progress)]
