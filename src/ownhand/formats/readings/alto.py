"""ALTO 4, with what kraken and eScriptorium need: the picture's name, and each line's baseline and outline."""

from collections.abc import Iterable

from lxml import etree
from lxml.builder import ElementMaker

from ownhand.formats.documents.text_layer import Box, Point, ReadPage, around

_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_INK_PIXELS = 2000  # across a page of pen ink, which has no pixels of its own
_UNNAMED = "unnamed"  # kraken refuses a file that names no picture


def write(pages: tuple[ReadPage, ...], file_name: str | None = None) -> bytes:
    """`file_name` is the source's, without its folder."""
    make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
    source = make.sourceImageInformation(make.fileName(fit_for_xml(file_name or _UNNAMED)))
    software = make.Processing(make.processingSoftware(make.softwareName("Ownhand")), ID="ownhand")
    layout = make.Layout(*(_page(make, page, number) for number, page in enumerate(pages, 1)))
    root = make.alto(make.Description(make.MeasurementUnit("pixel"), source, software), layout)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def fit_for_xml(text: str) -> str:
    """`text` with the replacement character for any that XML cannot hold."""
    return "".join(char if _allowed_in_xml(char) else "\ufffd" for char in text)


def _allowed_in_xml(char: str) -> bool:
    return " " <= char < "\ud800" or "\ue000" <= char < "\ufffe" or char > "\uffff"


def _page(make: ElementMaker, page: ReadPage, number: int) -> etree._Element:
    left, top, right, bottom = page.box
    scale = _INK_PIXELS / max(right - left, bottom - top) if page.unit == "ink" else 1
    width, height = round(scale * (right - left)), round(scale * (bottom - top))

    def placed(box: Box) -> dict[str, str]:
        values = box[0] - left, box[1] - top, box[2] - box[0], box[3] - box[1]
        return {name: str(round(scale * value)) for name, value in zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), values)}

    def listed(points: Iterable[Point]) -> str:
        """Each point is on a pixel of the picture, since kraken refuses one on its far edge."""
        pixels = ((round(scale * (x - left)), round(scale * (y - top))) for x, y in points)
        return " ".join(f"{min(x, width - 1)} {min(y, height - 1)}" for x, y in pixels)

    lines = []
    for row, line in enumerate(page.lines, 1):
        name = f"p{number}-l{row}"
        parts = [make.Shape(make.Polygon(POINTS=listed(line.outline)))]
        for column, word in enumerate((word for word in line.words if word.text), 1):
            if column > 1:
                parts.append(make.SP())
            confidence = f"{word.confidence:.3f}"
            parts.append(make.String(ID=f"{name}-w{column}", CONTENT=word.text, WC=confidence, **placed(word.box)))
        baseline = {"BASELINE": listed(line.baseline)} if line.baseline else {}
        lines.append(make.TextLine(*parts, ID=name, **placed(line.box), **baseline))

    space = make.PrintSpace(**placed(page.box))
    for count, block in enumerate(page.blocks, 1):
        if shown := [index for index in block.lines if page.lines[index].text]:
            box = around([page.lines[index].box for index in shown])
            space.append(make.TextBlock(*(lines[index] for index in shown), ID=f"p{number}-b{count}", **placed(box)))
    return make.Page(space, ID=f"p{number}", PHYSICAL_IMG_NR=str(number), WIDTH=str(width), HEIGHT=str(height))
