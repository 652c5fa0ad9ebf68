"""Every use of PDFium, which is not thread-safe.

Each function opens, uses and closes its PDFium objects while it holds one lock, and returns plain data. No such object
outlives the lock, so neither a paused generator nor the garbage collector ever calls into the library.
"""

import io
import logging
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ownhand.errors import FileError
from ownhand.ink import Array

if TYPE_CHECKING:
    from pypdfium2 import PdfDocument, PdfPage

_LOCK = threading.RLock()
_SCAN_COVER = 0.5  # the share of a page that its pictures must cover for it to be a scan

# pypdfium2 advises a rebuild for each form with an XFA part, though it draws the form's ordinary fields well.
logging.getLogger("pypdfium2").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class PageSize:
    """A page as a viewer turns it, in the PDF's own units, each of which is `points_per_unit` points long.

    `scan_scale` is the pixels for each unit of the pictures that fill the page, if any do.
    """

    width: float
    height: float
    points_per_unit: float
    scan_scale: float | None


def page_count(data: bytes) -> int:
    with _opened(data) as document:
        return len(document)


def page_size(data: bytes, index: int) -> PageSize:
    with _opened(data) as document, closing(document[index]) as page:
        may_have_unit = b"/UserUnit" in data or b"/ObjStm" in data  # an object stream is compressed, and may hide it
        width, height = page.get_size()
        return PageSize(width, height, _user_unit(document, index) if may_have_unit else 1.0, _scan_scale(page))


def render(data: bytes, index: int, scale: float, transparent: bool = False) -> Array:
    """One page with its form fields and annotations, at `scale` pixels for each unit: RGB, or RGBA if `transparent`."""
    with _opened(data) as document, closing(document[index]) as page:
        paper = (255, 255, 255, 0 if transparent else 255)
        with closing(page.render(scale, fill_color=paper, rev_byteorder=True)) as bitmap:
            return np.array(bitmap.to_numpy()[..., : 4 if transparent else 3])


def concatenate(documents: Iterable[bytes]) -> bytes:
    """The pages of all `documents`, of which there is at least one."""
    waiting = deque(documents)  # making them may take long, or wait on other threads, so it is done outside the lock
    with _opened(waiting.popleft()) as whole:
        while waiting:
            with _opened(waiting.popleft()) as part:
                whole.import_pages(part)
        return _saved(whole)


def layered(blank: bytes, papers: Sequence[tuple[bytes, int] | None], writing: bytes) -> bytes:
    """Each page of `blank` with its paper, which is a PDF and the index of a page, and then its page of `writing`.

    A paper is scaled to fit, and centred. Its fields and annotations become part of the page, under the writing.
    """
    import pypdfium2

    with ExitStack() as stack:
        whole, top = (stack.enter_context(_opened(data)) for data in (blank, writing))
        forms = {}  # a paper that repeats is stored once
        sources = {data: stack.enter_context(_opened(data)) for data in {paper[0] for paper in papers if paper}}
        for data, number in dict.fromkeys(filter(None, papers)):
            with closing(sources[data][number]) as source_page:
                pypdfium2.raw.FPDFPage_Flatten(source_page, pypdfium2.raw.FLAT_NORMALDISPLAY)
            form = stack.enter_context(closing(sources[data].page_as_xobject(number, whole)))
            forms[data, number] = form, np.array(sources[data].get_page_size(number))

        for index, paper in enumerate(papers):
            with closing(whole[index]) as page, closing(top.page_as_xobject(index, whole)) as written:
                if paper:
                    form, size = forms[paper]
                    scale = float((page.get_size() / size).min())
                    left, bottom = ((page.get_size() - scale * size) / 2).tolist()
                    placed = form.as_pageobject()
                    placed.transform(pypdfium2.PdfMatrix().scale(scale, scale).translate(left, bottom))
                    page.insert_obj(placed)
                page.insert_obj(written.as_pageobject())
                page.gen_content()
        return _saved(whole)


@contextmanager
def _opened(data: bytes) -> Iterator["PdfDocument"]:
    import pypdfium2

    try:
        with _LOCK, closing(pypdfium2.PdfDocument(data)) as document:
            if document.get_formtype() == pypdfium2.raw.FORMTYPE_XFA_FULL:
                raise FileError("the PDF is an XFA form, which only Adobe Reader shows; print it to a PDF from there")
            if document.init_forms():
                pypdfium2.raw.FPDF_RemoveFormFieldHighlight(document.formenv)
            yield document
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise FileError("the PDF is locked; save a copy without its password") from error
        raise FileError("the PDF is damaged or cut short; save or copy it again") from error


def _saved(document: "PdfDocument") -> bytes:
    out = io.BytesIO()
    document.save(out)
    return out.getvalue()


def _user_unit(document: "PdfDocument", index: int) -> float:
    """The page's /UserUnit. PDFium has no call for it, but it saves a copy of the page's dictionary as plain text."""
    with closing(document.new()) as copy:
        copy.import_pages(document, [index])
        saved = _saved(copy)
    entry = re.search(rb"/UserUnit\s+([\d.]+)(\s+0\s+R)?", saved)
    if entry and entry[2]:  # a reference to the object that holds the number
        entry = re.search(rb"\n%b 0 obj\s+([\d.]+)" % re.escape(entry[1]), saved)
    return (float(entry[1]) if entry else 0.0) or 1.0


def _scan_scale(page: "PdfPage") -> float | None:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    pixels = area = 0.0
    for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE], max_depth=1):
        left, bottom, right, top = picture.get_bounds()
        columns, rows = picture.get_px_size()
        area += (right - left) * (top - bottom)
        pixels += columns * rows
    width, height = page.get_size()
    return (pixels / area) ** 0.5 if area > _SCAN_COVER * width * height else None
