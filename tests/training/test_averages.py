"""No form in the bank, and no built-in hand, is one person's ink."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import ownhand
from ownhand import Ink
from ownhand.ink.gabor import LETTER_STEP
from ownhand.ink.geometry import resample
from ownhand.letters.extraction import Letter
from ownhand.training.bank.averaging import LEAST_WRITERS, WrittenLetter, clusters_of
from ownhand.training.hands.blending import BLENDED, Traits, blend, choose_groups, traits_of

HANDS = list(ownhand.built_in_hands())
ROUND, POINTED = "round", "pointed"


def letters_u(shape, writers, each, rng):
    along = np.linspace(-1, 1, 30)
    depth = 1 - np.abs(along) ** (6 if shape == ROUND else 1)
    samples = []
    for writer in writers:
        for _ in range(each):
            points = np.c_[(along + 1) / 2, depth - 1] * rng.normal(1, 0.02, 2)
            samples.append(WrittenLetter(writer, Letter("u", resample(Ink.of([points]), LETTER_STEP))))
    return samples


def shapes_in(clusters):
    """A round `u` is near its foot for much of its width."""
    return {ROUND if (cluster.form.ink.points[:, 1] > -0.15).mean() > 0.23 else POINTED for cluster in clusters}


@pytest.mark.parametrize(("writers", "shapes"), [(LEAST_WRITERS - 1, {ROUND}), (4 * LEAST_WRITERS, {ROUND, POINTED})])
def test_a_shape_becomes_a_form_only_if_many_writers_share_it(writers, shapes):
    rng = np.random.default_rng(0)
    common = letters_u(ROUND, [f"common {number}" for number in range(30)], 1, rng)
    other = letters_u(POINTED, [f"other {number}" for number in range(writers)], 120 // writers, rng)
    assert shapes_in(clusters_of(common + other, rng)) == shapes


@pytest.fixture(scope="module")
def writers():
    return [ownhand.Hand.load(name).model.neural.references for name in HANDS]


def test_a_blend_takes_equal_shares_from_each_writer(writers):
    marked = [
        replace(tokens, confidence=np.full(len(tokens), 0.5 + number / 100))
        for number, tokens in enumerate(writers[:BLENDED])
    ]
    shares = Counter(blend(marked, np.random.default_rng(0)).confidence.tolist())
    assert len(shares) == BLENDED and len(set(shares.values())) == 1


def test_writers_are_chosen_by_their_traits_in_whatever_order_they_come(writers):
    wanted = [Traits(joined=0, width=0.8, ascender=1.8), Traits(joined=1, width=1.2, ascender=2)]
    printed, cursive = choose_groups(writers, wanted)
    assert len(set(printed)) == len(set(cursive)) == BLENDED
    joined = np.array([traits_of(tokens).joined for tokens in writers])
    assert joined[printed].mean() < 0.3 and joined[cursive].mean() > 0.7
    backwards = choose_groups(writers[::-1], wanted)
    assert [set(len(writers) - 1 - group) for group in backwards] == [set(printed), set(cursive)]


def test_too_few_writers_are_refused(writers):
    with pytest.raises(ownhand.FileError, match="fewer than 6"):
        choose_groups(writers[:5], [Traits(0, 1, 2)])
