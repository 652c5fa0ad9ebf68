"""Each page is read as pen ink and as a picture."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PROSE, likeness, picture_of
from PIL import Image, ImageDraw, ImageFont

import ownhand
from ownhand.ink import Ink
from ownhand.ink.raster import rasterise
from ownhand.ink.rows import turning
from ownhand.reading.ctc import CtcOutput
from ownhand.reading.dates import with_slashes
from ownhand.reading.decode import Decoded
from ownhand.reading.structure.regions import regions_of
from ownhand.reading.structure.words import Phrase, Word

PITCH = 9  # millimetres
PIXELS = 7  # to a millimetre
HAND = "neat"


def column(text, x, y, scale=1.0, pitch=PITCH, slant=0):
    """Lines of writing, the first of which starts at that point of its baseline."""
    inks = []
    for row, line in enumerate(text.split("\n")):
        if line:
            (written,) = ownhand.write(line.strip(), HAND, seed=row, paper="400x60mm", slant=slant).pages[0].lines
            ink = Ink.chain([word.ink for word in written.words])
            start = np.array([x + 3 * (len(line) - len(line.lstrip())), y + pitch * row])
            inks.append(Ink.of([(s - [ink.points[:, 0].min(), written.baseline]) * scale + start for s in ink.strokes]))
    return Ink.chain(inks)


def drawn(*strokes):
    return Ink.of([np.array(stroke, float) for stroke in strokes])


def picture(ink):
    width, height = (PIXELS * (ink.points.max(0) + 15)).astype(int)
    return 255 - cv2.GaussianBlur(rasterise(ink.at(ink.points * PIXELS), height, width, 2), (0, 0), 0.6)


@pytest.fixture(params=["pen", "picture"])
def read(request):
    def reading_of(*parts):
        ink = Ink.chain(parts)
        return ownhand.read(ink if request.param == "pen" else picture(ink))

    return reading_of


def outline(reading):
    """The kind, level and marker of each block."""
    return [(block.kind, block.level, block.marker) for block in reading.pages[0].blocks]


def test_headings_lists_and_indents(read):
    body = "1. buy the tickets\n2. pack the bags\n    - warm socks\n    - a good book\n3. water the plants"
    reading = read(
        column("Summer Holiday", 15, 20, scale=1.6),
        column("Before we leave\n" + body, 15, 36),
        drawn([(14, 38), (70, 38.3)]),
    )
    items = [(0, "1."), (0, "2."), (1, "-"), (1, "-"), (0, "3.")]
    assert outline(reading) == [("heading", 0, ""), ("heading", 1, ""), *(("item", *item) for item in items)]


def test_paragraphs_flow_and_verse_keeps_its_lines(read):
    prose = "we walked down to the harbour every\nmorning and watched all of the boats\ncome home again."
    verse = "The moon is very bright\nThe stars are out tonight\nGood night"
    (page,) = read(column(f"{prose}\n\n{verse}", 15, 20)).pages
    assert [len(page.unwrapped(block)) for block in page.blocks] == [1, 3]


def test_bullets_and_boxes_are_no_letters(read):
    def box(y):
        return [(15, y - 4), (19, y - 4), (19, y), (15, y), (15, y - 4)]

    def ring(y):
        angles = np.linspace(0, 2 * np.pi, 20)
        return np.c_[17 + 0.7 * np.cos(angles), y - 1.5 + 0.7 * np.sin(angles)]

    lines = "wash the car\nfeed the horses\nmend the fence\n\nfresh bread\ngreen apples\nbrown sugar"
    marks = drawn(box(20), box(29), [(16, 27), (17, 28.3), (20.5, 23.5)], box(38), ring(56), ring(65), ring(74))
    reading = read(column(lines, 23, 20), marks)
    assert [marker for _, _, marker in outline(reading)] == ["[ ]", "[x]", "[ ]", "-", "-", "-"]
    assert [len(line.words) for line in reading.pages[0].lines] == [3, 3, 3, 2, 2, 2]


def test_quantities_and_initials_make_no_list(read):
    reading = read(column("2 eggs\n1 cup of milk\n3 apples\n\nJ. Smith came today\n12. March was cold", 15, 20))
    assert {kind for kind, _, _ in outline(reading)} == {"paragraph"}


@pytest.mark.parametrize("marker", ["", "- "])
def test_lists_side_by_side_are_read_one_after_the_other(read, marker):
    first, second = ["bread", "apples", "butter", "cheese", "honey"], ["soap", "candles", "string"]
    lists = ["\n".join(marker + word for word in words) for words in (first, second)]
    reading = read(
        column("These are the things that we need", 15, 20), column(lists[0], 15, 32), column(lists[1], 65, 32)
    )
    assert (
        likeness(reading.text.replace("- ", ""), " ".join(["These are the things that we need", *first, *second]))
        > 0.96
    )
    assert len(reading.text.splitlines()) == 9


def test_a_table_keeps_its_rows_and_its_empty_cell(read):
    columns = ["Fruit\nred apples\npears\nsweet plums", "Number\n12\n\n30", "Price\n4.50\n2.25\n6.80"]
    parts = [column(text, x, 35) for text, x in zip(columns, (15, 70, 110))]
    (page,) = read(column("This is what we sold at the market on Friday", 15, 20), *parts).pages
    _, table = page.blocks
    assert [list(map(len, row)) for row in page.cells(table)] == [[1, 1, 1], [2, 1, 1], [1, 0, 1], [2, 1, 1]]
    assert page.has_header(table)


@pytest.mark.parametrize(("is_pen", "angle"), [(True, 0), (False, 0), (False, -0.5), (False, 1.57), (False, -1.57)])
def test_a_side_note_is_kept_apart(is_pen, angle):
    text = "we walked down to the harbour\nevery morning and watched the\nboats come home from the sea\n"
    text += "and my brother kept a journal\nof their names in his pocket"
    body = column(text, 15, 20)
    note = column("ask about\nthe others", 0, 0, scale=0.7, pitch=6)
    ink = Ink.chain([body, note.at(note.points @ turning(-angle) + [body.points[:, 0].max() + 16, 37])])
    (page,) = ownhand.read(ink if is_pen else picture(ink)).pages
    assert [block.kind for block in page.blocks] == ["paragraph", "note"]
    assert likeness(page.text, text + " ask about the others") > 0.95


@pytest.mark.parametrize("hand", ["airy", "hasty"])
def test_running_text_is_one_paragraph(hand):
    (page,) = ownhand.read(picture_of(ownhand.write(PROSE, hand, seed=3, paper="a5"))).pages
    assert [len(page.unwrapped(block)) for block in page.blocks] == [1]


def test_a_forms_print_is_no_heading_or_list():
    """The answers lean a little. A hand as upright and even as type is not told from it."""
    answers = column("the little horse ran away\n\nwe found him by the river\n\n\n", 20, 45, slant=12)
    form = Image.fromarray(picture(answers))
    draw = ImageDraw.Draw(form)
    draw.text((200, 30), "INCIDENT REPORT", 0, ImageFont.load_default(64))
    for y, label in ((230, "1. Tell us all that happened"), (355, "2. Explain how it finished")):
        draw.text((100, y), label, 0, ImageFont.load_default(34))
    reading = ownhand.read(form)
    assert len(reading.text.splitlines()) == 5 and {kind for kind, _, _ in outline(reading)} == {"paragraph"}


def test_a_spiral_binding_is_not_read():
    text = "bring the garden chairs\nand seven plates on Friday\nwhen you visit our mother\nin the little house"
    angles = np.linspace(0.4, 2 * np.pi - 0.4, 30)
    rings = [np.c_[8 - 4 * np.cos(angles), y + 1.6 * np.sin(angles)] for y in np.arange(6, 60, 6.0)]
    assert likeness(ownhand.read(picture(Ink.chain([column(text, 26, 20), drawn(*rings)]))).text, text) > 0.98


@pytest.mark.parametrize(
    ("text", "slash", "expected"),
    [
        ("23101/13", 1e-3, "23/01/13"),
        ("4110112", 0.2, "4/10/12"),
        ("4110112", 1e-4, "4110112"),
        ("9919112", 0.2, "9919112"),
    ],
)
def test_a_date_gets_the_slashes_that_its_ink_allows(text, slash, expected):
    alphabet = "\0 /0123456789"
    scores = np.full((2 * len(text), len(alphabet)), 1e-9)
    scores[1::2, 0] = scores[np.arange(0, len(scores), 2), [alphabet.index(char) for char in text]] = 1
    scores[scores[:, alphabet.index("1")] == 1, alphabet.index("/")] = slash
    line = CtcOutput(np.log(scores), 1 / len(scores), alphabet)
    assert with_slashes(Decoded(text, 0.5, 0, 1), line).text == expected


SPACES_AND_WORDS = st.lists(
    st.tuples(st.sampled_from([0.3, 1, 4]), st.sampled_from(["-", "12", "a)", "word"])), min_size=1, max_size=5
)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 16), SPACES_AND_WORDS), min_size=1, max_size=25))
def test_every_word_is_in_one_region(places):
    lines = []
    for line, (start, row, spaced) in enumerate(places):
        words = [Word("", 1, line, -1, np.zeros((4, 2)), 0, 7.0 * start, 0.7 * row, 1, False, np.array([1, 0]))]
        for index, (space, text) in enumerate(spaced):
            left = words[-1].right + space
            words.append(replace(words[-1], text=text, index=index, left=left, right=left + len(text) / 2))
        lines.append(Phrase(tuple(words[1:])))
    found = [word for region in regions_of(lines) for row in region.rows for word in row.words]
    assert sorted(map(id, found)) == sorted(id(word) for line in lines for word in line.words)
