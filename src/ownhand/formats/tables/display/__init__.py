"""A value in an Excel number format, as a spreadsheet shows it (ECMA-376 part 1, 18.8.31)."""

import math
from dataclasses import dataclass
from datetime import datetime

from babel import Locale

from ownhand.formats.tables.display import dates, fractions, numbers
from ownhand.formats.tables.display.codes import (
    Condition,
    Kind,
    Section,
    UnknownCodeError,
    number_sections,
    text_section,
)
from ownhand.formats.tables.display.locales import punctuation_of, tagged_locale
from ownhand.formats.tables.grid import CellError

Value = str | float | bool


@dataclass(frozen=True)
class Display:
    """How one workbook is shown on this computer. `locale` is None where the user has set none."""

    locale: Locale | None = None
    from_1904: bool = False

    @property
    def epoch(self) -> datetime:
        """The day whose serial number is 0."""
        return dates.EPOCH_1904 if self.from_1904 else dates.EPOCH_1900

    def shown(self, value: Value, code: str, hide_zero: bool = False) -> str:
        """`value` in the number format `code`. With `hide_zero`, 0 is blank unless the format has a section for it."""
        try:
            if isinstance(value, bool):
                return str(value).upper()
            if isinstance(value, str):
                return _text(value, text_section(code))
            if not math.isfinite(value):
                raise CellError("holds no finite number")
            sections = number_sections(code)
            if hide_zero and value == 0 and len(sections) < 3:
                return ""
            padded = self._number(value, sections)
            return " ".join(filter(None, padded.split(" ")))  # padding only lines up a column
        except UnknownCodeError as error:
            raise CellError(f"has the number format “{code[:80]}”, which Ownhand does not know") from error

    def _number(self, value: float, sections: tuple[Section, ...]) -> str:
        section, signed = _section_for(value, sections)
        value = value if signed else abs(value)
        if section.has(Kind.DATE, Kind.ELAPSED, Kind.HALF_DAY):
            return dates.shown(value, section, self.epoch, self.locale)
        locale = tagged_locale(section.locale_tag) if section.locale_tag else self.locale
        punctuation = punctuation_of(locale)
        if fractions.is_fraction(section):
            return fractions.shown(value, section, punctuation)
        return numbers.shown(value, section, punctuation)


def _text(value: str, section: Section | None) -> str:
    if section is None:
        return value
    if section.has(Kind.DIGIT, Kind.DATE, Kind.ELAPSED, Kind.HALF_DAY, Kind.EXPONENT):
        raise UnknownCodeError
    return "".join(value if token.kind in (Kind.TEXT, Kind.GENERAL) else token.text for token in section.tokens)


def _section_for(value: float, sections: tuple[Section, ...]) -> tuple[Section, bool]:
    """The section that shows `value`, and whether a minus sign goes in front of it."""
    if not any(section.condition for section in sections):
        if value < 0 and len(sections) > 1:
            return sections[1], False
        return sections[2 if value == 0 and len(sections) > 2 else 0], True
    defaults = [Condition(">", 0), Condition("<", 0), None] if len(sections) > 2 else [Condition(">=", 0), None]
    conditions = [section.condition or default for section, default in zip(sections, defaults)]
    for section, condition in zip(sections, conditions):
        if condition is None:
            takes_every_negative = len(sections) == 2 and conditions[0] in ((">", 0), (">=", 0))
            return section, not takes_every_negative
        if condition.holds(value):
            return section, not (condition.only_negatives and (condition.limit == 0 or section.marks_negatives))
    raise CellError("meets none of the conditions of its number format")
