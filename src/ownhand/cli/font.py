"""`ownhand font`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import ownhand
from ownhand.cli.options import HandOption
from ownhand.cli.terminal import progress_bar
from ownhand.formats import saving
from ownhand.formats.files import ending_of


def font(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .ttf, .otf or .woff2 file.")],
    hand: HandOption = "everyday",
    name: Annotated[str | None, Option("--name", metavar="NAME", help="The family. Default: the hand's name.")] = None,
    bold: Annotated[bool, Option("--bold", help="The family's bold.")] = False,
    size: Annotated[float, Option(metavar="FACTOR", help="Of the letters and lines, at any point size.")] = 1.0,
    weight: Annotated[float, Option(metavar="FACTOR", help="Of the pen's width.")] = 1.0,
    letter_spacing: Annotated[float, Option(metavar="FACTOR", help="Of the step from letter to letter.")] = 1.0,
    word_spacing: Annotated[float, Option(metavar="FACTOR", help="Of the width of a space.")] = 1.0,
    line_spacing: Annotated[float, Option(metavar="FACTOR", help="Of the height of a line.")] = 1.0,
    single_line: Annotated[bool, Option("--single-line", help="An .svg stroke font, for Hershey Text.")] = False,
    specimen: Annotated[Path | None, Option(metavar="FILE", help="Also save an .html or .png page of it.")] = None,
) -> None:
    """Make a font that joins and varies as the hand does."""
    ending_of(output, ["svg"] if single_line else ["ttf", "otf", "woff2"])
    saving.check(filter(None, [output, specimen]), inputs=[hand])
    with progress_bar():
        made = ownhand.make_font(
            hand,
            name=name,
            bold=bold,
            size=size,
            weight=weight,
            letter_spacing=letter_spacing,
            word_spacing=word_spacing,
            line_spacing=line_spacing,
        )
        made.save(output, specimen_path=specimen)
