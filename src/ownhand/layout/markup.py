"""Markdown as paragraphs: what a pen can do of it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ownhand.alphabet import clean
from ownhand.layout.text import Paragraph, plain

_HEADINGS = {"h1": 1.55, "h2": 1.3, "h3": 1.15}  # sizes; the rest are underlined instead
_LEVEL = 3  # spaces of indent for each list or quotation
_ARROWS = re.compile(r"->\s*(.*?)\s*(<-|->)", re.DOTALL)


def paragraphs_of(text: str) -> list[Paragraph]:
    """`-> text <-` is centred and `-> text ->` is set right. A blank line parts blocks, except a list's items."""
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 200})
    parser.normalizeLink = parser.normalizeLinkText = str  # type: ignore[method-assign, assignment]
    out: list[Paragraph] = []
    numbers: list[int | None] = []  # of the open lists; None for bullets
    depth, marker, heading = 0, "", ""
    for token in parser.parse(text):
        if token.level == 0 and token.nesting >= 0 and out:
            out.append(Paragraph(""))
        if token.tag in ("ul", "ol", "blockquote"):
            depth += token.nesting
            first = int(token.attrs.get("start", 1)) if token.tag == "ol" else None
            numbers = [*numbers, first] if token.nesting > 0 else numbers[:-1]
        elif token.type == "list_item_open":
            number = numbers[-1]
            marker, numbers[-1] = ("–", None) if number is None else (f"{number}{token.markup}", number + 1)
        elif token.type == "list_item_close" and marker:
            out.append(Paragraph(marker, indent=_LEVEL * (depth - 1)))
            marker = ""
        elif token.type.startswith("heading"):
            heading = token.tag if token.nesting > 0 else ""
        elif token.type == "hr":
            out.append(Paragraph("— — —", align=0.5))
        elif token.type in ("fence", "code_block", "inline"):
            lines = _inline(parser, token.content, heading) if token.type == "inline" else plain(token.content)
            for line in lines:
                out.append(replace(line, indent=_LEVEL * depth, marker=marker))
                marker = ""
    return out


def _inline(parser: MarkdownIt, source: str, heading: str) -> Iterator[Paragraph]:
    align = None
    if arrows := _ARROWS.fullmatch(source):
        source, align = arrows[1], 0.5 if arrows[2] == "<-" else 1.0
    text, underlined, emphasis, address = "", set[int](), int(bool(heading) and heading not in _HEADINGS), ""
    for token in [*(parser.parseInline(source)[0].children or []), Token("hardbreak", "br", 0)]:
        added = " " if token.type == "softbreak" else clean(token.content).replace("\n", " ")
        if token.tag in ("em", "strong"):
            emphasis += token.nesting
        elif token.type == "link_open":
            address = "" if token.markup == "autolink" else str(token.attrs["href"])
        elif token.type == "link_close" and address:
            added = f" ({address})"  # paper cannot be clicked
        elif token.type == "hardbreak":
            yield Paragraph(text, frozenset(underlined), _HEADINGS.get(heading, 1.0), align)
            text, underlined = "", set()
        underlined.update(range(len(text), len(text) + len(added) * bool(emphasis)))
        text += added
