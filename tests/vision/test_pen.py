from dataclasses import replace

import cv2
import numpy as np
import pytest

import ownhand
from ownhand.ink import Ink
from ownhand.ink.geometry import level, resample
from ownhand.ink.raster import distance_to
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.letters.metrics import MeasuredPen
from ownhand.letters.remeasuring import remeasured
from ownhand.vision.pen import colour_of, measure_ink

STROKE = Ink.of([np.c_[np.arange(20, 180), np.full(160, 30)]])


def band(width, darkness, blur):
    """A level stroke along STROKE. `darkness` is one number, or one for each column."""
    cover = np.clip(width / 2 + 0.5 - np.abs(np.arange(61) - 30), 0, 1)
    return cv2.GaussianBlur((cover[:, None] * np.broadcast_to(darkness, 200)).astype(np.float32), (0, 0), blur)


@pytest.mark.parametrize("blur", [0.5, 1.0, 1.4])
def test_blur_is_taken_out(blur):
    measured = measure_ink(band(4, 0.7, blur), STROKE, height=80)
    assert measured.width == pytest.approx(4, rel=0.15)
    assert measured.darkness == pytest.approx(0.7, rel=0.1)


def test_tone_follows_the_stroke_though_the_tracing_is_off_and_another_stroke_is_near():
    fading = np.linspace(0.3, 0.9, 200)
    picture = band(3, fading, 0.7) + np.roll(band(3, 0.9, 0.7), 7, axis=0)
    measured = measure_ink(picture, STROKE.at(STROKE.points + np.array([0, -1])), height=80)
    np.testing.assert_allclose(measured.ink.tone * measured.darkness, fading[20:180], atol=0.06)
    assert measured.width == pytest.approx(3, rel=0.15)


def test_the_colour_is_that_on_white_paper():
    absorbed = 1 - np.array([40, 60, 170]) / 255
    pixels = np.array([200, 180, 120]) * (1 - band(3, 1, 1.2)[..., None] * absorbed)
    assert colour_of(pixels.astype(np.uint8), STROKE, 80, darkness=0.74) == pytest.approx((40, 60, 170), abs=8)


def test_a_line_without_a_mark_gains_that_of_its_crop():
    written = ownhand.write("seven garden chairs", "neat", seed=1, engine="spline").pages[0].ink
    ink = resample(level(written), 0.07)
    in_crop = ink.at(ink.points @ np.array([[16.3, 0.1], [-0.1, 16.3]]) + [23, 45])
    shape = 96, int(in_crop.points[:, 0].max()) + 20
    crop = np.clip(2 - distance_to(in_crop, shape), 0, 1) * np.linspace(100, 255, shape[1])
    line = LabelledLine("", Origin(Medium.PHOTO), ink, crop=crop.astype(np.uint8), pen=MeasuredPen((40, 40, 40), 0.3))
    result = remeasured(line)
    assert np.corrcoef(result.ink.tone, ink.points[:, 0])[0, 1] > 0.9
    assert result.pen.width == pytest.approx(3.3 / 16.3, rel=0.25)
    assert remeasured(result) is result
    blank = replace(line, crop=np.zeros(shape, np.uint8))
    assert remeasured(blank) is blank


@pytest.mark.parametrize(("ink_colour", "is_neutral"), [((35, 55, 35), True), ((30, 50, 130), False)])
def test_green_paper_lends_black_ink_no_tint_and_takes_none_from_blue(ink_colour, is_neutral):
    pixels = np.full((60, 200, 3), (150, 220, 120), np.uint8)
    pixels[29:32] = ink_colour
    colour = colour_of(pixels, STROKE, 75, 0.7)
    assert (np.ptp(colour) < 5) == is_neutral
