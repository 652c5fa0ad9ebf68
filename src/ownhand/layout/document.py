"""Written pages, and the files that they can become."""

import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ownhand.errors import OptionError, as_path, check_callback, check_type, one_of
from ownhand.formats import files, page_sets
from ownhand.formats.documents import animation, pdf, png, svg
from ownhand.formats.files import PathLike
from ownhand.formats.page_sets import Saved, numbered
from ownhand.formats.pen import inkml, xournal
from ownhand.formats.saving import save
from ownhand.ink.page import Page
from ownhand.layout.options import SAVING_OPTIONS, Saving, refuse_unknown, saving_of, taking

_MANY_PAGES = {"pdf": pdf.write, "inkml": inkml.write, "xopp": xournal.write}
FORMATS = ("pdf", "svg", "png", "inkml", "gcode", "hpgl", "xopp", "gif")


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """Written pages.

    `skipped` holds the characters that `skip_unknown` left out.
    `inputs` are the files that the pages were made from, which `save` never replaces.
    `shrunk_to` is the least x-height, in millimetres, to which a text was shrunk to fit, if any was.
    `first + second` and `Document.join` put documents one after another.
    """

    pages: tuple[Page, ...]
    skipped: str = ""
    inputs: tuple[PathLike, ...] = ()
    shrunk_to: float | None = None

    def __post_init__(self) -> None:
        check_type("pages", self.pages, tuple | list, "a tuple of pages")
        if not self.pages or not all(isinstance(page, Page) for page in self.pages):
            raise OptionError("a document needs one or more pages, such as those of another document")

    @classmethod
    def join(cls, documents: Iterable["Document"]) -> "Document":
        """The pages of all `documents`, in order. Each page keeps its own size, paper and pen."""
        if not isinstance(documents, Iterable):
            raise OptionError(f"give a list of documents to join, not one {type(documents).__name__}")
        parts = list(documents)
        for part in parts:
            check_type("thing to join", part, Document, "a Document")
        return cls(
            pages=tuple(page for part in parts for page in part.pages),
            skipped="".join(dict.fromkeys("".join(part.skipped for part in parts))),
            inputs=tuple(dict.fromkeys(path for part in parts for path in part.inputs)),
            shrunk_to=min((part.shrunk_to for part in parts if part.shrunk_to), default=None),
        )

    def __add__(self, other: "Document") -> "Document":
        return self.join([self, other]) if isinstance(other, Document) else NotImplemented

    @property
    def text(self) -> str:
        """The written lines, as they were wrapped."""
        return "\n".join(page.text for page in self.pages)

    def paths(self, path: PathLike) -> list[Path]:
        """The files that `save` makes. They are numbered where a format holds only one page."""
        count = len(self.pages) if has_file_for_each_page(files.ending_of(path, FORMATS)) else 1
        return numbered(as_path(path), count)

    def encode(self, format: str, saving: Saving | None = None) -> list[bytes]:
        """The contents of those files."""
        kind = one_of("format", format, FORMATS)
        check_type("saving", saving, Saving | None, "a Saving")
        saving = saving or Saving()
        plotter = saving.plotter_for(kind)
        if saving.scanned and kind == "pdf":
            return [png.write_scanned_pdf(list(self.pages), saving.dpi)]
        if kind in _MANY_PAGES:
            return [_MANY_PAGES[kind](list(self.pages))]
        contents = [plotter.encode(page) if plotter else _for_screen(page, kind, saving) for page in self.pages]
        return page_sets.stamped(contents, kind) if len(contents) > 1 else contents

    @taking(*SAVING_OPTIONS)
    def save(self, path: PathLike, *, notify: Callable[[str], object] | None = None, **options: Any) -> list[Path]:
        """Saves in the format that the ending of `path` names, whole or not at all. Returns the files.

        `plotter` is the name of a profile, a TOML file or a `Plotter`.
        Pages that an earlier save to `path` left over are removed. `notify` is told of those, and of other files that
        could be taken for pages. Without it, the latter give a warning.
        """
        refuse_unknown("Document.save", options, SAVING_OPTIONS)
        check_callback("notify", notify)
        kind = files.ending_of(path, FORMATS)
        contents = self.encode(kind, saving_of(options))
        inputs = [*self.inputs, options.get("plotter")]
        if kind in _MANY_PAGES:
            save({Path(path): contents[0]}, inputs=inputs)
            return [Path(path)]
        saved = page_sets.save_pages(Path(path), contents, inputs=inputs)
        _tell(saved, notify)
        return saved.paths

    def __repr__(self) -> str:
        noun = "page" if len(self.pages) == 1 else "pages"
        return f"<Document of {len(self.pages)} {noun}: {self.text[:40]!r}>"

    def _repr_svg_(self) -> str:
        """The first page, for Jupyter."""
        return svg.write(self.pages[0], transparent=False).decode()


def has_file_for_each_page(kind: str) -> bool:
    return kind not in _MANY_PAGES


def _for_screen(page: Page, kind: str, saving: Saving) -> bytes:
    if saving.scanned:
        return png.write_scanned(page, saving.dpi)
    if kind == "png":
        return png.write(page, saving.dpi, saving.transparent)
    if kind == "gif":
        return animation.as_gif(page, saving.dpi)
    if saving.animate:
        return animation.as_svg(page, saving.transparent)
    return svg.write(page, saving.transparent)


def _tell(saved: Saved, notify: Callable[[str], object] | None) -> None:
    if notify:
        for notice in filter(None, [saved.removal_notice, saved.mix_notice]):
            notify(notice)
    elif saved.left:
        warnings.warn(saved.mix_notice, stacklevel=3)
