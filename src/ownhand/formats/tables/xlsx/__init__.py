"""Excel's XLSX workbooks (ECMA-376, transitional or strict).

They are read here because openpyxl, when it streams, tells nothing of hidden rows, merged cells or unsaved formulas.
"""

from ownhand.formats.tables.grid import Grid
from ownhand.formats.tables.xlsx.package import Package, refusing_damage
from ownhand.formats.tables.xlsx.sheet import Sheet
from ownhand.formats.tables.xlsx.workbook import workbook_of


def grids_of(data: bytes) -> list[Grid]:
    """The visible sheets, starting with the one that was open when the workbook was saved."""
    with refusing_damage():
        workbook = workbook_of(Package(data))
    return [Grid(Sheet(workbook, part).rows) for part in workbook.sheets]
