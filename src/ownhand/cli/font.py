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
    single_line: Annotated[bool, Option("--single-line", help="An .svg stroke font, for Hershey Text.")] = False,
    specimen: Annotated[Path | None, Option(metavar="FILE", help="Also save an .html or .png page of it.")] = None,
) -> None:
    """Make a font that joins and varies as the hand does."""
    ending_of(output, ["svg"] if single_line else ["ttf", "otf", "woff2"])
    saving.check(filter(None, [output, specimen]), inputs=[hand])
    with progress_bar():
        ownhand.make_font(hand, name=name, bold=bold).save(output, specimen_path=specimen)
