"""Markdown as paragraphs: what a pen can do of it. Nothing that the user typed as text is dropped or renumbered."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ownhand.errors import TextError
from ownhand.layout.fields import PLACEHOLDER_EDGES
from ownhand.layout.text import Paragraph, plain
from ownhand.scripts.text import clean

MOST_DEPTH = 99  # lists and quotations inside each other
_HEADINGS = {"h1": 1.55, "h2": 1.3, "h3": 1.15}  # sizes; the rest are underlined instead
_LEVEL = 3  # spaces of indent for each list or quotation
_BULLETS = {"-": "–", "*": "•", "+": "+"}  # each keeps its look, since a dash before a number would read as a minus
_ARROWS = {"<-": 0.5, "->": 1.0}  # how a paragraph that starts with `->` ends, and its alignment
_CONTAINERS = ("ul", "ol", "blockquote")


class _Parser(MarkdownIt):
    """Leaves addresses as they were typed, where a browser needs them percent-encoded."""

    def __init__(self) -> None:
        # The parser drops whatever lies deeper than maxNesting, in silence. A list takes two of its levels.
        nesting = 2 * (MOST_DEPTH + 1)
        super().__init__(
            "commonmark", {"html": False, "maxNesting": nesting, "inline_definitions": True, "store_labels": True}
        )

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def paragraphs_of(text: str) -> list[Paragraph]:
    """`-> text <-` is centred and `-> text ->` is set right. A blank line parts blocks, except a list's items."""
    parser = _Parser()
    references: dict[str, Any] = {}
    tokens = _without_used_definitions(parser.parse(text, references))
    markers = _markers(tokens)
    paragraphs: list[Paragraph] = []
    depth = 0
    marker = ""  # of a list item whose first line is still to come
    heading = ""  # the tag of the heading that is open
    for index, token in enumerate(tokens):
        if token.level == 0 and token.nesting >= 0 and paragraphs:
            paragraphs.append(Paragraph(""))
        if marker and (token.type == "list_item_close" or token.tag in ("ul", "ol")):  # an item with no text of its own
            paragraphs.append(Paragraph(marker, indent=_LEVEL * (depth - 1)))
            marker = ""
        if token.tag in _CONTAINERS:
            depth += token.nesting
            if depth > MOST_DEPTH:
                raise TextError(f"lists or quotations are nested over {MOST_DEPTH} deep; indent them less")
        elif token.type == "list_item_open":
            marker = markers[index]
        elif token.type.startswith("heading"):
            heading = token.tag if token.nesting > 0 else ""
        else:
            lines = _inline(token, heading, parser, references) if token.type == "inline" else _block(token)
            for line in lines:
                paragraphs.append(replace(line, indent=_LEVEL * depth, marker=marker))
                marker = ""
    return paragraphs


def _without_used_definitions(tokens: list[Token]) -> list[Token]:
    """A definition that no link uses stays, since `[Note]: urgent` is more likely text than a link."""
    used = {child.meta.get("label") for token in tokens for child in token.children or []}
    kept = []
    for token in tokens:
        if token.type == "definition" and token.meta["id"] in used:
            used.remove(token.meta["id"])  # links use only the first definition of a label
        else:
            kept.append(token)
    return kept


def _markers(tokens: list[Token]) -> dict[int, str]:
    """The marker of each list item, by its token's index. Numbers are as typed, but a list of ones counts up."""
    markers = {}
    open_lists: list[list[int]] = []
    for index, token in enumerate(tokens):
        if token.type == "list_item_open":
            open_lists[-1].append(index)
            markers[index] = _BULLETS.get(token.markup, token.info + token.markup)
        elif token.tag in ("ul", "ol") and token.nesting > 0:
            open_lists.append([])
        elif token.tag in ("ul", "ol"):
            items = open_lists.pop()
            if all(tokens[item].info == "1" for item in items):
                markers |= {item: f"{number}{token.markup}" for number, item in enumerate(items, 1)}
    return markers


def _block(token: Token) -> list[Paragraph]:
    """The lines of a block that holds no further Markdown."""
    if token.type == "hr":
        return [Paragraph("— — —", align=0.5)]
    if token.type == "definition":
        title = f' "{token.meta["title"]}"' if token.meta["title"] else ""
        return plain(clean(f"[{token.meta['label']}]: {token.meta['url']}{title}"))
    if token.type == "fence":
        # In `~~~ Happy birthday ~~~`, what follows the fence is no name of a language.
        is_text = len(token.info.split()) > 1 or token.markup[0] in token.info or not token.content.strip()
        opening = f"{token.markup}{token.info}\n" if token.info.strip() and is_text else ""
        return plain(opening + token.content)
    return plain(token.content) if token.type == "code_block" else []


def _inline(block: Token, heading: str, parser: MarkdownIt, references: dict[str, Any]) -> Iterator[Paragraph]:
    """The lines of a paragraph or heading."""
    source = block.content
    tokens = block.children or []
    align = _ARROWS.get(source[2:][-2:]) if source.startswith("->") else None
    if align is not None:
        tokens = parser.parseInline(source[2:-2].strip(), references)[0].children or []
    all_underlined = bool(heading) and heading not in _HEADINGS
    parts: list[str] = []
    underlined: set[int] = set()
    length = 0
    for run, emphasised in [*_runs(tokens), ("\n", False)]:
        if run == "\n":
            yield Paragraph("".join(parts), frozenset(underlined), _HEADINGS.get(heading, 1.0), align)
            parts = []
            underlined = set()
            length = 0
            continue
        if emphasised or all_underlined:
            underlined.update(range(length, length + len(run)))
        parts.append(run)
        length += len(run)


def _runs(tokens: list[Token]) -> Iterator[tuple[str, bool]]:
    """The text of inline tokens, each run with whether it is emphasised. A hard break is a run of its own."""
    literal: list[bool] = []  # for each open emphasis, whether its asterisks are text
    emphasis = 0
    link = 0  # the index of the token that opened the last link
    for index, token in enumerate(tokens):
        run = token.content
        if token.tag in ("em", "strong"):
            if token.nesting > 0:
                literal.append(_is_arithmetic(tokens, index))
            is_literal = literal[-1] if token.nesting > 0 else literal.pop()
            if is_literal:
                run = token.markup
            else:
                emphasis += token.nesting
        elif token.type == "softbreak":
            run = " "
        elif token.type == "link_open":
            link = index
        elif token.type == "link_close":
            run = _destination(tokens[link], "".join(inner.content for inner in tokens[link:index]))
        elif token.type == "image":
            description = "".join(text for text, _ in _runs(token.children or []))
            run = (description + _destination(token, description)).lstrip()
        yield "\n" if token.type == "hardbreak" else clean(run).replace("\n", " "), emphasis > 0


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
