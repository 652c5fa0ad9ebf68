"""Folded cards, and several cards on a sheet."""

import io
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import words_of
from PIL import Image

import ownhand
from ownhand import Document, Ink, OptionError
from ownhand.ink.page import Line, Page, Word
from ownhand.ink.pens import PENS
from ownhand.layout.stationery.imposing import Imposition


def write(text="", **options):
    return ownhand.write(text, seed=1, engine="spline", **options)


@pytest.mark.parametrize(
    ("options", "size", "corner"),
    [
        ({"paper": "a6"}, (210, 148), (105, 0)),
        ({"paper": "a6", "landscape": True}, (148, 210), (0, 105)),
        ({"paper": "a4"}, (297, 210), (148.5, 0)),
        ({"paper": "a4", "landscape": True}, (210, 297), (0, 148.5)),
        ({"paper": "200x100mm", "background": np.full((100, 200), 240, np.uint8)}, (200, 100), (100, 0)),
    ],
)
def test_a_folded_card_has_its_text_inside(options, size, corner):
    (page,) = write("Many happy returns of the day", fold=True, **options).pages
    assert (page.width, page.height) == size
    assert (page.ink.points > np.add(corner, 10)).all()


@pytest.mark.parametrize(
    ("options", "count"),
    [({"paper": "postcard"}, 4), ({"paper": "place-card"}, 10), ({"paper": "a6", "fold": True}, 2)],
)
def test_a_sheet_is_filled_with_cards_that_all_differ(options, count):
    sheet = write("Hi", impose="a4", **options)
    assert len(sheet.pages) == 1 and sorted((sheet.pages[0].width, sheet.pages[0].height)) == [210, 297]
    sizes = [tuple(np.ptp(word.ink.points, axis=0).round(2)) for word in words_of(sheet) if word.text]
    assert len(sizes) == len(set(sizes)) == count


def outline_card(width, height):
    """A page whose only ink is its diagonal."""
    word = Word("card", Ink.of([[(0, 0), (width, height)]]))
    return Page(width, height, (Line("card", (word,), 0),), Ink.of([]), PENS["ballpoint"])


@given(st.integers(40, 200), st.integers(40, 200), st.sampled_from(["a4", "letter"]))
def test_cards_do_not_overlap_and_each_mark_is_on_a_cut(width, height, paper):
    grid = Imposition.of(paper, width, height, None, is_two_sided=False)
    sheet, _ = grid.sheets([outline_card(width, height)] * (grid.count + 1))
    *cards, marks = [line.words[0].ink for line in sheet.lines]
    corners = np.array([card.points for card in cards])
    assert len(cards) == grid.count
    assert (sheet.ink.points >= 0).all() and (sheet.ink.points <= np.add(grid.sheet, 1e-3)).all()
    for one, other in combinations(corners, 2):
        assert (np.minimum(one[1], other[1]) - np.maximum(one[0], other[0])).min() < 1e-3
    for start, end in marks.strokes:
        axis = 0 if start[0] == end[0] else 1
        assert np.abs(corners[..., axis] - start[axis]).min() < 1e-3


def test_each_back_lies_behind_its_front():
    grid = Imposition.of("a4", 85, 55, None, is_two_sided=True)
    fronts, backs = grid.sheets([outline_card(85, 55)] * 6)
    assert len(backs.lines) == 3
    for front, back in zip(fronts.lines, backs.lines):
        (x, y), (back_x, back_y) = front.words[0].ink.points.mean(0), back.words[0].ink.points.mean(0)
        assert (x + back_x, y) == pytest.approx((fronts.width, back_y))


def test_each_card_of_a_sheet_keeps_its_background():
    blue = np.full((50, 100, 3), (0, 0, 255), np.uint8)
    (sheet,) = write("Hi", paper="150x75mm", background=blue, impose="a4").pages
    picture = np.array(Image.open(io.BytesIO(sheet.background)).reduce(8))
    assert (picture[..., 0] < 128).mean() == pytest.approx(3 * 150 * 75 / (210 * 297), abs=0.01)


@pytest.mark.parametrize("paper", ["a4", "a3"])
def test_a_card_as_large_as_the_sheet_is_refused(paper):
    with pytest.raises(OptionError, match="--paper postcard"):
        write("Hi", paper=paper, impose="a4")


def test_documents_are_joined(tmp_path):
    card, envelope = write("Hi 漢", paper="postcard", skip_unknown=True), write("Jo", paper="c6")
    both = card + envelope
    assert (both.text, both.skipped) == ("Hi\nJo", "漢")
    assert [page.width for page in Document.join([both, card]).pages] == [148, 162, 148]
    for wrong in ([], [card, "text"], card):
        with pytest.raises(OptionError):
            Document.join(wrong)
