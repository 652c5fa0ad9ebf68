from functools import partial

import numpy as np
import pytest

from ownhand import Hand, OptionError
from ownhand.engines.mixes import by_spline
from ownhand.engines.words import WordOptions
from ownhand.layout.blocks.plain import plain
from ownhand.layout.blocks.written import WrittenText
from ownhand.layout.options import WriteOptions
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.pages import extent_of, pages_of
from ownhand.layout.rows import with_jitter

ADDRESS = "Ada Byron\n12 St James's Square\nLondon"


def write_pieces(model, texts):
    rng = np.random.default_rng(0)
    return with_jitter(by_spline(model, texts, WordOptions(rng)), rng)


@pytest.fixture(scope="module")
def model():
    return Hand.given("neat").model


def box(model, width, height):
    return PageSetup.of(WriteOptions.checked({"box": (10, 10, width, height)}), model, 300, 300)


def test_a_box_of_the_measured_height_holds_the_text_and_a_lower_one_does_not(model):
    text = WrittenText.of(plain(ADDRESS), partial(write_pieces, model))
    needed = extent_of(text, box(model, 40, 1))
    assert not needed.fits and needed.width <= 40
    assert extent_of(text, box(model, 40, needed.height)).fits
    assert len(pages_of(text, box(model, 40, needed.height), 0)) == 1
    assert len(pages_of(text, box(model, 40, needed.height - 1), 0)) == 2


def test_unbroken_lines_stay_whole_or_are_refused(model):
    text = WrittenText.of(plain(ADDRESS), partial(write_pieces, model), unbroken=True)
    needed = extent_of(text, box(model, 30, 100))
    assert not needed.fits
    assert pages_of(text, box(model, needed.width, 100), 0)[0].text == ADDRESS
    with pytest.raises(OptionError, match="must stay whole"):
        pages_of(text, box(model, 30, 100), 0)


def test_a_split_word_is_reported(model):
    text = WrittenText.of(plain("Congratulations"), partial(write_pieces, model))
    assert [extent_of(text, box(model, width, 100)).splits_word for width in (20, 100)] == [True, False]
