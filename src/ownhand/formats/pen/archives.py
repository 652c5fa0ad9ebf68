"""Pen ink that is packed in a zip or a gzip. What an archive holds is told by its members."""

import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from ownhand.errors import FileError
from ownhand.formats import files, xml
from ownhand.formats.limits import at_most
from ownhand.formats.pen import office, remarkable, xournal
from ownhand.ink import Ink

MOST_UNPACKED = 100_000_000  # bytes
UNPACK_IT = "it is an archive of other files; unpack it, and give the pages in it"
_ENCRYPTED = 1  # a bit in a zip member's flags
_EXPORT_IT = "which Ownhand cannot read; export its pages as PDF"
_OTHER_KINDS = {  # by a member that each has
    r"xl/workbook\.\w+": "it is an Excel workbook, not handwriting; export any writing in it as PDF",
    r"samples/\d+/points.*": "it is a learned hand, not a sample; give it with --hand",
    r"META-INF/manifest\.xml": f"it is an OpenDocument file, {_EXPORT_IT}",
    r"META-INF/container\.xml": f"it is an e-book, {_EXPORT_IT}",
    r"Index/Document\.iwa": f"it is a Pages, Keynote or Numbers file, {_EXPORT_IT}",
    r"index\.notes\.pb": f"it is a Goodnotes notebook, {_EXPORT_IT}",
    r".*/Session\.plist": f"it is a Notability note, {_EXPORT_IT}",
}


class _LimitedZip(zipfile.ZipFile):
    """Limits what is read, not what is held: a presentation's videos and a notebook's PDF are never unpacked."""

    _unpacked = 0

    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        member = self.getinfo(name) if isinstance(name, str) else name
        self._unpacked += member.file_size
        at_most(self._unpacked / 10**6, MOST_UNPACKED // 10**6, "MB when unpacked")
        with _unpacking(), self.open(member) as file:
            return files.limited(file, MOST_UNPACKED, "MB when unpacked")


@contextmanager
def _unpacking() -> Iterator[None]:
    try:
        yield
    except NotImplementedError as error:
        raise FileError("it is compressed in a way that Ownhand cannot unpack; save it again") from error
    except (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise FileError("it is damaged or cut short; save or copy it again") from error


def gunzipped(data: bytes) -> bytes:
    with _unpacking(), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
        return files.limited(file, MOST_UNPACKED, "MB when unpacked")


def read_zip(data: bytes, most: int) -> list[Ink]:
    """At most `most` pages of a Xournal++ or reMarkable notebook, a presentation or a Word document."""
    with _unpacking():
        archive = _LimitedZip(io.BytesIO(data))
    if any(member.flag_bits & _ENCRYPTED for member in archive.infolist()):
        raise FileError("it is an archive locked with a password; unpack it, and give the pages in it")
    names = archive.namelist()
    for member, cause in _OTHER_KINDS.items():
        if any(re.fullmatch(member, name) for name in names):
            raise FileError(cause)
    if office.is_document(archive):
        return office.read(archive, most)
    if contents := remarkable.contents_of(archive):
        return remarkable.read_notebook(archive, contents, most)
    if "content.xml" in names and (root := xml.parse(archive.read("content.xml"))).tag == "xournal":
        return xournal.read(root)
    raise FileError(UNPACK_IT)
