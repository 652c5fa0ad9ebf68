"""The user's locale, the locale that a number format names, and how each punctuates numbers."""

import os
import re
import sys
from functools import cache
from locale import windows_locale
from typing import NamedTuple

from babel import Locale, UnknownLocaleError
from babel.numbers import get_currency_symbol, get_decimal_symbol, get_group_symbol, get_territory_currencies

from ownhand.formats.tables.display.codes import UnknownCodeError

ENGLISH = Locale("en", "US")
_GENITIVE_IDS = {0xFC19: "ru_RU", 0xFC22: "uk_UA", 0xFC23: "be_BY"}  # Excel's own, for months after a day
_GREGORIAN_CALENDARS = (0, 1, 2)
_WESTERN_DIGITS = (0, 1)


class Punctuation(NamedTuple):
    """`group_sizes` counts the digits in the last group of a whole number, and in each group before it."""

    point: str
    group: str
    group_sizes: tuple[int, int]


@cache
def punctuation_of(locale: Locale | None) -> Punctuation:
    locale = locale or ENGLISH
    return Punctuation(get_decimal_symbol(locale), get_group_symbol(locale), locale.decimal_formats[None].grouping)


def uses_dollars(locale: Locale | None) -> bool:
    """Whether the locale's own money is written with a plain `$`."""
    locale = locale or ENGLISH
    return any(get_currency_symbol(code, locale) == "$" for code in get_territory_currencies(locale.territory or ""))


def user_locale() -> Locale | None:
    """The regional format that a spreadsheet on this computer would use, or None if none is set."""
    names = map(os.environ.get, ("LC_ALL", "LC_TIME", "LANG"))
    name = next(filter(None, names), None) or _windows_locale_name()
    return _parsed(name)


def _windows_locale_name() -> str:
    if sys.platform != "win32":
        return ""
    import ctypes

    name = ctypes.create_unicode_buffer(85)  # LOCALE_NAME_MAX_LENGTH
    ctypes.windll.kernel32.GetUserDefaultLocaleName(name, len(name))
    return name.value


def _parsed(name: str) -> Locale | None:
    """The locale for a name such as `en-DE` or `de_DE.UTF-8`. Its language will do where its region is unknown."""
    parts = re.split("[-_]", re.split("[.@]", name)[0])
    while parts and parts[0] not in ("", "C", "POSIX"):
        try:
            return Locale.parse("_".join(parts))
        except (ValueError, UnknownLocaleError):
            parts.pop()
    return None


@cache
def tagged_locale(tag: str) -> Locale:
    """The locale of a tag such as `40C` or `fr-FR`. Other calendars and other scripts' digits are refused."""
    if re.fullmatch("[0-9A-Fa-f]{1,8}", tag):
        variants, locale_id = divmod(int(tag, 16), 0x10000)
        name = (
            _GENITIVE_IDS.get(locale_id) or windows_locale.get(locale_id) or windows_locale.get(locale_id + 0x400, "")
        )
    else:
        name, _, suffix = tag.partition(",")
        if not re.fullmatch("[0-9A-Fa-f]*", suffix):
            raise UnknownCodeError
        variants = int(suffix or "0", 16)
    digits, calendar = divmod(variants, 0x100)
    locale = _parsed(name)
    if locale is None or calendar not in _GREGORIAN_CALENDARS or digits not in _WESTERN_DIGITS:
        raise UnknownCodeError
    return locale
