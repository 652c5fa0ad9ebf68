"""A character is written as itself, written as an equivalent that docs/text.md lists, or refused."""

import io
import sys
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy import ndimage

from ownhand import Hand, Saving, TextError, built_in_hands, make_font, write
from ownhand.engines.model import HandModel
from ownhand.layout.unwritable import unwritable_in
from ownhand.scripts import LATIN
from ownhand.scripts.text import EQUIVALENTS, clean

HAND = Hand.load("neat")
LINE_ENDS = "\n\r\v\f\x85\u2028\u2029"
TRICKY = "12⁄½.e=\u0301\u0338\u200b\u2064\u202e\u2066\x1c\x1f\t \u00a0ﬁ\u212b\u037eŉ"


def written(text, **options):
    return write(text, HAND, engine="spline", seed=1, **options).text


def test_every_code_point_is_kept_or_replaced_by_a_listed_equivalent():
    invisible = []
    for char in map(chr, range(sys.maxunicode + 1)):
        if unicodedata.category(char) in ("Cn", "Co") and not "\U000e0000" <= char <= "\U000e0fff":
            continue
        cleaned = clean(char)
        if not cleaned:
            invisible.append(char)
        elif cleaned != unicodedata.normalize("NFC", char):
            assert cleaned == ("\n" if char in LINE_ENDS else EQUIVALENTS[char])
    assert {unicodedata.category(char) for char in invisible} == {"Cf", "Mn", "Cn"}
    assert not any(map(unicodedata.combining, invisible))


def test_the_manual_lists_every_equivalent():
    manual = (Path(__file__).parents[2] / "docs" / "text.md").read_text("utf-8")
    same_ink = [
        char
        for char in HAND.characters
        for plain in LATIN.plain
        if char != plain
        and HAND.model.spline.forms_of(char)[0].controls is HAND.model.spline.forms_of(plain)[0].controls
    ]
    visible = [char for char, equivalent in EQUIVALENTS.items() if equivalent.strip()]
    assert len(same_ink) > 8 and [char for char in visible + same_ink if char not in manual] == []


@settings(max_examples=150)
@given(st.text(st.characters() | st.sampled_from(TRICKY) | st.sampled_from(HAND.characters), max_size=6))
def test_a_text_is_written_whole_or_all_that_is_missing_is_named(middle):
    text = f"a{middle}b"
    cleaned = clean(text)
    missing = set(cleaned) - set(HAND.characters + " \u00a0\t\n")
    assert clean(cleaned) == cleaned
    if missing:
        with pytest.raises(TextError) as refusal:
            written(text)
        assert all(f"U+{ord(char):04X}" in str(refusal.value) for char in missing)
        assert str(refusal.value).isprintable()
    document = write(text, HAND, engine="spline", skip_unknown=True)
    assert sorted(document.skipped) == sorted(missing)
    assert document.text.split() == "".join(" " if char in missing else char for char in cleaned).split()


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("2½ cups, 1¼ lb, ⅓ ⅞", None),
        ("10⁻³ 5µg H₂O ±2 6÷3 § © ® ™ № 5′ 10″", None),
        ("ışık Đorđe Việt Ștefan", None),
        ("2 13⁄16", "2 ¹³⁄₁₆"),
        ("1\u200b3⁄4 1\u20643⁄4", "1³⁄₄ 1³⁄₄"),
        ("1.5⁄2 a⁄b", None),
        ("\u202a+1 555\u202c \u20660199\u2069\U000e0041", "+1 555 0199"),
        ("5\u212a 3\u212b 20℃", "5K 3Å 20°C"),
        ("1\u205f2\u31643", "1 2 3"),
    ],
)
def test_meaning_is_kept(typed, expected):
    assert written(typed) == (expected or typed)


@pytest.mark.parametrize("markup", [False, True])
@pytest.mark.parametrize(
    "text", ["pay \u202e001", "2\u20623", "a\x1cb", "ab\x1f", "x\u0304", "1≇2", "a\0", "\ud800a", "①"]
)
def test_what_cannot_be_kept_is_refused(text, markup):
    with pytest.raises(TextError, match="cannot write"):
        written(text, markup=markup)


def test_a_long_text_in_another_script_is_skipped_or_counted():
    chinese = "".join(chr(0x4E00 + number % 20_000) for number in range(50_000))
    assert written("hello" + chinese, skip_unknown=True) == "hello"
    with pytest.raises(TextError, match="and 19,940 more"):
        written("hello" + chinese)


def test_a_long_run_of_marks_is_refused():
    with pytest.raises(TextError, match=r"U\+0323"):
        written("x" + "\u0301\u0323" * 200_000)


def test_all_of_latin_extended_a_and_vietnamese_can_be_written():
    assert unwritable_in("".join(map(chr, [*range(0xC0, 0x180), *range(0x1EA0, 0x1EFA)])), HAND.characters) == ""


@pytest.mark.parametrize("name", built_in_hands())
def test_small_characters_are_small_and_in_their_place(name):
    def heights(char):
        y = Hand.load(name).model.spline.forms_of(char)[0].ink.points[:, 1]
        return -y.max(), -y.min()

    (_, top), (raised_foot, _), (lowered_foot, lowered_top) = heights("2"), heights("²"), heights("₂")
    assert raised_foot > 0.45 * top and lowered_foot < -0.2 and lowered_top < 0.5 * top
    assert heights("ı")[1] < heights("i")[1] - 0.1
    assert heights("⁻")[0] > heights("-")[1] + 0.3


@pytest.mark.parametrize("name", built_in_hands())
@pytest.mark.parametrize("char", "„“«»")
def test_a_double_mark_is_two_marks(name, char):
    (png,) = write(char, name, engine="spline", seed=1, paper="20x20mm", pen="gel", pen_width=0.29).encode(
        "png", Saving(300)
    )
    assert ndimage.label(np.asarray(Image.open(io.BytesIO(png)).convert("L")) < 200, np.ones((3, 3)))[1] == 2


@pytest.mark.parametrize("lift", [-3, 5])
def test_a_mark_far_from_the_line_can_be_written(lift):
    model = HAND.model.spline
    forms = [form.at(form.controls.points + np.array([0, lift])) if form.char == '"' else form for form in model.forms]
    hand = replace(HAND, model=HandModel(replace(model, forms=forms), HAND.model.neural))
    assert np.isfinite(write('"hello"', hand, engine="spline", seed=1).pages[0].ink.points).all()
    assert b"nan" not in make_font(hand).encode("svg")
