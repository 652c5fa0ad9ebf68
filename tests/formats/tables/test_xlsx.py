import re
import zipfile
from datetime import date, datetime, time

import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Font
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.styles.numbers import NumberFormat
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table

import ownhand
from ownhand.formats.tables.xlsx import package
from ownhand.mailing.records import records_of


@pytest.fixture(autouse=True)
def no_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "t.xlsx"


def sheet_of(*rows, headings=("A", "B", "Other")):
    sheet = openpyxl.Workbook().active
    for row in (headings, *rows):
        sheet.append(row)
    return sheet


def read(path, sheet=None):
    """For each visible row, the texts of A and B or the first fault."""
    if sheet:
        sheet.parent.save(path)
    records = records_of(path, {"a": "A", "b": "B"}).visible()
    return [next(iter(record.faults.values()), tuple(record.cells.values())) for record in records]


def rewrite(path, change):
    """Passes the text of every part through `change`."""
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, change(text))


def with_cell(path, xml):
    """A workbook whose cell B2 is `xml`."""
    sheet_of(["x", 1]).parent.save(path)
    rewrite(path, lambda text: re.sub('<c r="B2".*?</c>', xml, text))
    return path


@pytest.mark.parametrize(
    ("xml", "text"),
    [
        ('<c t="inlineStr"><is><t>a_x000D_\nb_x005F_x000D_</t></is></c>', "a\r\nb_x000D_"),
        ('<c t="inlineStr"><is><t>_xD83D__xDE00_</t><rPh><t>guide</t></rPh></is></c>', "😀"),
        ('<c t="str"><f>A2</f><v>a_x000A_b</v></c>', "a\nb"),
        ("<c><f>1+1</f><v>2</v></c>", "2"),
        ("<c><?note?><v>2</v></c>", "2"),
        ('<c t="b"><v>0</v></c>', "FALSE"),
    ],
)
def test_stored_values(path, xml, text):
    assert read(with_cell(path, xml)) == [("x", text)]


@pytest.mark.parametrize(
    ("xml", "fault"),
    [
        ('<c t="e"><f>NA()</f><v>#N/A</v></c>', "holds the error #N/A"),
        ("<c><f>1+1</f><v/></c>", "no saved value"),
        ('<c t="str"><f>A2</f></c>', "no saved value"),
        ("<c><f>1+1</f><v>0</v></c>", "no saved value"),  # as XlsxWriter leaves it, for the spreadsheet to work out
    ],
)
def test_cells_with_no_true_value(path, xml, fault):
    assert fault in read(with_cell(path, xml))[0]


def test_a_calculated_formula_may_be_zero_or_empty(path):
    for xml, text in [("<c><f>1-1</f><v>0</v></c>", "0"), ('<c t="str"><f>""</f><v></v></c>', "")]:
        rewrite(with_cell(path, xml), lambda part: part.replace('fullCalcOnLoad="1"', ""))
        assert read(path) == [("x", text)]


def test_only_used_and_visible_cells_refuse_a_row(path, tmp_path):
    sheet = sheet_of(["Ada", 1, "#N/A"], ["Bo", "#REF!"], ["Cy", 3, 5], ["Di", 4], ["Ed", "#N/A"])
    sheet["C4"].number_format = "[DBNum1]0"
    sheet.row_dimensions[3].hidden = True
    sheet.row_dimensions[5].hidden = True
    sheet.row_dimensions[9].hidden = True
    sheet.parent.save(path)
    with pytest.raises(ownhand.TextError, match=r"t\.xlsx: row 6: “B” holds the error #N/A\. "):
        ownhand.merge("{A} {B?}", path, out_dir=tmp_path)
    made = ownhand.merge("{A}", path, out_dir=tmp_path, name="{A}", notify=(said := []).append)
    assert [file.stem for file in made] == ["Ada", "Cy", "Ed"] and said == ["Left out 2 hidden or filtered rows"]


def test_a_filter_that_hides_everything_is_named(path, tmp_path):
    sheet = sheet_of(["Ada", 1])
    sheet.row_dimensions[2].hidden = True
    sheet.parent.save(path)
    with pytest.raises(ownhand.FileError, match=r"every row .* is hidden"):
        ownhand.merge("{A}", path, out_dir=tmp_path)


@pytest.mark.parametrize("chunk", [2**20, 700])
def test_a_merged_cell_belongs_to_all_its_rows(path, monkeypatch, chunk):
    monkeypatch.setattr(package, "_CHUNK", chunk)
    sheet = sheet_of(["Ada", 0.5], ["Bo"], ["Cy"], ["Di", "x", "y"], [], ["Table 2"], ["Ed"])
    sheet["B2"].number_format = "0%"
    for area in ("B2:B4", "A5:A6", "B5:B6", "A7:C7"):
        sheet.merge_cells(area)
    sheet.row_dimensions[2].hidden = True
    banner = "is merged across the whole table, as a title is"
    assert read(path, sheet) == [("Bo", "50%"), ("Cy", "50%"), ("Di", "x"), banner, ("Ed", "")]


@pytest.mark.parametrize("headings", [(["A", "Group"], [None, "B", "C"]), (["A", "B"], [None, "Street", "Town"])])
def test_headings_merged_over_two_rows(path, headings):
    sheet = sheet_of(headings[1], ["Ada", 1, 2], headings=headings[0])
    sheet.merge_cells("A1:A2")
    sheet.merge_cells("B1:C1")
    assert read(path, sheet) == [("Ada", "1")]


def test_formatted_text_keeps_its_meaning(path):
    def run(text, **font):
        return TextBlock(InlineFont(**font), text)

    sheet = sheet_of(
        [CellRichText("Ada ", run("King", b=True)), CellRichText("10", run("3", vertAlign="superscript"))],
        [CellRichText("1", run("st", vertAlign="superscript")), "x"],
        ["Bo", CellRichText(run("20", strike=True), " 15")],
        ["Cy", 1],
    )
    sheet["A5"].font = Font(strike=True)
    assert read(path, sheet) == [("Ada King", "10³"), ("1st", "x"), "is struck out", "is struck out"]


@pytest.mark.parametrize("iso_dates", [False, True])
@pytest.mark.parametrize("from_1904", [False, True])
def test_dates_however_they_are_stored(path, iso_dates, from_1904):
    sheet = sheet_of([datetime(2027, 3, 5, 14, 7), time(9, 5)], [date(2027, 3, 5), 1])
    sheet["A3"].number_format = "mm-dd-yy"  # stored as Excel's default date
    sheet.parent.iso_dates = iso_dates
    if from_1904:
        sheet.parent.epoch = CALENDAR_MAC_1904
    assert read(path, sheet) == [("2027-03-05 14:07:00", "9:05:00"), ("2027-03-05", "1")]


def test_a_built_in_currency_is_not_guessed(path, monkeypatch):
    sheet = sheet_of(["Ada", 5])
    sheet["B2"].number_format = '"$"#,##0_);("$"#,##0)'  # stored as id 5
    assert read(path, sheet) == [("Ada", "$5")]
    monkeypatch.setenv("LC_ALL", "de_DE")
    assert "built-in format 5" in read(path)[0]


def test_settings_of_the_sheet_that_change_what_is_shown(path):
    sheet = sheet_of(["Ada", 0], ["Bo", 5000], ["Cy", 5000])
    sheet.sheet_view.showZeros = False
    style = DifferentialStyle(numFmt=NumberFormat(200, '0,"K"'))
    sheet.conditional_formatting.add("B3", Rule("expression", formula=["B3>1000"], dxf=style))
    conditional = "has a number format that depends on conditional formatting"
    assert read(path, sheet) == [("Ada", ""), conditional, ("Cy", "5000")]


@pytest.mark.parametrize("total_rows", [0, 1])
def test_the_total_row_of_a_table_is_no_record(path, total_rows):
    sheet = sheet_of(["Ada", 1], ["Total", 1])
    sheet.add_table(Table(displayName="Guests", ref="A1:C3", totalsRowCount=total_rows))
    assert read(path, sheet) == [("Ada", "1"), ("Total", "1")][: 2 - total_rows]


def test_the_open_sheet_is_read_though_another_has_more_columns(path):
    sheet = sheet_of(["everyone", 1, 2])
    chosen = sheet.parent.create_sheet()
    chosen.append(["A", "B"])
    chosen.append(["chosen", 1])
    sheet.parent.active = chosen
    assert read(path, sheet) == [("chosen", "1")]


def test_strict_namespaces_and_prefixes(path):
    sheet = sheet_of(["Ada", 1], ["Bo"])
    sheet.merge_cells("B2:B3")
    sheet.parent.save(path)
    usual = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
    strict = 'xmlns:x="http://purl.oclc.org/ooxml/spreadsheetml/main"'
    rewrite(path, lambda part: re.sub(r"<(/?)(?=\w)", r"<\1x:", part).replace(usual, strict) if usual in part else part)
    assert read(path) == [("Ada", "1"), ("Bo", "1")]


@pytest.mark.parametrize("xml", ['<c t="s"><v>99</v></c>', "<c><v>one</v></c>", '<c s="99"><v>1</v></c>', "<c>"])
def test_a_damaged_workbook_is_refused(path, xml):
    with pytest.raises(ownhand.FileError, match="damaged"):
        read(with_cell(path, xml))
