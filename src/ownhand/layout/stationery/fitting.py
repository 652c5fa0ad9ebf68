"""Shrinking a text until it fits its box. Lengths are in millimetres.

The words are written once. The search only measures them at each size, and they are drawn at the size that it finds.
"""

import math
from bisect import bisect_left
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ownhand.errors import OptionError, TextError
from ownhand.ink import Array
from ownhand.ink.page import Page
from ownhand.layout.blocks.drift import box_of
from ownhand.layout.blocks.written import WrittenText
from ownhand.layout.options import ALIGNMENTS, VERTICAL_ALIGNMENTS
from ownhand.layout.page_setup import PageSetup
from ownhand.layout.pages import Extent, extent_of, pages_of
from ownhand.layout.stationery.placing import ink_bounds, moved, placed

_SIZE_STEP = 0.97  # from one size to the next; a finer step cannot be seen
_CROWDING_STEPS = 8  # by which lines close up, to 78% of the room for loops; closer, loops cross the next line
_TIGHT_WORD_GAP = 1.4  # x-heights; only a writer whose spaces are wider has them narrowed
_LEAST_SPACE_SHARE = 0.8  # of the writer's own space; with less, their narrowest spaces are lost
# The share of the room for the longest loops that the search does without, since the first and last lines seldom have
# them. The ink that is really there has the last word.
_LOOP_ALLOWANCE = 0.2
_LEAST_CHARACTER_AREA = 0.5  # square x-heights; a quarter of what narrow letters take, so that no real text is refused


class Fitted(NamedTuple):
    """One page, or one for each part of a text with page breaks, and the x-height that it is written at."""

    pages: list[Page]
    x_height: float


def fitted(text: WrittenText, setup: PageSetup, seed: int, across: float | None = None) -> Fitted:
    """`text` inside the box of `setup`, at the largest size up to the setup's own at which no word is split.

    `across` is the share of the spare width to leave before the whole block. Without it, the rows stay as aligned.
    """
    steps = range(1 + _shrinking_steps(setup) + _CROWDING_STEPS if setup.options.fit else 1)

    may_narrow = text.unbroken and not setup.is_ruled

    def seems_to_fit(step: int, may_split: bool = False) -> bool:
        trial = _shrunk(setup, step, may_narrow)
        extent = extent_of(text, trial)
        return (may_split or not extent.splits_word) and max(_excess(extent, trial)) <= 0

    first = 0 if seems_to_fit(0) else bisect_left(steps, True, lo=1, key=seems_to_fit)
    if first == len(steps):  # perhaps a word is wider than the box at every size
        first = bisect_left(steps, True, hi=steps[-1], key=lambda step: seems_to_fit(step, may_split=True))

    for step in steps[first:]:
        trial = _shrunk(setup, step, may_narrow)
        in_true_box = replace(trial, right=setup.right, width=setup.width)
        pages, too_wide, too_high = _drawn(text, trial, seed)
        if pages:
            if across is None and trial.right > setup.right:  # the rows were aligned in the wider box
                across = ALIGNMENTS[setup.options.align]
            pages = [replace(page, width=setup.width, height=setup.height) for page in pages]
            return Fitted([aligned(page, in_true_box, across) for page in pages], trial.x_height)
    raise _refusal(in_true_box, too_wide, too_high)


def refuse_hopeless(character_count: int, setup: PageSetup) -> None:
    """Refuses a box of no size, or a text that is many times too long, before time is spent on writing it."""
    least_size = _least_size(setup)
    _, box_size = _corner_and_size(setup)
    if box_size.min() <= 0:
        raise OptionError("there is no room to write in; use a smaller margin, or a larger paper or box")
    most_characters = box_size.prod() / (_LEAST_CHARACTER_AREA * least_size**2)
    if character_count > most_characters:
        times = math.floor(character_count / most_characters) + 1
        raise TextError(f"the text does not fit: it needs at least {times} times the room; {_advice(setup)}")


def _corner_and_size(setup: PageSetup) -> tuple[Array, Array]:
    """Of the part of the page that may have ink."""
    corner, far_corner = box_of(setup)
    return corner, far_corner - corner


def _least_size(setup: PageSetup) -> float:
    return min(setup.options.min_size, setup.x_height) if setup.options.fit else setup.x_height


def _shrinking_steps(setup: PageSetup) -> int:
    """The steps from the setup's own size to the least."""
    return math.ceil(math.log(_least_size(setup) / setup.x_height, _SIZE_STEP))


def _shrunk(setup: PageSetup, step: int, may_narrow: bool) -> PageSetup:
    """`setup` after that many steps.

    Wide spaces narrow from the first step. Lines close up only once the letters are at their least, since small
    writing is easier to read than tangled writing. If the letters `may_narrow` then too, the box is widened, and the
    writing is later squeezed back into the true one.
    """
    smaller = setup.at_size(max(setup.x_height * _SIZE_STEP**step, _least_size(setup)))

    least_space = max(_TIGHT_WORD_GAP / max(setup.metrics.word_gap, _TIGHT_WORD_GAP), _LEAST_SPACE_SHARE)
    word_spacing = setup.options.word_spacing * max(_SIZE_STEP**step, least_space)
    options = replace(smaller.options, word_spacing=word_spacing)

    crowding = _SIZE_STEP ** max(step - _shrinking_steps(setup), 0)
    above, below = setup.reach
    reach = (crowding * above, crowding * below)
    widening = (setup.right - setup.left) * (1 / crowding - 1) if may_narrow else 0
    return replace(smaller, reach=reach, right=setup.right + widening, width=setup.width + widening, options=options)


def _excess(extent: Extent, setup: PageSetup) -> tuple[float, float]:
    """How much wider and higher than its box the measured text is. Either is negative where there is room to spare."""
    _, (width, height) = _corner_and_size(setup)
    allowance = 0 if setup.is_ruled else _LOOP_ALLOWANCE * sum(setup.reach) * setup.x_height
    return extent.width - width, extent.height - allowance - height


def _drawn(text: WrittenText, setup: PageSetup, seed: int) -> tuple[list[Page], float, float]:
    """The pages, or none if the text is too large, and how much too wide and too high it is."""
    extent = extent_of(text, setup)
    too_wide, too_high = _excess(extent, setup)
    if too_wide > 0 or (too_high > 0 and setup.is_ruled):
        return [], too_wide, too_high
    # Plain paper is lengthened, so that the text stays on one page and its real height can be seen.
    extra = 0 if setup.is_ruled else extent.height
    pages = pages_of(text, replace(setup, bottom=setup.bottom + extra, height=setup.height + extra), seed)
    bounds = [ink_bounds(page) for page in pages if page.lines]
    _, (_, box_height) = _corner_and_size(setup)
    too_high = max(high[1] - low[1] for low, high in bounds) - box_height
    return pages if too_high <= 0 else [], too_wide, too_high


def aligned(page: Page, setup: PageSetup, across: float | None = None) -> Page:
    """`page` with its writing inside the box, and as far down it as the options say. It keeps to any rules."""
    corner, size = _corner_and_size(setup)
    down = VERTICAL_ALIGNMENTS[setup.options.valign]
    if down and setup.is_ruled and page.lines:
        page = _down_the_rules(page, down, corner[1] + size[1])
    return placed(page, corner, size, across, down if down and not setup.is_ruled else None)


def _down_the_rules(page: Page, share: float, bottom: float) -> Page:
    """`page` with its writing lower by that `share` of the empty rules between it and `bottom`."""
    _, tops, _, bottoms = page.rules.boxes.T
    heights = np.unique(tops[tops == bottoms])
    if len(heights) < 2:
        return page
    pitch = heights[1] - heights[0]
    _, (_, ink_bottom) = ink_bounds(page)
    empty_rules = max((bottom - ink_bottom) // pitch, 0)
    return moved(page, (0, pitch * math.ceil(share * empty_rules)))


def _refusal(setup: PageSetup, too_wide: float, too_high: float) -> TextError:
    excesses = {"wide": too_wide, "high": too_high}
    amounts = " and ".join(f"{math.ceil(excess)} mm too {way}" for way, excess in excesses.items() if excess > 0)
    _, (width, height) = _corner_and_size(setup)
    return TextError(
        f"the text does not fit: at a size of {setup.x_height:.2g} mm it is {amounts} "
        f"for its {width:.0f} x {height:.0f} mm; {_advice(setup)}"
    )


def _advice(setup: PageSetup) -> str:
    option = "lower --min-size" if setup.options.fit else "use --fit"
    return f"shorten it, give it more room or {option}"
