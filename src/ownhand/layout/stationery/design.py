"""What the options ask for, as paper with boxes on it. A merge makes one design, and fills it for every row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import TYPE_CHECKING

from ownhand.errors import OptionError
from ownhand.layout.options import FIXED_RULINGS, WriteOptions
from ownhand.layout.page_setup import margin_of
from ownhand.layout.stationery import envelopes
from ownhand.layout.stationery.folding import FoldedCard
from ownhand.layout.stationery.imposing import Imposition
from ownhand.layout.stationery.layout_file import Layout
from ownhand.layout.stationery.ruling import NOTEBOOKS, Ruling

if TYPE_CHECKING:
    from ownhand.formats.pictures.background import Background


class Role(StrEnum):
    """What a box holds, which decides what happens when its text is too long."""

    RUNNING_TEXT = "running text"  # goes on to further pages
    BOXED_TEXT = "boxed text"  # shrinks if it may, and is otherwise refused
    ADDRESS = "address"  # the same, and no line of it is broken
    RETURN_ADDRESS = "return address"  # the same, but a line is broken as a last resort


@dataclass(frozen=True)
class TextBox:
    """A text and how to write it. `options.box` is its place, or None for the page inside its margins.

    `hand` is an index among the design's hands, of which the command's is the first. `page` counts from 0.
    `name` stands before any refusal. `across` is the share of the spare width to leave before the whole block.
    """

    text: str
    options: WriteOptions
    role: Role
    hand: int = 0
    page: int = 0
    name: str = ""
    across: float | None = None


@dataclass(frozen=True)
class Design:
    """One letter, card or envelope. It has at least `page_count` pages, of `width` by `height` millimetres."""

    width: float
    height: float
    backgrounds: "Sequence[Background]"
    boxes: Sequence[TextBox]
    page_count: int
    imposition: Imposition | None
    ruling: Ruling | None = None


def design_of(text: str, options: WriteOptions, backgrounds: "Sequence[Background]", layout: Layout) -> Design:
    """The hands of the `layout`, which may be empty, follow the command's."""
    _refuse_conflicts(options, bool(layout.boxes))
    options = replace(options, background=None, layout=None)  # both are open by now, and a worker cannot open files
    width, height = (backgrounds[0].width, backgrounds[0].height) if backgrounds else options.paper
    card = None
    if options.fold:
        card = (
            FoldedCard.of_sheet(width, height)
            if backgrounds
            else FoldedCard.of_paper(options.paper_name, width, height)
        )
        width, height = card.width, card.height

    if layout.boxes:
        boxes = _layout_boxes(text, options, layout)
    elif options.envelope:
        boxes = [_address(text, options, width, height)]
    else:
        boxes = [_message(text, options, card)]
    if options.return_address:
        boxes.append(_return_address(options.return_address, options, width, height))

    page_count = max(1 + max(box.page for box in boxes), len(backgrounds)) if layout.boxes else 1
    imposition = None
    if options.impose:
        imposition = Imposition.of(options.impose, width, height, card, is_two_sided=page_count == 2)
    ruling = _fixed_ruling(boxes, width, height, backgrounds)
    if ruling and ruling.found:
        boxes = [replace(box, options=replace(box.options, ruling="background")) for box in boxes]
    return Design(width, height, backgrounds, tuple(boxes), page_count, imposition, ruling)


def _fixed_ruling(
    boxes: list[TextBox], width: float, height: float, backgrounds: "Sequence[Background]"
) -> Ruling | None:
    """A notebook's rules or the background's. Unasked, the latter are followed only if nothing else places the text."""
    options = boxes[0].options
    is_running = boxes[0].role == Role.RUNNING_TEXT and options.valign == "top" and options.wrap
    if not {box.options.ruling for box in boxes} & set(FIXED_RULINGS):
        is_placed = any(choice is not None for choice in (options.box, options.margin, options.line_spacing))
        is_free = is_running and options.ruling == "auto" and not is_placed
        return Ruling.of_backgrounds(backgrounds) if backgrounds and is_free else None
    if not is_running:
        raise OptionError("that ruling takes only wrapped text that runs down the page, unfitted; use lined or grid")
    if options.ruling in NOTEBOOKS:
        return Ruling.of_notebook(options.ruling, width, height, options.margin)
    if not backgrounds:
        raise OptionError("--ruling background needs a picture of ruled paper; add --background")
    if not (ruling := Ruling.of_backgrounds(backgrounds)):
        advice = "use a sharper picture that the paper fills, or leave out --ruling"
        raise OptionError(f"the background has a page on which no evenly spaced rules were found; {advice}")
    return ruling


def _refuse_conflicts(options: WriteOptions, has_layout: bool) -> None:
    if options.return_address and not options.envelope:
        raise OptionError("a return address is for an envelope; add --paper dl, c5, c6 or no10, or --envelope")
    if options.envelope and (options.fold or options.impose):
        raise OptionError("an envelope cannot be folded or imposed; choose a card's paper, or add --no-envelope")
    if has_layout and options.box:
        raise OptionError("a layout has its own boxes; leave out --box")


def _message(text: str, options: WriteOptions, card: FoldedCard | None) -> TextBox:
    if card and options.box is None:
        left, top, width, height = card.message_panel
        margin = margin_of(options, width, height)
        options = replace(options, box=(left + margin, top + margin, width - 2 * margin, height - 2 * margin))
    must_stay = options.fit or options.fold or options.impose
    return TextBox(text, options, Role.BOXED_TEXT if must_stay else Role.RUNNING_TEXT)


def _address(text: str, options: WriteOptions, width: float, height: float) -> TextBox:
    """An address is never Markdown, which would join its lines and take `12. Stock` for a list."""
    across = envelopes.ADDRESS_ACROSS if options.box is None else None
    box = options.box or envelopes.address_box(width, height, options.margin)
    options = replace(options, box=box, markup=False, wrap=False)
    return TextBox(envelopes.with_line_breaks(text), options, Role.ADDRESS, across=across)


def _return_address(text: str, options: WriteOptions, width: float, height: float) -> TextBox:
    """Its size is settled only once that of the address is."""
    corner = replace(options, box=envelopes.return_address_box(width, height), align="left", valign="top")
    small = replace(corner, line_spacing=None, fit=True, markup=False, wrap=False, ruling="none")
    return TextBox(envelopes.with_line_breaks(text), small, Role.RETURN_ADDRESS, name="the return address")


def _layout_boxes(text: str, options: WriteOptions, layout: Layout) -> list[TextBox]:
    open_boxes = [number for number, box in enumerate(layout.boxes, 1) if box.text is None]
    if text.strip() and not open_boxes:
        raise OptionError("every box of the layout has its own text; give no other, or leave one box without a text")
    if open_boxes and not text.strip():
        raise OptionError(f"box {open_boxes[0]} of the layout has no text; give it one, there or in the command")
    boxes = []
    hands = [None, *layout.hands]
    for number, box in enumerate(layout.boxes, 1):
        hand = hands.index(box.hand)
        box_text = text if box.text is None else box.text
        boxes.append(TextBox(box_text, box.options_over(options), Role.BOXED_TEXT, hand, box.page - 1, f"box {number}"))
    return boxes
