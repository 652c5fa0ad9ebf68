"""Written pages, and the files that they can become."""

from dataclasses import dataclass
from pathlib import Path

from ownhand.errors import OptionError, one_of
from ownhand.formats import animation, files, inkml, pdf, png, svg, xournal
from ownhand.formats.files import PathLike
from ownhand.formats.plotters import USUAL, Plotter
from ownhand.ink.page import Page

_MANY_PAGES = {"pdf": pdf.write, "inkml": inkml.write, "xopp": xournal.write}
FORMATS = ("pdf", "svg", "png", "inkml", "gcode", "hpgl", "xopp", "gif")


@dataclass(frozen=True)
class Saving:
    """The choices that matter only as a document becomes a file."""

    dpi: float = 200
    transparent: bool = False
    plotter: Plotter | None = None
    animate: bool = False

    def plotter_for(self, kind: str) -> Plotter | None:
        """The plotter that a file of this kind is for, if any."""
        if self.plotter and self.plotter.language != kind:
            raise OptionError(
                f"that plotter takes .{self.plotter.language} files, not .{kind}; change one or the other"
            )
        if self.animate and (self.plotter or kind not in ("svg", "gif")):
            raise OptionError(
                "only an .svg or a .gif for the screen can be animated; change the output, or leave out --animate"
            )
        return self.plotter or (Plotter.load(USUAL[kind]) if kind in USUAL else None)


def numbered(path: Path, count: int, separator: str = "-") -> list[Path]:
    """`path`, or for several files `note-1.png`, `note-2.png` and so on."""
    stems = (f"{path.stem}{separator}{number:0{len(str(count))}}" for number in range(1, count + 1))
    return [path] if count == 1 else list(map(path.with_stem, stems))


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    pages: tuple[Page, ...]

    @property
    def text(self) -> str:
        """The written lines, as they were wrapped."""
        return "\n".join(page.text for page in self.pages)

    def paths(self, path: PathLike) -> list[Path]:
        """The files that `save` makes. They are numbered where a format holds only one page."""
        return numbered(Path(path), 1 if files.ending_of(path, FORMATS) in _MANY_PAGES else len(self.pages))

    def encode(self, format: str, saving: Saving | None = None) -> list[bytes]:
        """The contents of those files."""
        kind, how = one_of("format", format, FORMATS), saving or Saving()
        if plotter := how.plotter_for(kind):
            return [plotter.encode(page) for page in self.pages]
        if kind in _MANY_PAGES:
            return [_MANY_PAGES[kind](list(self.pages))]
        if kind == "svg":
            return [(animation.as_svg if how.animate else svg.write)(page, how.transparent) for page in self.pages]
        return [
            png.write(page, how.dpi, how.transparent) if kind == "png" else animation.as_gif(page, how.dpi)
            for page in self.pages
        ]

    def save(
        self,
        path: PathLike,
        *,
        dpi: float = 200,
        transparent: bool = False,
        plotter: PathLike | None = None,
        animate: bool = False,
    ) -> list[Path]:
        """Saves in the format that the ending of `path` names, whole or not at all. Returns the files.

        `plotter` is the name of a profile, or a TOML file.
        """
        saving = Saving(dpi, transparent, None if plotter is None else Plotter.load(plotter), animate)
        files.save(dict(zip(paths := self.paths(path), self.encode(files.ending_of(path, FORMATS), saving))))
        return paths

    def __repr__(self) -> str:
        return f"<Document of {len(self.pages)} page{'s' * (len(self.pages) > 1)}: {self.text[:40]!r}>"

    def _repr_svg_(self) -> str:
        """The first page, for Jupyter."""
        return svg.write(self.pages[0], transparent=False).decode()
