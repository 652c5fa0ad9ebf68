"""The Markdown inside a paragraph, as styled runs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from markdown_it.token import Token

from ownhand.errors import OptionError, TextError
from ownhand.layout.fields import PLACEHOLDER, PLACEHOLDER_EDGES
from ownhand.layout.text import PLAIN, Run, Style
from ownhand.layout.values import rgb_of
from ownhand.scripts.text import clean

_STYLE_OF_TAG = {
    "em": "underlined",
    "strong": "underlined",
    "u": "underlined",
    "s": "struck",
    "del": "struck",
    "==": "highlighted",
    "mark": "highlighted",
}
_COLOUR = re.compile(r"""(?<![\w-])color\s*[:=]\s*["']?\s*(rgb\([^()]*\)|[^\s"';]+)""", re.IGNORECASE)


def runs_of(tokens: list[Token], base: Style = PLAIN) -> Iterator[Run]:
    """The text of inline tokens. A hard break is a newline."""
    changes, closers = _style_changes(tokens)
    open_styles: dict[int, Style] = {}  # by the index of the token that opened each, innermost last
    style = base
    link = 0  # the index of the token that opened the last link
    for index, token in enumerate(tokens):
        if index in changes:
            open_styles[index] = style = style._replace(**changes[index])
        elif index in closers:
            del open_styles[closers[index]]
            style = next(reversed(open_styles.values()), base)
        elif token.type == "hardbreak" or (token.type == "tag" and token.meta["name"] == "br"):
            yield Run("\n", style)
        elif token.type == "formula":
            yield Run(token.content, style._replace(maths=True))
        elif token.type == "link_open":
            link = index
        else:
            text = clean(_text_of(token, tokens, link, index)).replace("\n", " ")
            yield Run(text, style._replace(code=True) if token.type == "code_inline" else style)


def _text_of(token: Token, tokens: list[Token], link: int, index: int) -> str:
    if token.type == "softbreak":
        return " "
    if token.type == "link_close":
        return _destination(tokens[link], "".join(inner.content for inner in tokens[link:index]))
    if token.type == "image":
        description = "".join(run.text for run in runs_of(token.children or []))
        return (description + _destination(token, description)).lstrip()
    return token.markup if token.tag in _STYLE_OF_TAG else token.content


def _style_changes(tokens: list[Token]) -> tuple[dict[int, dict[str, Any]], dict[int, int]]:
    """What each opening token changes, and the opener of each closing token, by their indices.

    A token that has no partner, or that changes nothing, is in neither, and is written as it was typed.
    """
    changes = {}
    closers = {}
    unclosed: dict[str, list[int]] = defaultdict(list)
    for index, token in enumerate(tokens):
        name = token.meta.get("name", token.tag)
        if token.meta.get("closes", token.nesting < 0) and unclosed[name]:
            opener = unclosed[name].pop()
            if change := _change_at(tokens, opener, name):
                changes[opener] = change
                closers[index] = opener
        elif token.meta.get("opens", token.nesting > 0):
            unclosed[name].append(index)
    return changes, closers


def _change_at(tokens: list[Token], opener: int, name: str) -> dict[str, Any]:
    if name in ("em", "strong") and _is_arithmetic(tokens, opener):
        return {}
    attributes = tokens[opener].meta.get("attributes", "")
    if name in _STYLE_OF_TAG:
        return {} if attributes else {_STYLE_OF_TAG[name]: True}
    colour = _COLOUR.search(attributes)
    if colour is None or PLACEHOLDER.search(attributes):
        return {}
    try:
        return {"colour": rgb_of(colour[1])}
    except OptionError as error:
        raise TextError(str(error)) from error


def _is_arithmetic(tokens: list[Token], opening: int) -> bool:
    """Whether an emphasis opens inside a word and beside a digit or a field, as in `2*3*4`, which must not be `234`."""
    before = tokens[opening - 1].content[-1:] if opening else ""
    after = tokens[opening + 1].content[:1]
    return _is_numeric(before) or (_is_numeric(after) and before.isalpha())


def _is_numeric(char: str) -> bool:
    """Whether `char` is a digit, or the edge of a field, which may hold one."""
    return bool(char) and (char.isnumeric() or char in PLACEHOLDER_EDGES)


def _destination(link: Token, text: str) -> str:
    """What follows the `text` of a link or image, since paper cannot be clicked."""
    address = str(link.attrs.get("href", link.attrs.get("src", "")))
    title = link.attrs.get("title")
    is_shown = link.markup == "autolink" or address == text
    details = " ".join(filter(None, ["" if is_shown else address, f'"{title}"' if title else ""]))
    return f" ({details})" if details else ""
