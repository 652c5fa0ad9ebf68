"""Sound letters from the corpora, and spoiled copies of them."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ownhand.corpora.parallel import map_on_all_cores
from ownhand.letters.extraction import Letter
from ownhand.letters.line import LabelledLine, Medium
from ownhand.letters.soundness import letters_of_line
from ownhand.training.data import TrainingData
from ownhand.training.judge.faults import FAULTS

_LINES_EACH = 8  # of one writer; more would only take longer to prepare
_SURE = 0.55  # confidence at which a cut is taken to be sound
_SURE_NEIGHBOUR = 0.7
_LEAST_POINTS = 4
_BALANCE = -0.6  # a character that is 100 times as common is drawn 6 times as often
_FAULTS = list(FAULTS)
_FAULT_CHANCES = np.array(list(FAULTS.values())) / sum(FAULTS.values())


class SoundLetter(NamedTuple):
    letter: Letter
    neighbours: list[Letter]
    """Those that stood beside it; none for a single character."""


def _sound_letters_of(line: LabelledLine) -> list[SoundLetter]:
    """Those that the labeller is sure of, and the odd ones that it is not: whole strokes between two sure letters."""
    letters = letters_of_line(line)
    sound = []
    for index, letter in enumerate(letters):
        neighbours = letters[max(index - 1, 0) : index] + letters[index + 1 : index + 2]
        is_uncut = not (letter.entered or letter.left)
        is_hemmed_in = all(neighbour.confidence > _SURE_NEIGHBOUR for neighbour in neighbours)
        is_odd = is_uncut and is_hemmed_in and not letter.char.islower() and letter.confidence > 0.02
        if (letter.confidence > _SURE or is_odd) and len(letter.ink.points) >= _LEAST_POINTS:
            sound.append(SoundLetter(letter, neighbours))
    return sound


class Examples:
    def __init__(self, data: TrainingData) -> None:
        lines = [line for medium in Medium for line in data.cut_lines(medium, _LINES_EACH)]
        self.sound = [letter for found in map_on_all_cores(_sound_letters_of, lines) for letter in found]
        self.sound += [SoundLetter(Letter(character.text, character.ink), []) for character in data.characters()]
        counts = Counter(sound.letter.char for sound in self.sound)
        self._cumulative_weights = np.cumsum([counts[sound.letter.char] ** _BALANCE for sound in self.sound])

    def draw(self, is_sound: bool, rng: np.random.Generator) -> Letter:
        letter, neighbours = self._pick(rng)
        while not is_sound:
            is_real = neighbours and rng.random() < 0.7
            neighbour = neighbours[rng.integers(len(neighbours))] if is_real else self._set_beside(letter, rng)
            fault = _FAULTS[rng.choice(len(_FAULTS), p=_FAULT_CHANCES)]
            if spoiled := fault(letter, neighbour, rng):
                return _distorted(spoiled, rng)
        return _distorted(letter, rng)

    def _pick(self, rng: np.random.Generator) -> SoundLetter:
        return self.sound[np.searchsorted(self._cumulative_weights, rng.uniform(0, self._cumulative_weights[-1]))]

    def _set_beside(self, letter: Letter, rng: np.random.Generator) -> Letter:
        """Any other letter, moved to the left or the right of `letter`."""
        other = self._pick(rng).letter
        x, other_x = letter.ink.points[:, 0], other.ink.points[:, 0]
        gap = rng.uniform(-0.15, 0.4)
        shift = x.max() + gap - other_x.min() if rng.random() < 0.5 else x.min() - gap - other_x.max()
        return replace(other, ink=other.ink.at(other.ink.points + np.array([shift, 0])))


def _distorted(letter: Letter, rng: np.random.Generator) -> Letter:
    """As another person might have written it: of another size, width and slant, a little bent, and off the line."""
    size, width, slant, tilt, bend, foot = rng.normal(0, [0.17, 0.14, 0.14, 0.06, 0.05, 0.1])
    x, y = (letter.ink.points - [letter.ink.points[:, 0].mean(), 0]).T
    points = np.c_[x * np.exp(width) + slant * y + bend * y**2, y + tilt * x] * np.exp(size) + [0, foot]
    return replace(letter, ink=letter.ink.at(points))
