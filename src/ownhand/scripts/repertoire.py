"""Every character that a hand writes without having been shown it."""

from ownhand.scripts.constructions import Construction
from ownhand.scripts.cyrillic import CYRILLIC
from ownhand.scripts.greek import GREEK
from ownhand.scripts.latin import LATIN
from ownhand.scripts.signs import SIGNS

CONSTRUCTIONS: dict[str, Construction] = LATIN.constructions | GREEK | CYRILLIC | SIGNS
"""How each character beyond ASCII is built."""

REPERTOIRE = LATIN.plain + "".join(CONSTRUCTIONS)
