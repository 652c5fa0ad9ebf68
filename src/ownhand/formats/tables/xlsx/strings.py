"""A workbook's strings: their escapes, and their runs of formatted text."""

import re

from ownhand.formats.tables.grid import Cell
from ownhand.formats.xml import Element

STRUCK_OUT = Cell.refused("is struck out")
_ESCAPES = re.compile(r"(?:_x[0-9A-Fa-f]{4}_)+")
_SHIFTED = {
    "superscript": str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻"),
    "subscript": str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"),
}


def unescaped(text: str) -> str:
    """`text` with each escape such as `_x000D_` replaced by its UTF-16 code unit."""

    def characters(escapes: re.Match[str]) -> str:
        code_units = bytes.fromhex(escapes[0].replace("_x", "").replace("_", ""))
        return code_units.decode("utf-16-be", errors="replace")

    return _ESCAPES.sub(characters, text)


def is_struck_out(font: Element | None) -> bool:
    strike = None if font is None else font.find("{*}strike")
    return strike is not None and strike.get("val") not in ("0", "false")


def string_of(item: Element) -> str | Cell:
    """The text of a shared or inline string, or a refused cell if its formatting changes what it says.

    Raised and lowered digits stay so, or 10³ would become 103. Pronunciation guides are left out.
    """
    parts = [unescaped(text.text or "") for text in item.iterchildren("{*}t")]
    for run in item.iterchildren("{*}r"):
        text = unescaped(run.findtext("{*}t") or "")
        if text.strip() and is_struck_out(run.find("{*}rPr")):
            return STRUCK_OUT
        shift = run.find("{*}rPr/{*}vertAlign")
        if shift is not None and any(map(str.isdigit, text)):
            text = text.translate(_SHIFTED.get(shift.get("val"), {}))
        parts.append(text)
    return "".join(parts)
