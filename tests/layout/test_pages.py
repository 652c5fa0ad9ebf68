from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PROSE, words_of

import ownhand
from ownhand import write
from ownhand.ink.geometry import resample, slant_of


def lines(text, **options):
    return write(text, seed=1, **options).text.splitlines()


def extent(line):
    points = np.vstack([word.ink.points for word in line.words])
    return points[:, 0].min(), points[:, 0].max()


@given(
    st.text("ajfWy7(.,)-é€ \n\t", min_size=1, max_size=150).filter(str.strip),
    st.sampled_from(list(ownhand.built_in_hands())),
    st.sampled_from(["a6", "40x40mm", "25x200mm"]),
    st.sampled_from([0, 5]),
    st.sampled_from(["left", "center", "right"]),
)
def test_no_ink_leaves_the_page_and_no_character_is_lost(text, hand, paper, margin, align):
    document = write(text, hand, seed=0, paper=paper, margin=margin, align=align)
    written = iter(document.text)  # a tab may change the order of the words, and a split word gains a hyphen
    assert "\t" in text or all(char in written for char in "".join(text.split()))
    assert Counter("".join(text.split())) - Counter(document.text) == Counter()
    assert set(Counter(document.text) - Counter(text)) <= set(" \n-")
    for page in document.pages:
        assert (page.ink.points > 0).all() and (page.ink.points < [page.width, page.height]).all()


def test_every_promised_character_is_written():
    text = "Zoë Quiñones, zq@post.fr, +33, £5 – “olé”…"
    assert lines(text) == [text]


def test_an_unknown_character_stops_with_its_place_or_leaves_a_gap():
    with pytest.raises(ownhand.TextError, match=r"line 2, column 4.*漢"):
        write("one\ntwo漢three")
    assert lines("two漢three 😀", skip_unknown=True) == ["two three"]


def test_text_as_people_type_it():
    assert lines("cafe\u0301\r\nof\u00adfice ﬁne\u200b\ta\u00a0b") == ["café", "office fine a b"]


def test_lines_break_by_unicode():
    assert lines("(see you tomorrow).", hand="neat", paper="45x90mm", margin=5) == ["(see you", "tomorrow)."]
    for width in range(36, 66, 3):
        found = lines("Il dit : « oui » ! Then well-known 10\u00a0km (yes), no?", paper=f"{width}x200mm", margin=2)
        assert not [line for line in found if line[0] in ":!»),?-" or line[-1] in "«(" or line.endswith("10")]


def test_an_overlong_word_breaks_inside_the_margins():
    url = "https://example.org/" + "abcdefghij" * 7
    page = write(url, seed=1, paper="50x200mm", margin=10).pages[0]
    assert page.text.replace("\n", "") == url and page.ink.points[:, 0].max() < 40.01


def test_no_wrap_widens_the_page():
    (page,) = write("word " * 60, seed=1, wrap=False).pages
    assert len(page.lines) == 1 and page.width > page.ink.points[:, 0].max() > 400


def test_blank_lines_and_indents_are_kept():
    first, second, third = write("a\n    a\n\na", seed=1, line_spacing=9).pages[0].lines
    assert (second.baseline - first.baseline, third.baseline - second.baseline) == pytest.approx((9, 18))
    assert extent(second)[0] > extent(first)[0] + 8


def test_baselines_sit_on_the_rules_of_three_pages():
    pages = write("mean men are near an arena " * 230, "brisk", seed=1, ruling="lined").pages
    assert len(pages) >= 3
    for page in pages:
        feet = [np.median([word.ink.points[:, 1].max() for word in line.words]) for line in page.lines]
        assert np.abs(np.array(feet)[:, None] - page.rules.points[:, 1]).min(1).max() < 0.6


@pytest.mark.parametrize(("align", "side", "place"), [("left", 0, 20), ("right", 1, 190)])
def test_alignment(align, side, place):
    assert extent(write("Dear Ada", seed=1, align=align).pages[0].lines[0])[side] == pytest.approx(place, abs=2)


def test_size_spacing_and_slant_are_relative_to_the_writer():
    def ink(**options):
        return write("hold the little hill", "neat", seed=1, **options).pages[0].ink

    def width(**options):
        return np.ptp(ink(**options).points[:, 0])

    assert width(size="5mm") == pytest.approx(2 * width(), rel=0.01)
    assert width(word_spacing=2) - width() == pytest.approx(3 * 1.25 * 2.5, rel=0.2)
    assert width(letter_spacing=1.5) > 1.2 * width()
    assert slant_of(resample(ink(slant=20), 0.2)) - slant_of(resample(ink(), 0.2)) == pytest.approx(0.36, abs=0.06)


def test_the_hand_stays_the_same_down_the_page(cursive):
    words = words_of(write(f"{PROSE} " * 6, cursive, seed=1))
    heights = np.array([np.ptp(word.ink.points[:, 1]) for word in words]).reshape(6, -1).mean(1)
    assert np.ptp(heights) < 0.05 * heights.mean()


def test_markup():
    text = "# Title\n\nsome *odd* one\n\n- " + "item " * 20 + "\n\n2. two\n\n-> mid <-\n\n-> end ->"
    title, body, item, hanging, numbered, middle, end = write(text, "neat", seed=1, markup=True).pages[0].lines
    assert (title.text, body.text, numbered.text) == ("Title", "some odd one", "2. two")
    assert np.ptp(title.words[0].ink.points[:, 1]) > 6
    underline = body.words[1].ink.strokes[-1]
    assert underline[:, 1].min() > body.baseline + 0.3 and np.ptp(underline[:, 0]) > 5
    assert extent(hanging)[0] == pytest.approx(item.words[1].ink.points[:, 0].min(), abs=2)
    assert (np.mean(extent(middle)), extent(end)[1]) == pytest.approx((105, 190), abs=2)


@pytest.mark.parametrize(
    "options",
    [
        {"paper": "a0"},
        {"size": "big"},
        {"size": 90},
        {"margin": 120},
        {"color": "glitter"},
        {"neatness": float("nan")},
        {"box": "1,2,3"},
    ],
)
def test_a_bad_option_is_refused(options):
    with pytest.raises(ownhand.OptionError):
        write("Dear Ada", **options)
