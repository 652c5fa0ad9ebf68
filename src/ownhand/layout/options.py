"""The one declaration of the options for writing and for saving.

`ownhand.write`, `ownhand.merge`, `Document.save`, the commands and the studio all take theirs from here. To add an
option, add a field to `WriteOptions` or `Saving`, and use it. `ownhand --help` imports this module, so it imports
NumPy and its dependents only inside functions.
"""

# ruff: noqa: RUF009 (`_option` returns a dataclass field)

import inspect
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from ownhand.errors import OptionError, as_path, check_flags, check_type, one_of, within
from ownhand.layout import values
from ownhand.layout.values import Box, Colour, Length, Paper, Rectangle

if TYPE_CHECKING:
    from ownhand.formats.plotters import Plotter

Function = TypeVar("Function", bound=Callable[..., Any])
Check = Callable[[str, Any], Any]
"""Takes an option's name and the user's value. Returns the value in the form that the code uses, or refuses it."""

PLAIN_RULINGS = ("auto", "none")  # `auto` becomes `background` once rules are found
FIXED_RULINGS = ("narrow", "college", "wide", "squares", "dots", "background")  # the writing suits these, not they it
RULINGS = (*PLAIN_RULINGS, "lined", "grid", *FIXED_RULINGS)
ALIGNMENTS = {"left": 0.0, "center": 0.5, "centre": 0.5, "right": 1.0}  # the share of a row's slack that lies before it
VERTICAL_ALIGNMENTS = {"top": 0.0, "middle": 0.5, "center": 0.5, "centre": 0.5, "bottom": 1.0}
SHEETS = ("a4", "letter", "a3", "legal")  # that cards can be imposed on
_ADDRESS_SIZE = 3.2  # mm; people write larger on an envelope than in a letter
_PLACE_CARD_SIZE = 6.0  # mm; a name is to be read from across a table


@dataclass(frozen=True)
class Option:
    """One option as users see it. `accepts` is the type that they may give, and `metavar` stands for it in `--help`."""

    name: str
    accepts: Any
    default: Any
    check: Check
    metavar: str | None
    help: str
    names_file: bool

    def checked(self, value: Any) -> Any:
        if value is None and self.default is None:
            return None
        return self.check(self.name if self.is_switch else self.name.replace("_", " "), value)

    @property
    def is_switch(self) -> bool:
        return self.accepts in (bool, bool | None)


def _option(
    default: Any, check: Check, metavar: str | None, help: str, *, accepts: Any = None, names_file: bool = False
) -> Any:
    """A field that is an option. `accepts` is needed where `check` changes the type, as from `2cm` to 20.0."""
    details = {"accepts": accepts, "check": check, "metavar": metavar, "help": help, "names_file": names_file}
    return field(default=default, metadata=details)


def _options_of(declaration: Any) -> tuple[Option, ...]:
    options = []
    for declared in filter(lambda declared: declared.metadata, fields(declaration)):
        details = {**declared.metadata, "accepts": declared.metadata["accepts"] or declared.type}
        options.append(Option(name=declared.name, default=declared.default, **details))
    return tuple(options)


def _number(low: float, high: float, unit: str = "") -> Check:
    return partial(values.number, low=low, high=high, unit=unit)


def _length(low: float, high: float) -> Check:
    return partial(values.millimetres, low=low, high=high)


def _engine(name: str, value: str) -> str:
    from ownhand.engines.mixes import ENGINES

    return one_of(name, value, ENGINES)


def _pen(name: str, value: str) -> str:
    from ownhand.ink.pens import PENS

    return one_of(name, value, PENS)


def _background(name: str, value: object) -> object:
    import numpy as np
    from PIL import Image

    sources = str | os.PathLike | bytes | Image.Image | np.ndarray
    check_type(name, value, sources, "one picture or PDF, as a path, bytes, an image or an array")
    return value


def _return_address(name: str, value: str) -> str:
    check_type(name, value, str, "a string")
    return value.strip()


def _layout(name: str, value: object) -> object:
    check_type(
        name, value, str | os.PathLike | Mapping | list | tuple, "a TOML file, a dict like one or a list of boxes"
    )
    return value


@dataclass(frozen=True)
class WriteOptions:
    """How a text is to be written.

    Make one with `checked`, which leaves every length in millimetres, and settles the defaults that go by the paper.
    """

    engine: str = _option("auto", _engine, "auto|spline|neural", "The default mixes the two.")
    seed: int | None = _option(None, values.seed_of, "N", "Repeat a run exactly.")
    neatness: float = _option(0.5, _number(0, 1), "0..1", "From hasty to the writer's best.")
    wrap: bool = _option(True, values.switch, None, "Wrap long lines, or keep each whole and widen the page.")
    skip_unknown: bool = _option(False, values.switch, None, "Leave a gap for what cannot be written.")
    markup: bool = _option(False, values.switch, None, "Take the text as Markdown.")
    paper: tuple[float, float] = _option(
        "a4", values.paper_size, "SIZE", "a4, letter, dl, postcard and more, or 150x100mm.", accepts=Paper
    )
    landscape: bool = _option(False, values.switch, None, "Turn the paper so that it is wider than high.")
    ruling: str = _option(
        "auto",
        partial(one_of, choices=RULINGS),
        "RULING",
        "none, lined, grid, narrow, college, wide, squares, dots or background. Default: the background's, if any.",
    )
    margin: float | None = _option(
        None, _length(0, 1000), "LENGTH", "Default: 20mm, less on small paper.", accepts=Length | None
    )
    size: float | None = _option(
        None, _length(0.5, 100), "LENGTH", "The x-height. Default: the sample's, or 2.5mm.", accepts=Length | None
    )
    align: str = _option(
        None,
        lambda _, value: one_of("alignment", value, ALIGNMENTS),
        "left|center|right",
        "Where each line sits. Default: left.",
        accepts=str | None,
    )
    valign: str = _option(
        None,
        lambda _, value: one_of("vertical alignment", value, VERTICAL_ALIGNMENTS),
        "top|middle|bottom",
        "Where the text sits. Default: top, or middle on cards.",
        accepts=str | None,
    )
    fit: bool = _option(
        None,
        values.switch,
        None,
        "Shrink to one page or box. Default: on cards, envelopes and boxes.",
        accepts=bool | None,
    )
    min_size: float = _option(
        "1.3mm", _length(0.5, 100), "LENGTH", "The least x-height that --fit shrinks to.", accepts=Length
    )
    pen: str | None = _option(None, _pen, "ballpoint|gel|fountain|broad-nib|pencil|marker", "Default: the sample's.")
    pen_width: float | None = _option(
        None, _length(0.05, 10), "LENGTH", "Such as 0.3mm. Default: to suit the pen and size.", accepts=Length | None
    )
    color: tuple[int, int, int] | None = _option(
        None, lambda _, value: values.rgb_of(value), "COLOR", "A name, or such as #1a2b7c.", accepts=Colour | None
    )
    line_spacing: float | None = _option(
        None, _length(0.5, 1000), "LENGTH", "Default: to suit the hand.", accepts=Length | None
    )
    word_spacing: float = _option(1.0, _number(0.1, 10), "FACTOR", "A factor on the writer's own.")
    letter_spacing: float = _option(1.0, _number(0.6, 3), "FACTOR", "A factor on the writer's own.")
    slant: float = _option(0.0, _number(-45, 45, "°"), "DEGREES", "Degrees further right than the writer's own.")
    background: Any = _option(
        None, _background, "FILE", "A photo or PDF to write on.", accepts="Source | None", names_file=True
    )
    box: Rectangle | None = _option(
        None, values.box_of, "X,Y,W,H", "Where to write, in mm from the top left.", accepts=Box | None
    )
    layout: Any = _option(
        None,
        _layout,
        "FILE.toml",
        "Several boxes, each with its own text.",
        accepts="PathLike | dict | list | None",
        names_file=True,
    )
    envelope: bool = _option(
        None, values.switch, None, "Take the text as an address. Default: on envelope papers.", accepts=bool | None
    )
    return_address: str | None = _option(None, _return_address, "TEXT", "For an envelope's corner; \\n breaks a line.")
    fold: bool = _option(False, values.switch, None, "A folded card, with the text inside.")
    impose: str | None = _option(
        None,
        lambda _, value: one_of("sheet to impose on", value, SHEETS),
        "a4|letter",
        "Several cards on a sheet, with crop marks.",
    )
    paper_name: str = ""  # such as dl, or empty where the paper was given by its size

    @classmethod
    def checked(cls, given: Mapping[str, Any]) -> "WriteOptions":
        """The `given` options, and the defaults of the rest."""
        chosen = {option.name: option.checked(given.get(option.name, option.default)) for option in WRITE_OPTIONS}
        paper = given.get("paper", cls.paper)
        name = paper.lower() if isinstance(paper, str) and paper.lower() in values.PAPERS else ""
        if chosen["landscape"]:
            chosen["paper"] = (max(chosen["paper"]), min(chosen["paper"]))
        for key, default in _defaults_for(name, chosen).items():
            if chosen[key] is None:
                chosen[key] = default
        return cls(**chosen, paper_name=name)


def _defaults_for(paper_name: str, chosen: Mapping[str, Any]) -> dict[str, Any]:
    """The defaults that depend on the kind of paper, and on whether the user has `chosen` boxes on it."""
    is_envelope = paper_name in values.ENVELOPES if chosen["envelope"] is None else chosen["envelope"]
    is_card = paper_name in values.CARDS or chosen["fold"] or chosen["impose"] is not None
    has_boxes = chosen["box"] is not None or chosen["layout"] is not None
    defaults = {"envelope": is_envelope, "fit": is_envelope or is_card or has_boxes, "align": "left", "valign": "top"}
    if chosen["ruling"] in FIXED_RULINGS:
        return defaults | {"fit": False}
    if has_boxes:
        return defaults
    if is_envelope:
        return defaults | {"valign": "middle", "size": _ADDRESS_SIZE}
    if paper_name == "place-card":
        return defaults | {"valign": "middle", "align": "center", "size": _PLACE_CARD_SIZE}
    is_for_notes = paper_name == "index-card" or chosen["ruling"] not in PLAIN_RULINGS
    return defaults | {"valign": "middle"} if is_card and not is_for_notes else defaults


def _resolution(_name: str, value: float) -> float:
    return within("resolution", value, 10, 2400, " dpi")


def _flag(name: str, value: object) -> object:
    check_flags(**{name: value})
    return value


def _plotter(name: str, value: object) -> object:
    from ownhand.formats.plotters import Plotter

    check_type(name, value, Plotter, "a Plotter, such as Plotter.load('axidraw')")
    return value


@dataclass(frozen=True)
class Saving:
    """The choices that matter only as a document becomes a file."""

    dpi: float = _option(200, _resolution, "N", "The resolution of a PNG or a scan.")
    transparent: bool = _option(False, _flag, None, "No paper behind the ink, in PNG and SVG.")
    plotter: "Plotter | None" = _option(
        None,
        _plotter,
        "PROFILE",
        "axidraw, grbl-servo, grbl-z, hp7475a or a .toml file.",
        accepts="PathLike | Plotter | None",
        names_file=True,
    )
    animate: bool = _option(False, _flag, None, "An SVG that writes itself.")
    scanned: bool = _option(False, _flag, None, "A PNG or PDF that looks like a scan of paper.")

    def __post_init__(self) -> None:
        for option in SAVING_OPTIONS:
            option.checked(getattr(self, option.name))

    def plotter_for(self, kind: str) -> "Plotter | None":
        """The plotter that a file of this kind is for, if any."""
        from ownhand.formats.plotters import USUAL, Plotter

        if self.plotter and self.plotter.language != kind:
            raise OptionError(
                f"that plotter takes .{self.plotter.language} files, not .{kind}; change one or the other"
            )
        if self.animate and (self.plotter or kind not in ("svg", "gif")):
            raise OptionError(
                "only an .svg or a .gif for the screen can be animated; change the output, or leave out --animate"
            )
        if self.scanned and (self.transparent or kind not in ("png", "pdf")):
            raise OptionError(
                "only a .png or a .pdf with its paper can look scanned; change it, or leave out --scanned"
            )
        return self.plotter or (Plotter.load(USUAL[kind]) if kind in USUAL else None)


WRITE_OPTIONS = _options_of(WriteOptions)
SAVING_OPTIONS = _options_of(Saving)


def picked(options: Iterable[Option], given: Mapping[str, Any]) -> dict[str, Any]:
    """Those of the `given` keywords that are among `options`."""
    return {option.name: given[option.name] for option in options if option.name in given}


def saving_of(given: Mapping[str, Any]) -> Saving:
    """The saving options among the `given` keywords. There, the plotter may be a profile's name or file."""
    from ownhand.formats.plotters import Plotter

    chosen = picked(SAVING_OPTIONS, given)
    if not isinstance(chosen.get("plotter"), Plotter | None):
        chosen["plotter"] = Plotter.load(as_path(chosen["plotter"]))
    return Saving(**chosen)


def refuse_unknown(function: str, given: Iterable[str], options: Collection[Option]) -> None:
    """Refuses any of the `given` keywords that is not among the `options` of `function`."""
    names = [option.name for option in options]
    for name in given:
        if name not in names:
            near = get_close_matches(name, names, n=1)
            advice = f"did you mean “{near[0]}”?" if near else f"see help({function})"
            raise OptionError(f"{function} has no option “{name}”; {advice}")


def with_keywords(function: Function, keywords: list[inspect.Parameter]) -> Function:
    """Makes the signature of `function` show `keywords` in place of the `**options` that receives them."""
    signature = inspect.signature(function)
    named = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
    function.__signature__ = signature.replace(parameters=[*named, *keywords])  # type: ignore[attr-defined]
    function.__annotations__ = function.__annotations__ | {keyword.name: keyword.annotation for keyword in keywords}
    return function


def keyword(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation)


def taking(*options: Option) -> Callable[[Function], Function]:
    """Decorates a function with `**options`, so that `help` and `inspect.signature` show each with its default."""

    def decorate(function: Function) -> Function:
        listing = "\n".join(f"    {option.name}={option.default!r}: {option.help}" for option in options)
        function.__doc__ = f"{inspect.getdoc(function)}\n\nOptions:\n{listing}"
        return with_keywords(function, [keyword(option.name, option.accepts, option.default) for option in options])

    return decorate
