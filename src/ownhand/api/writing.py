"""`ownhand.write`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, cast

import numpy as np

from ownhand.engines.mixes import ENGINES
from ownhand.engines.words import WordOptions
from ownhand.errors import OptionError, TextError, check_type, one_of
from ownhand.formats.files import PathLike
from ownhand.formats.limits import MOST_CHARACTERS
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.layout import text as texts
from ownhand.layout.document import Document
from ownhand.layout.draft import Draft
from ownhand.layout.fields import filled, substituted
from ownhand.layout.options import (
    ALIGNMENTS,
    RULINGS,
    Colour,
    Length,
    Paper,
    Sheet,
    box_of,
    check_switch,
    generator_of,
    millimetres,
    number,
    paper_size,
    pen_of,
)
from ownhand.layout.pages import lay_out
from ownhand.layout.rows import Take
from ownhand.layout.text import Paragraph
from ownhand.layout.unwritable import refusal, unwritable_as_is
from ownhand.progress import Progress, counted
from ownhand.scripts.text import clean

if TYPE_CHECKING:
    from ownhand.formats.pictures.background import Background
    from ownhand.formats.samples import Source

_WORDS_AT_A_TIME = 4000  # between reports of progress


def write(
    text: str,
    hand: Hand | PathLike = DEFAULT,
    *,
    engine: str = "auto",
    seed: int | None = None,
    neatness: float = 0.5,
    wrap: bool = True,
    skip_unknown: bool = False,
    markup: bool = False,
    fields: Sequence[str] = (),
    paper: Paper = "a4",
    ruling: str = "none",
    margin: Length | None = None,
    size: Length | None = None,
    align: str = "left",
    pen: str | None = None,
    color: Colour | None = None,
    line_spacing: Length | None = None,
    word_spacing: float = 1.0,
    letter_spacing: float = 1.0,
    slant: float = 0.0,
    background: "Source | tuple[Background, ...] | None" = None,
    box: str | Sequence[Length] | None = None,
    draft: Draft | None = None,
    progress: Progress | None = None,
) -> Document:
    """Writes `text` in `hand`: a `Hand`, a `.hand` file or the name of a built-in hand.

    `paper` is a name or a width and a height, and `color` is a CSS colour or red, green and blue from 0 to 255.
    Lengths are millimetres, or strings with a unit. `size` is the x-height. The margin is 20 mm, less on small paper.
    The spacing factors and `slant`, in degrees to the right, are relative to the writer's own.
    Size, pen and colour are those of the sample where they are known, and else 2.5 mm and a blue ballpoint.
    `background` is a picture or PDF to write on, and `box` is where to write: X, Y, width and height.
    `fields` are plain-text values for the places that `layout.fields.placeholder` marks in `text`, as in a merge.
    With `skip_unknown`, characters that the hand lacks leave gaps, and `Document.skipped` lists them.
    With a `draft`, words that it has seen before are kept as they were.
    The same text, hand, options and `seed` give the same document.
    """
    _check_arguments(text, fields, draft, progress)
    for name, switch in {"wrap": wrap, "skip_unknown": skip_unknown, "markup": markup}.items():
        check_switch(name, switch)
    own = hand_of(hand)
    backgrounds = () if background is None else stationery(background, paper)
    if backgrounds and not wrap:
        raise OptionError("a background cannot be widened; leave out --no-wrap")
    width, height = (backgrounds[0].width, backgrounds[0].height) if backgrounds else paper_size(paper)
    x_height = millimetres("size", own.model.metrics.x_height_mm if size is None else size, 0.5, 100)
    sheet = Sheet(
        width=width,
        height=height,
        box=box_of(box, margin, width, height),
        ruling=one_of("ruling", ruling, RULINGS),
        size=x_height,
        reach=own.model.spline.reach,
        line_spacing=None if line_spacing is None else millimetres("line spacing", line_spacing, x_height, 1000),
        align=ALIGNMENTS[one_of("alignment", align, ALIGNMENTS)],
        wrap=wrap,
        word_spacing=number("word spacing", word_spacing, 0.1, 10),
        slant=number("slant", slant, -45, 45, "°"),
        neatness=number("neatness", neatness, 0, 1),
        pen=pen_of(pen, color, x_height, own.model.metrics),
    )
    letter_spacing = number("letter spacing", letter_spacing, 0.6, 3)
    neatness = sheet.neatness
    write_words = ENGINES[one_of("engine", engine, ENGINES)]
    rng = generator_of(seed)
    word_options = WordOptions(rng, neatness, letter_spacing)

    def in_hand(words: list[str]) -> list[Take]:
        batches = counted(
            [words[at : at + _WORDS_AT_A_TIME] for at in range(0, len(words), _WORDS_AT_A_TIME)], "Writing", progress
        )
        written = [word for batch in batches for word in write_words(own.model, batch, word_options)]
        return list(zip(written, np.clip(rng.standard_normal((len(words), 4)), -2, 2).tolist()))

    takes = partial(draft.takes, in_hand, (own, engine, neatness, letter_spacing)) if draft else in_hand
    drift = draft.seed if draft else int(rng.integers(2**63))
    paragraphs, skipped = _paragraphs(text, fields, own, markup, skip_unknown)
    pages = lay_out(paragraphs, takes, own.model.metrics, sheet, drift)
    if backgrounds:
        pages = [
            replace(page, background=backgrounds[min(at, len(backgrounds) - 1)].jpeg) for at, page in enumerate(pages)
        ]
    inputs = tuple(given for given in (hand, background) if isinstance(given, str | os.PathLike))
    return Document(tuple(pages), skipped=skipped, inputs=inputs)


def hand_of(hand: Hand | PathLike) -> Hand:
    """The hand that an argument gives."""
    check_type("hand", hand, Hand | str | os.PathLike, "a Hand, a .hand file or a hand's name")
    return Hand.given(hand)


def stationery(background: "Source | tuple[Background, ...]", paper: Paper) -> "tuple[Background, ...]":
    """The pages of a background, opened once for many documents. A photo is taken to be as long as `paper`."""
    from PIL import Image

    from ownhand.formats.pictures.background import Background, backgrounds_of

    longer_side = max(paper_size(paper))
    if isinstance(background, tuple) and background and all(isinstance(page, Background) for page in background):
        return background
    sources = str | os.PathLike | bytes | Image.Image | np.ndarray
    check_type("background", background, sources, "one picture or PDF, as a path, bytes, an image or an array")
    return backgrounds_of(cast("Source", background), longer_side)


def _check_arguments(text: object, fields: object, draft: object, progress: object) -> None:
    check_type("text", text, str, "a string")
    if not (isinstance(fields, list | tuple) and all(isinstance(value, str) for value in fields)):
        raise OptionError("the fields must be a list of strings")
    check_type("draft", draft, Draft | None, "a Draft")
    if progress is not None and not callable(progress):
        raise OptionError(f"progress must be a function, not {type(progress).__name__}")


def _paragraphs(
    text: str, fields: Sequence[str], hand: Hand, markup: bool, skip_unknown: bool
) -> tuple[list[Paragraph], str]:
    """The paragraphs to write, and the distinct characters that were skipped."""
    source = substituted(text, fields)
    if len(source) > MOST_CHARACTERS:
        raise TextError(f"the text has over {MOST_CHARACTERS:,} characters; write it in parts")
    if markup:
        from ownhand.layout.markup import paragraphs_of

        paragraphs = [line for paragraph in paragraphs_of(clean(text)) for line in filled(paragraph, fields)]
    else:
        paragraphs = texts.plain(clean(source))
    # Parsing strips some control characters as if they were spaces, and an entity can spell a new character.
    everything = "".join([clean(source), *(paragraph.text for paragraph in paragraphs)])
    unknown = unwritable_as_is(everything, hand.characters)
    if unknown and not skip_unknown:
        raise refusal(unknown, source)
    gaps = dict.fromkeys(map(ord, unknown), " ")
    paragraphs = [replace(paragraph, text=paragraph.text.translate(gaps).rstrip()) for paragraph in paragraphs]
    if not any(paragraph.text for paragraph in paragraphs):
        raise TextError("there is nothing to write; give some text")
    return paragraphs, unknown
