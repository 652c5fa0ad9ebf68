"""The zip of XML parts that a workbook is stored in."""

import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from ownhand.errors import FileError
from ownhand.formats import files, xml
from ownhand.formats.limits import MOST_ROWS, at_most
from ownhand.formats.xml import Element

MOST_UNPACKED = 300_000_000  # bytes
_CHUNK = 2**20  # bytes unpacked at a time
_LONGEST_TAG = 64  # bytes: enough for a closing tag with any usual prefix
_CELLS_START = re.compile(rb"<(?:\w+:)?sheetData\s*>")
_CELLS_END = re.compile(rb"</(?:\w+:)?sheetData\s*>")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    SyntaxError,
    TypeError,
    OSError,
    RuntimeError,
    OverflowError,
)


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise FileError("it is damaged, or is no .xlsx workbook; save it again") from error


def is_set(element: Element | None, attribute: str) -> bool:
    """Whether a boolean attribute is there and true."""
    return element is not None and element.get(attribute) in ("1", "true")


class Link(NamedTuple):
    """A relationship to another `part`. Its `kind` is a word such as `worksheet` or `styles`."""

    kind: str
    part: str


class Package:
    def __init__(self, data: bytes) -> None:
        self._archive = files.unzipped(data, MOST_UNPACKED)
        self._members = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        for part in self._members:
            if "worksheets/" in part:
                self._check_length(part)

    def root(self, part: str) -> Element:
        """A small part, whole."""
        return xml.parse(b"".join(self._chunks(part)))

    def links(self, part: str) -> dict[str, Link]:
        """The relationships of `part` by their ids. Those of the package itself belong to the empty name."""
        folder, name = posixpath.split(part)
        links = {}
        for link in self.root(posixpath.join(folder, "_rels", f"{name}.rels")).iter("Relationship"):
            target = posixpath.normpath(posixpath.join(folder, unquote(link.attrib["Target"])))
            links[link.attrib["Id"]] = Link(link.attrib["Type"].rpartition("/")[2], target.lstrip("/"))
        return links

    def elements(self, part: str, tag: str) -> Iterator[Element]:
        """The elements of a long part, with their namespaces. Each is dropped when the next is asked for."""
        with self._archive.open(self._members[part.lower()]) as stream:
            for _, element in etree.iterparse(stream, tag=f"{{*}}{tag}", resolve_entities=False, remove_comments=True):
                yield element
                element.clear()
                while element.getprevious() is not None:
                    del element.getparent()[0]

    def sheet_without_cells(self, part: str) -> Element:
        """A worksheet's settings. Some follow the cells, and skipping those is far quicker than parsing them."""
        chunks = self._chunks(part)
        head = next(chunks, b"")
        start = _CELLS_START.search(head)
        if not start:
            return self.root(part)
        window = head[start.end() :]
        while not (end := _CELLS_END.search(window)):
            chunk = next(chunks, None)
            if chunk is None:
                raise EOFError("the sheet is cut short")
            window = window[-_LONGEST_TAG:] + chunk
        return xml.parse(b"".join([head[: start.end()], window[end.start() :], *chunks]))

    def _chunks(self, part: str) -> Iterator[bytes]:
        with self._archive.open(self._members[part.lower()]) as stream:
            while chunk := stream.read(_CHUNK):
                yield chunk

    def _check_length(self, part: str) -> None:
        """Refuses too many rows by counting tags, which is quick. Rows that only have a style do not count."""
        rows = values = 0
        for chunk in self._chunks(part):
            rows += chunk.count(b"</row>") + chunk.count(b"</x:row>")
            values += sum(map(chunk.count, (b"</v>", b"</is>", b"</x:v>", b"</x:is>")))
            at_most(min(rows, values), MOST_ROWS, "rows")
