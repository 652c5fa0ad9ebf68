from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import joined_share, likeness, words_of

import ownhand
from ownhand import Hand, Ink
from ownhand.engines.check import Checked, passes
from ownhand.engines.mixes import by_network, by_spline
from ownhand.engines.model import HandModel
from ownhand.engines.neural.engine import NeuralEngine
from ownhand.engines.neural.mixture import COMPONENTS, sample_move
from ownhand.engines.neural.model import NeuralModel
from ownhand.engines.words import WordOptions
from ownhand.models import current

UNSEEN = "silver moonlight trembled across distant meadows while children whispered"


def written(engine, words, hand="school"):
    return engine(Hand.load(hand).model, words, WordOptions(np.random.default_rng(0)))


def test_the_weights_are_within_8_mb():
    assert 0 < sum(path.stat().st_size for path in current().folder.glob("writer-*.onnx")) < 8e6


def test_a_draw_follows_its_gaussian_and_bias_narrows_it():
    parts = np.zeros((4000, 8, COMPONENTS), np.float32)
    parts[:, 0, 3], parts[:, 1:3, 3], parts[:, 5], parts[:, 7] = 30, [2, -1], np.arctanh(0.5 / 0.97), 30
    moves, marks = sample_move(parts.reshape(4000, -1), np.random.default_rng(0), np.log(2), 0)
    assert marks.all() and np.allclose(moves.mean(0), [2, -1], atol=0.03)
    assert np.allclose(np.cov(moves.T), [[0.25, 0.125], [0.125, 0.25]], atol=0.02)


@pytest.mark.parametrize(("hand", "low", "high"), [("flowing", 0.75, 1), ("narrow", 0, 0.15)])
def test_one_sentence_shows_it_the_manner(hand, low, high):
    text = "We rode home over the bare hill in the dark"
    learned = ownhand.learn(ownhand.write(text, hand, seed=1).pages[0].ink, text=text)
    document = ownhand.write(UNSEEN, learned, engine="neural", seed=1)
    assert low <= joined_share(document) <= high
    assert likeness(ownhand.read(document.pages[0].ink).text, UNSEEN) > 0.93


def test_it_follows_the_letters_that_it_is_shown():
    model = Hand.load("neat").model

    def width(factor):
        rows = model.neural.references.rows * np.array([factor, 1, 1], np.float16)
        shown = HandModel(model.spline, NeuralModel(replace(model.neural.references, rows=rows)))
        return sum(word.width for word in by_network(shown, UNSEEN.split(), WordOptions(np.random.default_rng(0))))

    assert 1.2 < width(1.3) / width(1) < 1.5


def test_a_hand_with_only_forms_can_use_it():
    model = Hand.load("neat").model
    document = ownhand.write(
        UNSEEN,
        Hand("", (), HandModel(model.spline, NeuralEngine(model.spline).fit_to_forms())),
        engine="neural",
        seed=1,
    )
    assert likeness(ownhand.read(document.pages[0].ink).text, UNSEEN) > 0.93


def test_an_accent_takes_the_place_of_a_dot():
    for word in words_of(ownhand.write("î " * 12, "neat", engine="neural", seed=1)):
        assert len(word.ink) == 2 and np.ptp(word.ink.strokes[1][:, 0]) > 0.8


def test_the_check_fails_a_wrong_letter_a_lost_dot_and_a_scribble():
    good, wrong, dotless = written(Checked((by_network,) * 3), ["harbour", "harvour", "singing"], "neat")
    long = (np.add.reduceat(dotless.ink.steps, dotless.ink.starts) > 0.6)[dotless.ink.stroke_of_point]
    noise = np.random.default_rng(0).normal(0, 0.4, good.ink.points.shape)
    spoiled = replace(dotless, ink=dotless.ink.only(long)), replace(good, ink=good.ink.at(good.ink.points + noise))
    passed = passes(["harbour", "harbour", "singing", "harbour"], [good, wrong, *spoiled])
    assert passed.tolist() == [True, False, False, False]


def test_the_check_fails_a_letter_that_lies_on_the_one_before():
    word = by_spline(Hand.load("neat").model, ["dogs"], WordOptions(np.random.default_rng(0)))[0]
    x, letters = word.ink.points[:, 0], word.ink.letters
    bowl = x[(letters == 2) & (word.ink.points[:, 1] < 0)]
    overlap = bowl.min() - x[letters == 1].max() + 0.3
    crowded = replace(word, ink=word.ink.at(word.ink.points - np.outer(letters >= 2, [overlap, 0])))
    assert passes(["dogs", "dogs"], [word, crowded]).tolist() == [True, False]


def test_a_failed_word_is_written_again_and_at_last_by_the_next_engine():
    asked = []

    def careless(model, words, *rest):
        asked.append(words)
        return Checked((by_spline,) * 4)(model, [word.replace("garden", "gaxden") for word in words], *rest)

    words = ["the", "garden", "path"]
    assert passes(words, written(Checked((careless, careless, *[by_spline] * 3)), words, "neat")).all()
    assert asked == [words, ["garden"]]


@given(st.sampled_from(["auto", "neural"]), st.text("ab7Z.é“ ", min_size=1, max_size=40).filter(str.strip))
def test_a_seed_repeats_it(engine, text):
    first, again = (ownhand.write(text, engine=engine, seed=3).pages[0].ink for _ in range(2))
    assert isinstance(first, Ink) and np.array_equal(first.points, again.points)
