"""`ownhand write` and `ownhand merge`."""

from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import ownhand
from ownhand.cli.options import ClusterOption, EncodingOption, HandOption, WorkersOption, with_writing_options
from ownhand.cli.terminal import print_result, progress_bar, say
from ownhand.errors import OptionError, TextError, naming
from ownhand.formats import files
from ownhand.formats.encodings import check_encoding
from ownhand.layout.options import SAVING_OPTIONS, WRITE_OPTIONS, picked, saving_of

_LONG = 20_000  # characters, above which writing takes long enough for a progress bar


@with_writing_options
def write(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FILE", help="pdf, svg, png, inkml, gcode, hpgl, xopp or gif.")
    ],
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="What to write; - for standard input.")] = None,
    file: Annotated[str | None, Option("--file", metavar="FILE", help="Take the text from a file.")] = None,
    encoding: EncodingOption = None,
    hand: HandOption = "everyday",
    **options: Any,
) -> None:
    """Write a text in a hand."""
    from ownhand.layout.document import FORMATS
    from ownhand.layout.unwritable import named

    has_both = text is not None and file is not None
    if has_both or (text is None and file is None and options["layout"] is None):
        raise OptionError("give either the text or --file, as in: ownhand write 'Dear Ada,' -o note.pdf")
    check_encoding(encoding)
    file = "-" if text == "-" else file
    plotter = saving_of(options).plotter_for(files.ending_of(output, FORMATS))
    if file is not None:
        text = files.load_text(file, encoding)
    text = text or ""

    with progress_bar(len(text) > _LONG) as progress, naming(file, TextError) if file else nullcontext():
        document = ownhand.write(text, hand, progress=progress, **picked(WRITE_OPTIONS, options))
    if file:
        document = replace(document, inputs=(*document.inputs, file))
    paths = document.save(output, notify=say, **picked(SAVING_OPTIONS, options))

    if document.skipped:
        say(f"Skipped {named(document.skipped)}")
    if document.shrunk_to:
        say(f"Shrank the writing to {document.shrunk_to:.1f} mm, to fit")
    if len(paths) > 1:
        say(f"The text needs {len(paths)} pages: saved {paths[0]} to {paths[-1]}")
    if plotter:
        _print_plotting_time(sum(map(plotter.seconds, document.pages)))


@with_writing_options
def merge(
    template: Annotated[str, Argument(metavar="TEMPLATE", help="A text file with {fields}. A --layout may need none.")],
    table: Annotated[
        str | None, Argument(metavar="TABLE", help="A CSV or XLSX file with a column for each field.")
    ] = None,
    hand: HandOption = "everyday",
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="One PDF of all the letters.")] = None,
    out_dir: Annotated[Path | None, Option(metavar="DIR", help="A file for each row.")] = None,
    kind: Annotated[
        str | None, Option("--format", metavar="FORMAT", help="For --out-dir. Default: the plotter's, or pdf.")
    ] = None,
    name: Annotated[
        str | None, Option(metavar="PATTERN", help="File names, such as '{Surname}'. Default: 0001.")
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Redo only the letters that would differ.")] = False,
    proof: Annotated[Path | None, Option(metavar="FILE.pdf", help="Thumbnails of all the letters.")] = None,
    encoding: EncodingOption = None,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
    **options: Any,
) -> None:
    """Write a letter for each row of a table."""
    from ownhand.workers import cores

    if table is not None:
        text = files.load_text(template, encoding)
    elif options["layout"] is not None:
        text, table = "", template
    else:
        raise OptionError("give a template and a table, as in: ownhand merge letter.txt guests.csv -o letters.pdf")
    with progress_bar() as progress:
        made = ownhand.merge(
            text, table, hand, output=output, out_dir=out_dir, format=kind, name=name, resume=resume, proof=proof,
            encoding=encoding, workers=workers or cores(), cluster=cluster, protect=(template,),
            progress=progress, notify=say, **options,
        )  # fmt: skip
    letters = [path for path in made if path != proof]
    if letters or out_dir:
        noun = "file" if len(letters) == 1 else "files"
        say(f"Saved {output}" if output else f"Saved {len(letters)} {noun} in {out_dir}")
    if proof:
        say(f"Saved the proof as {proof}" if proof in made else "No letter was written, so no proof was made")
    if made.plotting_seconds is not None and letters:
        _print_plotting_time(made.plotting_seconds, " in all")


def _print_plotting_time(total_seconds: float, ending: str = "") -> None:
    minutes, seconds = divmod(round(total_seconds), 60)
    hours, minutes = divmod(minutes, 60)
    duration = f"{hours} h {minutes} min" if hours else f"{minutes} min {seconds} s"
    print_result(f"Plotting time: about {duration}{ending}")
