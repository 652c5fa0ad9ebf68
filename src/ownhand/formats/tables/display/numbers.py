"""Numbers in fixed, scientific and General notation."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from ownhand.formats.tables.display.codes import Kind, Section, Token, UnknownCodeError
from ownhand.formats.tables.display.digits import (
    decimal_part,
    literal,
    magnitude_of,
    placeholders_in,
    rounded,
    whole_part,
)
from ownhand.formats.tables.display.locales import Punctuation

_GENERAL_DIGITS = 10  # that Excel shows of a number with decimals, however wide the column
_EXACT_DIGITS = 15  # that a spreadsheet keeps. Whole numbers up to that are shown in full, as LibreOffice does
_SMALLEST_PLAIN = Fraction(1, 10_000)  # below it, General turns to scientific notation rather than lose digits
_GENERAL_SCIENTIFIC = [
    Token(Kind.DIGIT, "0"),
    Token(Kind.POINT, "."),
    *[Token(Kind.DIGIT, "#")] * 5,
    Token(Kind.EXPONENT, "E+"),
    *[Token(Kind.DIGIT, "0")] * 2,
]


def shown(value: float, section: Section, punctuation: Punctuation) -> str:
    """A negative `value` gets a minus sign, unless it rounds to zero."""
    magnitude = magnitude_of(value)
    if section.has(Kind.GENERAL, Kind.TEXT):
        number = _general(magnitude, punctuation)
        text = "".join(
            number if token.kind in (Kind.GENERAL, Kind.TEXT) else literal(token) for token in section.tokens
        )
    elif not section.has(Kind.DIGIT):
        return "".join(map(literal, section.tokens))
    elif section.has(Kind.EXPONENT):
        text = _scientific(magnitude, section.tokens, punctuation)
    else:
        tokens, scale = _without_scaling_commas(section.tokens)
        percent_signs = sum(token.kind is Kind.PERCENT for token in tokens)
        if percent_signs > 1:
            raise UnknownCodeError  # Excel multiplies for each, and LibreOffice only once
        magnitude *= scale * 100**percent_signs
        text = _fixed(magnitude, tokens, punctuation)
        if not rounded(magnitude, _decimal_places(tokens)):
            return text
    return with_sign(value, text)


def with_sign(value: float, text: str) -> str:
    return "-" + text.lstrip(" ") if value < 0 and text.strip() else text


def _split_at(kind: Kind, tokens: Sequence[Token]) -> tuple[Sequence[Token], Sequence[Token] | None]:
    """The tokens before the first one of a `kind`, and those after it if there is one."""
    for index, token in enumerate(tokens):
        if token.kind is kind:
            return tokens[:index], tokens[index + 1 :]
    return tokens, None


def _decimal_places(tokens: Sequence[Token]) -> int:
    _, decimals = _split_at(Kind.POINT, tokens)
    return len(placeholders_in(decimals or ()))


def _without_scaling_commas(tokens: Sequence[Token]) -> tuple[list[Token], Fraction]:
    """Commas that follow a placeholder and lead to no other each divide the number by 1000."""
    kept: list[Token] = []
    scale = Fraction(1)
    for index, token in enumerate(tokens):
        if token.kind is Kind.COMMA and kept and kept[-1].kind in (Kind.DIGIT, Kind.POINT):
            following = next((later.kind for later in tokens[index:] if later.kind is not Kind.COMMA), None)
            if following is not Kind.DIGIT:
                scale /= 1000
                continue
        kept.append(token)
    return kept, scale


def _fixed(magnitude: Fraction, tokens: Sequence[Token], punctuation: Punctuation) -> str:
    whole_tokens, decimal_tokens = _split_at(Kind.POINT, tokens)
    places = _decimal_places(tokens)
    whole, decimals = divmod(rounded(magnitude, places), 10**places)
    text = whole_part(whole, whole_tokens, punctuation)
    if decimal_tokens is None:
        return text
    up_to_last_digit = decimal_tokens[: max(placeholders_in(decimal_tokens), default=0)]
    if any(token.kind in (Kind.POINT, Kind.COMMA) for token in up_to_last_digit):
        raise UnknownCodeError  # such as #.##0,00, which was typed in another locale's punctuation
    return text + decimal_part(decimals, decimal_tokens, punctuation)


def _scientific(magnitude: Fraction, tokens: Sequence[Token], punctuation: Punctuation) -> str:
    """With several placeholders before the point, the exponent is a multiple of their number."""
    mantissa_tokens, exponent_tokens = _split_at(Kind.EXPONENT, tokens)
    whole_tokens, _ = _split_at(Kind.POINT, mantissa_tokens)
    step = len(placeholders_in(whole_tokens))
    if not step or not exponent_tokens or any(token.kind is Kind.PERCENT for token in tokens):
        raise UnknownCodeError
    places = _decimal_places(mantissa_tokens)
    exponent = (Decimal(magnitude.numerator) / magnitude.denominator).adjusted() // step * step if magnitude else 0
    if rounded(magnitude, places - exponent) >= 10 ** (step + places):
        exponent += step
    code = tokens[len(mantissa_tokens)].text  # E+ shows either sign, and E- only a minus
    sign = "-" if exponent < 0 else code[1].strip("-")
    mantissa = _fixed(magnitude / Fraction(10) ** exponent, mantissa_tokens, punctuation) or "0"
    return mantissa + code[0] + sign + whole_part(abs(exponent), exponent_tokens, punctuation)


def _general(magnitude: Fraction, punctuation: Punctuation) -> str:
    whole_digits = len(str(int(magnitude)))
    places = max(_GENERAL_DIGITS - whole_digits, 0)
    loses_digits = (magnitude * 10**places).denominator > 1
    if whole_digits > _EXACT_DIGITS or (magnitude < _SMALLEST_PLAIN and loses_digits):
        return _scientific(magnitude, _GENERAL_SCIENTIFIC, punctuation)
    whole, decimals = divmod(rounded(magnitude, places), 10**places)
    if not decimals:
        return str(whole)
    return f"{whole}{punctuation.point}{decimals:0{places}}".rstrip("0")
