import inspect
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from PIL import Image

import ownhand
from ownhand import OptionError, write

HAND = ownhand.Hand.load("neat")
NAN = float("nan")
NEVER_RIGHT = [object(), NAN, float("inf"), -(10**400), 1j, {}, {1, 2}, (None,), [[1, 2], [3]], Decimal(1), np.zeros(9)]
SOMETIMES_RIGHT = [
    None,
    True,
    0,
    1,
    2.5,
    Fraction(1, 2),
    np.float32(1),
    "",
    "a\0",
    "\ud800",
    b"a",
    (),
    [],
    (1, 2),
    (0,) * 4,
]
ARGUMENTS = list(inspect.signature(write).parameters)


def written(**arguments):
    return write(**{"text": "Jo", "hand": HAND, "engine": "spline", "seed": 1} | arguments)


@pytest.mark.parametrize("paper", [(100, 50), [100.0, "5cm"], np.array([100, 50])])
def test_paper_is_a_width_and_a_height(paper):
    assert written(paper=paper).encode("svg") == written(paper="100x50mm").encode("svg")


@pytest.mark.parametrize("color", [(0, 0, 90), [0, 0, 90], np.array([0, 0, 90], np.uint8)])
def test_colour_is_red_green_and_blue(color):
    assert written(color=color).encode("svg") == written(color="#00005a").encode("svg")


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_wrong_type_is_an_option_error(name):
    for value in NEVER_RIGHT:
        with pytest.raises(OptionError):
            written(**{name: value})


@pytest.mark.parametrize("name", ARGUMENTS)
def test_an_odd_value_is_written_or_refused(name):
    for value in SOMETIMES_RIGHT:
        try:
            assert written(**{name: value}).encode("svg")[0].endswith(b"</svg>\n")
        except ownhand.OwnhandError as error:
            assert "\n" not in str(error)


@pytest.mark.parametrize(
    "arguments",
    [
        {"size": True},
        {"seed": True},
        {"seed": 1.5},
        {"seed": "1"},
        {"wrap": "no"},
        {"text": None},
        {"text": b"Jo"},
        {"hand": None},
        {"neatness": "1"},
        {"color": (0, 0, 256)},
        {"color": (0, 0, 0.5)},
        {"paper": (100, NAN)},
        {"box": (1, 2, 3, None)},
        {"background": ()},
        {"background": ("a.png", "b.png")},
    ],
    ids=str,
)
def test_a_near_miss_is_an_option_error(arguments):
    with pytest.raises(OptionError):
        written(**arguments)


def test_a_photo_is_as_long_as_a_paper_given_by_its_sides():
    (page,) = written(background=Image.new("RGB", (400, 200), "white"), paper=(100, 50)).pages
    assert (page.width, page.height) == (100, 50)


def test_the_hand_that_wrote_a_document_is_among_its_inputs(tmp_path):
    HAND.save(path := tmp_path / "me.hand")
    assert written(hand=path).inputs == (path,)


def test_a_hand_is_shown_by_its_name():
    assert ownhand.measure("neat") == ownhand.measure(HAND)
    with pytest.raises(OptionError):
        ownhand.describe(None)
