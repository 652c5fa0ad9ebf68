"""The `ownhand` command: thin calls of the public functions."""

import gc
import os
import sys
import warnings
from importlib import import_module
from threading import Timer

import typer

from ownhand.cli.options import ModelsOption, using_models, with_models_option
from ownhand.cli.terminal import complain, print_result, say
from ownhand.errors import OptionError, OwnhandError, as_path

_INTERRUPTED = 130  # the shell's status for Ctrl+C
_STARTING = 1.5  # seconds, which go mostly on imports: they make no garbage, yet set off hundreds of collections
_MODULE_OF_COMMAND = {
    "learn": "hands",
    "write": "write",
    "read": "read",
    "show": "hands",
    "edit": "edit",
    "sheet": "hands",
    "compare": "hands",
    "font": "font",
    "merge": "write",
    "fix": "fix",
    "studio": "studio",
    "train": "train",
    "evaluate": "train",
}
_WITHOUT_MODELS = "sheet", "train"


def _app_for(arguments: list[str]) -> typer.Typer:
    """It has only the command that `arguments` begin with, if any, since every command adds to the time to start."""
    help_flags = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=help_flags)
    app.callback(invoke_without_command=True)(_overview)
    named = [name for name in arguments[:1] if name in _MODULE_OF_COMMAND]
    for name in named or _MODULE_OF_COMMAND:
        command = getattr(import_module(f"ownhand.cli.{_MODULE_OF_COMMAND[name]}"), name)
        app.command()(with_models_option(command, needs_models=name not in _WITHOUT_MODELS))
    if not named:
        app.add_typer(_classic_app(), name="classic")
    return app


def _classic_app() -> typer.Typer:
    from ownhand.cli import classic

    description = "The pipeline of Shah et al., for separate characters. Needs the extra `classic`."
    app = typer.Typer(help=description, rich_markup_mode=None)
    app.callback()(_classic)
    for command in (classic.evaluate, classic.fit, classic.read, classic.segment, classic.endpoints):
        app.command()(with_models_option(command, needs_models=False))
    return app


def _classic(context: typer.Context, models_name: ModelsOption = None) -> None:
    context.with_resource(using_models(models_name))


def _overview(
    context: typer.Context,
    version: bool = typer.Option(False, "--version", help="Print the version."),
    models_name: ModelsOption = None,
) -> None:
    """Learn a person's handwriting from one page, and write any text in it."""
    if version:
        from importlib import metadata

        print_result(f"ownhand {metadata.version('ownhand')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print_result(context.get_help())
    context.with_resource(using_models(models_name))


def run(arguments: list[str]) -> int:
    """The exit status: 0, 1 for a bad file, 2 for a bad call, 130 after Ctrl+C."""
    try:
        _check_arguments(arguments)
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: say(message)
            command = typer.main.get_command(_app_for(arguments))
            status = int(command.main(arguments, "ownhand", standalone_mode=False) or 0)
    except OwnhandError as error:
        complain(error)
        return 2 if isinstance(error, OptionError) else 1
    except typer.TyperException as error:
        complain(f"{error.format_message().rstrip('.')}; see ownhand --help")
        return 2
    except OSError as error:  # from outside any file of ours, as when Typer prints its help to a full disk
        complain(error)
        return 1
    except MemoryError:
        complain("there is not enough memory; close other programs, or split the job")
        return 1
    except KeyboardInterrupt:
        status = _INTERRUPTED
    if status == _INTERRUPTED:
        complain("interrupted")
    return status


def _check_arguments(arguments: list[str]) -> None:
    """Refuses what the system could not take as a name, since Typer looks some arguments up as files."""
    for argument in arguments:
        try:
            as_path(argument)
        except OptionError as error:
            raise OptionError(f"the argument {argument[:40]!r} holds a NUL or half a character; remove it") from error


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and idle threads spin
    gc.disable()
    collecting = Timer(_STARTING, gc.enable)
    collecting.daemon = True
    collecting.start()
    if sys.stdout is not None:
        sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    status = run(sys.argv[1:])
    for stream in filter(None, [sys.stdout, sys.stderr]):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and print the error a second time
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    gc.freeze()  # or Python would search all that it has loaded for cycles as it exits
    sys.exit(status)
