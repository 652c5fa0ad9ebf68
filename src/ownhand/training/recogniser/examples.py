"""Lines for the recogniser to learn from, and their augmentation toward phone photos. Lengths are in pixels."""

import re
from dataclasses import dataclass

import cv2
import numpy as np

from ownhand.corpora import simulation
from ownhand.ink import Array, Ink
from ownhand.letters.line import LabelledLine
from ownhand.reading.ctc import ALPHABET
from ownhand.reading.recogniser import HEIGHT, picture_of
from ownhand.scripts.text import clean
from ownhand.training.recogniser.marks import add_marks

_TYPED = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})
_SUFFIX = r"(?:s|t|ll|d|ve|re|m)\b"  # of a contraction
# Some corpora set every mark apart. Each of these spaces is one that no one would type.
_STRAY_SPACE = re.compile(
    "|".join(
        [
            r"(?<=\() ",  # after an opening bracket
            r" (?=[.,)])",  # before a stop, a comma or a closing bracket
            rf" (?='{_SUFFIX})",  # inside a contraction
            r'(?<=^") ',  # after a quotation mark that opens the line
            r'(?<=[.,!?]) (?="(?: |$))| (?="$)',  # before one that closes a sentence or the line
        ]
    )
)
_LEAST_PITCH = 11  # for each character: CTC needs a frame and a half, and a frame is 8 wide
_WIDEST = 2400  # the few longer lines would only pad their batches
_CLEAN_SHARE = 0.35  # of lines, which keep their own pen and paper
_ZOOM_OUT = 0.07  # the mean log of the extra margin around a line, since the detector's crops are loose


@dataclass(frozen=True, eq=False)
class Example:
    """`line` is bytes of darkness, or pen ink. `width` is what it has when it is HEIGHT high."""

    corpus: str
    text: str
    line: Array | Ink
    width: float


def as_typed(text: str) -> str:
    """`text` with plain punctuation, spaced as people type it."""
    text = " ".join(clean(text).translate(_TYPED).split())
    text = re.sub(rf"(?<=[a-z]) ' (?={_SUFFIX})", "'", text)
    text = _STRAY_SPACE.sub("", text)
    return re.sub(r'(?<![^ ])" ([^"]+?) ?"', r'"\1"', text)


def example_of(line: LabelledLine) -> Example | None:
    """None for a line that the recogniser could not spell, or that is too long."""
    text = as_typed(line.text)
    picture = picture_of(line.ink) if line.crop is None else line.crop
    width = max(picture.shape[1] * HEIGHT / picture.shape[0], _LEAST_PITCH * len(text))
    if not text or not set(text) <= set(ALPHABET) or width > _WIDEST:
        return None
    return Example(line.origin.name, text, line.ink if line.crop is None else line.crop, width)


def _warp(strip: Array, characters: int, stretch: float, rng: np.random.Generator) -> Array:
    """Stretched, leaned, rippled, and cropped more or less tightly. The result is HEIGHT high."""
    height, width = strip.shape
    step_down = height / HEIGHT * np.exp(rng.normal(_ZOOM_OUT, 0.11))
    step_across = height / HEIGHT / stretch * np.exp(rng.normal(0, 0.05))
    step_across = min(step_across, width / characters / _LEAST_PITCH)
    y, x = np.indices((HEIGHT, int(width / step_across) + 16), np.float32)
    y -= HEIGHT / 2

    ripple = rng.uniform(0, 1.5)
    shear = rng.normal(0, 0.2)
    source_x = x - 8 + shear * y + ripple * simulation.smooth_noise(x.shape, 13, rng)
    source_y = y + rng.normal(0, 1.3) + ripple * simulation.smooth_noise(x.shape, 13, rng)
    source_y += simulation.smooth_noise(x.shape, 90, rng)  # the line wanders
    map_x = (source_x * step_across).astype(np.float32)
    map_y = (source_y * step_down + height / 2).astype(np.float32)
    return cv2.remap(strip, map_x, map_y, cv2.INTER_LINEAR)


def _add_neighbours(strip: Array, rng: np.random.Generator) -> None:
    """Lets the tails of the lines above and below into the strip. They are the line itself, moved along."""
    line_pitch = int(HEIGHT * rng.uniform(0.66, 0.95))
    line = strip.copy()
    strip[:-line_pitch] += np.roll(line, rng.integers(1000), 1)[line_pitch:]
    strip[line_pitch:] += np.roll(line, rng.integers(1000), 1)[:-line_pitch]


def augment(example: Example, stretch: float, rng: np.random.Generator) -> tuple[Array, str]:
    """The line as darkness, `stretch` times as wide as it was and most often as a phone would see it, and its text."""
    strip: Array
    if isinstance(example.line, Ink):
        strip = cv2.GaussianBlur(picture_of(example.line, int(rng.choice([1, 3, 3, 4, 5]))), (3, 3), 0.3)
    else:
        strip = example.line.astype(np.float32) / 255
        if len(strip) > HEIGHT:  # it is about to be sampled more coarsely
            strip = cv2.GaussianBlur(strip, (3, 3), 0.5)
    strip = _warp(strip, len(example.text), stretch, rng)
    strip = strip / max(float(np.percentile(strip[::2, ::2], 99.5)), 0.05)
    strip, text = add_marks(strip, example.text, rng)
    return strip if rng.random() < _CLEAN_SHARE else _photographed(strip, rng), text


def _photographed(strip: Array, rng: np.random.Generator) -> Array:
    strip = np.minimum(strip * rng.uniform(0.9, 1.7), 1.2) ** rng.uniform(0.7, 1.6)  # a broader or a finer pen
    if rng.random() < 0.15:
        strip *= simulation.dry_ink(strip.shape, rng)
    if rng.random() < 0.5:
        _add_neighbours(strip, rng)
    if rng.random() < 0.4:
        strip += 0.6 * simulation.paper_rules(strip.shape, 0.7 * HEIGHT, HEIGHT * rng.uniform(0.7, 1.1), rng)
    return simulation.photograph(strip, rng, blur=0.7)
