"""A text with `{fields}`. A cell only ever becomes text."""

import re
import string
from collections.abc import Iterable, Iterator, Mapping

from ownhand.alphabet import clean

_FIELD = re.compile(r"\{\{|\}\}|\{([^{}\n]+?)(\?)?\s*\}")
_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)  # names that Windows keeps for itself
_LONGEST_NAME = 150  # bytes


def key_of(name: str) -> str:
    """What a field and a column's heading must share: `First name`, `FIRST_NAME` and `FirstName` are one."""
    return re.sub(r"[\s_-]+", "", clean(name)).casefold()


class Template:
    """`{Name}` must have a value, and `{{` is a brace.

    `{Name?}` may be empty, and takes its line with it if it stood alone.
    """

    def __init__(self, text: str) -> None:
        self._text = clean(text)
        fields = [match for match in _FIELD.finditer(self._text) if match[1]]
        self.names = {key_of(match[1]): match[1].strip() for match in fields}
        self.required = {key_of(match[1]) for match in fields if not match[2]}

    @property
    def own_text(self) -> str:
        """The text with its fields blanked, and every other character in its place."""
        return _FIELD.sub(lambda match: " " * len(match[0]), self._text)

    def filled(self, cells: Mapping[str, str], markup: bool = False) -> str:
        def value(match: re.Match[str]) -> str:
            if not match[1]:
                return match[0][0]
            cell = cells[key_of(match[1])]
            return re.sub(f"([{re.escape(string.punctuation)}\n])", r"\\\1", cell) if markup else cell

        lines = ((line, _FIELD.sub(value, line)) for line in self._text.split("\n"))
        return "\n".join(filled for line, filled in lines if filled.strip() or not line.strip())


def file_stems(names: Iterable[str]) -> Iterator[str]:
    """Names that stay in their folder on any system, with ` (2)` and so on after any that repeat."""
    repeats: dict[str, int] = {}
    for name in names:
        short = _NOT_IN_NAMES.sub("_", " ".join(name.split())).encode()[:_LONGEST_NAME].decode(errors="ignore")
        safe = short.strip(" .")
        stem = safe = f"_{safe}" if not safe or _DEVICE.fullmatch(safe) else safe
        while stem.casefold() in repeats:
            repeats[safe.casefold()] += 1
            stem = f"{safe} ({repeats[safe.casefold()]})"
        repeats[stem.casefold()] = 1
        yield stem
