"""Written pages, and the files that they can become."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ownhand.errors import OptionError
from ownhand.formats import files, inkml, pdf, png, svg
from ownhand.formats.files import PathLike
from ownhand.ink.page import Page

_MANY_PAGES: dict[str, Callable[[list[Page]], bytes]] = {"pdf": pdf.write, "inkml": inkml.write}
_ONE_PAGE: dict[str, Callable[[Page, float, bool], bytes]] = {
    "svg": lambda page, dpi, transparent: svg.write(page, transparent),
    "png": png.write,
}


def format_of(path: PathLike) -> str:
    """The format that the ending of `path` asks for."""
    ending = Path(path).suffix.lower().removeprefix(".")
    if ending not in _MANY_PAGES | _ONE_PAGE:
        raise OptionError(f"{path}: cannot write that kind of file; end its name in .{', .'.join(_MANY_PAGES | _ONE_PAGE)}")
    return ending


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    pages: tuple[Page, ...]

    @property
    def text(self) -> str:
        """The written lines, as they were wrapped."""
        return "\n".join(page.text for page in self.pages)

    def paths(self, path: PathLike) -> list[Path]:
        """The files that `save` makes: `note-1.png`, `note-2.png` and so on where a format holds only one page."""
        path, count = Path(path), len(self.pages)
        if format_of(path) in _MANY_PAGES or count == 1:
            return [path]
        return [path.with_stem(f"{path.stem}-{number:0{len(str(count))}}") for number in range(1, count + 1)]

    def save(self, path: PathLike, *, dpi: float = 200, transparent: bool = False) -> list[Path]:
        """Saves as PDF, SVG, PNG or InkML by the ending of `path`, whole or not at all. Returns the files."""
        kind, paths = format_of(path), self.paths(path)
        if kind in _MANY_PAGES:
            contents = [_MANY_PAGES[kind](list(self.pages))]
        else:
            contents = [_ONE_PAGE[kind](page, dpi, transparent) for page in self.pages]
        files.save(dict(zip(paths, contents)))
        return paths

    def __repr__(self) -> str:
        return f"<Document of {len(self.pages)} page{'s' * (len(self.pages) > 1)}: {self.text[:40]!r}>"

    def _repr_svg_(self) -> str:
        """The first page, for Jupyter."""
        return svg.write(self.pages[0], transparent=False).decode()
