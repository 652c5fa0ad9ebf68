"""A reading as CommonMark, with GitHub's tables and task lists. What was written stays text."""

import re
from collections.abc import Iterable

from ownhand.formats.documents.text_layer import BULLET, DONE_TASK, OPEN_TASK, ReadBlock, ReadPage, ReadWord

PAGE_BREAK = "\n---\n\n"
_LINE_BREAK = "  \n"
_MARKUP = re.compile(r"[\\`*_\[\]<|~$]|&(?=#?\w+;)")  # `$` starts maths on GitHub and in `write --markup`
_STARTS_BLOCK = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=-]|:-))")  # a backslash after this keeps a line plain
_NUMBER = re.compile(r"\d{1,9}[.)]")
_PARAGRAPH_INDENT = "&emsp;&emsp;"  # for each level; Markdown has no indented paragraph, and spaces would make it code


def write(pages: Iterable[ReadPage], mark_doubtful: bool = False) -> bytes:
    return PAGE_BREAK.join(filter(None, (_page(page, mark_doubtful) for page in pages))).encode()


def _page(page: ReadPage, mark_doubtful: bool) -> str:
    def text_of(words: list[ReadWord]) -> str:
        escaped = (ReadWord(_MARKUP.sub(r"\\\g<0>", word.text), word.box, word.confidence) for word in words)
        return " ".join(word.shown(mark_doubtful) for word in escaped)

    text = ""
    open_items: list[tuple[int, str]] = []  # the level and Markdown's marker of each item that a deeper one would be in
    for block in page.blocks:
        lines = [_STARTS_BLOCK.sub(r"\1\\", text_of(words)) for words in page.unwrapped(block)]
        if not lines:
            continue
        if block.kind == "item":
            text += _item(block, lines, open_items, is_first=not text)
            continue
        open_items.clear()
        text += "\n" * bool(text)
        if block.kind == "heading":
            text += f"{'#' * (block.level + 1)} {_without_closing_hashes(' '.join(lines))}\n"
        elif block.kind == "table":
            text += _table([list(map(text_of, row)) for row in page.cells(block)], page.has_header(block))
        else:
            start = "> " if block.kind == "note" else _PARAGRAPH_INDENT * block.level
            text += _LINE_BREAK.join(start + line for line in lines) + "\n"
    return text


def _without_closing_hashes(heading: str) -> str:
    return re.sub(r"(?<= )#+$", r"\\\g<0>", heading)


def _item(block: ReadBlock, lines: list[str], open_items: list[tuple[int, str]], is_first: bool) -> str:
    """An item, which is added to `open_items`. Markdown numbers only with digits, so `b)` is text after a bullet."""
    marker = block.marker if _NUMBER.fullmatch(block.marker) else BULLET
    is_task = block.marker in (OPEN_TASK, DONE_TASK)
    label = "" if block.marker == marker else (block.marker if is_task else _MARKUP.sub(r"\\\g<0>", block.marker)) + " "
    starts_list = not open_items
    starts_inner_list = bool(open_items) and open_items[-1][0] < block.level
    while open_items and open_items[-1][0] >= block.level:
        open_items.pop()
    indent = " " * sum(len(outer) + 1 for _, outer in open_items)
    open_items.append((block.level, marker))
    # Only a list that starts at 1 may follow a line of text directly.
    needs_blank = starts_list or (starts_inner_list and marker[:-1] not in ("", "1"))
    body = (_LINE_BREAK + indent + " " * (len(marker) + 1)).join(lines)
    return "\n" * (needs_blank and not is_first) + f"{indent}{marker} {label}{body}\n"


def _table(rows: list[list[str]], has_header: bool) -> str:
    """Markdown's tables must have a header, which is left empty if the writer gave none."""
    header, *body = rows if has_header else [[""] * len(rows[0]), *rows]
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *body])
