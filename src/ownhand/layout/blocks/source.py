"""From the text that a user typed to the paragraphs that are written."""

from collections.abc import Sequence
from dataclasses import replace

from ownhand.errors import TextError
from ownhand.formats.limits import MOST_CHARACTERS
from ownhand.layout.fields import filled, substituted
from ownhand.layout.text import Paragraph, plain
from ownhand.layout.unwritable import refusal, unwritable_as_is
from ownhand.scripts.text import clean


def parsed(
    text: str, fields: Sequence[str], known: str, markup: bool, skip_unknown: bool
) -> tuple[list[Paragraph], str]:
    """The paragraphs to write, and the distinct characters that were skipped for not being `known`."""
    source = substituted(text, fields)
    if len(source) > MOST_CHARACTERS:
        raise TextError(f"the text has over {MOST_CHARACTERS:,} characters; write it in parts")
    if markup:
        from ownhand.layout.markup import paragraphs_of

        paragraphs = [line for paragraph in paragraphs_of(clean(text)) for line in filled(paragraph, fields)]
    else:
        paragraphs = plain(clean(source))
    # Parsing strips some control characters as if they were spaces, and an entity can spell a new character.
    everything = "".join([clean(source), *(paragraph.text for paragraph in paragraphs)])
    unknown = unwritable_as_is(everything, known)
    if unknown and not skip_unknown:
        raise refusal(unknown, source)
    gaps = dict.fromkeys(map(ord, unknown), " ")
    paragraphs = [replace(paragraph, text=paragraph.text.translate(gaps).rstrip()) for paragraph in paragraphs]
    if not any(paragraph.text for paragraph in paragraphs):
        raise TextError("there is nothing to write; give some text")
    return paragraphs, unknown
