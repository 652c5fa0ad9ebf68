"""The options that several commands share."""

import functools
import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any

from typer import Option

from ownhand import models
from ownhand.layout import options as declared
from ownhand.models.choice import DEFAULT
from ownhand.models.model_set import SHIPPED

Command = Callable[..., None]

HandOption = Annotated[str, Option("--hand", metavar="HAND", help="A .hand file or a built-in hand.")]
EncodingOption = Annotated[
    str | None, Option(metavar="NAME", help="Of text files that are not UTF-8, such as windows-1250.")
]
WorkersOption = Annotated[int | None, Option(metavar="N", min=1, help="Processes to use. Default: one for each core.")]
ClusterOption = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.")]
ModelsOption = Annotated[
    str | None,
    Option(
        "--models",
        metavar="NAME|DIR",
        help=f"{' or '.join(SHIPPED)}, or a folder. Default: OWNHAND_MODELS, the studio's choice, or {DEFAULT}.",
    ),
]


def with_writing_options(command: Command) -> Command:
    """Shows Typer the options for writing and saving, in place of the `**options` that `command` receives them in."""
    options = (*declared.WRITE_OPTIONS, *declared.SAVING_OPTIONS)
    return declared.with_keywords(command, [_parameter_for(option) for option in options])


def _parameter_for(option: declared.Option) -> inspect.Parameter:
    """Typer parses switches and numbers. Anything else reaches the option's check as it was typed."""
    is_parsed = option.is_switch or option.accepts in (int, float, int | None, float | None)
    flag = option.name.replace("_", "-")
    flags = f"--{flag}/--no-{flag}" if option.is_switch and option.default is not False else f"--{flag}"
    shown = Option(flags, metavar=option.metavar, help=option.help)
    return declared.keyword(option.name, Annotated[option.accepts if is_parsed else str | None, shown], option.default)


def with_models_option(command: Command, needs_models: bool = True) -> Command:
    """`command` with `--models`. Unless it `needs_models`, it runs whatever OWNHAND_MODELS holds."""

    @functools.wraps(command)
    def run(*, models_name: str | None = None, **arguments: Any) -> None:
        with using_models(models_name):
            if needs_models:
                _check_models()
            command(**arguments)

    return declared.with_keywords(run, [declared.keyword("models_name", ModelsOption, None)])


def using_models(name: str | None) -> AbstractContextManager[object]:
    return nullcontext() if name is None else models.use_models(name)


def _check_models() -> None:
    """Refuses a wrong or damaged set before any work. Each file of a shipped set is checked only as it is used."""
    chosen = models.current()
    if chosen.folder not in SHIPPED.values():
        for record in chosen.manifest.models.values():
            for file in record.files:
                chosen.read(file)
