"""The highlighter, and what stands for its mark where there is only one pen."""

import numpy as np

from ownhand.ink.pens import EVEN_TIP, Pen
from ownhand.ink.strokes import Ink

_YELLOW = (255, 238, 110)
_WAVE_LENGTH = 0.6  # of the tip's width
_WAVE_HEIGHT = 0.07  # of the tip's width, to either side
_POINTS_PER_WAVE = 8


class Highlighter(Pen):
    """A broad, pale pen, whose strokes run level through the words."""

    @classmethod
    def of(cls, width: float) -> "Highlighter":
        return cls(_YELLOW, width, EVEN_TIP)

    def as_underline(self, ink: Ink) -> Ink:
        """A wavy line along the lower edge of each mark. With a writing pen, the strokes would cross the words out."""
        wave_length = _WAVE_LENGTH * self.width
        waves = []
        for stroke in ink.strokes:
            x, y = stroke.T
            left, right = x[0] - self.width / 2, x[-1] + self.width / 2
            along = np.linspace(left, right, 2 + int(_POINTS_PER_WAVE * abs(right - left) / wave_length))
            depth = 0.5 + _WAVE_HEIGHT * (np.sin(2 * np.pi * along / wave_length) - 1)
            waves.append(np.column_stack([along, np.interp(along, x, y) + depth * self.width]))
        return Ink.of(waves)
