"""What is true of characters in any hand: which are plain shapes, and where each sits on the line."""

import re
import string
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

PLAIN = "".join(map(chr, range(33, 127)))
"""The 94 shapes that the labeller tells apart and the bank holds. Every other character is built from them."""

COMMON = string.ascii_letters + string.digits + ".,'\"-!?()"
"""Those that the corpora show often enough inside words for a network to know them there."""

SHORT = "acemnorsuvwxz"
RISING = "bdhkl"
FALLING = "gpqy"
LOWER = string.ascii_lowercase

_LOOKALIKES = dict(zip("’‘‚“”„–—−‐‑×·", '\'\',"""-----x.'))


class Zone(NamedTuple):
    """A character's box in x-heights above the baseline, in a hand whose ascenders reach 2 and descenders -1."""

    bottom: float
    top: float
    widest: float = 2.4


ZONES = {
    char: zone
    for chars, zone in {
        SHORT: Zone(0, 1),
        RISING + "!?": Zone(0, 2),
        FALLING: Zone(-1, 1),
        string.ascii_uppercase + "&%#": Zone(0, 1.9),
        string.digits: Zone(0, 1.7),
        "t": Zone(0, 1.8),
        "f": Zone(-0.3, 2),
        "i": Zone(0, 1.6),
        "j": Zone(-1, 1.6),
        "()[]{}|": Zone(-0.45, 2.05),
        "/\\$": Zone(-0.2, 2),
        "@": Zone(-0.2, 1.5),
        ".": Zone(0, 0.1, 0.1),
        ",": Zone(-0.45, 0.2, 0.4),
        ":": Zone(0.05, 0.95, 0.4),
        ";": Zone(-0.45, 0.95, 0.5),
        "'`": Zone(1.45, 2, 0.4),
        '"': Zone(1.45, 2, 0.7),
        "^": Zone(1.3, 2, 0.9),
        "*": Zone(0.9, 1.9, 1),
        "-": Zone(0.45, 0.7, 0.75),
        "_": Zone(-0.25, -0.05, 1.2),
        "~": Zone(0.45, 0.95, 1.2),
        "=": Zone(0.35, 0.95, 1.1),
        "+<>": Zone(0.1, 1.2, 1.2),
    }.items()
    for char in chars
}


def base_of(char: str) -> str | None:
    """The plain shape that `char` is written around (`e` for `é`), or None where there is none."""
    base = unicodedata.normalize("NFD", _LOOKALIKES.get(char, char))[0]
    return base if base in ZONES else None


def accents_of(char: str) -> str:
    """The combining marks of `char`."""
    return unicodedata.normalize("NFD", char)[1:]


def letters_of(text: str) -> str:
    """The characters of `text` that leave ink. Letter indices count these."""
    return "".join(text.split())


# Unicode's Default_Ignorable_Code_Point, less U+202E and the Hangul fillers. A right-to-left override shows its text
# backwards, so to ignore it would write something other than what the user saw. The fillers show as spaces.
_IGNORABLE = (
    "\u00ad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202d\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\ufff0-\ufff8\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# An invisible times, comma or plus between two digits stays, and is refused: without it they would be one number.
_INVISIBLE = re.compile(f"(?!(?<=[0-9])[\u2062-\u2064][0-9])[{_IGNORABLE}]")
_LINE_END = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Whole numbers around a fraction slash. As Unicode says, an invisible character parts a mixed number's whole part.
_FRACTION = re.compile("(?<![0-9])(?<![0-9][.,])([0-9]+)\u2044([0-9]+)(?![.,]?[0-9])")
# Normalising takes quadratic time in a run of combining marks, so a longer run than any language has is cut up.
_RUN_OF_MARKS = re.compile(r"([^\w\x00-\x7f]{32})")
_AS_NUMERATOR = str.maketrans(string.digits, "⁰¹²³⁴⁵⁶⁷⁸⁹")
_AS_DENOMINATOR = str.maketrans(string.digits, "₀₁₂₃₄₅₆₇₈₉")

EQUIVALENTS = (
    dict.fromkeys("\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u205f\u3000", " ")
    | dict.fromkeys("\u115f\u1160\u3164\uffa0", " ")
    | dict.fromkeys("\u2007\u202f", "\u00a0")
    | {char: unicodedata.normalize("NFKC", char) for char in "ﬀﬁﬂﬃﬄﬅﬆĳĲſ℃℉"}
    | {"ʼ": "’", "ʻ": "‘", "‛": "‘", "‟": "“", "ŉ": "’n", "‒": "–", "―": "—", "∕": "/", "∙": "·", "⋅": "·"}
)
"""Characters that are replaced by others of the same meaning. docs/text.md lists them for users."""
_AS_EQUIVALENTS = str.maketrans(EQUIVALENTS)


def clean(text: str) -> str:
    """`text` with one kind of line end, composed accents, small fractions, and no ligatures or invisible characters.

    Cleaning twice changes nothing more.
    """
    text = _with_small_fractions(text)
    text = _with_small_fractions(_INVISIBLE.sub("", _LINE_END.sub("\n", text)))
    parts = _RUN_OF_MARKS.split(text.translate(_AS_EQUIVALENTS))
    return "".join(unicodedata.normalize("NFC", part) for part in parts)


def _with_small_fractions(text: str) -> str:
    return _FRACTION.sub(
        lambda match: f"{match[1].translate(_AS_NUMERATOR)}⁄{match[2].translate(_AS_DENOMINATOR)}", text
    )


_MOST_NAMED = 60  # characters in one message; more than that is a text in another script, and a count says enough
_MOST_CODED = 8  # characters that are named with their code points; a longer list gives codes for invisible ones only


def named(characters: Iterable[str]) -> str:
    """A list of characters that is safe to print on one line, such as `“漢” (U+6F22), U+202E`."""
    listed = list(characters)
    names = [_name_of(char, with_code=len(listed) <= _MOST_CODED) for char in listed[:_MOST_NAMED]]
    rest = f" and {len(listed) - _MOST_NAMED:,} more" if len(listed) > _MOST_NAMED else ""
    return ", ".join(names) + rest


def _name_of(char: str, with_code: bool) -> str:
    code = f"U+{ord(char):04X}"
    if not char.isprintable():
        return code
    if unicodedata.category(char).startswith("M"):
        return f"“◌{char}” ({code})"
    return f"“{char}” ({code})" if with_code else f"“{char}”"
