"""The blocks of a Markdown text, as paragraphs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from markdown_it.token import Token

from ownhand.errors import TextError
from ownhand.layout.blocks.markdown.inline import runs_of
from ownhand.layout.blocks.markdown.syntax import MOST_DEPTH, Parser
from ownhand.layout.text import DONE_TASK, FORM_FEED, OPEN_TASK, Cell, Kind, Paragraph, Run, Style, Table, lines_of
from ownhand.scripts.text import clean

_HEADINGS = {"h1": 1.55, "h2": 1.3, "h3": 1.15}  # sizes; the rest are underlined instead
_LEVEL = 3  # spaces of indent for each list or quotation
_BULLETS = {"-": "–", "*": "•", "+": "+"}  # each keeps its look, since a dash before a number would read as a minus
_ARROWS = {"<-": 0.5, "->": 1.0}  # how a paragraph that starts with `->` ends, and its alignment
_CONTAINERS = ("ul", "ol", "blockquote")
_TASK = re.compile(r"\[([ xX]?)\](?:\s+|$)")
_CENTRED = 0.5


def paragraphs_of(text: str) -> list[Paragraph]:
    return _Document(FORM_FEED.sub("\n\f\n", text)).paragraphs()


class _Document:
    """A parsed text, with the link definitions that its inline Markdown may use."""

    def __init__(self, text: str) -> None:
        self._parser = Parser()
        self._references: dict[str, Any] = {}
        self._lines = text.split("\n")
        self._tokens = _without_used_definitions(self._parser.parse(text, self._references))

    def paragraphs(self) -> list[Paragraph]:
        markers = _markers(self._tokens)
        paragraphs: list[Paragraph] = []
        containers: list[str] = []
        marker = ""  # of a list item whose first line is still to come
        for index, token in enumerate(self._tokens):
            if paragraphs and self._follows_gap(token, containers):
                paragraphs.append(_inside(containers, Paragraph(kind=Kind.GAP)))
            if marker and token.type not in ("paragraph_open", "heading_open", "blockquote_open", "inline"):
                paragraphs.append(_inside(containers[:-1], Paragraph((Run(marker),))))  # no text follows the marker
                marker = ""
            if token.tag in _CONTAINERS:
                containers = [*containers, token.tag] if token.nesting > 0 else containers[:-1]
                if len(containers) > MOST_DEPTH:
                    raise TextError(f"lists or quotations are nested over {MOST_DEPTH} deep; indent them less")
            elif token.type == "list_item_open":
                marker = markers[index]
            elif token.type == "inline":
                paragraphs += [_inside(containers, line) for line in self._text(token, self._tokens[index - 1], marker)]
                marker = ""
            else:
                paragraphs += [_inside(containers, line) for line in self._block(token)]
        return _without_needless_gaps(paragraphs)

    def _follows_gap(self, token: Token, containers: list[str]) -> bool:
        """A gap stands before a heading, and where a blank line was typed between two blocks outside a list."""
        if token.map is None or token.type == "inline" or not set(containers) <= {"blockquote"}:
            return False
        return token.type == "heading_open" or not self._lines[token.map[0] - 1].strip("> \t")

    def _runs(self, source: str, style: Style) -> tuple[Run, ...]:
        tokens = self._parser.parseInline(source, self._references)[0].children or []
        return tuple(runs_of(tokens, style))

    def _text(self, token: Token, opener: Token, marker: str) -> list[Paragraph]:
        """The lines of a paragraph or heading. `-> text <-` is centred and `-> text ->` is set right."""
        source = token.content
        if marker and (task := _TASK.match(source)):
            source = source[task.end() :]
            box = DONE_TASK if task[1].strip() else OPEN_TASK
            marker = box if marker in _BULLETS.values() else f"{marker} {box}"
        align = _ARROWS.get(source[2:][-2:]) if source.startswith("->") else None
        if align is not None:
            source = source[2:-2].strip()
        is_heading = opener.type == "heading_open"
        style = Style(underlined=is_heading and opener.tag not in _HEADINGS)
        runs = tuple(runs_of(token.children or [], style)) if source == token.content else self._runs(source, style)
        kind = Kind.HEADING if is_heading else Kind.TEXT
        return list(
            _around_display_formulas(Paragraph(runs, kind, _HEADINGS.get(opener.tag, 1.0), align, marker=marker))
        )

    def _block(self, token: Token) -> list[Paragraph]:
        if token.type == "table":
            return list(self._cells(token.meta["rows"], token.meta["delimiters"]))
        if token.type == "display_formula":
            return [Paragraph((Run(token.content, Style(maths=True)),), Kind.FORMULA, align=_CENTRED)]
        if token.type in ("hr", "page_break"):
            return [Paragraph(kind=Kind.RULE if token.type == "hr" else Kind.PAGE_BREAK)]
        if token.type == "definition":
            title = f' "{token.meta["title"]}"' if token.meta["title"] else ""
            return _as_typed(clean(f"[{token.meta['label']}]: {token.meta['url']}{title}"))
        if token.type == "fence":
            return _fenced(token)
        return _as_typed(token.content) if token.type == "code_block" else []

    def _cells(self, rows: list[list[str]], delimiters: list[str]) -> Iterator[Paragraph]:
        """A table whose header is empty is a list in columns, and has no rules."""
        is_list = bool(delimiters) and not any(rows[0])
        table = Table(has_rules=not is_list, has_header=bool(delimiters) and not is_list)
        aligns = dict(enumerate(map(_alignment, delimiters)))
        for row, sources in enumerate(rows[1:] if is_list else rows):
            for column, source in enumerate(sources):
                runs = self._runs(source, Style())
                yield from lines_of(Paragraph(runs, align=aligns.get(column), cell=Cell(table, row, column)))


def _alignment(delimiter: str) -> float:
    if not delimiter.endswith(":"):
        return 0.0
    return _CENTRED if delimiter.startswith(":") else 1.0


def _inside(containers: list[str], paragraph: Paragraph) -> Paragraph:
    quotes = tuple(_LEVEL * depth for depth, tag in enumerate(containers) if tag == "blockquote")
    return replace(paragraph, indent=_LEVEL * len(containers), quotes=quotes)


def _around_display_formulas(paragraph: Paragraph) -> Iterator[Paragraph]:
    """The lines of `paragraph`, where each `$$…$$` has one of its own, together with any stop that follows it."""
    parts: list[tuple[bool, list[Run]]] = [(False, [])]
    for text, style in paragraph.runs:
        if style.maths and text.startswith("$$"):
            parts += [(True, [Run(text, style)]), (False, [])]
        elif len(parts) > 1 and not parts[-1][1]:
            rest = text.lstrip(".,;")
            parts[-2][1].append(Run(text[: len(text) - len(rest)], style))
            if rest.strip():
                parts[-1][1].append(Run(rest.lstrip(), style))
        else:
            parts[-1][1].append(Run(text, style))
    marker = paragraph.marker
    for is_formula, runs in [part for part in parts if part[1]] or parts:
        part = replace(paragraph, runs=tuple(runs), marker=marker)
        if is_formula:
            part = replace(part, kind=Kind.FORMULA, align=None if marker else _CENTRED)
        yield from lines_of(part)
        marker = ""


def _without_needless_gaps(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A heading sits directly on its text. A formula, a rule and a page break part the text without gaps."""
    kept: list[Paragraph] = []
    for paragraph, following in zip(paragraphs, [*paragraphs[1:], Paragraph(kind=Kind.GAP)]):
        if paragraph.kind is not Kind.GAP or (kept and _needs_gap(kept[-1].kind, following.kind)):
            kept.append(paragraph)
    return kept


def _needs_gap(before: Kind, after: Kind) -> bool:
    if after is Kind.HEADING:
        return before in (Kind.TEXT, Kind.FORMULA)
    return before is Kind.TEXT and after is Kind.TEXT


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


def _fenced(token: Token) -> list[Paragraph]:
    """Code is framed, as a table of one cell."""
    # In `~~~ Happy birthday ~~~`, what follows the fence is no name of a language.
    is_text = len(token.info.split()) > 1 or token.markup[0] in token.info or not token.content.strip()
    if token.info.strip() and is_text:
        return _as_typed(f"{token.markup}{token.info}\n{token.content}")
    cell = Cell(Table(has_rules=True), row=0, column=0)
    lines = _as_typed(token.content) if token.content.strip() else []
    return [replace(line, align=0.0, cell=cell) for line in lines]


def _as_typed(text: str) -> list[Paragraph]:
    return lines_of(Paragraph((Run(text.rstrip(), Style(code=True)),)))
