"""The options that several commands share."""

import inspect
from collections.abc import Callable
from typing import Annotated

from typer import Option

HandOption = Annotated[str, Option("--hand", metavar="HAND", help="A .hand file or a built-in hand.")]
EncodingOption = Annotated[
    str | None, Option(metavar="NAME", help="Of text files that are not UTF-8, such as windows-1250.")
]
WorkersOption = Annotated[int | None, Option(metavar="N", min=1, help="Processes to use. Default: one for each core.")]
ClusterOption = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on.")]


def _shared(
    engine: Annotated[str, Option(metavar="auto|spline|neural", help="The default mixes the two.")] = "auto",
    seed: Annotated[int | None, Option(metavar="N", help="Repeat a run exactly.")] = None,
    neatness: Annotated[float, Option(metavar="0..1", help="From hasty to the writer's best.")] = 0.5,
    wrap: Annotated[bool, Option("--wrap/--no-wrap", help="Or keep each line whole, and widen the page.")] = True,
    skip_unknown: Annotated[bool, Option("--skip-unknown", help="Leave a gap for what cannot be written.")] = False,
    markup: Annotated[bool, Option("--markup", help="Take the text as Markdown.")] = False,
    paper: Annotated[str, Option(metavar="SIZE", help="a4, letter, dl, postcard and more, or 150x100mm.")] = "a4",
    ruling: Annotated[str, Option(metavar="none|lined|grid")] = "none",
    margin: Annotated[str | None, Option(metavar="LENGTH", help="Default: 20mm, less on small paper.")] = None,
    size: Annotated[str | None, Option(metavar="LENGTH", help="The x-height. Default: the sample's, or 2.5mm.")] = None,
    align: Annotated[str, Option(metavar="left|center|right")] = "left",
    pen: Annotated[
        str | None, Option(metavar="ballpoint|fountain|pencil|marker", help="Default: the sample's.")
    ] = None,
    color: Annotated[str | None, Option("--color", metavar="COLOR", help="A name, or such as #1a2b7c.")] = None,
    line_spacing: Annotated[str | None, Option(metavar="LENGTH", help="Default: to suit the hand.")] = None,
    word_spacing: Annotated[float, Option(metavar="FACTOR", help="On the writer's own.")] = 1.0,
    letter_spacing: Annotated[float, Option(metavar="FACTOR", help="On the writer's own.")] = 1.0,
    slant: Annotated[float, Option(metavar="DEGREES", help="Further right than the writer's own.")] = 0.0,
    background: Annotated[str | None, Option(metavar="FILE", help="A photo or PDF to write on.")] = None,
    box: Annotated[str | None, Option(metavar="X,Y,W,H", help="Where to write, in mm from the top left.")] = None,
    dpi: Annotated[float, Option(metavar="N", help="For PNG.")] = 200,
    transparent: Annotated[bool, Option("--transparent", help="No paper behind the ink, in PNG and SVG.")] = False,
    plotter: Annotated[
        str | None, Option(metavar="PROFILE", help="axidraw, grbl-servo, grbl-z, hp7475a or a .toml file.")
    ] = None,
    animate: Annotated[bool, Option("--animate", help="An SVG that writes itself.")] = False,
) -> None:
    """Only its signature is used."""


def with_writing_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer the shared options in place of the `**options` that `command` receives them in."""
    named = list(inspect.signature(command).parameters.values())[:-1]
    command.__signature__ = inspect.Signature([*named, *inspect.signature(_shared).parameters.values()])  # type: ignore[attr-defined]
    command.__annotations__ |= _shared.__annotations__
    return command
