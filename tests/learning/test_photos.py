"""What a photo adds to learning: the sheet, the pen, and things that must not be learned."""

import string
from dataclasses import replace

import cv2
import numpy as np
import pytest
from making import PROSE, joined_share, likeness, picture_of, saved
from PIL import Image, ImageDraw, ImageFilter, ImageFont

import ownhand
from ownhand.formats.samples import pages_of
from ownhand.hand.report import prompts_for
from ownhand.scripts.text import letters_of
from ownhand.vision import sheet

WANTED = string.ascii_letters + string.digits


def test_the_sheet_covers_every_letter():
    text = " ".join(sheet.SENTENCES)
    assert set(WANTED + ".,!?'-:()") <= set(text) and min(map(text.count, string.ascii_lowercase)) >= 3


@pytest.mark.parametrize(("paper", "angle"), [("a4", 160), ("letter", 75)])
def test_a_photo_of_the_sheet_needs_no_transcript_and_gives_the_true_size(paper, angle):
    blank = next(pages_of(ownhand.sheet(paper)))
    width, height = np.array(blank.pixels.shape[1::-1]) * 25.4 / blank.dpi
    first = (height - sheet.HEIGHT) / 2 + sheet.FIRST_PROMPT + sheet.PROMPT_TO_RULE
    box = 18, first - 7, width - 22, height - first
    options = {"size": 2.7, "line_spacing": sheet.PITCH, "box": box, "background": ownhand.sheet(paper)}
    filled = picture_of(ownhand.write("\n".join(sheet.SENTENCES), "school", seed=1, **options))
    pixels = np.asarray(filled.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=(90, 60, 40)))
    tilt = np.array([[1, 0.05, 0], [0, 1, 0], [3e-5, 4e-5, 1]])
    hand = ownhand.learn(Image.fromarray(cv2.warpPerspective(pixels, tilt, pixels.shape[1::-1])))
    assert [letters_of(sample.text) for sample in hand.samples] == list(map(letters_of, sheet.SENTENCES))
    assert sum(map(hand.owns, WANTED)) > 54 and hand.model.metrics.x_height_mm == pytest.approx(2.7, abs=0.3)


def test_a_plain_alphabet():
    rows = ["abcdefghijklm", "nopqrstuvwxyz", "ABCDEFGHIJKLM", "NOPQRSTUVWXYZ", "0123456789"]
    hand = ownhand.learn(
        picture_of(ownhand.write("\n\n".join(map(" ".join, rows)), "neat", seed=1, paper="a5", size=3))
    )
    assert likeness(" ".join(letters_of(sample.text) for sample in hand.samples), " ".join(rows)) > 0.97
    assert sum(map(hand.owns, WANTED)) > 50 and joined_share(ownhand.write(PROSE, hand, seed=1)) == 0


@pytest.mark.parametrize("angle", [0, 6])
def test_a_form_with_a_box_for_each_character(angle):
    form = Image.new("RGB", (1500, 1900), "white")
    for at, char in enumerate(string.ascii_uppercase + string.ascii_lowercase):
        left, top = 60 + at % 7 * 200, 60 + at // 7 * 220
        form.paste(
            picture_of(ownhand.write(char, "neat", seed=1, size=4, paper="19x19mm", margin=2.5)), (left + 25, top + 10)
        )
        ImageDraw.Draw(form).rectangle((left, top, left + 160, top + 160), outline="black", width=3)
    hand = ownhand.learn(form.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white"))
    assert sum(map(hand.owns, string.ascii_letters)) > 40


def test_the_hand_keeps_its_pen_unless_told_otherwise():
    document = ownhand.write(PROSE[:150], "neat", seed=1, paper="a5", pen="marker", color="#a01414", size=3.2)
    hand = ownhand.learn(saved(picture_of(document), "PNG", dpi=(200, 200)))
    true, pen = document.pages[0].pen, ownhand.write("a", hand).pages[0].pen
    assert np.abs(np.subtract(pen.colour, true.colour)).max() < 30
    assert pen.width == pytest.approx(true.width, rel=0.2)
    assert hand.model.metrics.x_height_mm == pytest.approx(3.2, rel=0.15)
    assert ownhand.write("a", hand, color="black").pages[0].pen == replace(pen, colour=(0, 0, 0))


def printed(text, size):
    image = Image.new("RGB", size, "white")
    ImageDraw.Draw(image).text((60, 20), text, "black", ImageFont.load_default(40), spacing=25)
    return image


def test_print_drawings_and_crossings_out_are_not_learned(note):
    _, image = note
    page = Image.fromarray(np.vstack([printed("Customer services notice and terms", (image.width, 100)), image]))
    left, top, right, bottom = ownhand.read(page).pages[0].lines[2].words[2].box
    draw = ImageDraw.Draw(page)
    draw.line(
        [(x, (top + 12, bottom - 12)[at % 2]) for at, x in enumerate(np.linspace(left, right, 22))], (24, 42, 122), 3
    )
    draw.ellipse((500, 420, 620, 540), outline="black", width=3)
    hand = ownhand.learn(page)
    learned = [hand.samples[form.line].text for form in hand.model.spline.forms if form.own]
    assert len(set(learned)) == 3 and "services" not in "".join(learned) and not hand.owns("p")


def test_a_printed_page_is_refused():
    with pytest.raises(ownhand.SampleError, match="printed"):
        ownhand.learn(printed("Customer services notice and terms\nare shown on the reverse as ever", (900, 300)))


@pytest.mark.parametrize(
    "spoil", [lambda image: image.reduce(6), lambda image: image.filter(ImageFilter.GaussianBlur(6))]
)
def test_a_poor_photo_is_refused_with_advice(note, spoil):
    with pytest.raises(ownhand.SampleError, match=r"closer|sharp"):
        ownhand.learn(spoil(note[1]))


def test_the_report_tells_what_to_write_next(cursive):
    assert set(WANTED) <= set("".join(prompts_for(WANTED)))
    assert "Dropped:" in ownhand.describe(cursive) and "Zurich" in ownhand.describe(cursive)
