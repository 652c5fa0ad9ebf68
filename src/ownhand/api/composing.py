"""From a design and its hands to pages: the work that `write` does once, and `merge` once for each row."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ownhand import models
from ownhand.engines.mixes import ENGINES
from ownhand.engines.words import WordOptions
from ownhand.errors import TextError, naming
from ownhand.hand.hand import Hand
from ownhand.ink import Ink
from ownhand.ink.page import Page
from ownhand.layout.blocks.source import parsed
from ownhand.layout.blocks.written import PieceWriter, WrittenText
from ownhand.layout.document import Document
from ownhand.layout.draft import Draft
from ownhand.layout.fields import substituted
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.pages import pages_of
from ownhand.layout.rows import WrittenPiece, with_jitter
from ownhand.layout.stationery import envelopes
from ownhand.layout.stationery.design import Design, Role, TextBox
from ownhand.layout.stationery.fitting import Fitted, aligned, fitted, refuse_hopeless
from ownhand.layout.stationery.placing import lines_for
from ownhand.progress import Progress, counted

_WORDS_AT_A_TIME = 4000  # between reports of progress


class BoxText(NamedTuple):
    """What goes into one box: a text, and the values for the placeholders in it."""

    text: str
    fields: Sequence[str] = ()


def compose(
    design: Design,
    hands: Sequence[Hand],
    texts: Sequence[BoxText],
    rng: np.random.Generator,
    draft: Draft | None = None,
    progress: Progress | None = None,
) -> Document:
    """One letter, card or envelope, with one of `texts` in each box. A `draft` remembers the first box's words."""
    written: list[tuple[TextBox, Document]] = []
    for index, (box, text) in enumerate(zip(design.boxes, texts, strict=True)):
        may_be_empty = box.role != Role.ADDRESS or not box.text.strip()  # a row of a merge must not lose its address
        if may_be_empty and not substituted(*text).strip():
            continue
        if box.role == Role.RETURN_ADDRESS:
            box = _smaller_than(written, box, hands[box.hand])
        with naming(box.name) if box.name else nullcontext():
            document = _written_box(box, text, hands[box.hand], design, rng, None if index else draft, progress)
        written.append((box, _outside_draft(document) if draft and index else document))
    if not written:
        raise TextError("there is nothing to write; give some text")
    whole = Document.join(document for _, document in written)
    return replace(whole, pages=_on_backgrounds(_overlaid(written, design), design))


def _written_box(
    box: TextBox,
    content: BoxText,
    hand: Hand,
    design: Design,
    rng: np.random.Generator,
    draft: Draft | None,
    progress: Progress | None,
) -> Document:
    """The text of one box, alone on its pages."""
    options = box.options
    is_running = box.role == Role.RUNNING_TEXT
    # A box is never widened: without wrapping, its lines stay whole and shrink.
    setup = PageSetup.of(
        options if is_running else replace(options, wrap=True), hand.model, design.width, design.height
    )
    if box.role in (Role.ADDRESS, Role.RETURN_ADDRESS):
        content = BoxText(envelopes.tidied(substituted(*content)))
    paragraphs, skipped = parsed(*content, hand.characters, options.markup, options.skip_unknown)
    if not is_running:
        refuse_hopeless(sum(map(str.isalnum, substituted(*content))), setup)

    word_options = WordOptions(rng, options.neatness, options.letter_spacing)
    write_pieces: PieceWriter = partial(_write_pieces, hand, options.engine, word_options, progress)
    if draft:
        settings = (hand, models.current(), options.engine, options.neatness, options.letter_spacing)
        write_pieces = partial(draft.rewrite, write_pieces, settings)
    drift_seed = draft.seed if draft else int(rng.integers(2**63))
    text = WrittenText.of(paragraphs, write_pieces, unbroken=not (is_running or options.wrap))

    if design.ruling:
        on_rules = pages_of(text, design.ruling.suited(setup), drift_seed)
        return Document(tuple(design.ruling.applied(page, number) for number, page in enumerate(on_rules)), skipped)
    if is_running:
        return Document(_running_pages(text, setup, drift_seed), skipped)
    pages, x_height = _fitted_in(box, text, setup, drift_seed)
    is_shrunk = x_height < setup.x_height and box.role != Role.RETURN_ADDRESS  # that is small in any case
    return Document(tuple(pages), skipped, shrunk_to=x_height if is_shrunk else None)


def _smaller_than(written: list[tuple[TextBox, Document]], return_address: TextBox, hand: Hand) -> TextBox:
    """`return_address` at a size that suits the address as it was `written`."""
    options = return_address.options
    shrunk_sizes = (document.shrunk_to for _, document in written if document.shrunk_to)
    address_size = min(shrunk_sizes, default=options.size or hand.model.metrics.x_height_mm)
    size = envelopes.return_address_size(address_size, options.min_size)
    return replace(return_address, options=replace(options, size=size))


def _running_pages(text: WrittenText, setup: PageSetup, seed: int) -> tuple[Page, ...]:
    pages = pages_of(text, setup, seed)
    if setup.options.box is None and setup.options.valign == "top":
        return tuple(pages)
    widening = pages[0].width - setup.width
    widened = replace(setup, width=pages[0].width, right=setup.right + widening)
    return tuple(aligned(page, widened) for page in pages)


def _fitted_in(box: TextBox, text: WrittenText, setup: PageSetup, seed: int) -> Fitted:
    try:
        return fitted(text, setup, seed, box.across)
    except TextError:
        if box.role != Role.RETURN_ADDRESS:
            raise
    return fitted(replace(text, unbroken=False), setup, seed)


def _write_pieces(
    hand: Hand, engine: str, options: WordOptions, progress: Progress | None, pieces: list[str]
) -> list[WrittenPiece]:
    batches = [pieces[start : start + _WORDS_AT_A_TIME] for start in range(0, len(pieces), _WORDS_AT_A_TIME)]
    words = []
    for batch in counted(batches, "Writing", progress):
        words += ENGINES[engine](hand.model, batch, options)
    return with_jitter(words, options.rng)


def _outside_draft(document: Document) -> Document:
    """`document` without the numbers of its words, which a draft would take for those of its own text."""
    pages = []
    for page in document.pages:
        lines = [replace(line, words=tuple(replace(word, pieces=()) for word in line.words)) for line in page.lines]
        pages.append(replace(page, lines=tuple(lines)))
    return replace(document, pages=tuple(pages))


def _overlaid(written: list[tuple[TextBox, Document]], design: Design) -> list[Page]:
    """The pages of all the boxes, each laid over its page of the design."""
    pages: dict[int, Page] = {}
    for box, document in written:
        if box.name and len(document.pages) > 1:
            raise TextError(f"{box.name}: its text has a page break; remove it, or make another box")
        for number, page in enumerate(document.pages, box.page):
            if number in pages:
                under = pages[number]
                page = replace(
                    under, lines=under.lines + lines_for(under, page), rules=Ink.chain([under.rules, page.rules])
                )
            pages[number] = page
    blank = replace(pages[min(pages)], lines=(), rules=Ink.of([]))
    return [pages.get(number, blank) for number in range(max(design.page_count, len(pages)))]


def _on_backgrounds(pages: list[Page], design: Design) -> tuple[Page, ...]:
    """Each page on the background of its number. The last background repeats."""
    backgrounds = design.backgrounds
    if not backgrounds:
        return tuple(pages)
    last = len(backgrounds) - 1
    chosen = [backgrounds[min(index, last)] for index in range(len(pages))]
    return tuple(replace(page, background=one.jpeg, background_pdf=one.pdf) for page, one in zip(pages, chosen))
