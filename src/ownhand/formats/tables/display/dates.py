"""Dates, times of day and lengths of time. Each is stored as a number of days."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise, takewhile

from babel import Locale
from babel.dates import format_date, format_time, get_date_format

from ownhand.formats.tables.display.codes import Kind, Section, Token, UnknownCodeError
from ownhand.formats.tables.display.digits import rounded
from ownhand.formats.tables.display.locales import ENGLISH, punctuation_of, tagged_locale
from ownhand.formats.tables.grid import CellError

EPOCH_1900 = datetime(1899, 12, 30)
EPOCH_1904 = datetime(1904, 1, 1)
SYSTEM_SHORT_DATE = "[$-x-shortdate]yyyy-mm-dd"  # our own tag, modelled on Excel's two below
_SHORT_DATE_TAG = "x-shortdate"
_LONG_DATE_TAGS = ("f800", "x-sysdate")
_TIME_TAGS = ("f400", "x-systime")
_FIRST_SURE_DAY = datetime(1900, 3, 1)  # Excel counts a 29 February 1900, so spreadsheets disagree before this
_SECONDS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_MOST_DECIMALS = 6  # of a second
_DATE_DECIMALS = 4  # of a second, for a date alone: 23:59:59.999 is still the same day


def shown(days: float, section: Section, epoch: datetime, user_locale: Locale | None) -> str:
    """Names are in the language of the format's locale tag, or else in the user's."""
    tag = section.locale_tag.lower()
    fields = _fields_of(section)
    units = {field.text[0] for field in fields if field.kind in (Kind.DATE, Kind.ELAPSED)}
    has_date = tag in _LONG_DATE_TAGS or not units.isdisjoint("yMd")
    has_time = tag in _TIME_TAGS or not units.isdisjoint("hms")
    if days < 0 and not section.has(Kind.ELAPSED):
        raise CellError("is a negative date or time")

    decimals = max((len(field.text) for field in fields if field.kind is Kind.DIGIT), default=0)
    if not has_time:
        decimals = _DATE_DECIMALS
    ticks = rounded(Fraction(abs(days)) * _SECONDS["d"], decimals)
    seconds, subseconds = divmod(ticks, 10**decimals)
    moment = _moment(seconds, epoch) if has_date else epoch + timedelta(seconds=seconds % _SECONDS["d"])

    if tag in _LONG_DATE_TAGS:
        return format_date(moment, "full", user_locale or ENGLISH)
    if tag in _TIME_TAGS:
        return format_time(moment, "medium", locale=user_locale or ENGLISH).replace("\u202f", " ")
    locale = tagged_locale(section.locale_tag) if tag not in ("", _SHORT_DATE_TAG) else user_locale or ENGLISH
    clock = _Clock(
        moment=moment,
        seconds=seconds,
        subseconds=f"{subseconds:0{decimals}}",
        locale=locale,
        twelve_hours=section.has(Kind.HALF_DAY),
        declines_month=_declines_month(fields),
    )
    texts = [clock.text_of(field) for field in fields]
    if tag == _SHORT_DATE_TAG and user_locale:
        texts[: len("y-m-d")] = [format_date(moment, _short_pattern(user_locale), user_locale)]
    return ("-" if days < 0 and ticks else "") + "".join(texts)


def _moment(seconds: int, epoch: datetime) -> datetime:
    try:
        moment = epoch + timedelta(seconds=seconds)
    except OverflowError as error:
        raise CellError("is too large for its date format") from error
    if moment < _FIRST_SURE_DAY:
        raise CellError("is a date before March 1900, on which spreadsheets disagree")
    return moment


def _declines_month(fields: tuple[Token, ...]) -> bool:
    """Some languages decline a month that goes with a day. A Finnish format adds the ending itself: `d. mmmm"ta"`."""
    has_day = any(field.kind is Kind.DATE and field.text in ("d", "dd") for field in fields)
    has_ending = any(
        field == Token(Kind.DATE, "MMMM") and following.kind is Kind.LITERAL and following.text[:1].isalpha()
        for field, following in pairwise(fields)
    )
    return has_day and not has_ending


@cache
def _date_separator(locale: Locale) -> str:
    """What a bare `/` stands for: German Excel stores TT.MM.JJJJ as dd/mm/yyyy."""
    separator = re.search("[-./]", _short_pattern(locale))
    return separator[0] if separator else "/"


def _short_pattern(locale: Locale) -> str:
    """The locale's short date with the year in full, as spreadsheets show it."""
    return re.sub("y+", "y", get_date_format("short", locale).pattern)


@lru_cache(1000)
def _fields_of(section: Section) -> tuple[Token, ...]:
    """The tokens with their meanings settled: `M` is a month, `m` a minute, and zeros are the decimals of a second."""
    tokens = [
        Token(token.kind, token.text.lower()) if token.kind in (Kind.DATE, Kind.ELAPSED) else token
        for token in section.tokens
    ]
    fields: list[Token] = []
    previous_unit = ""
    while tokens:
        token = tokens.pop(0)
        if token.kind is Kind.POINT and previous_unit == "s" and tokens[:1] == [Token(Kind.DIGIT, "0")]:
            zeros = len(list(takewhile(lambda later: later == Token(Kind.DIGIT, "0"), tokens[:_MOST_DECIMALS])))
            del tokens[:zeros]
            token = Token(Kind.DIGIT, "0" * zeros)
        elif token.kind in (Kind.DATE, Kind.ELAPSED):
            if token.kind is Kind.DATE and token.text[0] == "m":
                next_unit = next((later.text[0] for later in tokens if later.kind in (Kind.DATE, Kind.ELAPSED)), "")
                is_minute = len(token.text) <= 2 and (previous_unit in ("h", "s") or next_unit == "s")
                token = token if is_minute else Token(Kind.DATE, token.text.upper())
            previous_unit = token.text[0]
        elif token.kind in (Kind.POINT, Kind.COMMA) or token in (Token(Kind.LETTER, "T"), Token(Kind.LETTER, "Z")):
            token = Token(Kind.LITERAL, token.text)
        elif token.kind not in (Kind.LITERAL, Kind.SLASH, Kind.HALF_DAY):
            raise UnknownCodeError
        fields.append(token)
    return tuple(fields)


@dataclass(frozen=True)
class _Clock:
    """One rounded value, as a `moment` and as a length in `seconds`, with what its format decides for all fields."""

    moment: datetime
    seconds: int
    subseconds: str
    locale: Locale
    twelve_hours: bool
    declines_month: bool

    def text_of(self, field: Token) -> str:
        match field.kind:
            case Kind.DATE:
                return self._unit(field.text[0], len(field.text))
            case Kind.ELAPSED:
                return str(self.seconds // _SECONDS[field.text[0]]).zfill(len(field.text))
            case Kind.DIGIT:
                return punctuation_of(self.locale).point + self.subseconds
            case Kind.HALF_DAY:
                return self._half_day(field.text)
            case Kind.SLASH:
                return _date_separator(self.locale)
            case _:
                return field.text

    def _unit(self, unit: str, width: int) -> str:
        moment = self.moment
        if unit == "y":
            return f"{moment.year % 100:02}" if width <= 2 else str(moment.year)
        if unit in "dM" and width > 2:
            return self._name(unit, width)
        hour = (moment.hour - 1) % 12 + 1 if self.twelve_hours else moment.hour
        numbers = {"M": moment.month, "d": moment.day, "h": hour, "m": moment.minute, "s": moment.second}
        return str(numbers[unit]).zfill(min(width, 2))

    def _name(self, unit: str, width: int) -> str:
        locale = ENGLISH if self.locale.language == "en" else self.locale  # no spreadsheet shows Britain's "Sept"
        length = "abbreviated" if width == 3 else "narrow" if (unit, width) == ("M", 5) else "wide"
        if unit == "d":
            return str(locale.days["stand-alone"][length][self.moment.weekday()])
        context = "format" if self.declines_month and length == "wide" else "stand-alone"
        return str(locale.months[context][length][self.moment.month])

    def _half_day(self, code: str) -> str:
        """AM/PM and A/P are in capitals unless they were typed in small letters."""
        morning, afternoon = (code if code.islower() else code.upper()).split("/")
        return afternoon if self.moment.hour >= 12 else morning
