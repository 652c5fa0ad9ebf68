"""Every character that a hand writes without having been shown it, and those that it can be taught."""

import unicodedata

from ownhand.scripts.constructions import Construction
from ownhand.scripts.cyrillic import CYRILLIC
from ownhand.scripts.greek import GREEK
from ownhand.scripts.latin import LATIN
from ownhand.scripts.signs import SIGNS

CONSTRUCTIONS: dict[str, Construction] = LATIN.constructions | GREEK | CYRILLIC | SIGNS
"""How each character beyond ASCII is built."""

REPERTOIRE = LATIN.plain + "".join(CONSTRUCTIONS)


def can_be_taught(char: str) -> bool:
    """Whether `char` leaves ink of its own, and is read from left to right. One for private use may be any sign."""
    category = unicodedata.category(char)
    stands_alone = category[0] in "LNPS" or category == "Co"
    return stands_alone and unicodedata.bidirectional(char) not in ("R", "AL")
