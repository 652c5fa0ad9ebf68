import io
import re

import numpy as np
import pytest
from lxml import etree
from making import picture_of, saved
from PIL import Image, ImageSequence
from scipy import ndimage

import ownhand
from ownhand import Saving
from ownhand.formats.samples import pages_of


@pytest.mark.parametrize("hand", ownhand.built_in_hands())
def test_dots_survive_in_every_format(hand):
    document = ownhand.write("i.j!", hand, seed=1, size=6, paper="120x50mm", letter_spacing=2)
    ink = document.pages[0].ink
    assert ndimage.label(np.asarray(picture_of(document).convert("L")) < 200, np.ones((3, 3)))[1] == 7
    assert (
        len(ink)
        == len(next(pages_of(document.encode("inkml")[0])))
        == document.encode("gcode")[0].count(b"M3 S1000")
        == 7
    )
    drawn = next(pages_of(document.encode("svg")[0])).points
    assert np.linalg.norm(ink.points[:, None] - drawn, axis=2).min(1).max() < 0.3


def test_svg_has_its_size_and_text_stays_text():
    text = '<script>&amp;"]]>'
    document = ownhand.write(text, seed=1, paper="100x50mm")
    svg = etree.fromstring(document.encode("svg")[0])
    assert (svg.get("width"), svg.get("viewBox"), svg.findtext("{*}desc")) == ("100mm", "0 0 100 50", text)
    assert etree.fromstring(document.encode("inkml")[0]).findtext(".//{*}annotation[@type='truth']") == text
    assert b"script" not in document.encode("gcode")[0]


@pytest.mark.parametrize("kind", ["pdf", "svg", "png", "inkml", "gcode", "hpgl", "xopp", "gif"])
def test_a_seed_gives_the_same_bytes(kind):
    first, again, other = (ownhand.write("Dear Ada", seed=seed, paper="a6").encode(kind) for seed in (1, 1, 2))
    assert first == again != other


def test_a_gif_adds_ink_at_a_human_pace():
    frames = ImageSequence.Iterator(
        Image.open(io.BytesIO(ownhand.write("Dear Ada, thank you", seed=1).encode("gif")[0]))
    )
    inks, times = zip(*(((np.asarray(frame.convert("L")) < 200).sum(), frame.info["duration"]) for frame in frames))
    assert inks[0] == 0 and list(inks) == sorted(inks) and inks[-2] > 0.98 * inks[-1]
    assert 4000 < sum(times[:-1]) < 12000


def test_an_animated_svg_starts_each_stroke_in_turn():
    document = ownhand.write("Dear Ada", seed=1)
    delays = re.findall(rb"animation-delay:([\d.]+)s", document.encode("svg", Saving(animate=True))[0])
    assert len(delays) == len(document.pages[0].ink) and (np.diff(np.array(delays, float)) > 0).all()


def test_writing_goes_into_its_box_on_a_background():
    card = saved(Image.new("RGB", (1200, 800), (250, 220, 200)), "PNG", dpi=(254, 254))
    pixels = np.asarray(picture_of(ownhand.write("Happy birthday to you", background=card, box="60,30,40,30", seed=1)))
    rows, columns = np.nonzero(pixels[..., 0] < 150)
    assert pixels.shape[1] == pytest.approx(120 * 200 / 25.4, abs=2) and np.allclose(
        pixels[9, 9], (250, 220, 200), atol=3
    )
    assert (
        59 < columns.min() * 0.127 < columns.max() * 0.127 < 101 and 29 < rows.min() * 0.127 < rows.max() * 0.127 < 61
    )
