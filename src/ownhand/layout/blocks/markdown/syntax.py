"""CommonMark, with tables, maths, highlighting, page breaks and a few HTML tags.

The usual rules for tables and dollar signs lose text: they drop the cells past the header's last, cut `$|x|$` in
three, and take `${Price}-${Limit}` in a merge for a formula. So those two are written here.
"""

import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from ownhand.layout.fields import PLACEHOLDER_EDGES

MOST_DEPTH = 99  # lists and quotations inside each other

# As in Pandoc, a formula has no space just inside its dollar signs and no digit just outside, so amounts stay amounts.
# A field counts as a digit. No formula ends as `$5 ($US)`, `$5-$x` and `$5/$x` would make it.
_NUMERIC = rf"\d{PLACEHOLDER_EDGES}"
_OPENING_DOLLAR = rf"(?<![{_NUMERIC}$])\$(?![\s{PLACEHOLDER_EDGES}])"
_CLOSING_DOLLAR = rf"(?<![\s(–—])(?<!\d[-/])\$(?![{_NUMERIC}])"
_DISPLAY_FORMULA = r"(?<!\$)\$\$(?=\s*[^\s$])(?:\\.|[^\\$])++\$\$(?!\$)"
_FORMULA = re.compile(rf"{_DISPLAY_FORMULA}|{_OPENING_DOLLAR}(?:\\.|[^\\$`])++{_CLOSING_DOLLAR}", re.DOTALL)
_AMOUNT_AND_WORDS = re.compile(r"\$[\d.,]++[^\w\s\\]* [^\W\d_]{2,} [^\\^_={]*\$")  # as in `$5 or so in US$`
_CELL_PARTS = re.compile(rf"\\.|`[^`]*`|{_FORMULA.pattern}|(?P<bar>\|)")
_DELIMITER_CELL = re.compile(r":?[-–—]+:?")  # word processors turn hyphens into dashes
_PAGE_BREAK = re.compile(
    r"\f|\\(?:newpage|pagebreak|clearpage)|<!-- *page-? ?break *-->|<div [^<>]*break-(?:after|before)[^<>]*>\s*</div>",
    re.IGNORECASE,
)
_TAG = re.compile(r"<(?P<slash>/?)(?P<name>br|mark|u|s|del|span|font)(?P<attributes>[\s/][^<>]*)?>", re.IGNORECASE)
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


class Parser(MarkdownIt):
    """Leaves addresses as they were typed, where a browser needs them percent-encoded."""

    def __init__(self) -> None:
        # The parser drops whatever lies deeper than maxNesting, in silence. A list takes two of its levels.
        nesting = 2 * (MOST_DEPTH + 1)
        super().__init__(
            "commonmark", {"html": False, "maxNesting": nesting, "inline_definitions": True, "store_labels": True}
        )
        self.enable("strikethrough")
        self.block.ruler.before("code", "page_break", _page_break, {"alt": _INTERRUPTS})
        self.block.ruler.before("fence", "display_formula", _display_formula, {"alt": _INTERRUPTS})
        self.block.ruler.before("lheading", "bar_table", _table, {"alt": ["paragraph", "reference"]})
        self.inline.ruler.before("escape", "formula", _formula)
        self.inline.ruler.before("escape", "highlight", _highlight)
        self.inline.ruler.after("autolink", "tag", _tag)

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link


def _line(state: StateBlock, number: int) -> str:
    """A line without its indent or the marks of its containers. Outside the current container, it is empty."""
    if state.sCount[number] < state.blkIndent:
        return ""
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip(" \t")


def _lines_while(state: StateBlock, start: int, end: int, goes_on: Callable[[str], bool]) -> list[str]:
    lines = []
    for number in range(start, end):
        if not goes_on(line := _line(state, number)):
            break
        lines.append(line)
    return lines


def _push_block(state: StateBlock, kind: str, start: int, count: int, content: str = "", **meta: object) -> None:
    token = state.push(kind, "", 0)
    token.content = content
    token.meta = meta
    token.map = [start, start + count]
    state.line = start + count


def _page_break(state: StateBlock, start: int, _end: int, silent: bool) -> bool:
    if state.is_code_block(start) or not _PAGE_BREAK.fullmatch(_line(state, start)):
        return False
    if not silent:
        _push_block(state, "page_break", start, 1)
    return True


def _display_formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula over several lines, some of which could be taken for list items or for a heading's underline."""
    first = _line(state, start)
    if not first.startswith("$$") or "$" in first[2:]:
        return False
    inner = _lines_while(state, start + 1, end, lambda line: bool(line) and "$$" not in line)
    last = start + len(inner) + 1
    formula = "\n".join([first, *inner, _line(state, last) if last < end else ""])
    if not _FORMULA.fullmatch(formula):
        return False
    if not silent:
        _push_block(state, "display_formula", start, len(inner) + 2, formula)
    return True


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """The token's `rows` hold the source of each cell. `delimiters` is empty if the row of dashes was left out."""
    if start + 1 >= end or state.is_code_block(start):
        return False
    first, second = _line(state, start), _line(state, start + 1)
    if "|" not in first or "|" not in second:
        return False
    delimiters = _cells_of(second)
    if not all(map(_DELIMITER_CELL.fullmatch, delimiters)):
        delimiters = []
        if not all(line.startswith("| ") and line.endswith(" |") for line in (first, second)):
            return False
    if not silent:
        lines = _lines_while(state, start, end, lambda line: "|" in line)
        rows = [_cells_of(line) for line in ([first, *lines[2:]] if delimiters else lines)]
        _push_block(state, "table", start, len(lines), rows=rows, delimiters=delimiters)
    return True


def _cells_of(line: str) -> list[str]:
    """A bar inside code or a formula, or after a backslash, parts no cells."""
    bars = [match.start() for match in _CELL_PARTS.finditer(line) if match["bar"]]
    cells = [line[start + 1 : end].strip() for start, end in zip([-1, *bars], [*bars, len(line)])]
    if len(cells) > 1 and not cells[0]:
        cells.pop(0)
    if len(cells) > 1 and not cells[-1]:
        cells.pop()
    return [cell.replace("\\|", "|") for cell in cells]


def _take(state: StateInline, silent: bool, kind: str, source: str, **meta: object) -> bool:
    if not silent:
        token = state.push(kind, "", 0)
        token.content = source
        token.meta = meta
    state.pos += len(source)
    return True


def _formula(state: StateInline, silent: bool) -> bool:
    match = _FORMULA.match(state.src, state.pos, state.posMax) if state.src[state.pos] == "$" else None
    if match is None or _AMOUNT_AND_WORDS.fullmatch(match[0]):
        return False
    return _take(state, silent, "formula", match[0])


def _highlight(state: StateInline, silent: bool) -> bool:
    """`==` opens before a word and closes after one, so `a == b` and `a==b` are text."""
    if not state.src.startswith("==", state.pos, state.posMax):
        return False
    before = state.src[state.pos - 1] if state.pos else " "
    after = state.src[state.pos + 2 : state.pos + 3] or " "
    opens = not (before.isalnum() or after.isspace())
    closes = not (before.isspace() or after.isalnum())
    if "=" in (before, after) or not (opens or closes):
        return False
    return _take(state, silent, "tag", "==", name="==", opens=opens, closes=closes, attributes="")


def _tag(state: StateInline, silent: bool) -> bool:
    match = _TAG.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    closes = bool(match["slash"])
    name = match["name"].lower()
    attributes = (match["attributes"] or "").strip(" /")
    return _take(state, silent, "tag", match[0], name=name, opens=not closes, closes=closes, attributes=attributes)
