"""The accents of the Latin script, and the letters that carry them."""

import unicodedata

from ownhand.scripts.constructions import Accent, Accented, Placement

ACCENTS = {
    "\N{COMBINING GRAVE ACCENT}": Accent([[(0, -0.42), (0.13, -0.18), (0.32, 0)]], Placement.ABOVE, tilt=1),
    "\N{COMBINING ACUTE ACCENT}": Accent([[(0, 0), (0.17, -0.24), (0.38, -0.44)]], Placement.ABOVE, tilt=-1),
    "\N{COMBINING CIRCUMFLEX ACCENT}": Accent(
        [[(0, 0), (0.28, -0.4), (0.29, -0.41), (0.3, -0.4), (0.56, -0.02)]], Placement.ABOVE
    ),
    "\N{COMBINING TILDE}": Accent([[(0, 0), (0.17, -0.36), (0.5, 0.1), (0.72, -0.26)]], Placement.ABOVE),
    "\N{COMBINING MACRON}": Accent([[(0, -0.04), (0.3, -0.09), (0.65, -0.09)]], Placement.ABOVE),
    "\N{COMBINING BREVE}": Accent([[(0, -0.32), (0.1, 0.03), (0.45, 0.03), (0.58, -0.34)]], Placement.ABOVE),
    "\N{COMBINING DOT ABOVE}": Accent([[(0, 0), (0.05, -0.04)]], Placement.ABOVE),
    "\N{COMBINING DIAERESIS}": Accent([[(0, -0.14), (0.02, -0.02)], [(0.38, -0.16), (0.39, -0.04)]], Placement.ABOVE),
    "\N{COMBINING HOOK ABOVE}": Accent(
        [[(0, -0.42), (0.18, -0.56), (0.42, -0.38), (0.17, -0.18), (0.15, 0)]], Placement.ABOVE
    ),
    "\N{COMBINING RING ABOVE}": Accent(
        [[(0.24, -0.38), (0, -0.36), (-0.04, 0), (0.33, 0.05), (0.4, -0.32), (0.16, -0.39)]], Placement.ABOVE
    ),
    "\N{COMBINING DOUBLE ACUTE ACCENT}": Accent([[(0, 0), (0.22, -0.42)], [(0.32, 0), (0.55, -0.42)]], Placement.ABOVE),
    "\N{COMBINING CARON}": Accent(
        [[(0, -0.38), (0.26, -0.01), (0.27, 0), (0.28, -0.01), (0.56, -0.42)]], Placement.ABOVE
    ),
    "\N{COMBINING TURNED COMMA ABOVE}": Accent([[(0.16, -0.42), (0, -0.22), (0.04, 0)]], Placement.ABOVE),
    "\N{COMBINING VERTICAL LINE ABOVE}": Accent([[(0, 0), (0.07, -0.22), (0.18, -0.45)]], Placement.ABOVE),
    "\N{COMBINING GREEK DIALYTIKA TONOS}": Accent(
        [[(0, -0.12), (0.02, -0.02)], [(0.62, -0.14), (0.63, -0.04)], [(0.27, -0.12), (0.42, -0.55)]], Placement.ABOVE
    ),
    "\N{COMBINING DOT BELOW}": Accent([[(0, 0.36), (0.05, 0.32)]], Placement.BELOW),
    "\N{COMBINING COMMA BELOW}": Accent([[(0.1, 0.2), (0.1, 0.4), (-0.05, 0.58)]], Placement.BELOW),
    "\N{COMBINING CEDILLA}": Accent(
        [[(0.16, 0), (0.07, 0.2), (0.07, 0.2), (0.34, 0.28), (0.26, 0.58), (-0.08, 0.56)]], Placement.BELOW
    ),
    "\N{COMBINING OGONEK}": Accent([[(0.3, 0), (0, 0.25), (0.08, 0.58), (0.4, 0.46)]], Placement.BELOW),
    "\N{COMBINING HORN}": Accent(
        [[(0, 0), (0.28, -0.08), (0.5, -0.38), (0.44, -0.72), (0.24, -0.7)]], Placement.SHOULDER
    ),
}

_CANDIDATES = [
    *map(chr, range(0xC0, 0x180)),  # Latin-1 and Latin Extended-A
    *map(chr, range(0x1CD, 0x1DD)),  # Pinyin
    *map(chr, range(0x1EA0, 0x1EFA)),  # Vietnamese
    *"ƠơƯưȘșȚțẀẁẂẃẄẅ",  # the rest of Vietnamese, Romanian and Welsh
]
# Latvian writes its cedillas as commas.
_WRITTEN_MARKS = dict.fromkeys("ĢĶķĻļŅņŖŗ", "\N{COMBINING COMMA BELOW}") | {"ģ": "\N{COMBINING TURNED COMMA ABOVE}"}


def _accented_letters() -> dict[str, Accented]:
    """The candidates that Unicode decomposes into a letter and accents that we can draw."""
    letters = {}
    for char in _CANDIDATES:
        decomposed = unicodedata.normalize("NFD", char)
        base, marks = decomposed[0], decomposed[1:]
        if marks and all(mark in ACCENTS for mark in marks):
            letters[char] = Accented(base, _WRITTEN_MARKS.get(char, marks))
    return letters


ACCENTED_LETTERS = _accented_letters()
