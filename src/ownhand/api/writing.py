"""`ownhand.write`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from ownhand import models
from ownhand.engines.mixes import ENGINES
from ownhand.engines.words import WordOptions
from ownhand.errors import OptionError, check_callback, check_type
from ownhand.formats.files import PathLike
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.ink.page import Page
from ownhand.layout.blocks.source import parsed
from ownhand.layout.document import Document
from ownhand.layout.draft import Draft
from ownhand.layout.options import WRITE_OPTIONS, WriteOptions, refuse_unknown, taking
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.pages import PieceWriter, lay_out
from ownhand.layout.rows import WrittenPiece, with_jitter
from ownhand.progress import Progress, counted

if TYPE_CHECKING:
    from ownhand.formats.pictures.background import Background

_WORDS_AT_A_TIME = 4000  # between reports of progress


@taking(*WRITE_OPTIONS)
def write(
    text: str,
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
    With a `draft`, words that it has seen before are kept as they were.
    The same text, hand, models, options and `seed` give the same document.
    """
    refuse_unknown("ownhand.write", options, WRITE_OPTIONS)
    _check_arguments(text, fields, draft, progress)
    chosen = WriteOptions.checked(options)
    document = compose(text, hand_of(hand), chosen, open_background(chosen), fields, draft, progress)
    inputs = tuple(given for given in (hand, chosen.background) if isinstance(given, str | os.PathLike))
    return replace(document, inputs=inputs)


def compose(
    text: str,
    hand: Hand,
    options: WriteOptions,
    backgrounds: "Sequence[Background]",
    fields: Sequence[str] = (),
    draft: Draft | None = None,
    progress: Progress | None = None,
) -> Document:
    """The work of `write`, once its arguments are checked and its files are open."""
    width, height = (backgrounds[0].width, backgrounds[0].height) if backgrounds else options.paper
    setup = PageSetup.of(options, hand.model, width, height)
    paragraphs, skipped = parsed(text, fields, hand.characters, options.markup, options.skip_unknown)

    rng = np.random.default_rng(options.seed)
    word_options = WordOptions(rng, options.neatness, options.letter_spacing)
    write_pieces: PieceWriter = partial(_write_pieces, hand, options.engine, word_options, progress)
    if draft:
        settings = (hand, models.current(), options.engine, options.neatness, options.letter_spacing)
        write_pieces = partial(draft.rewrite, write_pieces, settings)
    drift_seed = draft.seed if draft else int(rng.integers(2**63))
    pages = lay_out(paragraphs, write_pieces, setup, drift_seed)
    return Document(_on_backgrounds(pages, backgrounds), skipped=skipped)


def hand_of(hand: Hand | PathLike) -> Hand:
    """The hand that an argument gives, fitted with the current models."""
    check_type("hand", hand, Hand | str | os.PathLike, "a Hand, a .hand file or a hand's name")
    return Hand.given(hand)


def open_background(options: WriteOptions) -> "tuple[Background, ...]":
    """The pages of the background, if there is one. A photo of unknown size is taken to be as long as the paper."""
    if options.background is None:
        return ()
    if not options.wrap:
        raise OptionError("a background cannot be widened; leave out --no-wrap")
    from ownhand.formats.pictures.background import backgrounds_of

    return backgrounds_of(options.background, max(options.paper))


def _write_pieces(
    hand: Hand, engine: str, options: WordOptions, progress: Progress | None, pieces: list[str]
) -> list[WrittenPiece]:
    batches = [pieces[start : start + _WORDS_AT_A_TIME] for start in range(0, len(pieces), _WORDS_AT_A_TIME)]
    words = []
    for batch in counted(batches, "Writing", progress):
        words += ENGINES[engine](hand.model, batch, options)
    return with_jitter(words, options.rng)


def _on_backgrounds(pages: list[Page], backgrounds: "Sequence[Background]") -> tuple[Page, ...]:
    """Each page on the background of its number. The last background repeats."""
    if not backgrounds:
        return tuple(pages)
    last = len(backgrounds) - 1
    return tuple(replace(page, background=backgrounds[min(index, last)].jpeg) for index, page in enumerate(pages))


def _check_arguments(text: object, fields: object, draft: object, progress: object) -> None:
    check_type("text", text, str, "a string")
    if not (isinstance(fields, list | tuple) and all(isinstance(value, str) for value in fields)):
        raise OptionError("the fields must be a list of strings")
    check_type("draft", draft, Draft | None, "a Draft")
    check_callback("progress", progress)
