"""What the sheets of a workbook share."""

from dataclasses import dataclass

from ownhand.formats.tables.display import Display
from ownhand.formats.tables.display.locales import user_locale, uses_dollars
from ownhand.formats.tables.grid import Cell
from ownhand.formats.tables.xlsx.package import Package, is_set
from ownhand.formats.tables.xlsx.strings import string_of
from ownhand.formats.tables.xlsx.styles import Style, cell_styles, conditional_codes
from ownhand.formats.xml import Element


@dataclass(frozen=True)
class Workbook:
    """`sheets` names the parts of the visible worksheets, the active one first.

    A workbook that `needs_calculating` was written by a program that leaves its formulas to the spreadsheet.
    """

    package: Package
    sheets: list[str]
    strings: list[str | Cell]
    styles: list[Style]
    conditional_codes: dict[int, str]
    display: Display
    needs_calculating: bool


def workbook_of(package: Package) -> Workbook:
    main_part = dict(package.links("").values())["officeDocument"]
    root = package.root(main_part)
    links = package.links(main_part)
    parts = dict(links.values())

    view = root.find("bookViews/workbookView")
    active = 0 if view is None else int(view.get("activeTab", 0))
    sheets = []
    for _, sheet in sorted(enumerate(root.iterfind("sheets/sheet")), key=lambda pair: pair[0] != active):
        link = links[_link_id(sheet)]
        if link.kind == "worksheet" and sheet.get("state", "visible") == "visible":
            sheets.append(link.part)

    string_items = package.elements(parts["sharedStrings"], "si") if "sharedStrings" in parts else ()
    styles = package.root(parts["styles"]) if "styles" in parts else None
    locale = user_locale()
    return Workbook(
        package=package,
        sheets=sheets,
        strings=[string_of(item) for item in string_items],
        styles=([] if styles is None else cell_styles(styles, uses_dollars(locale))) or [Style()],
        conditional_codes={} if styles is None else conditional_codes(styles),
        display=Display(locale, from_1904=is_set(root.find("workbookPr"), "date1904")),
        needs_calculating=is_set(root.find("calcPr"), "fullCalcOnLoad"),
    )


def _link_id(sheet: Element) -> str:
    """The attribute `r:id`, whose namespace differs in strict workbooks."""
    return {name.rpartition("}")[2]: value for name, value in sheet.items()}["id"]
