"""The `ownhand` command: thin calls of the public functions."""

import os
import sys

import typer

from ownhand.cli import classic, fix, font, hands, read, studio, train, write
from ownhand.cli.terminal import complain
from ownhand.errors import OptionError, OwnhandError

app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})
for command in (
    hands.learn,
    write.write,
    read.read,
    hands.show,
    hands.sheet,
    hands.compare,
    font.font,
    write.merge,
    fix.fix,
    studio.studio,
    train.train,
):
    app.command()(command)
app.add_typer(classic.app, name="classic")


@app.callback(invoke_without_command=True)
def _overview(
    context: typer.Context, version: bool = typer.Option(False, "--version", help="Print the version.")
) -> None:
    """Learn a person's handwriting from one page, and write any text in it."""
    if version:
        from importlib import metadata

        print(f"ownhand {metadata.version('ownhand')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def run(arguments: list[str]) -> int:
    """The exit status: 0, 1 for a bad file, 2 for a bad call."""
    try:
        return int(typer.main.get_command(app).main(arguments, "ownhand", standalone_mode=False) or 0)
    except OwnhandError as error:
        complain(error)
        return 2 if isinstance(error, OptionError) else 1
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}; see ownhand --help")
        return 2


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and idle threads spin
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
