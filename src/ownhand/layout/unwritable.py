"""Finding the characters of a text that a hand cannot write, and naming them to the user."""

from ownhand.errors import TextError
from ownhand.scripts.text import clean, named

_BLANKS = " \u00a0\t\n"  # the only white space that `clean` leaves; `str.isspace` would also pass control characters


def unwritable_in(text: str, known: str) -> str:
    """The distinct characters of `text` that are not in `known` once it is cleaned, in order of first appearance."""
    return unwritable_as_is(clean(text), known)


def unwritable_as_is(text: str, known: str) -> str:
    """The same for a text that is not to be cleaned again."""
    writable = set(known + _BLANKS)
    return "".join(char for char in dict.fromkeys(text) if char not in writable)


def refusal(characters: str, source: str = "") -> TextError:
    """The one error for all the unwritable `characters`, with the place of the first that stands in `source`."""
    pronoun = "it" if len(characters) == 1 else "them"
    advice = f"remove {pronoun}, or use --skip-unknown to leave a gap"
    return TextError(f"{_first_place(set(characters), source)}cannot write {named(characters)}; {advice}")


def _first_place(characters: set[str], source: str) -> str:
    for row, line in enumerate(clean(source).split("\n"), 1):
        for column, char in enumerate(line, 1):
            if char in characters:
                return f"line {row}, column {column}: "
    return ""
