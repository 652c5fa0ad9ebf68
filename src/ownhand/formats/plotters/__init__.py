"""Pen plotters: their profiles, which are TOML data, and a page placed on their bed."""

import os
import tomllib
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from ownhand.errors import FileError, OptionError, naming
from ownhand.formats.files import PathLike, load_text
from ownhand.formats.plotters import languages, timing
from ownhand.ink import Ink
from ownhand.ink.page import Page

PROFILES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"), key=lambda path: path.stem)}
USUAL = {"gcode": "grbl-servo", "hpgl": "hp7475a"}  # where a format is asked for with no profile
_DOT = 0.1  # millimetres that the pen moves to make a dot, since drivers skip a path of no length
_USUAL_LIFT = 0.3  # seconds for a hobby servo to raise and lower a pen


@dataclass(frozen=True)
class Plotter:
    """Lengths are in millimetres, and times in seconds. The strings are sent as they stand.

    docs/plotters.md describes each field.
    """

    language: str
    bed: tuple[float, float]
    paper_corner: tuple[float, float] = (0, 0)
    units: float = 40
    drawing_speed: float = 35
    travel_speed: float = 80
    lift_seconds: float | None = None
    start: str = ""
    pen_up: str = ""
    pen_down: str = ""
    end: str = ""
    acceleration: float = 200  # millimetres a second squared, a cautious setting for a belt-driven machine
    junction_deviation: float = 0.01  # GRBL's default

    def __post_init__(self) -> None:
        if self.language not in ("svg", *USUAL):
            raise OptionError("the plotter's language is not known; set it to gcode, hpgl or svg")
        for field in fields(self):
            if not _is_valid(field.name, getattr(self, field.name)):
                raise OptionError(
                    f"the plotter's {field.name} is out of range or of the wrong kind; see docs/plotters.md"
                )
        if self.language == "gcode" and not (self.pen_up and self.pen_down):
            raise OptionError("a G-code profile must say how to move the pen; add pen_up and pen_down")

    @classmethod
    def load(cls, profile: "PathLike | Plotter") -> "Plotter":
        """A built-in profile by its name, or a TOML file. A `Plotter` is returned as it is."""
        if isinstance(profile, Plotter):
            return profile
        choices = f"give a .toml file or one of {', '.join(PROFILES)}"
        if not isinstance(profile, str | os.PathLike):
            raise OptionError(f"a plotter cannot be given as {type(profile).__name__}; {choices}")
        path = PROFILES.get(str(profile).lower(), Path(profile))
        with naming(profile):
            is_file = path.is_file()
        if not is_file:
            raise OptionError(f"there is no plotter “{profile}”; {choices}")
        text = load_text(path)
        with naming(profile):
            try:
                values = {key.lower(): value for key, value in tomllib.loads(text).items()}
                values |= {key: tuple(value) for key, value in values.items() if isinstance(value, list)}
                values["language"] = str(values.get("language")).lower()
                return cls(**values)
            except OptionError as error:
                raise FileError(str(error)) from error
            except (ValueError, TypeError, RecursionError) as error:
                cause = str(error).rpartition("() ")[2]
                raise FileError(f"it is no plotter profile ({cause}); see docs/plotters.md") from error

    def seconds(self, page: Page) -> float:
        """About how long `page` takes to plot, from the origin and back to it."""
        ink = self._on_bed(page)
        motion = timing.Motion(self.drawing_speed, self.travel_speed, self.acceleration, self.junction_deviation)
        if self.lift_seconds is not None:
            lift = self.lift_seconds
        elif self.language == "gcode":
            lift = motion.lift_seconds(self.pen_down, self.pen_up)
        else:
            lift = _USUAL_LIFT
        return motion.drawing_seconds(ink) + motion.travel_seconds(ink) + len(ink) * lift

    def encode(self, page: Page) -> bytes:
        """The strokes in their own order and direction. Writing that would leave the bed is refused."""
        ink = self._on_bed(page)
        self._refuse_overrun(ink)
        if self.language == "gcode":
            return languages.gcode(ink, self.start, self.pen_down, self.pen_up, self.end, self.drawing_speed)
        if self.language == "hpgl":
            return languages.hpgl(ink, self.start, self.pen_up, self.end, self.units)
        return self._axidraw_svg(page, ink)

    def _turns(self, page: Page) -> bool:
        """Whether the page is laid with its top to the left: it is too large upright, and lies across the bed."""
        bed_width, bed_height = self.bed
        fits = page.width <= bed_width and page.height <= bed_height
        lies_across = (page.width - page.height) * (bed_width - bed_height) < 0
        return lies_across and not fits

    def _on_bed(self, page: Page) -> Ink:
        """The page's ink in the machine's coordinates: y runs downward in SVG, and upward in the other languages."""
        ink = _with_visible_dots(page.ink)
        x, y = ink.points.T
        height = page.height
        if self._turns(page):
            x, y, height = y, page.width - x, page.width
        if self.language != "svg":
            y = height - y
        return ink.at(np.c_[x, y] + self.paper_corner)

    def _axidraw_svg(self, page: Page, on_bed: Ink) -> bytes:
        """An SVG from which AxiDraw's software draws `on_bed`.

        That software turns every document that is taller than wide, with its top to the left, and then clips the
        strokes to the document. Where that is just what is wanted, the document is the page. Any other document is
        made at least as wide as it is tall, so that it is drawn as it stands.
        """
        turned = self._turns(page)
        paper = np.array([page.height, page.width] if turned else [page.width, page.height])
        reach = on_bed.points.max(axis=0, initial=0)
        if turned and page.height > page.width and not any(self.paper_corner) and (reach <= paper).all():
            return languages.svg(page, _with_visible_dots(page.ink), page.width, page.height)
        width, height = np.maximum(paper + self.paper_corner, reach)
        return languages.svg(page, on_bed, max(width, height), height)

    def _refuse_overrun(self, on_bed: Ink) -> None:
        overrun = np.maximum(-on_bed.points, on_bed.points - self.bed).max(initial=0)
        if overrun > 0:
            width, height = self.bed
            raise OptionError(
                f"the writing would leave the bed of {width:g} x {height:g} mm by {max(overrun, 0.1):.1f} mm; "
                "use smaller paper, a wider margin or a larger plotter's profile"
            )


def _with_visible_dots(ink: Ink) -> Ink:
    """Each stroke that is too short to plot becomes a tiny dash."""
    return Ink.of(
        stroke if np.ptp(stroke, axis=0).max() >= _DOT / 2 else [stroke[0], stroke[0] + [_DOT, 0]]
        for stroke in ink.strokes
    )


def _is_valid(key: str, value: object) -> bool:
    """Whether a profile's `key` may have `value`."""
    if key in ("language", "start", "pen_up", "pen_down", "end"):
        return isinstance(value, str) and value.isascii()
    if key in ("bed", "paper_corner"):
        least = 1e-3 if key == "bed" else -1e6
        return isinstance(value, tuple | list) and len(value) == 2 and all(_is_number(part, least) for part in value)
    if key == "lift_seconds":
        return value is None or _is_number(value, 0)
    return _is_number(value, 1e-3)


def _is_number(value: object, least: float) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and least <= value < 1e6
