"""Values that are put into a text after it is parsed, so that they can only ever be plain text."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ownhand.errors import TextError
from ownhand.layout.text import Paragraph, Run, lines_of
from ownhand.scripts.text import clean

# Unicode keeps these noncharacters for a program's internal use. Markdown treats them as letters, and no entity
# can spell them.
PLACEHOLDER_EDGES = "\ufdd0\ufdd1"
PLACEHOLDER = re.compile("\ufdd0([0-9]{1,9})\ufdd1")
_SPECIAL_IN_LATEX = re.compile("[{}%&#$_]")


def placeholder(index: int) -> str:
    """What stands in the text given to `write` where `fields[index]` is to go."""
    return f"\ufdd0{index}\ufdd1"


def substituted(text: str, fields: Sequence[str]) -> str:
    """`text` with each placeholder replaced by its value."""

    def value_of(match: re.Match[str]) -> str:
        index = int(match[1])
        return clean(fields[index]) if index < len(fields) else match[0]

    return PLACEHOLDER.sub(value_of, text)


def filled(paragraph: Paragraph, fields: Sequence[str]) -> list[Paragraph]:
    """`paragraph` with its values in place. A value takes its placeholder's style, and keeps its line breaks."""
    if not PLACEHOLDER.search(paragraph.text):
        return [paragraph]
    runs = tuple(
        Run(PLACEHOLDER.sub(lambda match: _as_latex(substituted(match[0], fields)), text), style)
        if style.maths
        else Run(substituted(text, fields), style)
        for text, style in paragraph.runs
    )
    return lines_of(replace(paragraph, runs=runs))


def _as_latex(value: str) -> str:
    if "\\" in value:
        raise TextError("a field inside a formula is text, and cannot hold a backslash; move the field out of it")
    escaped = _SPECIAL_IN_LATEX.sub(r"\\\g<0>", value)
    return rf"{{\text{{{escaped}}}}}"
