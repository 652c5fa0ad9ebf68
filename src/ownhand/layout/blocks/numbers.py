"""Phone numbers, postcodes and amounts, which a reader misreads if a line ends inside them."""

import re
from collections.abc import Iterator

_MOST_DIGITS = 17  # a phone number has up to 15 after a prefix such as 00; more than that is a list of numbers
_SIGNS = "$€£¥¢₹₽₩₺"
_CURRENCIES = "USD EUR GBP CHF CAD AUD NZD JPY CNY INR SEK NOK DKK PLN CZK HUF kr zł Kč Ft Fr. Rs Rs."
_SCALES = "hundred thousand million billion trillion bn dollars euros pounds cents pence percent"
_UNITS = (
    "mg g kg oz lb lbs ml mL cl dl l L tsp tbsp cup cups nm µm mm cm m km ft mi mph km/h m/s m/s² m² m³ ms s min h "
    "Hz kHz MHz GHz N J kJ W kW kWh V mV mA Pa kPa K mol eV MeV kcal kB MB GB TB °C °F % am pm a.m. p.m."
)


def _any_of(words: str) -> str:
    return "|".join(map(re.escape, sorted(words.split(), key=len, reverse=True)))


_DIGIT = re.compile(r"\d")
_DIGITS = r"[\d¼-¾⅐-⅞]+"
_NUMBER = re.compile(
    rf"(?:(?:[{_SIGNS}]|\b(?:{_any_of(_CURRENCIES)})) ?)?"
    rf"\(?\+?{_DIGITS}(?:(?:[.,]|\)? ?[-–/]? ?\(?){_DIGITS})*+"
    rf"(?: (?:[{_SIGNS}]|(?:{_any_of(f'{_CURRENCIES} {_SCALES} {_UNITS}')})(?!\w))){{0,2}}"
)
_POSTCODE = re.compile(
    r"""\b(?:
        (?i:[A-Z]{1,2}\d[A-Z\d]?\ \d[A-Z]{2})  # United Kingdom
        | (?i:[A-Z]\d[A-Z]\ \d[A-Z]\d)         # Canada
        | [A-Z]\d[\dW]\ [A-Z\d]{4}             # Ireland
        | \d{4}\ [A-Z]{2}                      # the Netherlands
        | [A-Z]{1,3}[ -]\d{4,5}                # after a state or a country's letter
    )\b""",
    re.VERBOSE,
)


def inside_numbers(text: str) -> set[int]:
    """The indices of the characters that belong to such a number, other than its first."""
    if not _DIGIT.search(text):
        return set()
    return {index for match in _matches(text) for index in range(match.start() + 1, match.end())}


def _matches(text: str) -> Iterator[re.Match[str]]:
    yield from _POSTCODE.finditer(text)
    yield from (match for match in _NUMBER.finditer(text) if len(_DIGIT.findall(match[0])) <= _MOST_DIGITS)
