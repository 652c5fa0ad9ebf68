"""The measurements that hold for a whole hand, whichever engine writes in it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MeasuredPen:
    """The pen in a photo. `colour` is the red, green and blue of its usual line on white paper, from 0 to 255.

    `width` is in the units of its owner: core heights for a line, and x-heights for a hand.
    """

    colour: tuple[float, float, float]
    width: float

    @property
    def is_valid(self) -> bool:
        return len(self.colour) == 3 and all(0 <= part <= 255 for part in self.colour) and 0 <= self.width < 100


@dataclass(frozen=True)
class PageHabits:
    """How a writer lays lines on plain paper. Lengths are in x-heights. The defaults say that nothing is known."""

    pitch: float = 0.0  # from one baseline to the next
    pitch_scatter: float = 0.0  # its deviation
    slope: float = 0.0  # downward, for each unit along a line
    slope_scatter: float = 0.0  # its deviation from line to line
    bow: float = 0.0  # how far the middle of a line sags below its ends, as a share of its length
    margin_drift: float = 0.0  # to the right, for each unit down the page


@dataclass(frozen=True)
class StyleMetrics:
    """Lengths are in x-heights. The defaults are those of an average writer."""

    slant: float = 0.0  # to the right, for each unit of height
    letter_gap: float = 0.25  # where the pen lifts inside a word
    word_gap: float = 1.5
    word_scatter: float = 0.15  # the deviation of the word gap, as a share of it
    drift: float = 0.08  # the deviation of the baseline from straight
    size_scatter: float = 0.035  # the deviation of a word's size, as a share of it
    slant_scatter: float = 0.035  # the deviation of a word's slant
    tilt: float = 0.0  # the slope of a word's baseline against its line's, downward
    tilt_scatter: float = 0.015  # its deviation
    taper: float = -0.08  # the change in the logarithm of the letters' height along a word
    page: PageHabits = PageHabits()
    x_height_mm: float = 2.5
    pen: MeasuredPen | None = None  # only a photo shows it

    @property
    def is_valid(self) -> bool:
        """Whether it is within what learning can give. One from a file may be anything."""
        has_usable_pen = self.pen is None or (self.pen.is_valid and 0 < self.pen.width < 1)
        scatters = self.size_scatter, self.slant_scatter, self.page.pitch_scatter, self.page.slope_scatter
        return has_usable_pen and min(scatters) >= 0 and 0.1 < self.word_gap < 10 and 0 <= self.word_scatter < 1
