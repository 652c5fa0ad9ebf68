"""What Ownhand must know about a writing system."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple


class Zone(NamedTuple):
    """A character's box in x-heights above the baseline, in a hand whose ascenders reach 2 and descenders -1."""

    bottom: float
    top: float
    widest: float = 2.4


@dataclass(frozen=True, eq=False)
class Script:
    """The alphabet, zones and join classes of a script. Each string is a set of characters.

    The order of `plain`, `small_letters` and `readable` numbers the classes of the networks and of the bank, so a
    change to them needs a new model set.
    """

    # The alphabet
    plain: str
    """The shapes that the labeller tells apart and the bank holds. Every other character is built from them."""
    small_letters: str
    common: str
    """Those that the corpora show often enough inside words for a network to know them there."""
    readable: str
    """What a recogniser is trained to read besides `plain`."""
    lookalikes: dict[str, str]
    """Characters that are cut and checked as if they were a plain one."""
    twins: tuple[str, ...]
    """Groups that only their company tells apart."""

    # Shapes
    zones: dict[str, Zone]
    short: str
    rising: str
    falling: str
    dotted: str
    crossed: str
    """Small letters with a bar, which may stand clear of its stem."""
    delayed: str
    """Small letters with a stroke that writers often go back to add."""
    dotted_below: str
    """Signs of full height that stand on a dot."""
    uneven_height: str
    """Letters whose height says little about the x-height."""
    off_baseline: str
    """Letters and digits that may reach below the baseline."""
    even_width: str
    """Small letters whose width shows that of the hand."""
    bare_stems: str
    stops: str
    """Marks that end a clause, and stand close to the word before."""
    tailed_stops: str
    unscaled_signs: str
    """Signs that do not grow with a hand's capitals."""
    path_lengths: dict[str, float]
    """The length of a character's path against that of an average small letter, where it differs much."""

    # Joins
    exit_classes: tuple[str, ...]
    """Small letters that are left alike. The rest make one more class."""
    entry_classes: tuple[str, ...]
    high_exits: str
    """Small letters that are often left near the x-height."""
    joined_as: dict[str, str]
    """Letters that are built on another's forms, and keep its ways in and out."""

    def base_of(self, char: str) -> str | None:
        """The plain shape that `char` is written around (`e` for `é`), or None where there is none."""
        base = unicodedata.normalize("NFD", self.lookalikes.get(char, char))[0]
        return base if base in self.zones else None
