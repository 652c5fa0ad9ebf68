"""A writer's lines made ready for the engines: normalised, taken apart into letters, and measured."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ownhand.cutting.readback import read_back
from ownhand.ink import Array, Ink
from ownhand.ink.pressure import PressureModel
from ownhand.letters.extraction import Letter, Pair, letters_in
from ownhand.letters.habits import page_habits_of, word_wander_of
from ownhand.letters.line import LEAST_CONFIDENCE, LabelledLine
from ownhand.letters.metrics import MeasuredPen, StyleMetrics
from ownhand.letters.normalising import normalise
from ownhand.letters.remeasuring import remeasured
from ownhand.letters.soundness import soundness_of
from ownhand.letters.spacing import Gaps, word_gaps
from ownhand.letters.word_shapes import WordShape, word_shape_of
from ownhand.scripts.text import letters_of

_PEN_WIDTHS = 0.03, 0.4  # x-heights: a finer or broader one was mismeasured
_TRUE_X_HEIGHTS = 1.2, 6  # millimetres: beyond these, the file was wrong about its size

Judgements = Mapping[str, Array]
"""The soundness and the legibility (letters, 2) of lines, each by a hash of all that the networks are shown of it."""


@dataclass(frozen=True, eq=False)
class MeasuredLines:
    """`inks` are the lines upright and in x-heights, and `letters` has those of each line that have ink.

    A letter's confidence is its soundness, or 0 if it was dropped. `pairs` are the neighbours whose gap or join can be
    trusted. `legibilities` say how surely the labeller reads each letter of each line, as the check would.
    Each of `digests` changes with anything that a line's letters depend on, but for which of them are dropped.
    """

    lines: list[LabelledLine]
    inks: list[Ink]
    letters: list[list[Letter]]
    legibilities: list[Array]
    pairs: list[Pair]
    gaps: Gaps
    metrics: StyleMetrics
    judgements: Judgements
    digests: list[str]
    pressure: PressureModel | None = None  # from photos, or from pen files that record pressure

    @property
    def sure_letters(self) -> list[Letter]:
        return _sure(self.letters)


def measure_lines(lines: list[LabelledLine], earlier: Judgements | None = None) -> MeasuredLines:
    """A line that is among the `earlier` judgements is not judged again."""
    lines = [remeasured(line) for line in lines]
    keys = [_digest(line.text, line.ink, line.confidence, line.is_vouched_for) for line in lines]
    judgements = _judgements_of(dict(zip(keys, lines)), earlier or {})
    normalised = normalise(lines)
    letters: list[list[Letter]] = []
    pairs: list[Pair] = []
    for number, (line, ink, key) in enumerate(zip(lines, normalised.inks, keys)):
        soundness = judgements[key][:, 0].copy()
        soundness[list(line.dropped)] = 0
        found, neighbours = letters_in(ink, line.text, soundness, number)
        letters.append(found)
        if not line.is_spelt_out:
            pairs += filter(_is_trusted, neighbours)

    usual = StyleMetrics()
    gaps = Gaps(pairs, usual.letter_gap)
    word_gap, word_scatter = word_gaps(pairs, usual.word_gap)
    size_scatter, slant_scatter = word_wander_of(lines, _sure(letters)) or (usual.size_scatter, usual.slant_scatter)
    word_shape = word_shape_of(lines, normalised.sizes) or WordShape(usual.tilt, usual.tilt_scatter, usual.taper)
    metrics = StyleMetrics(
        slant=normalised.slant,
        letter_gap=gaps.usual,
        word_gap=word_gap,
        word_scatter=word_scatter,
        drift=normalised.drift,
        size_scatter=size_scatter,
        slant_scatter=slant_scatter,
        tilt=word_shape.tilt,
        tilt_scatter=word_shape.tilt_scatter,
        taper=word_shape.taper,
        page=page_habits_of(lines, normalised),
        x_height_mm=_true_x_height(lines, normalised.sizes) or usual.x_height_mm,
        pen=_usual_pen(lines, normalised.sizes),
    )
    pressure = PressureModel.fit(_in_x_heights(lines, normalised.sizes))
    legibilities = [judgements[key][:, 1] for key in keys]
    digests = [*map(_digest, keys, normalised.inks)]
    return MeasuredLines(
        lines, normalised.inks, letters, legibilities, pairs, gaps, metrics, judgements, digests, pressure
    )


def _digest(text: str, ink: Ink, *arrays: Array) -> str:
    digest = hashlib.sha256(text.encode(errors="surrogatepass"))
    for array in (ink.points, ink.ends, *ink.channels.values(), *arrays):
        digest.update(array.tobytes())
    return digest.hexdigest()[:32]


def _judgements_of(lines: dict[str, LabelledLine], earlier: Judgements) -> Judgements:
    from ownhand.workers import in_threads  # writing alone need not import it

    new = [key for key, line in lines.items() if len(earlier.get(key, ())) != len(line.confidence)]
    judged = dict(zip(new, in_threads(_judgement_of, [lines[key] for key in new])))
    return {key: judged[key] if key in judged else earlier[key] for key in lines}


def _judgement_of(line: LabelledLine) -> Array:
    return np.c_[soundness_of(line), read_back(line.ink, letters_of(line.text), len(line.text))]


def _sure(letters: list[list[Letter]]) -> list[Letter]:
    return [letter for line in letters for letter in line if letter.confidence > LEAST_CONFIDENCE]


def _is_trusted(pair: Pair) -> bool:
    """A gap can be measured between letters that are too unsure to be copied."""
    return min(pair.first.confidence, pair.second.confidence) > LEAST_CONFIDENCE / 2


def _usual_pen(lines: list[LabelledLine], x_heights: list[float]) -> MeasuredPen | None:
    """The median of the photographed lines' pens. `x_heights` are in each line's core heights."""
    pens = [(*line.pen.colour, line.pen.width * (1 / size)) for line, size in zip(lines, x_heights) if line.pen]
    if not pens:
        return None
    red, green, blue, width = np.median(pens, 0).tolist()
    return MeasuredPen((red, green, blue), float(np.clip(width, *_PEN_WIDTHS)))


def _in_x_heights(lines: list[LabelledLine], x_heights: list[float]) -> Ink:
    """The ink of all the lines, still with its slant, since pressure goes by the pen's heading on the paper."""
    return Ink.chain([line.ink.at(line.ink.points / size) for line, size in zip(lines, x_heights)])


def _true_x_height(lines: list[LabelledLine], x_heights: list[float]) -> float | None:
    """In millimetres, if any line knows its size."""
    sizes = [line.core_height_mm * size for line, size in zip(lines, x_heights) if line.core_height_mm]
    smallest, largest = _TRUE_X_HEIGHTS
    plausible = [size for size in sizes if smallest < size < largest]
    return float(np.median(plausible)) if plausible else None
