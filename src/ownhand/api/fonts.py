"""`ownhand.make_font`."""

from ownhand.errors import as_path, check_flags, check_type, one_of
from ownhand.font import opentype, single_line, specimen
from ownhand.font.face import Face, face_of
from ownhand.font.options import FontOptions
from ownhand.formats import saving
from ownhand.formats.files import PathLike, ending_of
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand

FORMATS = ("ttf", "otf", "woff2", "svg")
SPECIMENS = ("html", "png")


class Font:
    """A hand as a font. `svg` is the single-line font for plotters."""

    def __init__(self, face: Face) -> None:
        self._face = face
        self._encoded: dict[str, bytes] = {}  # by format

    @property
    def name(self) -> str:
        return self._face.name

    def encode(self, format: str) -> bytes:
        """The file in one of FORMATS."""
        format = one_of("font format", format, FORMATS)
        if format not in self._encoded:
            self._encoded[format] = (
                single_line.encode(self._face) if format == "svg" else opentype.encode(self._face, format)
            )
        return self._encoded[format]

    def save(self, path: PathLike, *, specimen_path: PathLike | None = None) -> None:
        """Saves by the ending of `path`, and with it a page that shows the font, as `.html` or `.png`."""
        contents = {as_path(path): self.encode(ending_of(path, FORMATS))}
        if specimen_path is not None:
            is_html = ending_of(specimen_path, SPECIMENS) == "html"
            ttf = self.encode("ttf")
            contents[as_path(specimen_path)] = specimen.html(self.name, ttf) if is_html else specimen.picture(ttf)
        saving.save(contents)

    def __repr__(self) -> str:
        return f"<Font {self.name!r}>"

    def _repr_png_(self) -> bytes:
        """The specimen, for Jupyter."""
        return specimen.picture(self.encode("ttf"))


def make_font(
    hand: Hand | PathLike = DEFAULT,
    *,
    name: str | None = None,
    bold: bool = False,
    size: float = 1.0,
    weight: float = 1.0,
    letter_spacing: float = 1.0,
    word_spacing: float = 1.0,
    line_spacing: float = 1.0,
) -> Font:
    """A font of `hand`, called `name` or else as the hand is. Each number is a factor on what suits the hand.

    A regular and a bold of one name install as one family.
    """
    check_type("font's name", name, str | None, "a string")
    check_flags(bold=bold)
    options = FontOptions(bool(bold), size, weight, letter_spacing, word_spacing, line_spacing)
    return Font(face_of(Hand.given(hand), name, options))
