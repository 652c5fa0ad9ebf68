"""From a file of handwriting to labelled samples."""

from dataclasses import dataclass, replace

import numpy as np

from ownhand.cutting.cuts import cut
from ownhand.errors import SampleError
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import Source, pages_of
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import level, resample, smooth
from ownhand.learning.printed import handwritten
from ownhand.letters.line import STEP, LabelledLine
from ownhand.progress import Progress, counted
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.page import NO_WRITING, PenLine, SeenLine, see
from ownhand.reading.transcript import Word, as_read, as_transcribed
from ownhand.scripts.text import clean
from ownhand.vision.boxes import writing_in_boxes
from ownhand.vision.pen import pen_of
from ownhand.vision.sheet import SENTENCES, writing_on_sheet
from ownhand.vision.tracing.tracer import full_contrast

MOST_PAGES = 60  # in one sample
_POOR_LINE = 0.35  # mean belief below which a line's ink and text do not belong together
_COARSEST = 4.5  # pixels of a photo for the middle 60% of a line's ink


@dataclass(frozen=True, eq=False)
class Traced:
    """A line before it has a text. `picture` and `pen` are as in a `LabelledLine`; `pixels` is the photo's in one spread."""

    frames: CtcOutput
    ink: Ink
    picture: Array | None = None
    pen: Array | None = None
    pixels: float = np.inf
    on_sheet: bool = False


def lines_in(source: Source, progress: Progress | None) -> list[Traced]:
    lines: list[Traced] = []
    for page in pages_of(source, MOST_PAGES):
        sheet = writing_on_sheet(page) if isinstance(page, Picture) else None
        page = sheet or (isinstance(page, Picture) and writing_in_boxes(page)) or page
        seen = counted(see(page, progress), "Tracing", progress)
        lines += [replace(_traced(line, page), on_sheet=bool(sheet)) for line in seen]
    if not (lines := [line for line in lines if line.ink.steps.any()]):
        raise SampleError(NO_WRITING)
    if np.median([line.pixels for line in lines]) < _COARSEST:
        raise SampleError(
            "the writing is too small in the picture to learn its shapes; move closer, or scan at 200 dpi or more"
        )
    return lines


def _traced(line: SeenLine, page: Ink | Picture) -> Traced:
    if isinstance(line, PenLine) or isinstance(page, Ink):
        return Traced(line.frames, line.strokes())
    tracing = line.tracing
    if not tracing.ink.steps.any():
        return Traced(line.frames, tracing.ink)
    levelled = level(tracing.ink)
    spread = tracing.on_page.steps.sum() / levelled.steps.sum()
    colour, width = pen_of(page.pixels, line.darkness, tracing.on_page, line.line_path.height)
    size = spread * line.scale * 25.4 / page.dpi if page.dpi else np.nan
    greys = np.rint(full_contrast(tracing.strip).clip(0, 1) * 15)  # a few pack far smaller
    picture = (17 * greys).astype(np.uint8)
    return Traced(line.frames, tracing.ink, picture, np.r_[colour, width / spread, size], spread)


def samples_of(lines: list[Traced], transcript: str | None, progress: Progress | None) -> list[LabelledLine]:
    """Those of `lines` that are handwritten and can be cut into letters."""
    frames = [line.frames for line in lines]
    if transcript is None and all(line.on_sheet for line in lines):
        transcript = " ".join(SENTENCES)
    words = as_read(frames) if transcript is None else as_transcribed(frames, clean(transcript))
    found = [(sample_of(own, line.ink), line) for own, line in counted(list(zip(words, lines)), "Cutting", progress)]
    samples = [replace(sample, picture=line.picture, pen=line.pen) for sample, line in found if sample]
    written = handwritten(samples)
    if samples and not written:
        raise SampleError("its text is printed, not handwritten; use a page of your own writing")
    if not written:
        advice = "use a sharper or larger sample" + ", or put its text in a .txt file beside it" * (transcript is None)
        raise SampleError(f"no word could be read surely enough to learn; {advice}")
    return written


def sample_of(words: list[Word], ink: Ink) -> LabelledLine | None:
    """One line cut into letters, stroke for stroke; None if its ink and its words do not belong together."""
    if not any(word.trusted for word in words) or not ink.steps.any():
        return None
    text = " ".join(word.text for word in words)
    result = cut(smooth(resample(level(ink), STEP), 2), text)
    if result is None or result[1].mean() < _POOR_LINE:
        return None
    trusted = np.repeat([word.trusted for word in words], [len(word.text) for word in words])
    return LabelledLine(text, result[0], (result[1] * trusted).astype(np.float32))
