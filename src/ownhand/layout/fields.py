"""Values that are put into a text after its Markdown is parsed, so that they can only ever be plain text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ownhand.layout.text import Paragraph, expanded
from ownhand.scripts.text import clean

# Unicode keeps these noncharacters for a program's internal use. Markdown treats them as letters, and no entity
# can spell them.
PLACEHOLDER_EDGES = "\ufdd0\ufdd1"
_PLACEHOLDER = re.compile("\ufdd0([0-9]{1,9})\ufdd1")


def placeholder(index: int) -> str:
    """What stands in the text given to `write` where `fields[index]` is to go."""
    return f"\ufdd0{index}\ufdd1"


def substituted(text: str, fields: Sequence[str]) -> str:
    """`text` with each placeholder replaced by its value."""
    return "".join(run for run, _ in _runs(text, fields))


def filled(paragraph: Paragraph, fields: Sequence[str]) -> list[Paragraph]:
    """`paragraph` with its values in place. A value takes its placeholder's style, and keeps its line breaks."""
    if not _PLACEHOLDER.search(paragraph.text):
        return [paragraph]
    text = ""
    underlined: list[bool] = []
    for run, sources in _runs(paragraph.text, fields):
        text += run
        underlined += [source in paragraph.underlined for source in sources]
    lines: list[Paragraph] = []
    start = 0
    for line in text.split("\n"):
        marked = frozenset(index for index in range(len(line)) if underlined[start + index])
        marker = "" if lines else paragraph.marker
        lines.append(expanded(replace(paragraph, text=line, underlined=marked, marker=marker)))
        start += len(line) + 1
    return lines


def _runs(text: str, fields: Sequence[str]) -> Iterator[tuple[str, Sequence[int]]]:
    """The filled text in runs, each with the index in `text` that each of its characters comes from."""
    position = 0
    for match in _PLACEHOLDER.finditer(text):
        if int(match[1]) < len(fields):
            value = clean(fields[int(match[1])])
            yield text[position : match.start()], range(position, match.start())
            yield value, [match.start()] * len(value)
            position = match.end()
    yield text[position:], range(position, len(text))
