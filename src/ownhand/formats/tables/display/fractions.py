"""Numbers as common fractions, in formats such as `# ?/?` and `?/8`."""

import re
from fractions import Fraction

from ownhand.formats.tables.display.codes import Kind, Section, Token, UnknownCodeError
from ownhand.formats.tables.display.digits import literal, magnitude_of, placeholders_in, rounded, whole_part
from ownhand.formats.tables.display.locales import Punctuation
from ownhand.formats.tables.display.numbers import with_sign

# Matched against a string that has one character for each token.
_FRACTION = re.compile(r"(?P<whole>.*?)(?P<numerator>[0#?]+) */ *(?P<denominator>[1-9][0-9]*|[0#?]+)(?P<suffix>.*)")


def is_fraction(section: Section) -> bool:
    return section.has(Kind.SLASH) and section.has(Kind.DIGIT)


def shown(value: float, section: Section, punctuation: Punctuation) -> str:
    """The nearest fraction with the format's own denominator, or with one of as many digits as it allows."""
    parts = _FRACTION.fullmatch("".join(map(_character_for, section.tokens)))
    if not parts or section.has(Kind.POINT, Kind.PERCENT):
        raise UnknownCodeError
    tokens = {name: section.tokens[slice(*parts.span(name))] for name in parts.groupdict()}
    suffix = "".join(map(literal, tokens["suffix"]))
    numerator, denominator = _nearest(magnitude_of(value), parts["denominator"])
    value = value if numerator else 0
    whole = 0
    if places := placeholders_in(tokens["whole"]):
        whole, numerator = divmod(numerator, denominator)
        if not numerator and "0" not in parts["numerator"]:
            number = whole_part(whole, tokens["whole"][: places[-1] + 1], punctuation)
            has_digit = whole or "0" in parts["whole"]
            return with_sign(value, number + ("" if has_digit else "0") + suffix)
        if not whole and "0" not in parts["whole"]:  # what would stand between the two parts goes too
            tokens["whole"] = tokens["whole"][: places[0]]
    above = whole_part(numerator, tokens["numerator"], punctuation).strip() or "0"
    below = str(denominator).zfill(parts["denominator"].count("0"))
    slash = parts.string[parts.end("numerator") : parts.start("denominator")]
    return with_sign(value, whole_part(whole, tokens["whole"], punctuation) + above + slash + below + suffix)


def _character_for(token: Token) -> str:
    if token.kind in (Kind.DIGIT, Kind.SLASH) or re.fullmatch("[1-9 ]", token.text):
        return token.text
    return "x"


def _nearest(magnitude: Fraction, denominator_code: str) -> tuple[int, int]:
    if denominator_code[0] in "123456789":
        denominator = int(denominator_code)
        return rounded(magnitude * denominator), denominator
    return magnitude.limit_denominator(10 ** len(denominator_code) - 1).as_integer_ratio()
