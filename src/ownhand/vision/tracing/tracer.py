"""Running the tracer, which finds the pen's centre line in a picture of level writing, and leaves out the paper's."""

from typing import NamedTuple

import numpy as np

from ownhand.errors import FileError
from ownhand.ink import Array
from ownhand.models import session

CORE_HEIGHT = 17.0  # pixels that the middle 60% of a line's ink should span
STRIDE = 16  # pixels; the network takes sides that are multiples of this
_FAINTEST_INK = 0.08  # darkness; a paler line is bare paper, whose grain must not be made black
_DARKEST = 1.5  # times the usual ink, for a blot


class Planes(NamedTuple):
    """What the tracer says of each pixel. The last three mean something only on the centre line."""

    centre_line: Array
    """(h, w) The probability that the pen's middle passed here."""
    heading: Array
    """(2, h, w) The way that it went, in x and y."""
    retraced: Array
    """(h, w) From 0 to 1: whether it passed both ways."""
    votes: Array
    """(h, w) How many pixels further down lies the middle of the line of writing that this ink belongs to."""


def full_contrast(darkness: Array, in_cores: Array) -> Array:
    """`darkness` scaled so that ink is about 1, pencil or pen. `in_cores` are its values along the lines' middles."""
    usual_ink = max(float(np.percentile(in_cores, 99)), _FAINTEST_INK)
    return np.minimum(darkness / usual_ink, _DARKEST)


def planes_of(picture: Array) -> Planes:
    """The tracer's view of a `picture` of darkness at full contrast."""
    height, width = picture.shape
    padded = np.pad(picture, ((0, -height % STRIDE), (0, -width % STRIDE))).astype(np.float32)
    network = session("tracer")
    if network.get_inputs()[0].name != "picture":
        raise FileError("the model set's tracer is from an earlier release; make a new one with `ownhand train tracer`")
    planes = network.run(None, {"picture": padded[None, None]})[0][0, :, :height, :width]
    logits = np.clip(planes[0], -30, 30)  # or the sigmoid would overflow
    return Planes(1 / (1 + np.exp(-logits)), planes[1:3], planes[3], planes[4] * CORE_HEIGHT)
