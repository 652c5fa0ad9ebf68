"""`ownhand.read`."""

from dataclasses import dataclass

from ownhand.errors import SampleError, naming
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.progress import Progress
from ownhand.reading.page import see


@dataclass(frozen=True)
class Reading:
    """The lines of each page, in reading order."""

    pages: tuple[tuple[str, ...], ...]

    @property
    def text(self) -> str:
        """A blank line parts the pages."""
        return "\n\n".join("\n".join(lines) for lines in self.pages if lines)


def read(source: Source, *, progress: Progress | None = None) -> Reading:
    """Reads the handwriting in a photo, a PDF or a pen recording: a path, bytes, a PIL image or `Ink`."""
    with naming(name_of(source)):
        reading = Reading(tuple(tuple(line.frames.text for line in see(page, progress)) for page in pages_of(source)))
        if not reading.text:
            raise SampleError("no writing was found; use a sharp, evenly lit picture of handwriting, or pen ink")
    return reading
