"""One line of a person's writing, cut into letters: what a hand is made from."""

import hashlib
from dataclasses import dataclass

from ownhand.ink import Array, Ink

STEP = 0.07  # between a sample's points, in spreads
LEAST_CONFIDENCE = 0.45  # the least belief in a letter that is learned


@dataclass(frozen=True, eq=False)
class LabelledLine:
    """`ink` is levelled, and its `letters` count the characters of `text` that are not spaces.

    `belief` has a value from 0 to 1 for each of those. A letter at 0 is never learned.
    `picture` is the cleaned crop, in bytes of darkness, that a photo's ink was traced from. `pen` is that photo's
    red, green and blue, then the line's width in spreads, then the millimetres in a spread or NaN.
    `dropped` has the letters that the writer has struck out of the hand. A `corrected` line is never cut again.
    """

    text: str
    ink: Ink
    belief: Array
    picture: Array | None = None
    pen: Array | None = None
    dropped: tuple[int, ...] = ()
    corrected: bool = False

    @property
    def spelt_out(self) -> bool:
        """Whether it is single letters, as in an alphabet, which show nothing of spacing or joins."""
        return len(self.belief) < 2 * len(self.text.split())

    @property
    def key(self) -> str:
        """The same for the same ink, however it is labelled."""
        return hashlib.sha256(self.ink.points.tobytes()).hexdigest()[:16]
