"""Finding the characters of a text that a hand cannot write, and naming them to the user."""

import unicodedata
from collections.abc import Iterable

from ownhand.alphabet import clean
from ownhand.errors import TextError

_BLANKS = " \u00a0\t\n"  # the only white space that `clean` leaves; `str.isspace` would also pass control characters
_MOST_NAMED = 60  # characters in one message; more than that is a text in another script, and a count says enough
_MOST_CODED = 8  # characters that are named with their code points; a longer list gives codes for invisible ones only


def unwritable_in(text: str, known: str) -> str:
    """The distinct characters of `text` that are not in `known` once it is cleaned, in order of first appearance."""
    return unwritable_as_is(clean(text), known)


def unwritable_as_is(text: str, known: str) -> str:
    """The same for a text that is not to be cleaned again."""
    writable = set(known + _BLANKS)
    return "".join(char for char in dict.fromkeys(text) if char not in writable)


def named(characters: Iterable[str]) -> str:
    """A list of characters that is safe to print on one line, such as `“漢” (U+6F22), U+202E`."""
    listed = list(characters)
    names = [_name_of(char, with_code=len(listed) <= _MOST_CODED) for char in listed[:_MOST_NAMED]]
    rest = f" and {len(listed) - _MOST_NAMED:,} more" if len(listed) > _MOST_NAMED else ""
    return ", ".join(names) + rest


def refusal(characters: str, source: str = "") -> TextError:
    """The one error for all the unwritable `characters`, with the place of the first that stands in `source`."""
    pronoun = "it" if len(characters) == 1 else "them"
    advice = f"remove {pronoun}, or use --skip-unknown to leave a gap"
    return TextError(f"{_first_place(set(characters), source)}cannot write {named(characters)}; {advice}")


def _name_of(char: str, with_code: bool) -> str:
    code = f"U+{ord(char):04X}"
    if not char.isprintable():
        return code
    if unicodedata.category(char).startswith("M"):
        return f"“◌{char}” ({code})"
    return f"“{char}” ({code})" if with_code else f"“{char}”"


def _first_place(characters: set[str], source: str) -> str:
    for row, line in enumerate(clean(source).split("\n"), 1):
        for column, char in enumerate(line, 1):
            if char in characters:
                return f"line {row}, column {column}: "
    return ""
