"""Writers who never were. Their ink has true strokes and true cuts. Lengths are in x-heights."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ownhand.corpora.made_up import copybook
from ownhand.corpora.made_up.glyphs import STEP, Glyph, ink_along, without_needless_lifts
from ownhand.ink import Array, Ink
from ownhand.ink.geometry import lean, resample, smooth
from ownhand.letters.extraction import CORE_TOP, sides_of
from ownhand.scripts import LATIN
from ownhand.scripts.constructions import Placement

_HABIT = 0.055  # the deviation of the bend that a writer gives one character, at most
_WAVE_NUMBERS = np.array([1.7, 2.6, 4.2])  # radians in an x-height, of the waves that make a bend
_LONGEST_FONT_JOIN = 0.45  # a font that joins has its own lead-ins, so their ends must nearly meet
_AIR = 0.12  # more before a capital, a digit or a sign
_JOIN_POINTS = np.linspace(0, 1, 20)[1:-1, None]
_JOIN_CUT = 8  # of those points, which belong to the first letter
_RISING = np.array([0.8, -0.6])  # the heading of a usual join


@dataclass(frozen=True)
class MadeUpWriter:
    """`joining` is the chance that two small letters are joined. `looseness` is the deviation of each letter's bend."""

    glyphs: Mapping[str, Glyph]
    is_font: bool
    joining: float
    looseness: float
    letter_gap: float
    word_gap: float
    slant: float

    def can_write(self, word: str) -> bool:
        parts = unicodedata.normalize("NFD", word)
        return unicodedata.is_normalized("NFC", word) and all(
            char in self.glyphs or char in LATIN.accents for char in parts
        )

    def character(self, char: str, rng: np.random.Generator) -> Ink:
        ink = self.glyphs[char].ink
        size = np.exp(rng.normal(0, 1.5 * self.looseness, 2))
        return ink.at(_bent(ink.points, self.looseness, rng) * size + [0, rng.normal(0, self.looseness)])

    def line(self, words: list[str], rng: np.random.Generator) -> Ink:
        """The words on the baseline y = 0, with the letter of each point."""
        inks, left, letters = [], 0.0, 0
        for word in words:
            ink = self._word(word, rng)
            start, end = sides_of(ink.points)
            shift = np.array([left - start, rng.normal(0, 1.5 * self.looseness)])
            inks.append(replace(ink.at(ink.points + shift), letters=np.asarray(ink.letters) + letters))
            left += end - start + self.word_gap * rng.uniform(0.7, 1.4)
            letters += len(word)
        line = smooth(resample(Ink.chain(inks), STEP), int(rng.choice([1, 2, 4, 8])))
        return line.at(lean(line.points, self.slant + rng.normal(0, 0.03)))

    def _word(self, word: str, rng: np.random.Generator) -> Ink:
        bodies: list[Ink] = []
        marks: list[Ink] = []  # dots, bars and accents, which wait until the pen lifts
        left, may_join = 0.0, False
        for index, char in enumerate(word):
            base, *accents = list(unicodedata.normalize("NFD", char))
            ink = self.character(base, rng)
            start, end = (0.0, self.glyphs[base].advance) if self.is_font else sides_of(ink.points)
            for accent in accents:
                ink = accented(ink, base, accent, rng)
            left += 0 if base.islower() else _AIR
            ink = replace(ink.at(ink.points + np.array([left - start, 0])), letters=np.full(len(ink.points), index))
            left += end - start + self.letter_gap * rng.uniform(0.5, 1.5)

            in_body = 1 if base in LATIN.delayed or accents else len(ink)
            body, later = (ink.only_strokes(part) for part in np.split(np.arange(len(ink)), [in_body]))
            if may_join and base.islower() and self._joins(bodies[-1], body, rng):
                bodies[-1] = _joined(bodies[-1], body)
            else:
                bodies += [*marks, body]
                marks = []
            marks += [later] if len(later) else []
            may_join = base.islower()
        return Ink.chain(bodies + marks)

    def _joins(self, first: Ink, second: Ink, rng: np.random.Generator) -> bool:
        if self.is_font:
            return bool(np.hypot(*(second.points[0] - first.points[-1])) < _LONGEST_FONT_JOIN)
        ends_in_the_core = first.points[-1, 1] < 0.3
        return bool(ends_in_the_core and rng.random() < self.joining)


def _bent(points: Array, deviation: float, rng: np.random.Generator) -> Array:
    """`points` moved by a few smooth waves, the long ones most."""
    angles, phases = rng.uniform(0, 2 * np.pi, (2, len(_WAVE_NUMBERS)))
    along_waves = points @ (np.array([np.cos(angles), np.sin(angles)]) * _WAVE_NUMBERS)
    amplitudes = rng.normal(0, deviation, (len(_WAVE_NUMBERS), 2)) * (_WAVE_NUMBERS[0] / _WAVE_NUMBERS)[:, None]
    return points + np.sin(along_waves + phases) @ amplitudes


def _unit(vector: Array) -> Array:
    return vector / max(float(np.hypot(*vector)), 1e-9)


def _joined(first: Ink, second: Ink) -> Ink:
    """The two with a cubic curve between them. Where `second` starts backward or downward, the pen turns at a cusp."""
    start, end = first.points[-1], second.points[0]
    leaving = _unit(start - first.strokes[-1][-3:][0])
    entering = _unit(second.strokes[0][:3][-1] - end)
    if leaving[0] < 0.3:
        leaving = _RISING
    if entering[0] < 0.3 or entering[1] > 0.5:
        entering = _unit(0.5 * _RISING - entering)
    reach = 0.35 * float(np.hypot(*(end - start)))
    after_start, before_end = start + reach * leaving, end - reach * entering
    t = _JOIN_POINTS
    curve = (1 - t) ** 3 * start + 3 * (1 - t) ** 2 * t * after_start + 3 * (1 - t) * t**2 * before_end + t**3 * end

    first_letters, second_letters = np.asarray(first.letters), np.asarray(second.letters)
    of_curve = np.where(np.arange(len(curve)) < _JOIN_CUT, first_letters[-1], second_letters[0])
    points = np.vstack([first.points, curve, second.points]).astype(np.float32)
    ends = np.r_[first.ends[:-1], second.ends + len(first.points) + len(curve)]
    return Ink(points, ends, np.r_[first_letters, of_curve, second_letters])


def accented(letter: Ink, base: str, mark: str, rng: np.random.Generator) -> Ink:
    """`letter`, which is the character `base`, with a combining `mark`. An i loses its dot."""
    if base == "i":
        letter = Ink.of([stroke for stroke in letter.strokes if stroke[:, 1].max() > CORE_TOP] or letter.strokes)
    accent = LATIN.accents[mark]
    shape = Ink.of(accent.strokes)
    points = (shape.points + rng.normal(0, 0.035, shape.points.shape)) * rng.uniform(0.8, 1.5, 2)
    x, y = letter.points.T
    across = x.mean() - points[:, 0].mean() + rng.normal(0.1, 0.12)
    down = y.max() if accent.placement == Placement.BELOW else y.min() - rng.uniform(0.2, 0.55)
    return Ink.chain([letter, shape.at(points + np.array([across, down]))])


def _with_habits(glyphs: Mapping[str, Glyph], rng: np.random.Generator) -> dict[str, Glyph]:
    """The glyphs in one person's proportions, and each with a bend of its own."""
    width, ascender, descender = np.exp(rng.normal([0, 0.05, 0.1], [0.2, 0.25, 0.3]))
    habit = _HABIT * rng.uniform(0.4, 1)
    own = {}
    for char, (ink, advance) in glyphs.items():
        x, y = _bent(ink.points, habit, rng).T
        if char.islower():
            y = np.clip(y, -1, 0) + np.minimum(y + 1, 0) * ascender + np.maximum(y, 0) * descender
        else:
            y = y * (1 + ascender) / 2
        widening = width * np.exp(rng.normal(0, 0.08))
        own[char] = Glyph(ink.at(np.c_[x * widening, y]), advance * widening)
    return own


def from_copybook(rng: np.random.Generator, flourishes: bool = True) -> MadeUpWriter:
    """A writer who prints, joins or mixes the two, and has one way of making each character.

    Without `flourishes`, every capital is printed.
    """
    joining = float(rng.choice([0, rng.uniform(0.1, 0.8), 0.95], p=[0.3, 0.35, 0.35]))
    glyphs = {}
    for char in LATIN.plain:
        if char.islower():
            kinds = copybook.JOINED_SMALL if rng.random() < joining else copybook.PRINTED_SMALL
        elif char.isupper():
            kinds = copybook.JOINED_CAPITALS if rng.random() < 0.7 * joining * flourishes else copybook.PRINTED_CAPITALS
        else:
            kinds = copybook.DIGITS if char.isdigit() else copybook.SIGNS
        glyphs[char] = Glyph(ink_along(kinds[char][rng.integers(len(kinds[char]))]), 0)
    return _writer(glyphs, False, joining, rng.uniform(0.12, 0.4 + 0.3 * joining), rng)


def from_font(font: Mapping[str, Glyph], rng: np.random.Generator) -> MadeUpWriter:
    glyphs = {
        char: Glyph(without_needless_lifts(ink) if char.islower() else resample(ink, STEP), advance)
        for char, (ink, advance) in font.items()
        if char in LATIN.plain
    }
    return _writer(glyphs, True, 1, rng.uniform(0, 0.08), rng)


def _writer(
    glyphs: Mapping[str, Glyph], is_font: bool, joining: float, letter_gap: float, rng: np.random.Generator
) -> MadeUpWriter:
    return MadeUpWriter(
        _with_habits(glyphs, rng),
        is_font,
        joining,
        looseness=rng.uniform(0.02, 0.055),
        letter_gap=letter_gap,
        word_gap=rng.uniform(0.9, 2.2),
        slant=rng.normal(0 if is_font else 0.15, 0.2),
    )
