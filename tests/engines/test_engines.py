from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PROSE, likeness, words_of
from scipy.linalg import solveh_banded

import ownhand
from ownhand import Hand, Ink
from ownhand.engines.mixes import ENGINES, by_spline
from ownhand.engines.spline.synthesis.joining import deform, solve_banded
from ownhand.engines.words import WordOptions
from ownhand.ink.geometry import headings

HANDS = list(ownhand.built_in_hands())


@pytest.mark.parametrize("engine", ENGINES)
@given(
    st.sampled_from(HANDS),
    st.lists(st.text(Hand.load("neat").characters, min_size=1, max_size=30), min_size=1, max_size=4),
)
def test_every_character_is_written_once_and_in_order(engine, name, words):
    for word, written in zip(
        words, ENGINES[engine](Hand.load(name).model, words, WordOptions(np.random.default_rng(0))), strict=True
    ):
        letters, x = written.ink.letters, written.ink.points[:, 0]
        assert list(dict.fromkeys(letters.tolist())) == list(range(len(word)))
        assert np.isfinite(x).all() and (np.diff([x[letters == at].max() for at in range(len(word))]) > -1.2).all()


def test_deforming_moves_heads_and_tails_and_leaves_bodies():
    controls = Ink.of([[(0, 0), (0.2, 0), (0.4, 0), (0.6, 0)], [(0.6, -0.4), (0.8, -0.4), (1, -0.4), (1.2, -0.4)]])
    flexibility = np.array([0, 0, 0.5, 1, 1, 0.5, 0, 0])
    points = deform(
        controls, flexibility, np.array([3]), np.array([[[0.2, 0.2], [0, 0]]]), np.tile(0.01 * np.eye(2), (2, 1, 1))
    )
    assert np.allclose(points[3:5], [0.6, -0.2], atol=0.005)
    assert np.abs(points - controls.points)[flexibility == 0].max() < 0.02


@given(st.integers(1, 40), st.floats(0, 1), st.integers(0, 99))
def test_a_banded_system_is_solved_whatever_its_blocks(count, density, seed):
    rng = np.random.default_rng(seed)
    bands = rng.uniform(-1, 1, (4, count)) * (rng.random((4, count)) < density)
    bands[0] = 6.5
    bands[np.arange(count) + np.arange(4)[:, None] >= count] = 0
    right = rng.normal(size=count)
    assert np.allclose(solve_banded(bands, right), solveh_banded(bands, right, lower=True))


def test_joins_are_unbroken_and_smooth(cursive):
    turns = []
    for written in by_spline(
        cursive.model, "minimum remember animal lemonade".split() * 5, WordOptions(np.random.default_rng(0))
    ):
        ink, heading = written.ink, headings(written.ink)
        joins = np.flatnonzero((np.diff(ink.letters) == 1) & (np.diff(ink.stroke_of_point) == 0))
        turns += (heading[joins] * heading[joins + 1]).sum(1).tolist()
        assert ink.steps.max() < 0.25
    assert len(turns) > 110 and np.percentile(turns, 5) > 0.8


@pytest.mark.parametrize("hand", ["neat", "flowing"])
def test_no_two_letters_are_alike(hand):
    words = words_of(ownhand.write("little bookkeeper " * 10, hand, seed=1))
    for char in "ltoke":
        shapes = [w.ink.points[w.ink.letters == at] for w in words for at, own in enumerate(w.text) if own == char]
        pairs = [(a - a[0], b - b[0]) for a, b in combinations(shapes, 2) if len(a) == len(b)]
        differences = [np.abs(a - b).max() for a, b in pairs]  # millimetres
        assert min(differences) > 0.01 and np.median(differences) > 0.1


@pytest.mark.parametrize("text", ["Order #7731-B, call 0207 946 1188", "PLEASE KEEP THIS DOOR CLOSED"])
@pytest.mark.parametrize("hand", HANDS)
def test_digits_and_capitals_read_back(hand, text):
    assert likeness(ownhand.read(ownhand.write(text, hand, seed=1).pages[0].ink, language="none").text, text) > 0.93


def test_a_line_of_300_characters_never_dissolves(cursive):
    for word in words_of(ownhand.write(PROSE[:300], cursive, seed=1, wrap=False, engine="neural")):
        assert set(word.ink.letters) == set(range(len(word.text)))
    assert (
        likeness(ownhand.read(ownhand.write(PROSE[:300], cursive, seed=1, wrap=False).pages[0].ink).text, PROSE[:300])
        > 0.96
    )


@pytest.mark.parametrize(("engine", "share"), [("spline", 0.5), ("neural", 0.7)])
def test_neatness_narrows_the_scatter(engine, share):
    def scatter(neatness):
        return np.std(
            [
                np.ptp(word.ink.points[:, 1])
                for word in words_of(ownhand.write("on " * 90, "neat", seed=1, neatness=neatness, engine=engine))
            ]
        )

    assert scatter(1) < share * scatter(0)
