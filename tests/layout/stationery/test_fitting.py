import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PROSE

import ownhand
from ownhand import TextError
from ownhand.api import composing

WORDS = ["jiggly", "Ýf", "of", "(Wolfeschlegelsteinhausen)", "£4.50,", "a", "Quayle", "\n", "\n\n", "tall"]


def write(text, hand="everyday", **options):
    return ownhand.write(text, hand, seed=1, engine="spline", **options)


def bounds(page):
    """The corners of all that the pen leaves, from the curves that are drawn."""
    (drawing,) = page.drawings
    low = np.min([marks.curves.min((0, 1)) - marks.width / 2 for marks in drawing.marks], axis=0)
    high = np.max([marks.curves.max((0, 1)) + marks.width / 2 for marks in drawing.marks], axis=0)
    return low, high


@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=14).map(" ".join).filter(str.strip),
    st.tuples(st.integers(0, 60), st.integers(0, 60), st.integers(20, 90), st.integers(8, 70)),
    st.fixed_dictionaries(
        {
            "hand": st.sampled_from(["elegant", "backhand", "neat"]),
            "size": st.sampled_from([2, 6]),
            "slant": st.sampled_from([0, 30, -30]),
            "pen": st.sampled_from(["ballpoint", "marker"]),
            "align": st.sampled_from(["left", "center", "right"]),
            "valign": st.sampled_from(["top", "middle", "bottom"]),
            "ruling": st.sampled_from(["none", "lined"]),
            "wrap": st.booleans(),
        }
    ),
)
def test_no_ink_leaves_its_box_and_no_character_is_lost(text, box, options):
    try:
        (page,) = write(text, box=box, **options).pages
    except TextError as error:
        assert re.search(r"does not fit.*\d+ mm too (wide|high)", str(error))
        return
    low, high = bounds(page)
    assert (low >= box[:2]).all() and (high <= np.add(box[:2], box[2:])).all()
    assert re.sub(r"[\s-]", "", page.text) == re.sub(r"\s", "", text)


def test_a_card_shrinks_to_one_page_unless_told_not_to():
    card = write(PROSE, paper="postcard", size=5)
    assert len(card.pages) == 1 and 1.3 <= card.shrunk_to < 5
    flowing = write(PROSE, paper="postcard", size=5, fit=False)
    assert len(flowing.pages) > 1 and flowing.shrunk_to is None
    assert len(write(PROSE, paper="a6", size=5).pages) > 1 == len(write(PROSE, paper="a6", size=5, fit=True).pages)


def test_it_shrinks_no_more_than_it_must():
    assert write("Thank you", paper="postcard").shrunk_to is None
    size = write(PROSE, paper="postcard", size=5).shrunk_to
    with pytest.raises(TextError):
        write(PROSE, paper="postcard", size=5, min_size=1.25 * size)


def test_the_words_are_written_only_once(monkeypatch):
    engine, calls = composing.ENGINES["spline"], []
    monkeypatch.setitem(composing.ENGINES, "spline", lambda *arguments: calls.append(1) or engine(*arguments))
    assert write(PROSE, paper="postcard", size=5).shrunk_to and len(calls) == 1


def test_a_refusal_says_how_much_more_room_is_enough():
    with pytest.raises(TextError, match=r"at a size of 1.3 mm.*--min-size") as refusal:
        write(PROSE, box=(10, 10, 50, 15))
    lacking = int(re.search(r"(\d+) mm too high", str(refusal.value))[1])
    assert len(write(PROSE, box=(10, 10, 50, 15 + lacking)).pages) == 1


def test_a_novel_on_a_card_is_refused_before_it_is_written(monkeypatch):
    monkeypatch.setitem(composing.ENGINES, "spline", None)
    with pytest.raises(TextError, match=r"at least \d+ times the room"):
        write("word " * 90_000, paper="postcard")


@pytest.mark.parametrize(
    "options", [{"box": (5, 5, 0, 0)}, {"paper": "postcard", "margin": 80}, {"paper": "dl", "margin": 60}]
)
def test_no_room_is_a_wrong_option(options):
    with pytest.raises(ownhand.OptionError, match="no room"):
        write("Hi", **options)


def test_a_long_name_shrinks_and_is_not_split():
    assert write("Wolfeschlegelsteinhausen", paper="place-card").text == "Wolfeschlegelsteinhausen"


def test_one_line_fits_a_low_box_on_a_form():
    assert write("12 March 2027", "elegant", box=(20, 20, 60, 5)).text == "12 March 2027"


@pytest.mark.parametrize("options", [{"paper": "postcard"}, {"paper": "148x105mm", "valign": "middle"}])
def test_vertical_centring(options):
    low, high = bounds(write("Happy birthday\nto you", **options).pages[0])
    assert low[1] == pytest.approx(105 - high[1], abs=0.3)


def test_centred_writing_stays_on_the_rules():
    (page,) = write("Happy birthday\nto you", paper="postcard", ruling="lined", valign="middle").pages
    assert 35 < page.lines[0].baseline < 60
    assert all(np.abs(page.rules.points[:, 1] - line.baseline).min() < 0.01 for line in page.lines)
