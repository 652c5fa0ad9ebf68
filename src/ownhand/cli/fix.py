"""`ownhand fix`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ownhand
from ownhand.cli.terminal import progress_bar, say
from ownhand.errors import OptionError
from ownhand.formats.files import refuse_overwriting


def fix(
    note: Annotated[str, Argument(metavar="FILE", help="A photo, PDF or pen recording.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The corrected copy.")],
    replace: Annotated[list[str] | None, Option(metavar="OLD=NEW", help="A word to replace. May be repeated.")] = None,
    spelling: Annotated[bool, Option("--spelling", help="Correct misspelt words.")] = False,
    language: Annotated[str, Option(metavar="auto|en|fr")] = "auto",
    seed: Annotated[int | None, Option(metavar="N", min=0, help="Repeat a run exactly.")] = None,
) -> None:
    """Replace words in a handwritten note, in its own hand."""
    if odd := [pair for pair in replace or [] if "=" not in pair]:
        raise OptionError(f"--replace {odd[0]} has no =; give it as in --replace teh=the")
    refuse_overwriting([note], [output])
    replacements = {old: new for old, _, new in (pair.partition("=") for pair in replace or [])}
    with progress_bar() as progress:
        fixed = ownhand.fix(note, replacements, spelling=spelling, language=language, seed=seed, progress=progress)
    fixed.save(output)
    for change in fixed.changes:
        print(f"page {change.page}, line {change.line}: {change.old} -> {change.new}")
    if not fixed.changes:
        say("Nothing needed changing")
