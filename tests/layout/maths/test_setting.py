"""Where the parts of a formula stand."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from ownhand import Hand
from ownhand.engines.mixes import by_spline
from ownhand.engines.words import WordOptions
from ownhand.layout.maths import parse_formula, set_formula, vocabulary

LEAST_CLEARANCE = 0.1  # x-heights between the centre lines of two parts
ROUNDING = 1e-3

hand_called = cache(Hand.load)


@cache
def written(hand, text):
    return by_spline(hand_called(hand).model, [text], WordOptions(np.random.default_rng(0)))[0]


def box_of(latex, display=True, hand="neat", seed=0, slant=0.0, looseness=0.75):
    formula = parse_formula(latex, display, hand_called(hand).characters)
    words = [written(hand, text) for text in formula.texts]
    return set_formula(formula, words, np.random.default_rng(seed), slant, looseness)


def extents(box):
    """The left, top, right and bottom of each part."""
    return [(*part.points.min(0), *part.points.max(0)) for part in box.parts]


def middle(part):
    return (part.points[:, 0].min() + part.points[:, 0].max()) / 2


SYMBOLS = [
    *"afgjltxzFQ127+-=,.()[]|/!",
    *r"\pi \beta \times \cdot \le \infty \sin \lim \sum \int \iint \oint \, \! \{ \big( \text{if} {f'} {}".split(),
]
TEMPLATES = [
    *(mark + "{@}" for mark in vocabulary.MARKS),
    *r"\frac{@}{@} \binom{@}{@} \sqrt{@} \sqrt[{@}]{@} {@}^{@} {@}_{@} {@}_{@}^{@} \overset{@}{@} \mathbf{@}".split()
    * 3,
    r"\sum_{@}^{@}",
    r"\int_{@}^{@}",
    r"\left(@\middle|@\right\}",
    r"\begin{bmatrix}@&@\\{}@&@\end{bmatrix}",
    r"\begin{cases}@&@\\{}@\end{cases}",
    r"\begin{aligned}@&@\\&@\end{aligned}",
    r"\begin{array}{|l|r|}\hline @&@\\\hline @\\\hline\end{array}",
]


@st.composite
def formulas(draw, depth=3):
    items = []
    for _ in range(draw(st.integers(1, 3))):
        if depth and draw(st.booleans()):
            first, *rest = draw(st.sampled_from(TEMPLATES)).split("@")
            items.append(first + "".join(f" {draw(formulas(depth - 1))} {after}" for after in rest))
        else:
            items.append(draw(st.sampled_from(SYMBOLS)))
    return " ".join(items)


def shape_of(part):
    return shapely.MultiLineString([np.vstack([stroke, stroke[-1:]]) for stroke in part.strokes])


@settings(max_examples=120)
@given(
    formulas(),
    st.booleans(),
    st.sampled_from(["neat", "school"]),
    st.integers(0, 999),
    st.floats(-0.4, 0.8),
    st.sampled_from([0.25, 1.25]),
)
def test_parts_keep_clear_of_each_other_and_inside_the_box(latex, display, hand, seed, slant, looseness):
    box = box_of("a " + latex, display, hand, seed, slant, looseness)
    points = box.ink.points
    assert (points.min(0) >= np.array([0, -box.ascent]) - ROUNDING).all()
    assert (points.max(0) <= np.array([box.width, box.descent]) + ROUNDING).all()
    for one, other in combinations(map(shape_of, box.parts), 2):
        assert one.distance(other) > LEAST_CLEARANCE


def test_a_numerator_stays_over_its_denominator_in_a_slanted_hand():
    numerator, bar, denominator = box_of(r"\frac{1}{2}", slant=0.7).parts
    assert numerator.points[:, 1].max() < bar.points[:, 1].min()
    assert bar.points[:, 1].max() < denominator.points[:, 1].min()
    assert middle(numerator) == pytest.approx(middle(denominator), abs=0.3)


def test_a_power_is_raised_and_an_index_lowered():
    base, index, power = extents(box_of("a_n^n"))
    assert power[3] < base[1] + 0.2
    assert index[3] > base[3] + 0.2


@pytest.mark.parametrize("operator", [r"\sum", r"\lim"])
def test_limits_stand_under_an_operator_only_in_display_maths(operator):
    sign, limit = extents(box_of(operator + "_n"))
    assert limit[1] > sign[3]
    sign, limit = extents(box_of(operator + "_n", display=False))
    assert limit[0] > (sign[0] + sign[2]) / 2
    assert limit[1] < sign[3]


def test_brackets_reach_past_what_they_hold():
    opening, *inside, closing = extents(box_of(r"\begin{pmatrix} a \\ \frac bc \\ g \end{pmatrix}"))
    for bracket in (opening, closing):
        assert bracket[1] < min(part[1] for part in inside)
        assert bracket[3] > max(part[3] for part in inside)


def test_aligned_equations_line_up_at_their_ampersands():
    box = box_of(r"a + b &= c \\ &= d")
    assert middle(box.parts[3]) == pytest.approx(middle(box.parts[5]), abs=0.6)


def test_a_z_is_barred_and_a_bold_letter_is_gone_over():
    assert len(box_of("z").ink) == len(written("neat", "z").ink) + 1
    assert len(box_of(r"\mathbf{F}").ink) == 2 * len(box_of("F").ink)


def test_a_formula_breaks_after_operators_outside_brackets():
    box = box_of("a = (b + c) - d")
    stretches = box.split_at_breaks()
    assert [len(stretch.parts) for stretch in stretches] == [2, 6, 1]
    assert sum(stretch.width for stretch in stretches) == pytest.approx(box.width, abs=ROUNDING)


def test_the_seed_alone_decides_the_unevenness():
    first, again, other = (box_of(r"\sqrt{a}", seed=seed).parts[0].points for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


def test_the_deepest_formula_is_set():
    latex = r"((((\frac{a}{" * 19 + "b" + "}))))" * 19
    assert len(box_of(latex).parts) == 19 * 10 + 1
