"""`ownhand fix`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import ownhand
from ownhand.cli.options import EncodingOption
from ownhand.cli.terminal import print_result, progress_bar, say
from ownhand.errors import OptionError
from ownhand.formats import saving


def fix(
    note: Annotated[str, Argument(metavar="FILE", help="A photo, PDF or pen recording.")],
    output: Annotated[Path, Option("--output", "-o", metavar="FILE", help="The corrected copy.")],
    replace: Annotated[
        list[str] | None,
        Option(metavar="OLD=NEW", help="A word or phrase to replace. OLD#2 is only the second. May be repeated."),
    ] = None,
    spelling: Annotated[bool, Option("--spelling", help="Correct misspelt words.")] = False,
    language: Annotated[str, Option(metavar="auto|en|fr|de|es|it|pt|nl|cs")] = "auto",
    encoding: EncodingOption = None,
    seed: Annotated[int | None, Option(metavar="N", min=0, help="Repeat a run exactly.")] = None,
) -> None:
    """Replace words in a handwritten note, in its own hand."""
    replacements = _replacements_of(replace or [])
    saving.check([output], inputs=[note])
    with progress_bar() as progress:
        fixed = ownhand.fix(
            note, replacements, spelling=spelling, language=language, encoding=encoding, seed=seed, progress=progress
        )
    paths = fixed.save(output, notify=say)
    if len(paths) > 1:
        say(f"The note has {len(paths)} pages: saved {paths[0]} to {paths[-1]}")
    for change in fixed.changes:
        print_result(f"page {change.page}, line {change.line}: {change.old} -> {change.new}")
    if not fixed.changes:
        say("Nothing needed changing")


def _replacements_of(pairs: list[str]) -> dict[str, str]:
    replacements: dict[str, str] = {}
    for pair in pairs:
        old, equals, new = pair.partition("=")
        if not equals:
            raise OptionError(f"--replace {pair} has no =; give it as in --replace teh=the")
        if replacements.setdefault(old, new) != new:
            raise OptionError(f"“{old}” is given two replacements; give one")
    return replacements
