"""Typed text: the characters that stand for others or for nothing, and naming characters in a message."""

import re
import string
import unicodedata
from collections.abc import Iterable
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray


def accents_of(char: str) -> str:
    """The combining marks of `char`."""
    return unicodedata.normalize("NFD", char)[1:]


def letters_of(text: str) -> str:
    """The characters of `text` that leave ink. Letter indices count these."""
    return "".join(text.split())


def word_spans(words: Iterable[str]) -> list[tuple[int, int]]:
    """For each of `words`, the index of its first letter and the index past its last, counting through them all."""
    return list(pairwise(accumulate(map(len, words), initial=0)))


def first_letters(lengths: ArrayLike) -> NDArray[np.int64]:
    """The index of each word's first letter, for words of `lengths` letters."""
    return np.cumsum(lengths) - np.asarray(lengths)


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
