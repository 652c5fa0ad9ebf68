"""A text with `{fields}`. A cell only ever becomes text."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ownhand.scripts.text import clean

_FIELD = re.compile(r"\{\{|\}\}|\{(?P<name>[^{}\n]+?)(?P<optional>\?)?[ \t\u00a0]{0,9}\}")
_LINE_END = re.compile("\r\n|[\r\v\x85\u2028\u2029]")  # a form feed stays, to break the page


def key_of(name: str) -> str:
    """What a field and a column's heading must share: `First name`, `FIRST_NAME` and `FirstName` are one."""
    return re.sub(r"[\s_-]+", "", clean(name)).casefold()


class Filled(NamedTuple):
    """The `values` of a template's fields, and the `texts` before, between and after them."""

    texts: tuple[str, ...]
    values: tuple[str, ...]

    def joined(self, values: Iterable[str] | None = None) -> str:
        """The whole text, with its own values or with others in their places."""
        pairs = zip(self.texts, [*(self.values if values is None else values), ""], strict=True)
        return "".join(text + value for text, value in pairs)


class Template:
    """`{Name}` must have a value, and `{{` is a brace.

    `{Name?}` may be empty, and takes its line with it if it stood alone.
    `names` has each field's name as it was typed, by its key.
    """

    def __init__(self, text: str) -> None:
        self.text = _LINE_END.sub("\n", text)
        fields = [match for match in _FIELD.finditer(self.text) if match["name"]]
        self._keys = {field["name"]: key_of(field["name"]) for field in fields}
        self.names = {key: name.strip() for name, key in self._keys.items()}
        self.required = {self._keys[field["name"]] for field in fields if not field["optional"]}

    @property
    def fixed_text(self) -> str:
        """The text without its fields."""
        return _FIELD.sub(" ", self.text)

    def filled(self, cells: Mapping[str, str]) -> Filled:
        """The values stay apart from the text, so that none can be taken for Markdown."""

        def value_of(match: re.Match[str]) -> str:
            return cells[self._keys[match["name"]]] if match["name"] else match[0][0]

        lines = [line for line in self.text.split("\n") if not line.strip() or _FIELD.sub(value_of, line).strip()]
        source = "\n".join(lines)
        texts, values = [""], []
        position = 0
        for match in _FIELD.finditer(source):
            texts[-1] += source[position : match.start()]
            position = match.end()
            if match["name"]:
                values.append(value_of(match))
                texts.append("")
            else:
                texts[-1] += value_of(match)
        texts[-1] += source[position:]
        return Filled(tuple(texts), tuple(values))
