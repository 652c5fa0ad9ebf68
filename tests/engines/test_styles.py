"""The models of Wang et al., and their experiments."""

from dataclasses import replace

import numpy as np
from making import words_of

import ownhand
from ownhand import Hand, Ink
from ownhand.engines.model import HandModel
from ownhand.engines.spline.fitting.congealing import congeal
from ownhand.engines.spline.fitting.correspondence import match
from ownhand.engines.spline.fitting.styles import modes_of


def test_congealing_undoes_affine_changes_without_shrinking():
    rng = np.random.default_rng(0)
    shape = rng.normal(size=(12, 2))
    samples = shape @ (np.eye(2) + rng.normal(0, 0.1, (8, 2, 2))) + rng.normal(0, 0.1, (8, 1, 2))
    congealed = congeal(samples)
    assert congealed.std(0).mean() < 0.15 * samples.std(0).mean()
    assert np.abs(congealed.mean(0) - samples.mean(0)).max() < 0.1


def test_correspondence_allows_a_letter_to_gain_points():
    template = np.array([0, 1, 2, 3, 3, 3.0])[None, :, None]
    path, distance = match(template, np.array([0, 0, 0, 1, 2, 3.0])[None, :, None])
    assert path.tolist() == [[0, 3, 4, 5, 5, 5]] and distance[0] < 0.1


def test_modes_keep_the_covariance():
    deviations = np.random.default_rng(0).normal(size=(4, 5, 2))
    flat, modes = deviations.reshape(4, -1), modes_of(deviations).reshape(-1, 10)
    assert np.allclose(modes.T @ modes, flat.T @ flat, atol=1e-4)


def looped(points):
    """Whether an `h` starts low, as the looped kind does, or from the top of its stem."""
    return points[0, 1] > (points[:, 1].min() + points[:, 1].max()) / 2


def test_a_writer_with_two_kinds_of_h_keeps_both():
    neat, school = (Hand.load(name).model.spline for name in ("neat", "school"))
    kinds = [
        min((f for f in model.forms_of("h") if looped(f.ink.points) == loop), key=lambda f: f.cost)
        for model, loop in ((neat, False), (school, True))
    ]
    others = [form for form in neat.forms if form.char != "h"]
    text, lines = "he has her hat here and his home", []
    for row, kind in enumerate(kinds * 2):
        writer = Hand("", (), HandModel(replace(neat, forms=[*others, kind]), Hand.load("neat").model.neural))
        ink = ownhand.write(text, writer, engine="spline", seed=row).pages[0].ink
        lines.append(ink.at(ink.points + np.array([0, 12 * row])))
    hand = ownhand.learn(Ink.chain(lines), text=f"{text} " * 4)
    styles = {
        loop: {f.style for f in hand.model.spline.forms_of("h") if f.own and looped(f.ink.points) == loop}
        for loop in (0, 1)
    }
    assert styles[0] and styles[1] and not styles[0] & styles[1]
    written = [
        looped(word.ink.points[word.ink.letters == 0]) for word in words_of(ownhand.write("he " * 80, hand, seed=1))
    ]
    assert 0.1 < np.mean(written) < 0.9
