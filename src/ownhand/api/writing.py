"""`ownhand.write`."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ownhand.api.composing import BoxText, compose
from ownhand.errors import OptionError, check_callback, check_type
from ownhand.formats.files import PathLike
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.layout.document import Document
from ownhand.layout.draft import Draft
from ownhand.layout.options import WRITE_OPTIONS, WriteOptions, refuse_unknown, taking
from ownhand.layout.stationery.design import Design, design_of
from ownhand.layout.stationery.layout_file import Layout, layout_of
from ownhand.progress import Progress

if TYPE_CHECKING:
    from ownhand.formats.pictures.background import Background


class Prepared(NamedTuple):
    """A call's options once they are checked, and all that they name once it is open. `inputs` are those files."""

    options: WriteOptions
    design: Design
    hands: tuple[Hand, ...]
    inputs: tuple[PathLike, ...]


@taking(*WRITE_OPTIONS)
def write(
    text: str = "",
    hand: Hand | PathLike = DEFAULT,
    *,
    fields: Sequence[str] = (),
    draft: Draft | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> Document:
    """Writes `text` in `hand`: a `Hand`, a `.hand` file or the name of a built-in hand.

    Lengths are millimetres, or strings with a unit. `paper` may also be a width and a height, `box` four lengths, and
    `color` red, green and blue from 0 to 255.
    Size, pen and colour are those of the sample where they are known, and else 2.5 mm and a blue ballpoint.
    `fields` are plain-text values for the places that `layout.fields.placeholder` marks in `text`, as in a merge.
    With `skip_unknown`, `Document.skipped` lists the characters that left gaps.
    With a `layout`, `text` goes into any box that has none of its own.
    With `impose`, the sheet is filled with copies of the card, each written afresh.
    With a `draft`, words that it has seen before are kept as they were.
    The same text, hand, models, options and `seed` give the same document.
    """
    refuse_unknown("ownhand.write", options, WRITE_OPTIONS)
    _check_arguments(text, fields, draft, progress)
    chosen, design, hands, inputs = prepare(text, hand, options)
    texts = [BoxText(box.text, fields) for box in design.boxes]
    rng = np.random.default_rng(chosen.seed)
    document = compose(design, hands, texts, rng, draft, progress)
    if design.imposition:
        is_one_card = len(document.pages) == design.page_count
        copies = [compose(design, hands, texts, rng) for _ in range(design.imposition.count - 1) if is_one_card]
        cards = Document.join([document, *copies])
        document = replace(cards, pages=design.imposition.sheets(cards.pages))
    return replace(document, inputs=inputs)


def prepare(text: str, hand: Hand | PathLike, given: Mapping[str, Any]) -> Prepared:
    """Checks the `given` options for writing `text` in `hand`, and opens every file."""
    options = WriteOptions.checked(given)
    layout = Layout(None, ()) if options.layout is None else layout_of(options.layout)
    if layout.paper is not None:
        options = _on_layout_paper(layout, given, options)
    sources = [hand, *layout.hands]
    hands = tuple(map(hand_of, sources))
    design = design_of(text, options, _open_background(options), layout)
    named = [*sources, options.background, options.layout]
    return Prepared(options, design, hands, tuple(path for path in named if isinstance(path, str | os.PathLike)))


def hand_of(hand: Hand | PathLike) -> Hand:
    """The hand that an argument gives, fitted with the current models."""
    check_type("hand", hand, Hand | str | os.PathLike, "a Hand, a .hand file or a hand's name")
    return Hand.given(hand)


def _open_background(options: WriteOptions) -> "tuple[Background, ...]":
    """The pages of the background, if there is one. A photo of unknown size is taken to be as long as the paper."""
    if options.background is None:
        return ()
    if not (options.wrap or options.fit):
        raise OptionError("a background cannot be widened; leave out --no-wrap, or add --fit")
    from ownhand.formats.pictures.background import backgrounds_of

    return backgrounds_of(options.background, max(options.paper))


def _on_layout_paper(layout: Layout, given: Mapping[str, Any], options: WriteOptions) -> WriteOptions:
    """The `given` options on the paper that the layout's boxes were measured for."""
    on_its_paper = WriteOptions.checked({**given, "paper": layout.paper})
    is_default = options.paper_name == WriteOptions.checked({}).paper_name
    if not is_default and options.paper != on_its_paper.paper:
        raise OptionError("the layout names another paper; leave out --paper, or change the layout")
    return on_its_paper


def _check_arguments(text: object, fields: object, draft: object, progress: object) -> None:
    check_type("text", text, str, "a string")
    if not (isinstance(fields, list | tuple) and all(isinstance(value, str) for value in fields)):
        raise OptionError("the fields must be a list of strings")
    check_type("draft", draft, Draft | None, "a Draft")
    check_callback("progress", progress)
