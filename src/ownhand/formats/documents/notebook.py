"""A reading as a fragment of HTML, for a notebook to show."""

from collections.abc import Iterable
from html import escape

from ownhand.formats.documents.text_layer import ReadLine, ReadPage, ReadWord

_NOT_MATHS = "tex2jax_ignore mathjax_ignore"  # or MathJax would typeset the text between two dollar signs


def write(pages: Iterable[ReadPage]) -> str:
    """A paragraph for each page. A doubtful word is highlighted, and tells its confidence when pointed at."""
    texts = ("<br>".join(map(_line, page.lines)) for page in pages)
    return "<hr>".join(f'<p class="{_NOT_MATHS}">{text}</p>' for text in texts)


def _line(line: ReadLine) -> str:
    return " ".join(map(_word, line.words))


def _word(word: ReadWord) -> str:
    text = escape(word.text)
    return f'<mark title="{word.confidence:.0%} sure">{text}</mark>' if word.is_doubtful else text
