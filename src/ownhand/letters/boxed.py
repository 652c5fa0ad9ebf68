"""Lines of characters that were written in the boxes of a sheet, and not in running text.

Such a line holds the samples of one character, in x-heights and standing on y = 0. It tells nothing of the hand's
slant, spacing or joins, so it is left out when those are measured.
"""

from collections.abc import Iterable

from ownhand.letters.line import LabelledLine, Medium, Origin

IN_BOXES = Origin(Medium.PHOTO, name="boxes")


def is_boxed(line: LabelledLine) -> bool:
    return line.origin == IN_BOXES


def running_lines(lines: Iterable[LabelledLine]) -> list[LabelledLine]:
    return [line for line in lines if not is_boxed(line)]
