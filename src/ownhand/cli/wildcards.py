"""Wildcards in lists of files, which the shells of Windows leave to the program."""

import glob
import os
from collections.abc import Iterable

from ownhand.formats.files import in_page_order


def expanded(arguments: Iterable[str]) -> list[str]:
    """Each argument with a `*` or `?` becomes the files that match it, unless it names a file or matches none."""
    names = []
    for argument in arguments:
        is_pattern = ("*" in argument or "?" in argument) and not os.path.lexists(argument)
        pattern = argument.replace("[", "[[]")  # Windows has no character classes
        matches = glob.glob(pattern) if is_pattern else []  # noqa: PTH207 (pathlib takes no absolute pattern)
        names += sorted(matches, key=in_page_order) or [argument]
    return names
