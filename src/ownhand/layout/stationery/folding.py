"""A card that is folded once, seen open and from the inside. Lengths are in millimetres."""

from typing import NamedTuple

from ownhand.layout.values import Rectangle

_PRINTER_PAPERS = ("a3", "a4", "letter", "legal")  # people fold these in half; any other size names the closed card


class FoldedCard(NamedTuple):
    """The size of the open card, and whether it opens like a book or else upward."""

    width: float
    height: float
    opens_sideways: bool

    @classmethod
    def of_paper(cls, name: str, width: float, height: float) -> "FoldedCard":
        """The card for a paper of that name and size. Closed, it is upright if the paper is."""
        if name in _PRINTER_PAPERS:
            return cls.of_sheet(height, width)
        return cls(2 * width, height, True) if width <= height else cls(width, 2 * height, False)

    @classmethod
    def of_sheet(cls, width: float, height: float) -> "FoldedCard":
        """The card that a sheet makes when its longer side is halved."""
        return cls(width, height, width >= height)

    @property
    def message_panel(self) -> Rectangle:
        """The right or lower half."""
        if self.opens_sideways:
            return self.width / 2, 0, self.width / 2, self.height
        return 0, self.height / 2, self.width, self.height / 2
