"""`ownhand train` and `ownhand evaluate`."""

import json
import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ownhand.cli.terminal import print_result, say
from ownhand.errors import OptionError, needing, one_of, within
from ownhand.formats import files, saving

if TYPE_CHECKING:
    from ownhand.training.pipeline import Settings

_EXPERIMENTS = ("baseline", "digits")  # networks from the papers, which belong to no model set
_MOST_STEPS = 10_000_000

DataOption = Annotated[Path, Option(metavar="DIR", help="Parquet tables, or samples with transcripts.")]


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def _logging_to_terminal() -> Iterator[None]:
    logger, handler = logging.getLogger("ownhand"), _Saying()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


def _outline(results: dict[str, Any], depth: int = 0) -> Iterator[str]:
    """Nested figures as indented lines. The figures of one thing share a line."""
    for name, value in results.items():
        indent = "  " * depth
        if not isinstance(value, dict):
            yield f"{indent}{name}: {value}"
        elif any(isinstance(inner, dict) for inner in value.values()):
            yield f"{indent}{name}"
            yield from _outline(value, depth + 1)
        elif value:
            yield f"{indent}{name}: " + "; ".join(f"{key} {figure}" for key, figure in value.items())


def _steps_of(given: list[str], networks: list[str]) -> dict[str, int]:
    """`300` is for every network, and `tracer=300` for one."""
    steps: dict[str, int] = {}
    for item in sorted(given, key=lambda item: "=" in item):
        name, _, count = item.rpartition("=")
        if not (count.isascii() and count.isdigit() and 0 < len(count) < 10):
            raise OptionError(f"--steps {item} is no number of steps; give one such as 300, or tracer=300")
        names = [one_of("network", name, networks)] if name else networks
        steps |= dict.fromkeys(names, int(within("number of steps", int(count), 1, _MOST_STEPS)))
    return steps


def train(
    recipe: Annotated[str, Argument(metavar="RECIPE", help="all, or one of those in docs/training.md.")],
    output: Annotated[Path, Option("--output", "-o", metavar="MODELS", help="The folder of the model set.")],
    data: DataOption = Path(),
    steps: Annotated[
        list[str] | None, Option(metavar="[NETWORK=]N", help="How long to train. May be repeated.")
    ] = None,
    minutes: Annotated[float | None, Option(metavar="N", help="Train each network for this long instead.")] = None,
    seed: Annotated[int, Option(metavar="N", min=0, max=2**32 - 1, help="The same seed repeats a run.")] = 0,
    resume: Annotated[
        list[str] | None, Option(metavar="SET|shipped", help="Go on from these weights, or the mean of several.")
    ] = None,
    cache: Annotated[Path | None, Option(metavar="DIR", help="For prepared data. Default: MODELS-cache.")] = None,
) -> None:
    """Train a whole model set, or one of its models. Needs the extra `train`."""
    from ownhand import models
    from ownhand.models.choice import DEFAULT

    with needing("train"):
        from ownhand.training.pipeline import Pipeline, Settings
        from ownhand.training.recipes import RECIPES

    recipe = one_of("recipe", recipe, ["all", *RECIPES, *_EXPERIMENTS])
    if steps and minutes is not None:
        raise OptionError("give --steps or --minutes, not both")
    networks = [name for name, known in RECIPES.items() if known.steps]
    settings = Settings(
        steps=_steps_of(steps or [], [*networks, *_EXPERIMENTS]),
        minutes=None if minutes is None else within("time", minutes, 0.001, 1e5, " minutes"),
        seed=seed,
        start=tuple(models.ModelSet.load(DEFAULT if name == "shipped" else name) for name in resume or []),
    )
    with _logging_to_terminal():
        if recipe in _EXPERIMENTS:
            _train_experiment(recipe, data, output, settings, cache)
            return
        if output.suffix.lower() in (".onnx", ".npz"):
            raise OptionError(f"{output}: a model is saved in a model set; name a folder, and use it with --models")
        cache = cache or Path(f"{output.resolve()}-cache")
        pipeline = Pipeline(data, cache, settings, base=None if recipe == "all" else models.current())
        for record in pipeline.train(list(RECIPES.values()) if recipe == "all" else [RECIPES[recipe]], output):
            print_result("\n".join(_outline({record.name: record.report})))
    say(f"Saved the model set in {output}. {cache} holds prepared data, and may be deleted")


def _train_experiment(name: str, data: Path, output: Path, settings: "Settings", cache: Path | None) -> None:
    """Saves one ONNX file. Without a `cache`, nothing is kept to go on from."""
    from ownhand import models
    from ownhand.papers import digits
    from ownhand.papers.graves import training as graves
    from ownhand.training.pipeline import Pipeline

    if settings.start:
        raise OptionError(f"no model set holds the {name} network; leave out --resume, and use --cache to go on")
    files.ending_of(output, ["onnx"])
    saving.check([output], inputs=[data])
    with tempfile.TemporaryDirectory() as scratch:
        pipeline = Pipeline(data, cache or Path(scratch), settings, base=models.current())
        if name == "digits":
            weights, verdict = digits.train(data, pipeline.run_of(name, digits.STEPS))
            print_result(verdict)
        else:
            weights = graves.train(pipeline.data("train", None), pipeline.run_of(name, graves.STEPS))
    saving.save({output: weights}, inputs=[data])


def evaluate(
    data: DataOption,
    measures: Annotated[
        list[str] | None, Argument(metavar="[MEASURE]...", help="reading, tracing, cuts or likeness. Default: all.")
    ] = None,
    lines: Annotated[int, Option(metavar="N", min=1, help="About how many lines of each corpus to use.")] = 100,
    as_json: Annotated[bool, Option("--json", help="Print the figures as JSON.")] = False,
) -> None:
    """Measure reading, tracing, cuts and likeness on held-out writers."""
    from ownhand.evaluation.overall import MEASURES, measure_each

    with _logging_to_terminal():
        results = measure_each(data, measures or list(MEASURES), lines)
        if as_json:
            print_result(json.dumps(dict(results), ensure_ascii=False))
        for name, figures in results:
            print_result("\n".join(_outline({name: figures})))
