"""XML from a user's file: no entities, no network, and namespaces ignored."""

from typing import TypeAlias

from lxml import etree

from ownhand.errors import FileError

Element: TypeAlias = etree._Element


def parse(data: bytes) -> Element:
    """The root, with every tag reduced to its local name."""
    parser = etree.XMLParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, collect_ids=False
    )
    try:
        root = etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise FileError(f"the XML is damaged or cut short at line {error.lineno}; export it again") from error
    for element in root.iter(etree.Element):
        element.tag = element.tag.rpartition("}")[2]
    return root
