"""What Ownhand must know about a writing system."""

import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from ownhand.scripts.constructions import Accent, Accented, Construction, Placement


class Zone(NamedTuple):
    """A character's box in x-heights above the baseline, in a hand whose ascenders reach 2 and descenders -1."""

    bottom: float
    top: float
    widest: float = 2.4


class Prompts(NamedTuple):
    """What to ask a writer for, to see the characters that their samples lack.

    `sentences` hold every small letter between them, and `places` begin with every capital. `list_of_places` is a
    sentence with {} where some places go.
    """

    sentences: tuple[str, ...]
    places: tuple[str, ...]
    list_of_places: str
    with_digits: str
    marks: str
    with_marks: str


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
    learned_as_plain: str
    """Lookalikes whose samples serve as forms of their plain character."""
    twins: tuple[str, ...]
    """Groups that only their company tells apart."""

    prompts: Prompts
    last_western: str
    """The last character of the block that Western European languages use. A font joins the small letters up to it."""
    last_european: str
    """The same for the rest of Europe. A font varies the small letters up to it."""
    prose_signs: str
    """Signs beyond those blocks that prose uses often."""

    # Characters that are built from the plain ones
    accents: dict[str, Accent]
    constructions: dict[str, Construction]

    # Shapes
    zones: dict[str, Zone]
    short: str
    rising: str
    falling: str
    rising_loops: str
    """Small letters that show how far a hand's ascenders reach."""
    falling_loops: str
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
    openers: str
    """Signs that stand before a word or a number, and are easily taken for its first character."""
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

    @property
    def composed(self) -> str:
        """Every character that is built from the plain ones."""
        return "".join(self.constructions)

    @property
    def accented(self) -> str:
        """Those of `composed` that are a plain letter with accents."""
        return "".join(char for char, how in self.constructions.items() if isinstance(how, Accented))

    def marks_of(self, char: str) -> str:
        """The accents that `char` is written with, from the letter outward."""
        how = self.constructions.get(char)
        return how.marks if isinstance(how, Accented) else ""

    def is_above(self, mark: str) -> bool:
        """Whether `mark` is one accent that stands above its letter."""
        return mark in self.accents and self.accents[mark].placement is Placement.ABOVE

    def loses_its_dot(self, base: str, marks: str) -> bool:
        """Whether one of `marks` takes the place of a dot on the letter `base`."""
        return base in self.dotted and any(map(self.is_above, marks))

    def base_of(self, char: str) -> str | None:
        """The plain shape that `char` is written around (`e` for `é`), or None where there is none."""
        base = unicodedata.normalize("NFD", self.lookalikes.get(char, char))[0]
        return base if base in self.zones else None
