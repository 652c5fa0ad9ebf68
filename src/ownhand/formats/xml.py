"""XML from a user's file: no entities, no network, and namespaces ignored."""

from typing import TypeAlias

from lxml import etree

from ownhand.errors import FileError
from ownhand.formats.limits import MOST_POINTS, at_most

_MOST_MEGABYTES = 250
Element: TypeAlias = etree._Element


def parse(data: bytes) -> Element:
    """The root, with every tag reduced to its local name."""
    root = parse_with_namespaces(data)
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root


def parse_with_namespaces(data: bytes) -> Element:
    at_most(len(data) / 10**6, _MOST_MEGABYTES, "MB of XML")
    opening_tags = data.count(b"<") - data.count(b"</")
    at_most(opening_tags, MOST_POINTS, "points or other XML elements")
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        return etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "depth" in str(error).lower():
            raise FileError("its XML is nested over 256 elements deep; export it again") from error
        if error.code == etree.ErrorTypes.ERR_RESOURCE_LIMIT:
            raise FileError("one part of its XML is over 10 MB long; split it") from error
        raise FileError(f"the XML is damaged or cut short at line {error.lineno}; export it again") from error


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute by its local name. One in a namespace comes first, so that `id` finds `r:id` before `id`."""
    if element is None:
        return default
    qualified = (value for key, value in element.items() if key.endswith("}" + name))
    return next(qualified, element.get(name, default))
