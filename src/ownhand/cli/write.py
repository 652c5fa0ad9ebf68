"""`ownhand write`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ownhand
from ownhand.cli.terminal import progress_bar, say
from ownhand.errors import OptionError, TextError, naming
from ownhand.formats.files import load_text, refuse_overwriting

_LONG = 20_000  # characters, above which writing takes long enough for a progress bar


def write(
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="A .pdf, .svg, .png or .inkml file.")],
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="What to write; - for standard input.")] = None,
    file: Annotated[str | None, Option("--file", metavar="FILE", help="Take the text from a file.")] = None,
    hand: Annotated[str, Option("--hand", metavar="HAND", help="A .hand file or a built-in hand.")] = "everyday",
    engine: Annotated[str, Option(metavar="auto|spline")] = "auto",
    seed: Annotated[int | None, Option(metavar="N", help="Repeat a run exactly.")] = None,
    neatness: Annotated[float, Option(metavar="0..1", help="From hasty to the writer's best.")] = 0.5,
    no_wrap: Annotated[bool, Option("--no-wrap", help="Keep each line whole, and widen the page.")] = False,
    skip_unknown: Annotated[bool, Option("--skip-unknown", help="Leave a gap for what cannot be written.")] = False,
    markup: Annotated[bool, Option("--markup", help="Take the text as Markdown.")] = False,
    paper: Annotated[str, Option(metavar="SIZE", help="a3 to a6, letter, legal, or such as 150x100mm.")] = "a4",
    ruling: Annotated[str, Option(metavar="none|lined|grid")] = "none",
    margin: Annotated[str | None, Option(metavar="LENGTH", help="Default: 20mm, less on small paper.")] = None,
    size: Annotated[str, Option(metavar="LENGTH", help="The x-height.")] = "2.5mm",
    align: Annotated[str, Option(metavar="left|center|right")] = "left",
    pen: Annotated[str, Option(metavar="ballpoint|fountain|pencil|marker")] = "ballpoint",
    color: Annotated[str | None, Option("--color", metavar="COLOR", help="A name, or such as #1a2b7c.")] = None,
    line_spacing: Annotated[str | None, Option(metavar="LENGTH", help="Default: to suit the hand.")] = None,
    word_spacing: Annotated[float, Option(metavar="FACTOR", help="On the writer's own.")] = 1.0,
    letter_spacing: Annotated[float, Option(metavar="FACTOR", help="On the writer's own.")] = 1.0,
    slant: Annotated[float, Option(metavar="DEGREES", help="Further right than the writer's own.")] = 0.0,
    dpi: Annotated[float, Option(metavar="N", help="For PNG.")] = 200,
    transparent: Annotated[bool, Option("--transparent", help="No paper behind the ink, in PNG and SVG.")] = False,
) -> None:
    """Write a text in a hand."""
    from ownhand.layout.document import format_of

    if (text is None) == (file is None):
        raise OptionError("give either the text or --file, as in: ownhand write 'Dear Ada,' -o note.pdf")
    format_of(output)
    file = "-" if text == "-" else file
    text = load_text(file) if file is not None else text or ""
    with progress_bar(len(text) > _LONG) as progress, naming(file, TextError) if file else nullcontext():
        document = ownhand.write(
            text, hand, engine=engine, seed=seed, neatness=neatness, wrap=not no_wrap, skip_unknown=skip_unknown,
            markup=markup, paper=paper, ruling=ruling, margin=margin, size=size, align=align, pen=pen, color=color,
            line_spacing=line_spacing, word_spacing=word_spacing, letter_spacing=letter_spacing, slant=slant,
            progress=progress,
        )  # fmt: skip
    refuse_overwriting([hand, file or hand], document.paths(output))
    paths = document.save(output, dpi=dpi, transparent=transparent)
    if len(paths) > 1:
        say(f"The text needs {len(paths)} pages: saved {paths[0]} to {paths[-1]}")
