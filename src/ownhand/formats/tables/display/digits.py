"""Rounding a number, and setting its digits into the placeholders 0, # and ?."""

from collections.abc import Sequence
from fractions import Fraction

from ownhand.formats.tables.display.codes import Kind, Token, UnknownCodeError
from ownhand.formats.tables.display.locales import Punctuation

_PADDING = {"0": "0", "?": " ", "#": ""}
_RESERVED_LETTERS = "begn"  # codes for other calendars and for weekdays, in Excel or LibreOffice


def magnitude_of(value: float) -> Fraction:
    """The size of `value` to the 15 digits that a spreadsheet keeps, so that 1.005 is a tie as it was when typed."""
    return Fraction(f"{abs(value):.15g}")


def rounded(magnitude: Fraction, decimals: int = 0) -> int:
    """`magnitude` in units of its last decimal place. A half goes up."""
    return int(magnitude * Fraction(10) ** decimals + Fraction(1, 2))


def literal(token: Token) -> str:
    """The text of a token that stands for itself."""
    is_plain_letter = token.kind is Kind.LETTER and token.text.lower() not in _RESERVED_LETTERS
    if token.kind in (Kind.LITERAL, Kind.PERCENT, Kind.SLASH, Kind.POINT, Kind.COMMA) or is_plain_letter:
        return token.text
    raise UnknownCodeError


def placeholders_in(tokens: Sequence[Token]) -> list[int]:
    """The indices of the placeholders."""
    return [index for index, token in enumerate(tokens) if token.kind is Kind.DIGIT]


def whole_part(number: int, tokens: Sequence[Token], punctuation: Punctuation) -> str:
    """`number` set into `tokens` from the right. The first placeholder takes any digits that are left over.

    A comma between placeholders turns on the separators of thousands.
    """
    places = placeholders_in(tokens)
    digits = str(number) if number else ""
    if not places:
        return "".join(map(literal, tokens)) + digits
    commas = {index for index in range(places[0], places[-1]) if tokens[index].kind is Kind.COMMA}
    padding = [_PADDING[tokens[index].text] for index in places[: max(len(places) - len(digits), 0)]]
    characters = [*padding, *digits]
    if commas:
        characters = _grouped(characters, punctuation)
    surplus = len(characters) - len(places)
    filled = dict(zip(places, ["".join(characters[: surplus + 1]), *characters[surplus + 1 :]]))
    filled |= dict.fromkeys(commas, "")
    return "".join(filled[index] if index in filled else literal(token) for index, token in enumerate(tokens))


def _grouped(characters: list[str], punctuation: Punctuation) -> list[str]:
    """`characters` with a separator after each digit that ends a group."""
    last_size, other_size = punctuation.group_sizes
    group_ends = range(len(characters) - last_size - 1, -1, -other_size)
    return [
        character + punctuation.group if index in group_ends and character.isdigit() else character
        for index, character in enumerate(characters)
    ]


def decimal_part(number: int, tokens: Sequence[Token], punctuation: Punctuation) -> str:
    """The point and the decimals `number`, which has a digit for each placeholder. A point with none is left out."""
    places = placeholders_in(tokens)
    digits = str(number).zfill(len(places)).rstrip("0")
    required = max((count for count, index in enumerate(places, 1) if tokens[index].text == "0"), default=0)
    digits = digits.ljust(required, "0")
    filled = {index: _PADDING[tokens[index].text] for index in places} | dict(zip(places, digits))
    text = "".join(filled[index] if index in filled else literal(token) for index, token in enumerate(tokens))
    keeps_point = bool(digits) or not places or any(tokens[index].text == "?" for index in places)
    return punctuation.point + text if keeps_point else text
