"""`ownhand write` and `ownhand merge`."""

import locale
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import ownhand
from ownhand.cli.options import ClusterOption, HandOption, WorkersOption, take_saving, with_writing_options
from ownhand.cli.terminal import progress_bar, say
from ownhand.errors import OptionError, TextError, naming
from ownhand.formats import files

_LONG = 20_000  # characters, above which writing takes long enough for a progress bar


@with_writing_options
def write(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="pdf, svg, png, inkml, gcode, hpgl, xopp or gif.")
    ],
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="What to write; - for standard input.")] = None,
    file: Annotated[str | None, Option("--file", metavar="FILE", help="Take the text from a file.")] = None,
    hand: HandOption = "everyday",
    **options: Any,
) -> None:
    """Write a text in a hand."""
    from ownhand.layout.document import FORMATS

    if (text is None) == (file is None):
        raise OptionError("give either the text or --file, as in: ownhand write 'Dear Ada,' -o note.pdf")
    file = "-" if text == "-" else file
    inputs = filter(None, [hand, file, options["background"], options["plotter"]])
    kind, saving = files.ending_of(output, FORMATS), take_saving(options)
    plotter = saving.plotter_for(kind)
    text = files.load_text(file) if file is not None else text or ""
    with progress_bar(len(text) > _LONG) as progress, naming(file, TextError) if file else nullcontext():
        document = ownhand.write(text, hand, progress=progress, **options)
    files.refuse_overwriting(inputs, paths := document.paths(output))
    files.save(dict(zip(paths, document.encode(kind, saving))))
    if len(paths) > 1:
        say(f"The text needs {len(paths)} pages: saved {paths[0]} to {paths[-1]}")
    if plotter:
        minutes, seconds = divmod(round(sum(map(plotter.seconds, document.pages))), 60)
        print(f"Plotting time: about {minutes} min {seconds} s")


@with_writing_options
def merge(
    template: Annotated[str, Argument(metavar="TEMPLATE", help="A text file with {fields}.")],
    table: Annotated[str, Argument(metavar="TABLE", help="A CSV or XLSX file with a column for each field.")],
    hand: HandOption = "everyday",
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="One PDF of all the letters.")] = None,
    out_dir: Annotated[Path | None, Option(metavar="DIR", help="A file for each row.")] = None,
    kind: Annotated[str, Option("--format", metavar="FORMAT", help="For --out-dir: any that write makes.")] = "pdf",
    name: Annotated[
        str | None, Option(metavar="PATTERN", help="File names, such as '{Surname}'. Default: 0001.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Pass over the letters that are there.")] = False,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    **options: Any,
) -> None:
    """Write a letter for each row of a table."""
    from ownhand.workers import cores

    with suppress(locale.Error):
        locale.setlocale(locale.LC_TIME, "")  # dates as this computer's spreadsheet shows them
    protect, saving = (template, options["plotter"] or template), take_saving(options)
    with progress_bar() as progress:
        made = ownhand.merge(
            files.load_text(template), table, hand, output=output, out_dir=out_dir, format=kind, name=name,
            resume=resume, saving=saving, workers=workers or cores(), cluster=cluster, protect=protect,
            progress=progress, **options,
        )  # fmt: skip
    say(f"Saved {output}" if output else f"Saved {len(made)} file{'s' * (len(made) != 1)} in {out_dir}")
