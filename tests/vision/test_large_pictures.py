"""Pictures that hold much more than one page's writing."""

import cv2
import numpy as np
import pytest
from making import likeness, saved
from PIL import Image

import ownhand
from ownhand.formats.pictures.image import Picture
from ownhand.reading import recogniser
from ownhand.reading.page import recognise_page
from ownhand.vision import survey
from ownhand.vision.strips import sampled


def tiled(image, rows, columns, scale=1.0):
    small = image.resize((round(image.width * scale), round(image.height * scale)), Image.Resampling.LANCZOS)
    return Image.fromarray(np.tile(np.asarray(small), (rows, columns, 1)))


SCROLLS = {
    "tall": lambda image: tiled(image, 16, 1),
    "wide": lambda image: tiled(image, 1, 16, 0.7),
    "small writing": lambda image: tiled(image, 16, 1, 0.45),
    "upside down": lambda image: tiled(image, 16, 1, 0.6).rotate(180),
    "a long PDF page": lambda image: saved(tiled(image, 16, 1, 0.6), "PDF", resolution=600),
}


@pytest.mark.parametrize("scroll", SCROLLS)
def test_every_line_of_a_scroll_is_read_in_order(note, scroll):
    lines = ownhand.read(SCROLLS[scroll](note[1])).text.splitlines()
    assert len(lines) == 48
    assert all(likeness(line, truth) > 0.9 for line, truth in zip(lines, note[0].splitlines() * 16))


def test_small_writing_on_a_large_sheet_is_found(note):
    sheet = Image.new("RGB", (4500, 3000), "white")
    sheet.paste(tiled(note[1], 1, 1, 0.5), (3000, 2000))
    assert likeness(ownhand.read(sheet).text, note[0]) > 0.95


def test_a_hand_is_learned_from_both_ends_of_a_scan_too_long_for_opencv(note):
    scroll = Image.new("RGB", (note[1].width, 34_000), "white")
    scroll.paste(note[1], (0, 0))
    scroll.paste(note[1], (0, 33_400))
    assert [sample.text for sample in ownhand.learn(scroll).samples] == note[0].splitlines() * 2


def test_a_textured_desk_is_not_taken_for_small_writing(note, monkeypatch):
    grain = cv2.GaussianBlur(np.random.default_rng(0).normal(0, 1, (2100, 2800)), (0, 0), 6, sigmaY=2)
    desk = Image.fromarray(np.where(grain > 1.5 * grain.std(), 60, 170).astype(np.uint8)).convert("RGB")
    desk.paste(tiled(note[1], 1, 1, 2), (500, 500))
    look, sizes = survey._look, []
    monkeypatch.setattr(survey, "_look", lambda pixels, length: sizes.append(pixels.shape) or look(pixels, length))
    recognise_page(Picture(np.asarray(desk)))
    assert sizes.count((2100, 2800, 3)) == 1


def test_a_very_long_line_is_read_in_pieces_without_loss(monkeypatch):
    text = "please bring the garden chairs and seven plates when you visit our mother"
    strip = recogniser.picture_of(ownhand.write(text, "neat", seed=1, wrap=False).pages[0].ink)
    whole = recogniser.recognise(strip)
    monkeypatch.setattr(recogniser, "_MOST_FRAMES", 60)
    pieced = recogniser.recognise(strip)
    assert len(whole.scores) > 120 and pieced.scores.shape == whole.scores.shape and pieced.text == whole.text


def test_sampling_a_long_picture_is_as_sampling_a_short_one():
    image = np.random.default_rng(0).random((20, 40_000), np.float32)
    x, y = np.meshgrid(np.arange(-8, 40_008, 1.25, dtype="f4"), np.arange(-2, 22, 3, dtype="f4"))
    values = sampled(image, x, y, cv2.INTER_CUBIC)
    assert values.shape == x.shape
    assert np.allclose(values[:, :900], cv2.remap(image[:, :2000], x[:, :900], y[:, :900], cv2.INTER_CUBIC))
    end = cv2.remap(image[:, 38_000:], x[:, -900:] - 38_000, y[:, -900:], cv2.INTER_CUBIC)
    assert np.allclose(values[:, -900:], end)
