"""The page, the size and the pen that follow from the options and the hand. Lengths are in millimetres."""

from dataclasses import dataclass, replace

from ownhand.engines.model import HandModel
from ownhand.errors import OptionError
from ownhand.ink.pens import PENS, USUAL_X_HEIGHT, Pen, measured_pen
from ownhand.ink.pressure import PressureModel
from ownhand.layout.options import PLAIN_RULINGS, WriteOptions
from ownhand.layout.values import millimetres
from ownhand.letters.metrics import StyleMetrics

EDGE = 0.5  # mm of paper that stay clear even with no margin
_USUAL_MARGIN = 20  # mm
_MARGINS_ACROSS = 8  # on small paper, the margin is the shorter side divided by this
_BOX_TOLERANCE = 0.1  # mm by which a box may leave the page, since paper sizes are rounded
_PEN_GROWTH = 0.7  # a pen's width goes by this power of the size, since people choose finer pens than the ratio gives
_USUAL_NEATNESS = 0.5  # at which the habits are as they were measured; they fade from there to none at 1
_MOST_LOOSENESS = 1.25  # at a neatness of 0; a quarter is left at 1, since nobody writes without any scatter


@dataclass(frozen=True)
class PageSetup:
    """Where and how large to write.

    `left`, `top`, `right` and `bottom` bound the writing. `reach` is how many x-heights the hand's loops rise above
    the baseline and fall below it. `options` holds the choices that do not depend on the hand.
    """

    width: float
    height: float
    left: float
    top: float
    right: float
    bottom: float
    x_height: float
    reach: tuple[float, float]
    pen: Pen
    metrics: StyleMetrics
    options: WriteOptions

    @classmethod
    def of(cls, options: WriteOptions, model: HandModel, width: float, height: float) -> "PageSetup":
        """The setup for a hand's `model`, on a page of that `width` and `height`."""
        x_height = millimetres("size", options.size or model.metrics.x_height_mm, 0.5, 100)
        if options.line_spacing is not None:
            millimetres("line spacing", options.line_spacing, x_height, 1000)
        pen = _pen_of(options, x_height, model.metrics, model.pressure)
        bounds = _bounds(options, width, height)
        return cls(width, height, *bounds, x_height, model.spline.reach, pen, model.metrics, options)

    def at_size(self, x_height: float) -> "PageSetup":
        """The same setup for writing of another size. The pen and any chosen line spacing change along with it."""
        spacing = self.options.line_spacing and self.options.line_spacing * x_height / self.x_height
        options = replace(self.options, size=x_height, line_spacing=spacing)
        return replace(
            self, x_height=x_height, pen=_pen_of(options, x_height, self.metrics, self.pen.pressure), options=options
        )

    @property
    def habit_strength(self) -> float:
        """The factor on the writer's measured habits, of the page and of words."""
        return min((1 - self.options.neatness) / (1 - _USUAL_NEATNESS), 1)

    @property
    def looseness(self) -> float:
        """The factor on all random scatter."""
        return _MOST_LOOSENESS - self.options.neatness

    @property
    def is_ruled(self) -> bool:
        return self.options.ruling not in PLAIN_RULINGS

    @property
    def is_tidy(self) -> bool:
        """Whether it is a card, an envelope or a box, where people write with more care than on a page."""
        options = self.options
        return bool(options.fit or options.envelope or options.fold or options.impose or options.box)

    @property
    def follows_habits(self) -> bool:
        """Whether lines lie as the writer lays them on plain paper."""
        return not (self.is_ruled or self.is_tidy)


def margin_of(options: WriteOptions, width: float, height: float) -> float:
    """The chosen margin, or else the usual one for a page of that size."""
    if options.margin is not None:
        return options.margin
    return min(_USUAL_MARGIN, min(width, height) / _MARGINS_ACROSS)


def _bounds(options: WriteOptions, width: float, height: float) -> tuple[float, float, float, float]:
    """The left, top, right and bottom of the box, or else of the page inside its margin."""
    if options.box is None:
        margin = margin_of(options, width, height)
        return margin, margin, width - margin, height - margin
    left, top, box_width, box_height = options.box
    right, bottom = left + box_width, top + box_height
    if right > width + _BOX_TOLERANCE or bottom > height + _BOX_TOLERANCE:
        raise OptionError(f"the box leaves the page, which is {width:g} x {height:g} mm; move or shrink it")
    return left, top, right, bottom


def _pen_of(options: WriteOptions, x_height: float, metrics: StyleMetrics, pressure: PressureModel | None) -> Pen:
    """The chosen pen, or else the writer's own, or else a ballpoint, at a width that suits `x_height`."""
    if options.pen is None and metrics.pen:
        pen = measured_pen(metrics.pen.colour, metrics.pen.width * metrics.x_height_mm)
        suited_x_height = metrics.x_height_mm
    else:
        pen = PENS[options.pen or "ballpoint"]
        suited_x_height = USUAL_X_HEIGHT
    width = options.pen_width or pen.width * (x_height / suited_x_height) ** _PEN_GROWTH
    return Pen(options.color or pen.colour, width, pen.tip, pressure, x_height)
