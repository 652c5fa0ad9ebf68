"""From the regions of a page to its headings, paragraphs, items, tables and notes."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from ownhand.formats.documents.text_layer import BlockKind
from ownhand.ink import Ink
from ownhand.reading.structure.appearance import Appearance
from ownhand.reading.structure.clutter import without_clutter
from ownhand.reading.structure.markers import Item, items_of
from ownhand.reading.structure.regions import Region, regions_of
from ownhand.reading.structure.words import Lines, Phrase, character_width, cut, placed

_USUAL_STEP = 35  # the percentile of the steps between rows that is their pitch, since many are blank lines
_LEAST_STEP = 0.5  # a smaller step is within one row
_BLANK_LINE = 1.55  # pitches between two rows
_INDENT = 0.9  # by which a row must start further in than another, to be indented
_HANGING = 0.3  # and by which it must start past an item's marker, to be more of that item
_DEEPEST = 5  # levels of indent

_NEAR_START = 0.25  # of a block's height; a note that starts above this goes before it

_FULL = 0.72  # of its column's width: a line as long may have run out of room
_RAGGED = 90  # the percentile of the ends of the lines that is the right margin
_FEWEST_WORDS = 3  # in a line that has
_FAR_APART = 2.5  # a line with such a gap in it was not short of room
_SPACE = 1.0  # that a word needs besides its own width

_HEADING_WORDS = 8  # at most
_LABEL_WORDS = 4  # at most, in a heading that stands out only by having a list under it
_LARGE = 1.3  # of the size of the page's usual writing
_LARGER = 1.15  # in both height and width
_CENTRED = 0.08  # of its column's width, by which a title's middle may miss the column's
_CENTRED_MARGIN = 0.12  # of that width, that it leaves at each end


@dataclass(frozen=True, eq=False)
class Block:
    """As a `ReadBlock`, but with its `rows`. It starts at `left`, and `wrapped` counts within it."""

    kind: BlockKind
    rows: list[Phrase]
    left: float = 0.0
    level: int = 0
    marker: str = ""
    has_marker_word: bool = False
    wrapped: list[int] = field(default_factory=list)
    columns: list[list[int]] = field(default_factory=list)


@dataclass(frozen=True)
class _Page:
    """What is usual for the whole page: the `pitch` of its rows, and the width of a `character`."""

    appearance: Appearance
    pitch: float
    character: float
    top: float
    has_small_letters: bool


def blocks_of(lines: Lines, ink: Ink | None) -> list[Block]:
    """In reading order. `ink` is the whole page, if it is of pen strokes."""
    if not lines:
        return []
    regions = regions_of(without_clutter(placed(lines), lines))
    rows = [row for region in regions for row in region.rows]
    steps = [step for region in regions for a, b in pairwise(region.rows) if (step := b.y - a.y) > _LEAST_STEP]
    text = "".join(row.text for row in rows)
    page = _Page(
        Appearance(lines, rows, ink),
        pitch=float(np.percentile(steps, _USUAL_STEP)) if steps else 1.0,
        character=character_width(rows),
        top=min(row.y for row in rows),
        has_small_letters=sum(map(str.islower, text)) > sum(map(str.isupper, text)),
    )
    blocks: list[Block] = []
    for region in regions:
        if region.kind == "table":
            blocks.append(Block("table", region.rows, columns=region.columns))
        elif region.kind == "note":
            note = Block("note", region.rows, wrapped=list(range(1, len(region.rows))))
            blocks.insert(_place_for(note, blocks), note)
        else:
            blocks += _indented(_with_headings(_paragraphs(region, page), region, page, is_alone=len(rows) == 1))
    has_title = any(block.kind == "heading" and block.level == 0 for block in blocks)
    return [replace(block, level=0) if block.kind == "heading" and not has_title else block for block in blocks]


def _place_for(note: Block, blocks: list[Block]) -> int:
    """A note goes after the block that it stands beside, or before it if it is by that block's start."""
    first = note.rows[0]

    def distance(block: Block) -> float:
        apart = ((max(row.left - first.right, first.left - row.right, 0), row.y - first.y) for row in block.rows)
        return min(across / 10 + abs(down) for across, down in apart) if block.kind != "note" else np.inf

    if not blocks:
        return 0
    place = int(np.argmin([distance(block) for block in blocks]))
    top, bottom = blocks[place].rows[0].y, blocks[place].rows[-1].y
    if first.y < top + (bottom - top) * _NEAR_START:
        return place
    place += 1
    while place < len(blocks) and blocks[place].kind == "note":
        place += 1
    return place


def _margins(rows: list[Phrase]) -> tuple[float, float]:
    """The left and right of a column's text, without any odd pieces far out to its right."""
    starts = [cut(row, _FAR_APART)[0] for row in rows]
    ends = np.array([start.right for start in starts])
    is_inside = np.array([start.left for start in starts]) <= np.median(ends)
    return min(row.left for row in rows), float(np.percentile(ends[is_inside], _RAGGED))


def _paragraphs(region: Region, page: _Page) -> list[Block]:
    """The rows of one column as items and paragraphs."""
    items = items_of(region.rows, page.appearance) if len(region.rows) > 1 else [Item(region.rows[0], 0.0)]
    margins = _margins(region.rows)
    is_full = [False, *(_is_full(before.row, item, margins, page) for before, item in pairwise(items))]
    goes_on = [full and item.row.text[0].islower() for full, item in zip(is_full, items)] + [False]
    blocks: list[Block] = []
    for index, item in enumerate(items):
        # A capital after a full line starts another entry of a list, unless the lines around it are running text.
        is_in_prose = goes_on[index + 1] or bool(blocks and len(blocks[-1].rows) - 1 in blocks[-1].wrapped)
        is_wrapped = goes_on[index] or (is_full[index] and is_in_prose)
        if not blocks or item.marker or _starts_block(item.row, blocks[-1], is_wrapped, page):
            kind: BlockKind = "item" if item.marker else "paragraph"
            blocks.append(Block(kind, [item.row], item.left, marker=item.marker, has_marker_word=item.has_marker_word))
            continue
        block = blocks[-1]
        if is_wrapped or (block.kind == "item" and item.row.text[0].islower()):
            block.wrapped.append(len(block.rows))
        block.rows.append(item.row)
        if block.kind == "paragraph":
            blocks[-1] = replace(block, left=min(block.left, item.left))
    return blocks


def _is_full(before: Phrase, item: Item, margins: tuple[float, float], page: _Page) -> bool:
    """Whether the row `before` ended for want of room."""
    left, right = margins
    first = item.row.words[0]
    if item.marker or first.y - before.y > _BLANK_LINE * page.pitch or len(before.words) < _FEWEST_WORDS:
        return False
    if len(cut(before, _FAR_APART)) > 1:
        return False
    is_mid_sentence = first.text[0].islower() or before.text[-1] not in ".!?:"
    if is_mid_sentence and before.right > left + _FULL * (right - left):
        return True
    return before.right + _SPACE + first.right - first.left > right


def _starts_block(row: Phrase, block: Block, is_wrapped: bool, page: _Page) -> bool:
    before = block.rows[-1]
    if row.y - before.y > _BLANK_LINE * page.pitch:
        return True
    if block.kind == "item":
        return row.left < block.left + _HANGING and not (is_wrapped and row.text[0].islower())
    if is_wrapped:
        return row.left > before.left + _INDENT and row.text[0].isupper() and before.text[-1] in ".!?"
    return abs(row.left - before.left) > _INDENT or bool(block.wrapped and before.text[-1] in ".!?")


def _with_headings(blocks: list[Block], region: Region, page: _Page, is_alone: bool) -> list[Block]:
    """A heading is a short row that stands out, over something that is not a heading."""
    if is_alone:
        return blocks
    result: list[Block] = []
    for block, after in zip(blocks, [*blocks[1:], None]):
        start = 0
        for index, row in enumerate(block.rows if block.kind == "paragraph" else []):
            is_last = index == len(block.rows) - 1
            leads_list = is_last and after is not None and after.kind == "item"
            is_free = index not in block.wrapped and index + 1 not in block.wrapped
            has_more = not is_last or after is not None or row.y == page.top
            if is_free and has_more and (level := _heading_level(row, region, page, leads_list and not index)) >= 0:
                result += [*_part(block, start, index), Block("heading", [row], level=level)]
                start = index + 1
        result += _part(block, start, len(block.rows))
    return result


def _part(block: Block, start: int, end: int) -> list[Block]:
    """The block with only those rows, or none if there are none."""
    wrapped = [index - start for index in block.wrapped if start < index < end]
    return [replace(block, rows=block.rows[start:end], wrapped=wrapped)] if start < end else []


def _heading_level(row: Phrase, region: Region, page: _Page, leads_list: bool) -> int:
    """0 for a title, 1 for a lesser heading, and -1 for a row that is neither."""
    letters = [char for char in row.text if char.isalpha()]
    if len(row.words) > _HEADING_WORDS or len(letters) < max(3, len(row.text) / 2) or row.text[-1] in ",;":
        return -1
    left, right = _margins(region.rows)
    width = right - left
    is_centred = (
        abs(row.left + row.right - left - right) < 2 * _CENTRED * width and row.left > left + _CENTRED_MARGIN * width
    )
    widening = character_width([row]) / page.character
    is_large = min(row.height, widening) > _LARGER and row.height * widening > _LARGE**2
    is_large &= row.y == page.top or letters[0].isupper()
    is_in_capitals = page.has_small_letters and len(letters) > 4 and all(map(str.isupper, letters))
    is_underlined = page.appearance.is_underlined(row)
    if row.text.endswith(".") and not is_underlined and not (is_large and row.y == page.top):
        return -1
    is_title = is_large or (is_centred and row.y == page.top)
    is_label = leads_list and len(row.words) <= _LABEL_WORDS and row.text[-1] not in ":?"
    is_heading = is_title or is_underlined or is_in_capitals or is_label
    if not is_heading or page.appearance.is_printed(row):
        return -1
    return 0 if is_title else 1


def _indented(blocks: list[Block]) -> list[Block]:
    """Each paragraph and item with its level: how many indents of the blocks before it lie further out."""
    indents: list[float] = []
    item_indents: list[float] = []
    result = []
    for block in blocks:
        if block.kind != "item":
            item_indents.clear()
        if block.kind != "heading":
            for stack in (indents, item_indents) if block.kind == "item" else (indents,):
                while stack and block.left < stack[-1] + _INDENT:
                    stack.pop()
                stack.append(block.left)
            block = replace(block, level=min(len(item_indents or indents) - 1, _DEEPEST))
        result.append(block)
    return result
