"""Parsing a number format into sections of tokens."""

import operator
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, lru_cache
from typing import NamedTuple

_LONGEST_CODE = 1000  # characters: Excel allows 255


class UnknownCodeError(Exception):
    """A number format is malformed, or asks for something that is not implemented."""


class Kind(Enum):
    LITERAL = auto()
    DIGIT = auto()  # 0, # or ?
    POINT = auto()
    COMMA = auto()
    PERCENT = auto()
    SLASH = auto()
    EXPONENT = auto()
    GENERAL = auto()
    TEXT = auto()  # @
    DATE = auto()  # a run of y, m, d, h or s
    ELAPSED = auto()  # [h], [m] or [s]
    HALF_DAY = auto()  # AM/PM or A/P
    LETTER = auto()  # any other ASCII letter outside quotes


class Token(NamedTuple):
    kind: Kind
    text: str


_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}


class Condition(NamedTuple):
    comparison: str
    limit: float

    def holds(self, value: float) -> bool:
        return bool(_COMPARISONS[self.comparison](value, self.limit))

    @property
    def only_negatives(self) -> bool:
        return self.comparison in ("<", "<=", "=") and self.limit <= 0


@dataclass(frozen=True)
class Section:
    """One of the parts between semicolons. `locale_tag` is the `40C` of `[$-40C]`."""

    tokens: tuple[Token, ...]
    condition: Condition | None = None
    locale_tag: str = ""

    @cached_property
    def _kinds(self) -> frozenset[Kind]:
        return frozenset(token.kind for token in self.tokens)

    def has(self, *kinds: Kind) -> bool:
        return not self._kinds.isdisjoint(kinds)

    @property
    def marks_negatives(self) -> bool:
        """Whether the section has a minus sign or a bracket of its own."""
        return any(sign in token.text for token in self.tokens if token.kind is Kind.LITERAL for sign in "-−(")


_SECTION = re.compile(r'(?:"[^"]*"|[\\_*].|\[[^]]*\]|[^;])*', re.DOTALL)
_TOKEN = re.compile(
    r"""
      "(?P<quoted>[^"]*)" | \\(?P<escaped>.) | _(?P<gap>.) | \*(?P<fill>[^a-z0-9])
    | \[(?P<ELAPSED>h+|m+|s+)\] | \[(?P<bracket>[^]]*)\]
    | (?P<GENERAL>General) | (?P<HALF_DAY>AM/PM|A/P) | (?P<EXPONENT>E[+-]) | (?P<DATE>y+|m+|d+|h+|s+)
    | (?P<DIGIT>[0\#?]) | (?P<POINT>\.) | (?P<COMMA>,) | (?P<PERCENT>%) | (?P<SLASH>/) | (?P<TEXT>@)
    | (?P<LETTER>[a-z]) | (?P<LITERAL>[^"\\_*\[]) | (?P<malformed>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL | re.ASCII,
)
_COLOUR = re.compile(r"black|blue|cyan|green|magenta|red|white|yellow|color ?\d+", re.IGNORECASE)
_CONDITION = re.compile(r"(<=|>=|<>|<|>|=) *([-+]?(?:\d+\.?\d*|\.\d+)(?:E[-+]?\d+)?) *", re.IGNORECASE)
_CURRENCY = re.compile(r"\$(?P<symbol>[^-]*)(?:-(?P<tag>.+))?")
_GENERAL = Section((Token(Kind.GENERAL, "General"),))


@lru_cache(1000)
def number_sections(code: str) -> tuple[Section, ...]:
    """The one to three sections that show numbers."""
    sources = _split(code or "General")
    if len(sources) > 4:
        raise UnknownCodeError
    sections = tuple(map(_section, sources[:3]))
    if len(sources) < 4 and sections[-1].has(Kind.TEXT):
        sections = sections[:-1]
    return sections or (_GENERAL,)


@lru_cache(1000)
def text_section(code: str) -> Section | None:
    """The section that shows text, if there is one. The others have no say, and need not be understood."""
    sources = _split(code)
    has_placeholder = any(match.lastgroup == "TEXT" for match in _TOKEN.finditer(sources[-1]))
    return _section(sources[-1]) if has_placeholder or len(sources) == 4 else None


def _split(code: str) -> list[str]:
    if len(code) > _LONGEST_CODE:
        raise UnknownCodeError
    sources = []
    position = 0
    while position <= len(code):
        match = _SECTION.match(code, position)
        assert match
        sources.append(match[0])
        position = match.end() + 1
    return sources


def _section(source: str) -> Section:
    tokens = []
    condition, locale_tag = None, ""
    for match in _TOKEN.finditer(source):
        group = str(match.lastgroup)
        text = match[group]
        if group in Kind.__members__:
            tokens.append(Token(Kind[group], text))
        elif group in ("quoted", "escaped"):
            tokens.append(Token(Kind.LITERAL, text))
        elif group in ("gap", "fill"):  # a sign that fills the column's width becomes one space
            tokens.append(Token(Kind.LITERAL, " "))
        elif group == "malformed":
            raise UnknownCodeError
        elif currency := _CURRENCY.fullmatch(text):
            if currency["symbol"]:
                tokens.append(Token(Kind.LITERAL, currency["symbol"]))
            else:
                locale_tag = currency["tag"] or ""
        elif comparison := _CONDITION.fullmatch(text):
            condition = Condition(comparison[1], float(comparison[2]))
        elif not _COLOUR.fullmatch(text):
            raise UnknownCodeError
    if source and not tokens:  # only a colour, a condition or a locale
        tokens += _GENERAL.tokens
    return Section(tuple(tokens), condition, locale_tag)
