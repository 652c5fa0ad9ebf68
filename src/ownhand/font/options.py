"""What a user may choose about a font."""

from dataclasses import dataclass

from ownhand.errors import within


@dataclass(frozen=True)
class FontOptions:
    """Each number is a factor on what suits the hand."""

    bold: bool = False
    size: float = 1.0
    weight: float = 1.0
    letter_spacing: float = 1.0
    word_spacing: float = 1.0
    line_spacing: float = 1.0

    def __post_init__(self) -> None:
        within("font size", self.size, 0.5, 2)
        within("weight", self.weight, 0.5, 2)  # a heavier pen fills the eye of an `e`
        within("letter spacing", self.letter_spacing, 0.8, 2)
        within("word spacing", self.word_spacing, 0.5, 4)
        within("line spacing", self.line_spacing, 1, 3)  # Word cuts off the ink of closer lines
