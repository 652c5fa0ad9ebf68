import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import PROSE, picture_of, words_of
from PIL import Image, ImageDraw, ImageFont

import ownhand
from ownhand import OptionError
from ownhand.ink import Ink

TEXT = "mean men are near an arena " * 30  # whose letters all stand on the line
SIZE = 900, 1200
RULES = np.arange(200, 1100, 40)
MARGIN = 190


def write(text=TEXT, **options):
    return ownhand.write(text, "neat", seed=1, engine="spline", **options)


def photographed(points, tilt, bow, keystone):
    """From the flat sheet to a photo of it."""
    x, y = (points - np.array(SIZE) / 2).T
    y = y + bow * (x / 400) ** 2
    x, y = np.array([x, y]) / (1 - keystone * y / 600)
    cos, sin = np.cos(np.radians(tilt)), np.sin(np.radians(tilt))
    return 0.88 * np.c_[cos * x - sin * y, sin * x + cos * y] + np.array(SIZE) / 2


def photo_of_paper(*pose):
    """The picture, and the true points of each rule from the margin line on."""
    picture = np.full((SIZE[1], SIZE[0], 3), 235, np.uint8)

    def draw(points, colour):
        fixed_point = np.rint(16 * photographed(points, *pose)).astype(np.int32)
        cv2.polylines(picture, [fixed_point], False, colour, 1, cv2.LINE_AA, 4)

    for y in RULES:
        draw(np.linspace((60, y), (840, y)), (170, 190, 220))
    draw(np.linspace((MARGIN, 60), (MARGIN, 1140)), (225, 160, 170))
    shadow = np.linspace(0.55, 1, SIZE[0])[:, None]
    noise = np.random.default_rng(0).normal(0, 2, picture.shape)
    rules = [photographed(np.linspace((MARGIN, y), (840, y)), *pose) for y in RULES]
    return (picture * shadow + noise).astype(np.uint8), rules


@pytest.mark.parametrize("pose", [(0, 0, 0), (6, 0, 0.08), (-4, 22, 0), (3, -15, -0.1)])
def test_words_sit_on_the_rules_of_a_photo(pose):
    picture, rules = photo_of_paper(*pose)
    document = write(background=picture)
    page = document.pages[0]
    assert len(page.lines) > 15
    for line, rule in zip(page.lines, rules):
        x, y = (rule * page.width / SIZE[0]).T
        feet = []
        for word in line.words:
            below = word.ink.points[:, 1] - np.interp(word.ink.points[:, 0], x, y)
            feet += [below[word.ink.letters == letter].max() for letter in range(len(word.text))]
        assert abs(np.median(feet)) < 0.2 * page.pen.x_height
        assert np.abs(feet).max() < 0.5 * page.pen.x_height
        assert x[0] < line.words[0].ink.points[:, 0].min() < x[0] + 8
        assert line.words[-1].ink.points[:, 0].max() < x[-1]


@pytest.mark.parametrize("options", [{"ruling": "none"}, {"box": (20, 20, 150, 200)}, {"margin": 10}])
def test_rules_are_left_alone_when_the_text_is_placed_otherwise(options):
    picture, _ = photo_of_paper(6, 0, 0)
    on_rules, on_plain = (write("an arena", background=paper, **options) for paper in (picture, picture * 0 + 230))
    assert np.array_equal(on_rules.pages[0].ink.points, on_plain.pages[0].ink.points)


def test_a_box_chooses_among_the_rules():
    (page,) = write("an arena", background=photo_of_paper(0, 0, 0)[0], ruling="background", box=(90, 150, 90, 40)).pages
    assert (page.ink.points > (90, 150)).all() and (page.ink.points < (180, 190)).all()


@settings(max_examples=20)
@given(st.integers(200, 500), st.integers(200, 500), st.integers(3, 90), st.floats(-0.3, 0.3), st.integers(0, 255))
def test_writing_stays_inside_any_striped_picture(width, height, pitch, slope, paper):
    y, x = np.mgrid[:height, :width]
    picture = np.where((y + slope * x) % pitch < 1.5, paper // 2, paper).astype(np.uint8)
    for page in write(TEXT[:300], background=picture, paper="70x100mm").pages:
        assert (page.ink.points > 0).all() and (page.ink.points < (page.width, page.height)).all()


def test_lines_of_print_are_no_rules():
    letter = Image.new("RGB", SIZE, "white")
    for y in range(100, 1100, 22):
        ImageDraw.Draw(letter).text((60, y), PROSE[y // 10 :][:120], "black", ImageFont.load_default(14))
    with pytest.raises(OptionError, match="no evenly spaced rules"):
        write("a", background=letter, ruling="background")


@pytest.mark.parametrize(("ruling", "pitch"), [("narrow", 6.35), ("college", 7.14), ("wide", 8.73), ("squares", 5)])
def test_a_notebook_has_its_real_pitch_and_every_line_is_on_a_rule(ruling, pitch):
    pages = write(paper="a6", ruling=ruling).pages
    for page in pages:
        _, tops, _, bottoms = page.rules.boxes.T
        heights = tops[tops == bottoms]
        assert np.diff(heights) == pytest.approx(pitch, abs=0.01)
        assert all(np.abs(heights - line.baseline).min() < 0.01 for line in page.lines)
        assert page.ink.points[:, 0].min() > (page.margin_line or 0)
    assert len(pages) > 1 and " ".join(page.text for page in pages).split() == TEXT.split()


def test_dots_and_the_margin_line_are_printed_but_not_plotted():
    dotted, lined = (write("a", paper="60x40mm", ruling=ruling) for ruling in ("dots", "college"))
    dots = np.asarray(picture_of(dotted).convert("L"))[150:] < 230
    assert cv2.connectedComponents(dots.astype(np.uint8))[0] - 1 == 11 * 4
    red, _, blue = np.asarray(picture_of(lined))[5].T.astype(int)
    assert np.argmax(red - blue) == pytest.approx(9 * 200 / 25.4, abs=1)
    assert lined.encode("gcode")[0].count(b"M3 S1000") == len(Ink.chain([word.ink for word in words_of(lined)]))


@pytest.mark.parametrize("options", [{"ruling": "background"}, {"ruling": "college", "fit": True}])
def test_a_ruling_that_cannot_be_kept_is_refused(options):
    with pytest.raises(OptionError, match="rul"):
        write("a", **options)
