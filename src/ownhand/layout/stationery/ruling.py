"""Paper whose rules are fixed, so that the writing must suit them: a notebook's, or those found in a background.

The text is laid out on straight, evenly spaced rules. For a background it is then bent onto the real ones.
Lengths are in millimetres.
"""

import io
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ownhand.errors import OptionError
from ownhand.ink import Array, Ink
from ownhand.ink.page import Page
from ownhand.layout.page_setup import EDGE, PageSetup

if TYPE_CHECKING:
    from ownhand.formats.pictures.background import Background


class Notebook(NamedTuple):
    pitch: float
    pattern: str  # "lines" with a margin line, "squares" or "dots"


NOTEBOOKS = {
    "narrow": Notebook(25.4 / 4, "lines"),
    "college": Notebook(25.4 * 9 / 32, "lines"),
    "wide": Notebook(25.4 * 11 / 32, "lines"),
    "squares": Notebook(5, "squares"),
    "dots": Notebook(5, "dots"),
}
_MARGIN_LINE = 1.25 * 25.4  # from the left edge, as on filler paper; the first rule is as far from the top
_MOST_MARGIN_SHARE = 0.15  # of the paper's width, on smaller paper
_FAR_MARGIN_SHARE = 0.4  # of that margin, which is left on the right and at the foot
_INDENT = 0.25  # pitches from a margin line, or the start of the rules, to the writing
_END_ROOM = 0.5  # pitches before the end of found rules, which may be the edge of the paper
_LEAST_GRID_SPACING = 6.0  # on a finer grid, people write on every second line
_LEAST_SPACING = 3.5  # the same for plain rules, which seem closer than they are in a photo that shows the desk too
_X_HEIGHTS_IN_SPACING = 3.2  # at least
_USUAL_REACH = 0.85  # of a hand's long loops, which must fit between two rules; the longest may interlock
_HEADROOM = 0.8  # pitches of picture that a rule needs above it, for the writing
_FOOTROOM = 0.35  # and below it
_ROUNDING = 1e-3


@dataclass(frozen=True, eq=False)
class Ruling:
    """`count` rules, `pitch` apart from y = `first`, with room to write from x = `left` to `right`.

    People write on every `step`th rule. For a background, `found` has each page's real rules (rules, n, 2).
    """

    left: float
    right: float
    first: float
    pitch: float
    count: int
    step: int = 1
    notebook: Notebook | None = None
    found: tuple[Array, ...] = ()

    @classmethod
    def of_notebook(cls, name: str, width: float, height: float, margin: float | None) -> "Ruling":
        notebook = NOTEBOOKS[name]
        is_lined = notebook.pattern == "lines"
        if margin is None:
            left = min(_MARGIN_LINE, _MOST_MARGIN_SHARE * width)
            far_margin = _FAR_MARGIN_SHARE * left
            left = left if is_lined else far_margin
        else:
            left = far_margin = margin
        if not is_lined:
            left = notebook.pitch * math.ceil(left / notebook.pitch)
        count = int((height - far_margin - left) // notebook.pitch) + 1
        step = 1 if is_lined else math.ceil(_LEAST_GRID_SPACING / notebook.pitch)
        return cls(left, width - far_margin, left, notebook.pitch, count, step, notebook)

    @classmethod
    def of_backgrounds(cls, backgrounds: "Sequence[Background]") -> "Ruling | None":
        """None unless every page has rules. The text is laid out for the page that has the fewest."""
        from PIL import Image

        from ownhand.vision.rules import rules_in

        found = []
        is_grid = False
        for background in backgrounds:
            image = Image.open(io.BytesIO(background.jpeg)).convert("RGB")
            rules = rules_in(np.asarray(image))
            if rules is None:
                return None
            size = np.array([background.width, background.height])
            found.append(_inside(rules.points * size / image.size, size))
            if min(found[-1].shape[:2]) < 2:
                return None
            is_grid |= rules.is_grid
        points = found[0]
        pitch = _pitch_of(points)
        length = float(np.linalg.norm(np.diff(points, axis=1), axis=2).sum(1).mean())
        left, first = points[0, 0].clip(0).tolist()
        left = max(min(left, backgrounds[0].width - length), 0)  # a sloping rule is longer than it is wide
        step = math.ceil((_LEAST_GRID_SPACING if is_grid else _LEAST_SPACING) / pitch)
        return cls(left, left + length, first, pitch, min(map(len, found)), step, found=tuple(found))

    def suited(self, setup: PageSetup) -> PageSetup:
        """`setup` with a size that fits between the rules, and with bounds that put every baseline on one."""
        options = setup.options
        x_heights_needed = max(_X_HEIGHTS_IN_SPACING, _USUAL_REACH * sum(setup.reach))
        step = self.step
        if options.line_spacing:
            step = max(round(options.line_spacing / self.pitch), 1)
        elif options.size:
            step = max(round(options.size * x_heights_needed / self.pitch), 1)
        spacing = step * self.pitch
        largest = spacing / x_heights_needed
        knows_its_size = self.notebook is not None  # a photo's millimetres are only a guess
        setup = setup.at_size(options.size or (min(setup.x_height, largest) if knows_its_size else largest))

        above, below = (setup.x_height * reach for reach in setup.reach)
        left, right = self.left + _INDENT * self.pitch, self.right - (_END_ROOM * self.pitch if self.found else 0)
        top, bottom = 0.0, setup.height
        if options.box:
            left, right = max(left, setup.left), min(right, setup.right)
            top, bottom = setup.top, setup.bottom
        baselines = self.first + self.pitch * np.arange(self.count)
        baselines = baselines[(baselines - above - EDGE >= top) & (baselines + below <= bottom)]
        if not len(baselines):
            raise OptionError("no rule has room for a line; use a smaller size or margin, or a larger paper or box")
        return replace(
            setup,
            left=left,
            right=right,
            top=float(baselines[0]) - above - EDGE,
            bottom=float(baselines[-1]) + below + _ROUNDING,
            options=replace(setup.options, line_spacing=spacing),
        )

    def applied(self, page: Page, number: int) -> Page:
        """A page that was laid out by `suited`, with its rules printed or else bent onto those of its background."""
        if self.notebook:
            return self._printed(page, self.notebook.pattern)
        rules = self.found[min(number, len(self.found) - 1)]
        middle = (self.left + self.right) / 2
        lines = []
        for line in page.lines:
            words = tuple(replace(word, ink=word.ink.at(self._bent(word.ink.points, rules))) for word in line.words)
            baseline = self._bent(np.array([[middle, line.baseline]]), rules)[0, 1]
            lines.append(replace(line, words=words, baseline=float(baseline)))
        return replace(page, lines=tuple(lines))

    def _bent(self, points: Array, rules: Array) -> Array:
        """Bilinear interpolation among the real rules' points, which runs on straight beyond them."""
        along = (points[:, 0] - self.left) / (self.right - self.left) * (rules.shape[1] - 1)
        down = (points[:, 1] - self.first) / self.pitch
        column = np.clip(np.floor(along), 0, rules.shape[1] - 2).astype(int)
        row = np.clip(np.floor(down), 0, len(rules) - 2).astype(int)
        across_share, down_share = (along - column)[:, None], (down - row)[:, None]
        upper, lower = (
            (1 - across_share) * rules[rule, column] + across_share * rules[rule, column + 1] for rule in (row, row + 1)
        )
        return (1 - down_share) * upper + down_share * lower

    def _printed(self, page: Page, pattern: str) -> Page:
        if pattern == "lines":
            heights = self.first + self.pitch * np.arange(self.count)
            rules = Ink.of([(0, y), (page.width, y)] for y in heights)
            return replace(page, rules=rules, margin_line=self.left)
        xs, ys = (np.arange(self.pitch, side, self.pitch) for side in (page.width, page.height))
        if pattern == "dots":
            dots = np.stack(np.meshgrid(xs, ys), 2).reshape(-1, 2).astype(np.float32)
            return replace(page, rules=Ink(dots, np.arange(len(dots)) + 1))
        across = [[(0, y), (page.width, y)] for y in ys]
        down = [[(x, 0), (x, page.height)] for x in xs]
        return replace(page, rules=Ink.of(across + down))


def _pitch_of(rules: Array) -> float:
    return float(np.linalg.norm(np.diff(rules, axis=0), axis=2).mean())


def _inside(rules: Array, size: Array) -> Array:
    """The part of `rules` (rules, n, 2) whose writing would stay in a picture of that `size`."""
    width, height = size
    pitch = _pitch_of(rules)
    x = rules[..., 0]
    rules = rules[:, ((x > 0) & (x < width)).all(0)]
    y = rules[..., 1]
    return rules[((y > _HEADROOM * pitch) & (y < height - _FOOTROOM * pitch)).all(1)]
