"""`ownhand train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ownhand.errors import OptionError, needing, one_of, within


def train(
    recipe: Annotated[str, Argument(metavar="RECIPE", help="One of those in docs/models.md, such as writer.")],
    output: Annotated[Path, Option("--output", "-o", metavar="PATH", help="The model; a folder for the lexicon.")],
    data: Annotated[Path, Option(metavar="DIR", help="Parquet tables, samples with transcripts, or MNIST.")] = Path(),
    minutes: Annotated[float, Option(metavar="N", help="How long to train a network.")] = 20,
    resume: Annotated[
        list[str] | None, Option(metavar="FILE|shipped", help="Go on from these weights, or the mean of several.")
    ] = None,
) -> None:
    """Make one of the shipped models again. Needs the extra `train`."""
    from ownhand.models import path_of

    with needing("train"):
        from ownhand.training.loop import Run
        from ownhand.training.recipes import RECIPES

    recipe = one_of("recipe", recipe, RECIPES)
    if not output.parent.is_dir():
        raise OptionError(f"{output}: its folder does not exist; make it first")
    start = tuple(path_of(recipe) if name == "shipped" else Path(name) for name in resume or [])
    RECIPES[recipe](data, Run(within("time", minutes, 0.001, 1e5, " minutes"), output, start))
