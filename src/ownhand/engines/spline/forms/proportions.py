"""A hand's proportions."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Proportions:
    """Factors on the bank's letters that bring them to the writer's size."""

    width: float = 1.0
    ascender: float = 1.0
    descender: float = 1.0
    capital: float = 1.0
    digit: float = 1.0

    @property
    def is_valid(self) -> bool:
        """Whether it is within what fitting can give. One from a file may be anything."""
        return all(0.1 < factor < 10 for factor in astuple(self))
