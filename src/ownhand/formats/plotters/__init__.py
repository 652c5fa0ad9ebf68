"""Pen plotters: their profiles, which are TOML data, and a page placed on their bed."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ownhand.errors import FileError, OptionError, naming
from ownhand.formats.files import PathLike, load_text
from ownhand.formats.plotters import languages
from ownhand.ink import Ink
from ownhand.ink.page import Page

PROFILES = {path.stem: path for path in sorted(Path(__file__).parent.glob("*.toml"))}
USUAL = {"gcode": "grbl-servo", "hpgl": "hp7475a"}  # where a format is asked for with no profile
_DOT = 0.1  # millimetres that the pen moves to make a dot


@dataclass(frozen=True)
class Plotter:
    """Lengths are in millimetres, and speeds in millimetres a second. The strings are sent as they stand."""

    language: str
    bed: tuple[float, float]
    paper_corner: tuple[float, float] = (0, 0)
    units: float = 40
    drawing_speed: float = 35
    travel_speed: float = 80
    lift_seconds: float = 0.3
    start: str = ""
    pen_up: str = ""
    pen_down: str = ""
    end: str = ""

    @classmethod
    def load(cls, profile: PathLike) -> "Plotter":
        """A built-in profile by its name, or a TOML file."""
        path = Path(profile) if Path(profile).is_file() else PROFILES.get(str(profile).lower())
        if path is None:
            raise OptionError(f"there is no plotter “{profile}”; give a .toml file or one of {', '.join(PROFILES)}")
        text = load_text(path)
        with naming(profile):
            try:
                values = {key.lower(): value for key, value in tomllib.loads(text).items()}
                values["language"] = str(values.get("language")).lower()
                plotter = cls(**values)
            except (ValueError, TypeError) as error:
                cause = str(error).rpartition("() ")[2]
                raise FileError(f"it is no plotter profile ({cause}); see docs/plotters.md") from error
            if plotter.language not in ("svg", *USUAL):
                raise FileError("its language is not known; set it to gcode, hpgl or svg")
            if wrong := [key for key, value in values.items() if not _suits(key, value)]:
                raise FileError(f"its {wrong[0]} is out of range or of the wrong kind; see docs/plotters.md")
            if plotter.language == "gcode" and not (plotter.pen_up and plotter.pen_down):
                raise FileError("a G-code profile must say how to move the pen; add pen_up and pen_down")
        return plotter

    def seconds(self, page: Page) -> float:
        """About how long `page` takes to plot."""
        ink = page.ink
        travel = np.hypot(*(ink.points[ink.starts[1:]] - ink.points[ink.ends[:-1] - 1]).T).sum()
        return float(ink.steps.sum() / self.drawing_speed + travel / self.travel_speed + len(ink) * self.lift_seconds)

    def encode(self, page: Page) -> bytes:
        """The strokes in their own order and direction. A page that suits the bed only sideways is turned."""
        ink = Ink.of(s if np.ptp(s, axis=0).max() >= _DOT / 2 else [s[0], s[0] + [_DOT, 0]] for s in page.ink.strokes)
        x, y = ink.points.T
        sideways = (page.height > page.width) != (self.bed[1] > self.bed[0]) and (
            np.array([page.width, page.height]) > self.bed
        ).any()
        if self.language == "svg":  # the driver turns the page itself
            self._check(np.c_[y, x] if sideways else ink.points)
            return languages.svg(page, ink)
        ink = ink.at((np.c_[y, x] if sideways else np.c_[x, page.height - y]) + self.paper_corner)
        self._check(ink.points)
        if self.language == "gcode":
            strokes = languages.gcode(ink, self.pen_down, self.pen_up, self.drawing_speed)
        else:
            strokes = languages.hpgl(ink, self.units)
        return "\n".join([*filter(None, [self.start, self.pen_up, *strokes, self.end]), ""]).encode()

    def _check(self, points: np.ndarray) -> None:
        over = max(-points.min(), (points - self.bed).max())
        if over > 0:
            bed = f"{self.bed[0]:g} x {self.bed[1]:g} mm"
            raise OptionError(
                f"the writing would leave the bed of {bed} by {over:.1f} mm; use smaller paper or a wider margin"
            )


def _suits(key: str, value: object) -> bool:
    """Whether a profile's `key` may have `value`."""
    if key in ("language", "start", "pen_up", "pen_down", "end"):
        return isinstance(value, str) and value.isascii()
    numbers, pair = value if isinstance(value, list) else [value], key in ("bed", "paper_corner")
    least = {"paper_corner": -1e6, "lift_seconds": 0}.get(key, 1e-3)
    paired = len(numbers) == 2 if pair else numbers is not value
    return paired and all(isinstance(number, int | float) and least <= number < 1e6 for number in numbers)
