"""Measuring and moving writing that is already on a page. Lengths are in millimetres."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ownhand.ink import Array
from ownhand.ink.drawing import WIDEST
from ownhand.ink.page import Line, Page
from ownhand.ink.pens import EVEN_TIP, Pen


def ink_bounds(page: Page) -> tuple[Array, Array]:
    """The top left and bottom right corners of the marks on a page that has some."""
    words = [word for line in page.lines for word in line.words]
    points = np.concatenate([word.ink.points for word in words])
    radii = [_greatest_radius(word.pen or page.pen) for word in words]
    reach = np.repeat(radii, [len(word.ink.points) for word in words])[:, None]
    return (points - reach).min(axis=0), (points + reach).max(axis=0)


def _greatest_radius(pen: Pen) -> float:
    return pen.width / 2 if pen.tip == EVEN_TIP else WIDEST * pen.width / 2


def moved(page: Page, shift: ArrayLike, scale: ArrayLike = (1, 1)) -> Page:
    """`page` with its writing scaled about the origin and then shifted, each by an x and a y. Its rules stay."""
    shift, scale = np.asarray(shift), np.asarray(scale)
    lines = []
    for line in page.lines:
        words = tuple(replace(word, ink=word.ink.at(word.ink.points * scale + shift)) for word in line.words)
        lines.append(replace(line, words=words, baseline=float(line.baseline * scale[1] + shift[1])))
    return replace(page, lines=tuple(lines))


def placed(page: Page, corner: Array, size: Array, across: float | None, down: float | None) -> Page:
    """`page` with all its ink inside the box that has that top left `corner` and `size`.

    `across` and `down` are the shares of the spare room to leave before the writing. With None, it moves no further
    than it must. A loop can overhang a full row, so writing that is a little too large is squeezed.
    """
    if not page.lines:
        return page
    low, high = ink_bounds(page)
    scale = np.minimum(size / (high - low), 1)
    spare = size - scale * (high - low)
    before = np.clip(low - corner, 0, spare)
    for axis, share in enumerate([across, down]):
        if share is not None:
            before[axis] = share * spare[axis]
    return moved(page, corner + before - scale * low, scale)


def lines_for(target: Page, source: Page) -> tuple[Line, ...]:
    """The lines of `source`, such that they keep their pen when they are put on `target`."""
    if source.pen == target.pen:
        return source.lines
    return tuple(
        replace(line, words=tuple(replace(word, pen=word.pen or source.pen) for word in line.words))
        for line in source.lines
    )
