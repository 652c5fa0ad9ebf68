from datetime import datetime, timedelta
from decimal import Decimal
from itertools import product

import pytest
from babel import Locale
from hypothesis import given, settings
from hypothesis import strategies as st
from spreadsheets import needs_libreoffice, shown_by_libreoffice, workbook_of_formats

from ownhand.formats.tables import grids_of
from ownhand.formats.tables.display import Display
from ownhand.formats.tables.display.dates import SYSTEM_SHORT_DATE
from ownhand.formats.tables.display.locales import user_locale
from ownhand.formats.tables.grid import CellError

ACCOUNTING = r'_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)'
PHONE = "[<=9999999]###-####;(###) ###-####"
shown = Display().shown


def serial(*moment):
    return (datetime(*moment) - datetime(1899, 12, 30)) / timedelta(days=1)


DAY = serial(2027, 3, 5, 14, 7)


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (2125551234, PHONE, "(212) 555-1234"),
        (5551234, PHONE, "555-1234"),
        (0.5, ".00", ".50"),
        (1500000, '0.0,,"M"', "1.5M"),
        (0, ACCOUNTING, "$ -"),
        (-1234.5, ACCOUNTING, "$ (1,234.50)"),
        (100 / 3, "General", "33.33333333"),
        (0.1 + 0.2, "General", "0.3"),
        (1234.0, "General", "1234"),
        (447911123456, "General", "447911123456"),
        (0.00001234, "General", "0.00001234"),
        (1.2345678e-9, "General", "1.23457E-09"),
        (1.2345678e20, "General", "1.23457E+20"),
        (1234, "@", "1234"),
        (-0.0, "0.0", "0.0"),
        (-0.004, "0.00", "0.00"),
        (1.005, "0.00", "1.01"),
        (-2.5, "0", "-3"),
        (-0.5, "# ?/?", "-1/2"),
        (2.5, "#-?/?", "2-1/2"),
        (-3, '[=1]0" guest";0" guests"', "-3 guests"),
        (-1500, r'[<=-1000]\(0,"K"\);0', "(2K)"),
        (True, "0.00", "TRUE"),
        ("=1+1", "General", "=1+1"),
        ("a  b", '"No. "@', "No. a  b"),
        ("secret", ";;;", ""),
        ("text", "[DBNum1]0", "text"),
        (DAY, r"[$-40C]d\ mmmm\ yyyy", "5 mars 2027"),
        (DAY, r"[$-fr-FR]d\ mmmm\ yyyy", "5 mars 2027"),
        (DAY, "[$-FC19]d mmmm", "5 марта"),
        (DAY, "h:mm am/pm", "2:07 pm"),
        (DAY, "h:mm Am/Pm", "2:07 PM"),
        (DAY, "h A/P", "2 P"),
        (DAY, "[$-x-sysdate]dddd, mmmm dd, yyyy", "Friday, March 5, 2027"),
        (DAY, "[$-F400]h:mm:ss AM/PM", "2:07:00 PM"),
        (DAY, SYSTEM_SHORT_DATE, "2027-03-05"),
        (serial(2027, 3, 5, 14, 7, 59, 600_000), "h:mm:ss", "14:08:00"),
        (serial(2027, 3, 5, 14, 7, 45), "h:mm", "14:07"),
        (serial(2027, 3, 5, 23, 59, 59, 999_000), "d mmm", "5 Mar"),
        (-0.0625, "[h]:mm", "-1:30"),
        (1.5 / 86400, "[ss].00", "01.50"),
    ],
)
def test_a_cell_appears_as_the_sheet_shows_it(value, code, text):
    assert shown(value, code) == text


@pytest.mark.parametrize(
    ("value", "code", "cause"),
    [
        *[(DAY, code, "number format") for code in ["[DBNum1]0", '0"open', "0;0;0;@;0", "#.##0,00", "TT.MM.JJJJ"]],
        *[(DAY, code, "number format") for code in ["[$-1060401]d/m/yyyy", "[$-2000000]0", "bbbb", "ggge", "*0#"]],
        (5, "[>100]0", "none of the conditions"),
        (-1, "h:mm", "negative"),
        (0, "dd/mm/yyyy", "before March 1900"),
        (1e12, "yyyy", "too large"),
        (float("inf"), "0", "finite"),
    ],
)
def test_what_cannot_be_shown_for_sure_is_refused(value, code, cause):
    with pytest.raises(CellError, match=cause):
        shown(value, code)


def test_the_1904_date_system():
    assert Display(from_1904=True).shown(DAY - 1462, "yyyy-mm-dd h:mm") == "2027-03-05 14:07"


@pytest.mark.parametrize(
    ("locale", "value", "code", "text"),
    [
        ("de_DE", 1234.5, "#,##0.00", "1.234,50"),
        ("de_DE", DAY, "dd/mm/yyyy", "05.03.2027"),
        ("de_DE", DAY, r"dd\/mm\/yyyy", "05/03/2027"),
        ("de_DE", DAY, "[$-409]mmmm", "March"),
        ("de_DE", DAY, "[$-F800]dddd", "Freitag, 5. März 2027"),
        ("en_GB", DAY, SYSTEM_SHORT_DATE + " h:mm", "05/03/2027 14:07"),
        ("en_US", DAY, SYSTEM_SHORT_DATE, "3/5/2027"),
        ("en_IN", 12345678, "#,##0", "1,23,45,678"),
    ],
)
def test_the_users_locale_gives_names_and_separators(locale, value, code, text):
    assert Display(Locale.parse(locale)).shown(value, code) == text


@pytest.mark.parametrize(
    ("name", "found"),
    [("en-DE", "en_DE"), ("de_DE.UTF-8@euro", "de_DE"), ("fr_QQ", "fr"), ("C.UTF-8", "None"), ("no such", "None")],
)
def test_the_users_locale_is_found_by_any_name(monkeypatch, name, found):
    monkeypatch.setenv("LC_ALL", name)
    assert str(user_locale()) == found


@given(st.decimals(-(10**9), 10**9, places=2))
def test_money_reads_back_as_itself(amount):
    assert Decimal(shown(float(amount), "#,##0.00").replace(",", "")) == amount


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300, allow_subnormal=False))
def test_general_keeps_five_digits_at_any_size(value):
    assert float(shown(value, "General")) == pytest.approx(value, rel=1e-5, abs=0)


PIECES = [*'0#?.,%/@;"\\_* 8-dmyhs', "E+", "General", "AM/PM", "[h]", "[>1]", "[Red]", "[$-40C]", "[$€]", "["]


@settings(max_examples=1000)
@given(st.floats() | st.floats(0, 60_000) | st.just("a"), st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_any_code_gives_text_or_a_refusal(value, code):
    try:
        assert isinstance(shown(value, code), str)
    except CellError as error:
        assert str(error).startswith(("has", "is", "holds", "meets"))


NUMBERS = [0, 1, -1, 0.5, -0.001, 2.5, 99.995, -1234.565, 1500000, 612345678, "ab"]
NUMBER_CODES = [
    *["0", "0.00", "#,##0", "#,##0.00", ".00", "#.##", "#,###", "00000", "0.0#", "00,000", "0.0%", "0.0°"],
    *["0.00E+00", "##0.0E+0", "0.0e-0", "0 ?/?", "?/?", "0 ??/16", '0.0,,"M"', '#,##0,"K"', r"000\-00\-0000"],
    *['0#" "##" "##" "##" "##', '"£"#,##0.00', r"#,##0.00\ [$€-40C]", "[$CHF] #,##0", "[$-407]#,##0.00"],
    *["#,##0.00_);[Red](#,##0.00)", '0.00;-0.00;"nil"', "0;;", '0;-0;;"("@")"', '"a;b"0', '"text"', "@"],
    *['General" kg"', '[<0]"minus "0;0', "[Red][<=100]0;[Blue][>100]0.0", r"_-* #,##0_-;\(#,##0\);\-;@"],
]
MOMENTS = [DAY, serial(2000, 2, 29), serial(1985, 9, 15, 0, 30, 15, 250_000), serial(2031, 12, 31, 12)]
DATE_CODES = [
    *["dd/mm/yyyy", "d.m.yy", "YYYYMMDD", "ddd d mmm", "dddd, mmmm d", "mmmmm", "mm-dd-yy", "d-mmm-yy", "mmm-yy"],
    *["h:mm", "hh:mm:ss", "h:mm AM/PM", "h a/p", "mm:ss.00", "[h]:mm:ss", "[mm]:ss", 'h"h"mm', "mm/dd hh:mm"],
    *[r"[$-407]dddd\,\ d/\ mmmm\ yyyy", "[$-40C]ddd d mmm", "[$-413]dd/mm/yyyy", "[$-415]d mmmm", "[$-415]mmmm"],
    *['[$-C0A]d "de" mmmm', r"[$-40B]d\.\ mmmm\t\a", "[$-809]dd mmm yyyy;@", "[$-F800]dddd, mmmm dd, yyyy"],
]


@needs_libreoffice
def test_libreoffice_shows_the_same(tmp_path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")
    pairs = [*product(NUMBERS, NUMBER_CODES), *product(MOMENTS, DATE_CODES), *product([5551234, 2125551234], [PHONE])]
    path = workbook_of_formats(tmp_path / "formats.xlsx", pairs)
    ours = [" ".join(row.cell(0).text().split()) for row in grids_of(path)[0].rows()]
    theirs = [row[0] for row in shown_by_libreoffice(path)]
    assert [(*pair, text) for pair, text in zip(pairs, ours, strict=True)] == [
        (*pair, text) for pair, text in zip(pairs, theirs, strict=True)
    ]
