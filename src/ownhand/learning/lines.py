"""From a file of handwriting to lines that are cut into letters."""

import hashlib
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ownhand.cutting.cuts import cut
from ownhand.errors import SampleError
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import Source, pages_of
from ownhand.ink import Ink
from ownhand.ink.geometry import levelling_of
from ownhand.learning.boxed import lines_in_boxes
from ownhand.learning.printed import handwritten
from ownhand.letters.line import LabelledLine, Maker, Medium, Origin, SourcePage, evenly_sampled
from ownhand.letters.metrics import MeasuredPen
from ownhand.letters.transform import PageTransform
from ownhand.models import session
from ownhand.progress import Progress
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.lines import PenLine, PhotoLine, RecognisedLine
from ownhand.reading.page import NO_WRITING, recognise_either_way, unmirrored
from ownhand.reading.scanning import squared_up
from ownhand.reading.transcript import TranscribedWord, as_read, as_transcribed
from ownhand.scripts.text import clean
from ownhand.vision.boxes import writing_in_boxes
from ownhand.vision.pen import colour_of, measure_ink
from ownhand.vision.rules import rules_in
from ownhand.vision.sheet import SENTENCES, SheetKind, copied_sentences, sheet_in
from ownhand.workers import in_background, in_threads

MOST_PAGES = 60  # in one sample
_LEAST_LINE_CONFIDENCE = 0.35  # a lower mean says that a line's ink and its text do not belong together
_LEAST_CORE_PIXELS = 4.5  # of a photo, for a line's core height; with fewer, loops close up
_CROP_GREYS = 16  # so few pack far smaller than 256
_SCANNED_WHITE = 250  # of 255. A scanner saturates on paper, while a camera exposes it as a light grey
_LEAST_BARE_SHARE = 0.75  # of a page; even close writing covers less than the rest
_SAMPLES_ACROSS = 200  # pixels that are enough to tell
_KEY_STEP = 7  # pixels between those that tell one picture from another


class UncutLine(NamedTuple):
    """A line that has only the recogniser's guess for its text. `ctc` can weigh any other text against its ink."""

    line: LabelledLine
    ctc: CtcOutput
    on_sheet: bool = False


class FoundLines(NamedTuple):
    """The lines of running text, and the `boxed` lines of any character sheet, which need no cutting."""

    uncut: list[UncutLine]
    boxed: list[LabelledLine]


def lines_in(source: Source, progress: Progress | None) -> FoundLines:
    """Every line of every page, traced if it is a photo."""
    found: list[UncutLine] = []
    boxed: list[LabelledLine] = []
    core_pixels = []
    for page in pages_of(source, MOST_PAGES):
        sheet = (sheet_in(page) or sheet_in(unmirrored(page))) if isinstance(page, Picture) else None
        if sheet and sheet.kind is SheetKind.CHARACTERS:
            boxed += lines_in_boxes(sheet.pixels)
            continue
        from_form = None
        if isinstance(page, Picture):
            from_form = copied_sentences(sheet.pixels) if sheet else writing_in_boxes(page)
        with in_background([partial(_is_ruled, page)]) as (is_ruled,):
            page, recognised = recognise_either_way(from_form or squared_up(page), progress)
            is_guided = from_form is not None or is_ruled()
        source_page = None
        levelled = in_threads(partial(levelled_line, page=page), recognised, "Tracing", progress)
        for seen, line in zip(recognised, levelled):
            if line:
                source_page = source_page or SourcePage(line.key, is_guided, _is_square_on(page))
                found.append(UncutLine(replace(line, page=source_page), seen.ctc, on_sheet=bool(sheet)))
                core_pixels.append(_core_pixels(seen) if isinstance(seen, PhotoLine) else np.inf)
    if not found and not boxed:
        raise SampleError(NO_WRITING)
    if found and np.median(core_pixels) < _LEAST_CORE_PIXELS:
        advice = "move closer, or scan at 200 dpi or more"
        raise SampleError(f"the writing is too small in the picture to learn its shapes; {advice}")
    return FoundLines(found, boxed)


def _is_ruled(page: Ink | Picture) -> bool:
    return isinstance(page, Picture) and rules_in(page.pixels) is not None


def _is_square_on(page: Ink | Picture) -> bool:
    """Whether it is a recording or a scan. A scan knows its resolution, or else has paper that is white all over."""
    if isinstance(page, Ink) or page.dpi:
        return True
    step = max(max(page.pixels.shape[:2]) // _SAMPLES_ACROSS, 1)
    is_white = page.pixels[::step, ::step].min(2) >= _SCANNED_WHITE
    return bool(is_white.mean() > _LEAST_BARE_SHARE)


def levelled_line(seen: RecognisedLine, page: Ink | Picture) -> LabelledLine | None:
    """A line's ink, stroke for stroke, with all that its page tells of it. None if it is only dots."""
    ink = seen.strokes()
    if not ink.steps.any():
        return None
    levelling = levelling_of(ink)
    levelled = ink.at(levelling.apply(ink.points))
    if isinstance(seen, PenLine) or isinstance(page, Ink):
        transform = PageTransform(levelling.inverse)
        return LabelledLine(seen.ctc.text, Origin(Medium.PEN), evenly_sampled(levelled), transform=transform)

    core_pixels = _core_pixels(seen)
    on_page, height = seen.tracing.on_page, seen.line_path.height
    measured = measure_ink(seen.darkness, on_page, height)
    enlargement = max(page.pixels.shape[:2]) / max(seen.darkness.shape)
    colour = colour_of(page.pixels, on_page.at(on_page.points * enlargement), height * enlargement, measured.darkness)
    greys = np.rint(seen.tracing.strip.clip(0, 1) * (_CROP_GREYS - 1))
    columns = seen.tracing.columns()
    columns[:, 1:] *= seen.scale
    return LabelledLine(
        text=seen.ctc.text,
        origin=Origin(Medium.PHOTO),
        ink=evenly_sampled(measured.ink.at(levelled.points)),
        crop=(greys * (255 // (_CROP_GREYS - 1))).astype(np.uint8),
        pen=MeasuredPen(colour, measured.width / core_pixels),
        core_height_mm=core_pixels * seen.scale * 25.4 / page.dpi if page.dpi else None,
        transform=PageTransform(levelling.inverse, columns),
        given_key=_key_of(seen),
        traced_by=Maker.current("tracer"),
    )


def _key_of(seen: PhotoLine) -> str:
    """It goes by the picture and the line's place in it, which are the same with any model set."""
    picture = seen.darkness[::_KEY_STEP, ::_KEY_STEP]
    return hashlib.sha256(picture.tobytes() + seen.line_path.middle.tobytes()).hexdigest()[:16]


def _core_pixels(seen: PhotoLine) -> float:
    """The line's core height, in the pixels that the photo was worked on at."""
    ink = seen.tracing.ink
    levelled = ink.at(levelling_of(ink).apply(ink.points))
    return float(seen.tracing.on_page.steps.sum() / levelled.steps.sum())


def label_lines(found: list[UncutLine], transcript: str | None, progress: Progress | None) -> list[LabelledLine]:
    """Those lines that are handwritten and can be cut into letters."""
    outputs = [line.ctc for line in found]
    if transcript is None and all(line.on_sheet for line in found):
        sheets = len({uncut.line.page for uncut in found})
        transcript = " ".join([*SENTENCES] * sheets)
    texts = as_read(outputs) if transcript is None else as_transcribed(outputs, clean(transcript))
    session("labeller")  # or each thread would open one
    jobs = [(uncut.line, words) for uncut, words in zip(found, texts)]
    labelled = in_threads(lambda job: label_line(*job), jobs, "Cutting", progress)
    lines = [line for line in labelled if line]
    written = lines if all(line.on_sheet for line in found) else handwritten(lines)  # a sheet's print is masked
    if lines and not written:
        raise SampleError("its text is printed, not handwritten; use a page of your own writing")
    if not written:
        advice = "use a sharper or larger sample" + ", or put its text in a .txt file beside it" * (transcript is None)
        raise SampleError(f"no word could be read surely enough to learn; {advice}")
    return written


def label_line(line: LabelledLine, words: list[TranscribedWord]) -> LabelledLine | None:
    """`line` cut into the letters of `words`; None if the two do not belong together."""
    if not any(word.trusted for word in words):
        return None
    text = " ".join(word.text for word in words)
    result = cut(line.ink, text)
    if result is None:
        return None
    ink, confidence = result
    if confidence.mean() < _LEAST_LINE_CONFIDENCE:
        return None
    is_trusted = np.repeat([word.trusted for word in words], [len(word.text) for word in words])
    confidence = (confidence * is_trusted).astype(np.float32)
    return replace(line, text=text, ink=ink, confidence=confidence, cut_by=Maker.current("labeller"))
