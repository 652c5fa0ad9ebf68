"""ALTO 4."""

from lxml import etree
from lxml.builder import ElementMaker

from ownhand.formats.text_layer import Box, ReadPage, around

_NAMESPACE = "http://www.loc.gov/standards/alto/ns-v4#"
_INK_PIXELS = 2000  # across a page of pen ink, which has no pixels of its own


def write(pages: tuple[ReadPage, ...]) -> bytes:
    make = ElementMaker(namespace=_NAMESPACE, nsmap={None: _NAMESPACE})
    software = make.Processing(make.processingSoftware(make.softwareName("Ownhand")), ID="ownhand")
    layout = make.Layout(*(_page(make, page, number) for number, page in enumerate(pages, 1)))
    root = make.alto(make.Description(make.MeasurementUnit("pixel"), software), layout)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def _page(make: ElementMaker, page: ReadPage, number: int) -> etree._Element:
    x, y, right, bottom = page.box
    scale = _INK_PIXELS / max(right - x, bottom - y) if page.unit == "ink" else 1

    def placed(box: Box) -> dict[str, str]:
        values = box[0] - x, box[1] - y, box[2] - box[0], box[3] - box[1]
        return {name: str(round(scale * value)) for name, value in zip(("HPOS", "VPOS", "WIDTH", "HEIGHT"), values)}

    lines = []
    for row, line in enumerate(page.lines, 1):
        parts = []
        for column, word in enumerate(line.words, 1):
            name = f"p{number}-l{row}-w{column}"
            parts += [
                make.SP(),
                make.String(ID=name, CONTENT=word.text, WC=f"{word.confidence:.3f}", **placed(word.box)),
            ]
        lines.append(make.TextLine(*parts[1:], ID=f"p{number}-l{row}", **placed(line.box)))
    blocks = (
        [make.TextBlock(*lines, ID=f"p{number}-text", **placed(around([line.box for line in page.lines])))]
        if lines
        else []
    )
    whole = placed(page.box)
    size = {"WIDTH": whole["WIDTH"], "HEIGHT": whole["HEIGHT"]}
    return make.Page(make.PrintSpace(*blocks, **whole), ID=f"p{number}", PHYSICAL_IMG_NR=str(number), **size)
