"""What a workbook's styles say about the text of its cells."""

from typing import NamedTuple

from ownhand.formats.tables.display.dates import SYSTEM_SHORT_DATE
from ownhand.formats.tables.xlsx.strings import is_struck_out, unescaped
from ownhand.formats.xml import Element

# The number formats that a workbook may use by id without spelling them out. The other ids differ by language.
_BUILT_IN = {
    0: "General",
    1: "0",
    2: "0.00",
    3: "#,##0",
    4: "#,##0.00",
    5: "$#,##0_);($#,##0)",
    6: "$#,##0_);[Red]($#,##0)",
    7: "$#,##0.00_);($#,##0.00)",
    8: "$#,##0.00_);[Red]($#,##0.00)",
    9: "0%",
    10: "0.00%",
    11: "0.00E+00",
    12: "# ?/?",
    13: "# ??/??",
    14: SYSTEM_SHORT_DATE,
    15: "d-mmm-yy",
    16: "d-mmm",
    17: "mmm-yy",
    18: "h:mm AM/PM",
    19: "h:mm:ss AM/PM",
    20: "h:mm",
    21: "h:mm:ss",
    22: f"{SYSTEM_SHORT_DATE} h:mm",
    37: "#,##0_);(#,##0)",
    38: "#,##0_);[Red](#,##0)",
    39: "#,##0.00_);(#,##0.00)",
    40: "#,##0.00_);[Red](#,##0.00)",
    41: '_(* #,##0_);_(* (#,##0);_(* "-"_);_(@_)',
    42: '_($* #,##0_);_($* (#,##0);_($* "-"_);_(@_)',
    43: '_(* #,##0.00_);_(* (#,##0.00);_(* "-"??_);_(@_)',
    44: '_($* #,##0.00_);_($* (#,##0.00);_($* "-"??_);_(@_)',
    45: "mm:ss",
    46: "[h]:mm:ss",
    47: "mm:ss.0",
    48: "##0.0E+0",
    49: "@",
}
_CURRENCY_IDS = (5, 6, 7, 8, 42, 44)


class Style(NamedTuple):
    """`code` is a number format."""

    code: str = "General"
    struck_out: bool = False


def cell_styles(styles: Element, in_dollars: bool) -> list[Style]:
    """The styles that cells refer to by index.

    A built-in currency format means the computer's own currency, so it is known only where that is `in_dollars`.
    """
    codes = {format_id: code for format_id, code in _BUILT_IN.items() if in_dollars or format_id not in _CURRENCY_IDS}
    for number_format in styles.iterfind("numFmts/numFmt"):
        codes[int(number_format.attrib["numFmtId"])] = unescaped(number_format.attrib["formatCode"])
    struck_fonts = {index for index, font in enumerate(styles.iterfind("fonts/font")) if is_struck_out(font)}
    found = []
    for style in styles.iterfind("cellXfs/xf"):
        format_id = int(style.get("numFmtId", 0))
        code = codes.get(format_id, f"[built-in format {format_id}]")  # refused if a number is shown in it
        found.append(Style(code, int(style.get("fontId", 0)) in struck_fonts))
    return found


def conditional_codes(styles: Element) -> dict[int, str]:
    """The number formats that conditional formatting can apply, by the index that its rules refer to."""
    number_formats = (style.find("numFmt") for style in styles.iterfind("dxfs/dxf"))
    return {
        index: number_format.attrib["formatCode"]
        for index, number_format in enumerate(number_formats)
        if number_format is not None
    }
