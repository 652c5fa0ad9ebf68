"""From the text that a user typed to the paragraphs that are written."""

from collections.abc import Sequence
from dataclasses import replace

from ownhand.errors import TextError
from ownhand.formats.limits import MOST_CHARACTERS
from ownhand.layout.blocks.plain import plain
from ownhand.layout.fields import filled, substituted
from ownhand.layout.text import Paragraph, Run, lines_of
from ownhand.layout.unwritable import refusal, unwritable_as_is
from ownhand.scripts.text import clean


def parsed(
    text: str, fields: Sequence[str], known: str, markup: bool, skip_unknown: bool
) -> tuple[list[Paragraph], str]:
    """The paragraphs to write, and the distinct characters that were skipped for not being `known`."""
    source = substituted(text, fields)
    if len(source) > MOST_CHARACTERS:
        raise TextError(f"the text has over {MOST_CHARACTERS:,} characters; write it in parts")
    paragraphs = [line for paragraph in _unfilled(text, markup) for line in filled(paragraph, fields)]
    # Parsing strips some control characters as if they were spaces, and an entity can spell a new character.
    runs = [run for paragraph in paragraphs for run in paragraph.runs]
    in_formulas = "".join(run.text for run in runs if run.style.maths)  # these are checked as they are parsed
    typed = unwritable_as_is(clean(source), known + in_formulas)
    unknown = unwritable_as_is("".join([typed, *(run.text for run in runs if not run.style.maths)]), known)
    if unknown and not skip_unknown:
        raise refusal(unknown, source)
    if unknown:
        gaps = dict.fromkeys(map(ord, unknown), " ")
        paragraphs = [_with_gaps(paragraph, gaps) for paragraph in paragraphs]
    if all(paragraph.is_blank for paragraph in paragraphs):
        raise TextError("there is nothing to write; give some text")
    if in_formulas:
        paragraphs = [_with_formulas(paragraph, known) for paragraph in paragraphs]
    return paragraphs, unknown


def _unfilled(text: str, markup: bool) -> list[Paragraph]:
    cleaned = "\f".join(map(clean, text.split("\f")))  # `clean` would turn a form feed into a line break
    if not markup:
        return plain(cleaned)
    from ownhand.layout.blocks.markdown.blocks import paragraphs_of

    return paragraphs_of(cleaned)


def _with_gaps(paragraph: Paragraph, gaps: dict[int, str]) -> Paragraph:
    runs = tuple(Run(text if style.maths else text.translate(gaps), style) for text, style in paragraph.runs)
    return lines_of(replace(paragraph, runs=runs))[0]


def _with_formulas(paragraph: Paragraph, known: str) -> Paragraph:
    from ownhand.layout.maths import parse_formula

    formulas = []
    for text, style in paragraph.runs:
        if style.maths:
            is_display = text.startswith("$$")
            formulas.append(parse_formula(text[2:-2] if is_display else text[1:-1], is_display, known))
    return replace(paragraph, formulas=tuple(formulas))
