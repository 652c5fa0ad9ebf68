"""From a file of handwriting to labelled samples."""

import numpy as np

from ownhand.alphabet import clean
from ownhand.errors import SampleError
from ownhand.formats.samples import Source, pages_of
from ownhand.hand.sample import STEP, Sample
from ownhand.ink.geometry import level, resample, smooth
from ownhand.progress import Progress, counted
from ownhand.reading.cuts import cut
from ownhand.reading.page import NO_WRITING, see
from ownhand.reading.frames import Frames
from ownhand.reading.transcript import Word, as_read, as_transcribed
from ownhand.ink import Array, Ink

_POOR_LINE = 0.35  # mean belief below which a line's ink and text do not belong together


Traced = tuple[Frames, Ink, Array | None]


def lines_in(source: Source, progress: Progress | None) -> list[Traced]:
    """Each line of `source`: what was read, its ink, and for a photo its picture."""
    lines: list[Traced] = []
    for page in pages_of(source):
        lines += [(line.frames, *line.strokes()) for line in counted(see(page, progress), "Tracing", progress)]
    if not lines:
        raise SampleError(NO_WRITING)
    return lines


def samples_of(lines: list[Traced], transcript: str | None, progress: Progress | None) -> list[Sample]:
    """Those of `lines` that can be cut into letters."""
    frames = [line[0] for line in lines]
    words = as_read(frames) if transcript is None else as_transcribed(frames, clean(transcript))
    found = (_sample(own, ink, strip) for own, (_, ink, strip) in counted(list(zip(words, lines)), "Cutting", progress))
    samples = [sample for sample in found if sample]
    if not samples:
        advice = "put its text in a .txt file beside it" if transcript is None else "use a sharper or larger sample"
        raise SampleError(f"no word could be read surely enough to learn; {advice}")
    return samples


def _sample(words: list[Word], ink: Ink, strip: Array | None) -> Sample | None:
    if not any(word.trusted for word in words) or not ink.steps.any():
        return None
    text = " ".join(word.text for word in words)
    result = cut(smooth(resample(level(ink), STEP), 2), text)
    if result is None or result[1].mean() < _POOR_LINE:
        return None
    trusted = np.repeat([word.trusted for word in words], [len(word.text) for word in words])
    picture = None if strip is None else (np.rint(strip * 31) * 255 / 31).astype(np.uint8)  # 32 greys pack far smaller
    return Sample(text, result[0], (result[1] * trusted).astype(np.float32), picture)
