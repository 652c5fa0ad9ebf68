"""A reading as plain text."""

from collections.abc import Iterable

from ownhand.formats.documents.text_layer import ReadLine, ReadPage


def text_of(pages: Iterable[ReadPage], mark_doubtful: bool = False) -> str:
    """A line for each line, and a blank line between pages."""

    def shown(line: ReadLine) -> str:
        return " ".join(word.shown(mark_doubtful) for word in line.words if word.text)

    return "\n\n".join("\n".join(filter(None, map(shown, page.lines))) for page in pages if page.text)
