"""The measurements that hold for a whole hand."""

from dataclasses import dataclass


@dataclass(frozen=True)
class StyleMetrics:
    """Lengths are in x-heights. The five proportions are factors on the bank's letters."""

    slant: float = 0.0  # to the right, for each unit of height
    letter_gap: float = 0.25  # where the pen lifts inside a word
    word_gap: float = 1.5
    word_scatter: float = 0.15  # as a share of the word gap
    drift: float = 0.08  # of the baseline from straight
    width: float = 1.0
    ascender: float = 1.0
    descender: float = 1.0
    capital: float = 1.0
    digit: float = 1.0
    size: float = 2.5  # the x-height in millimetres
    pen_width: float = 0.0  # 0 where the pen is not known
    red: float = 0.0
    green: float = 0.0
    blue: float = 0.0

    @property
    def is_valid(self) -> bool:
        """Whether it is within what learning can give. One from a file may be anything."""
        factors = self.width, self.ascender, self.descender, self.capital, self.digit, self.word_gap
        colour = all(0 <= part <= 255 for part in (self.red, self.green, self.blue))
        return (
            colour and all(0.1 < own < 10 for own in factors) and 0 <= self.word_scatter < 1 and 0 <= self.pen_width < 1
        )
