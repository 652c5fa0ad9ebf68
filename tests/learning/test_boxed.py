"""Teaching characters with the sheet of boxes."""

import io
from dataclasses import replace

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st
from making import saved, words_of
from PIL import Image, ImageDraw, ImageFilter

import ownhand
from ownhand.engines.spline.forms.penning import in_hands_proportions
from ownhand.formats.samples import pages_of
from ownhand.scripts.repertoire import can_be_taught
from ownhand.scripts.text import clean
from ownhand.vision import character_sheet as boxes
from ownhand.vision import sheet

# Strokes in x-heights, with y downward from the baseline. None is the usual shape of its character.
SHAPES = {
    "α": [[(0, 0), (0.5, -1), (1, 0), (0, 0)]],
    "→": [[(0, -0.6), (2.4, -0.6)]],
    "山": [[(0, -1.2), (0, 0), (1.6, 0), (1.6, -1.2)], [(0.8, -1.9), (0.8, 0)]],
    "\U0001f642": [[(0, -0.5), (0.6, 0), (1.2, -0.5)], [(0.2, -1.4), (0.22, -1.3)], [(1, -1.4), (1.02, -1.3)]],
}
SCRIBBLE = [[(0.25 * step, -2 * (step % 2)) for step in range(9)], [(0, -1), (2, -1)]]


def filled(rows, paper="a4"):
    """A picture of the sheet for the characters of `rows`, with the given strokes in each of their boxes."""
    blank = next(pages_of(ownhand.sheet(paper, characters="".join(rows))))
    picture = Image.fromarray(blank.pixels).convert("RGB")
    per_mm = blank.dpi / 25.4
    origin = (np.array(picture.size) / per_mm - [sheet.WIDTH, sheet.HEIGHT]) / 2
    pen = ImageDraw.Draw(picture)
    for index, samples in enumerate(rows.values()):
        for box, strokes in enumerate(samples, start=1):
            foot = origin + boxes.box_corner(index, box) + [3.5, boxes.BASELINE]
            for stroke in strokes:
                points = (foot + boxes.X_HEIGHT * np.array(stroke)) * per_mm
                pen.line(list(map(tuple, points)), (30, 40, 120), round(0.45 * per_mm), "curve")
    return picture


@pytest.fixture(scope="module")
def photo():
    rows = {char: [strokes] * 4 for char, strokes in SHAPES.items()}
    rows["山"] = [SHAPES["山"], SCRIBBLE, [], SHAPES["山"]]
    rows["♞"] = []
    turned = filled(rows, "letter").rotate(186, Image.Resampling.BICUBIC, expand=True, fillcolor=(120, 110, 100))
    return saved(turned.filter(ImageFilter.GaussianBlur(0.8)), "JPEG", quality=70)


@pytest.fixture(scope="module")
def taught(photo, cursive):
    return ownhand.learn(photo, add_to=cursive)


def test_each_box_gives_a_form_but_slips_and_empty_boxes_do_not(taught):
    counts = {char: len(taught.model.spline.forms_of(char)) for char in [*SHAPES, "♞"]}
    assert counts == {"α": 4, "→": 4, "山": 2, "\U0001f642": 4, "♞": 0}
    assert all(map(taught.owns, SHAPES)) and "山" in taught.characters and "♞" not in taught.characters


@pytest.mark.parametrize("char", SHAPES)
def test_a_form_has_the_shape_that_was_written(taught, char):
    model = taught.model.spline
    drawn = in_hands_proportions(np.vstack(SHAPES[char]), char, False, replace(model.proportions, width=1))
    form = model.forms_of(char)[0]
    x, y = form.ink.points.T
    size = np.ptp(np.c_[x - model.metrics.slant * y, y], axis=0)
    assert size == pytest.approx(np.ptp(drawn, axis=0), rel=0.25, abs=0.15)
    assert y.max() == pytest.approx(drawn[:, 1].max(), abs=0.2)


def test_the_rest_of_the_hand_is_unchanged(taught, cursive):
    assert taught.model.metrics == cursive.model.metrics and taught.words == cursive.words
    before, after = (ownhand.write("the harbour", hand, seed=1).pages[0].ink for hand in (cursive, taught))
    assert np.array_equal(before.points, after.points)


@pytest.mark.parametrize("engine", ["spline", "neural"])
def test_both_engines_write_a_taught_character(taught, engine):
    arrow, mountain = words_of(ownhand.write("→ a山b", taught, engine=engine, seed=1))
    assert len(arrow.ink) == 1 and mountain.text == "a山b"


def test_taught_characters_outlast_saving_and_can_be_dropped(taught, tmp_path):
    taught.save(tmp_path / "a.hand")
    loaded = ownhand.Hand.load(tmp_path / "a.hand")
    form = loaded.model.spline.forms_of("山")[0]
    fewer = ownhand.drop_letter(loaded, loaded.samples[form.line].key, form.letter)
    assert len(fewer.model.spline.forms_of("山")) == 1


def test_the_sheet_alone_makes_a_hand_and_its_font(photo):
    hand = ownhand.learn(photo)
    assert ownhand.write("Go → 山", hand).text == "Go → 山" and "0 words" in ownhand.describe(hand)
    assert set(map(ord, SHAPES)) <= set(TTFont(io.BytesIO(ownhand.make_font(hand).encode("ttf"))).getBestCmap())
    with pytest.raises(ownhand.SampleError, match="running text"):
        ownhand.compare(photo, ["neat"])


def test_a_blank_sheet_and_a_spoiled_code_are_refused():
    with pytest.raises(ownhand.SampleError, match=r"no .*writing"):
        ownhand.learn(ownhand.sheet(characters="αβ"))
    picture = filled({"α": [SHAPES["α"]]})
    ImageDraw.Draw(picture).rectangle([0.7 * picture.width, 0, 0.85 * picture.width, 0.17 * picture.height], "white")
    with pytest.raises(ownhand.SampleError, match="square code"):
        ownhand.learn(picture)


@settings(max_examples=6)
@given(
    st.lists(st.characters().filter(lambda c: can_be_taught(c) and clean(c) == c), min_size=1, max_size=20, unique=True)
)
def test_a_page_tells_which_characters_it_holds(chars):
    flat = sheet.sheet_in(next(pages_of(ownhand.sheet(characters=" ".join(chars)))))
    assert boxes.characters_on(flat.pixels) == "".join(chars)


@pytest.mark.parametrize(
    ("characters", "cause"),
    [
        (" ", "not 0"),
        ("x\u0304", "U.0304"),
        ("aש", "ש"),
        ("\0", "U.0000"),
        ("".join(map(chr, range(0x4E00, 0x5200))), "1,024"),
    ],
    ids=range(5),
)
def test_what_cannot_be_taught_is_refused(characters, cause):
    with pytest.raises(ownhand.OptionError, match=cause):
        ownhand.sheet(characters=characters)


def test_the_command_makes_a_page_for_each_twenty_characters(command):
    assert command("sheet", "--characters", "αβγδεζηθικλμνξοπρστυφχψω αβγ", "-o", "a.pdf")[0] == 0
    assert len(list(pages_of("a.pdf"))) == 2
