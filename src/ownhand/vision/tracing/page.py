"""Tracing a page: the centre line of all its ink is found first, then shared out among the lines, then walked."""

from dataclasses import replace
from threading import Lock

import numpy as np

from ownhand.ink import Array, Ink
from ownhand.ink.geometry import core_height_of, resample, smooth
from ownhand.vision.strips import LinePath, strip_of
from ownhand.vision.tracing.blocks import CORES_IN_LINE, Window, blocks_of, guessed_core_height
from ownhand.vision.tracing.line import Tracing, tracing_of
from ownhand.vision.tracing.sharing import Pieces, shared_out
from ownhand.vision.tracing.skeleton import graph_of
from ownhand.vision.tracing.tracer import CORE_HEIGHT, Planes, full_contrast, planes_of
from ownhand.vision.tracing.walk import values_at, walk

_ON_THE_LINE = 0.33  # the least probability that counts as centre line; low, because a gap harms more than a spur
_SURELY_ON_THE_LINE = 0.5
_FINE = 2  # the centre line is thinned on a grid this much finer than the tracer's
_POINT_SPACING = 0.9  # of the tracer's pixels, between the points of a traced stroke
_SMOOTHING_PASSES = 3  # which take out the staircase that the grid leaves

_FEWEST_PIXELS = 50  # of centre line; so few do not tell the size of the writing
_SAMPLE_PIXELS = 200_000  # of a window, which hold some fifteen words: enough to tell their size
_LEAST_SAMPLE_WIDTH = 160  # pixels, about two words
_NEAR_ENOUGH = 0.85, 1.25  # of the tracer's size; writing outside this is scaled and traced again
_RESCALING_RANGE = 0.5, 2  # beyond this, the measurement is more likely wrong than the lines' height


class TracedPage:
    """The strokes of the lines along `line_paths` in a page of `darkness`.

    A block of lines is traced when one of them is first asked for, since reading alone needs no strokes.
    """

    def __init__(self, darkness: Array, line_paths: list[LinePath]) -> None:
        self.darkness = darkness
        self.line_paths = line_paths
        self._blocks: dict[range, Lock] = {}
        self._inks: dict[int, Ink] = {}
        self._dividing = Lock()

    def line(self, index: int) -> Tracing:
        return tracing_of(self.strokes(index), self.darkness, self.line_paths[index])

    def strokes(self, index: int) -> Ink:
        """Those of one line, in page pixels. Several threads may ask at once."""
        with self._dividing:
            self._blocks = self._blocks or {block: Lock() for block in blocks_of(self.line_paths)}
        block = next(block for block in self._blocks if index in block)
        with self._blocks[block]:
            if index not in self._inks:
                self._inks |= self._traced(block)
        return self._inks[index]

    def _traced(self, block: range) -> dict[int, Ink]:
        """The strokes of each line in `block`, in page pixels. The lines around it take their share too."""
        window, planes = _at_best_scale(self.darkness, self.line_paths[block.start : block.stop])
        graph = graph_of(planes.centre_line, _ON_THE_LINE, enlargement=_FINE)
        if not graph:
            return dict.fromkeys(block, Ink.of([]))
        pieces = Pieces.of(graph)
        places = pieces.middles
        votes = places + np.outer(values_at(planes.votes, places), [0, 1])

        in_view = [index for index, line_path in enumerate(self.line_paths) if _is_in_view(line_path, window)]
        rivals = [self.line_paths[index] for index in in_view]
        edges = dict(zip(in_view, shared_out(pieces, window.to_page(places), window.to_page(votes), rivals)))
        inks = {}
        for index in block:
            ink = Ink.of(walk(edges[index], planes.heading, planes.retraced))
            if len(ink):
                ink = smooth(resample(ink, _POINT_SPACING), _SMOOTHING_PASSES)
            inks[index] = ink.at(window.to_page(ink.points))
        return inks


def _is_in_view(line_path: LinePath, window: Window) -> bool:
    """Whether any of a line's ink may be."""
    points = window.from_page(line_path.middle)
    reach = line_path.height / window.pixel
    return bool((points.max(0) > -reach).all() and (points.min(0) < np.add(window.shape[::-1], reach)).all())


def _at_best_scale(darkness: Array, line_paths: list[LinePath]) -> tuple[Window, Planes]:
    """The tracer's view of a block. A first look, at a scale that is guessed from the lines, measures the writing."""
    cores = [strip_of(darkness, path, 1.2 * path.height / CORES_IN_LINE, round(CORE_HEIGHT)) for path in line_paths]

    def look(window: Window) -> Planes:
        return planes_of(full_contrast(window.picture_of(darkness), np.hstack(cores)))

    guess = guessed_core_height(line_paths)
    window = Window.around(line_paths, guess)
    sample = _sample_of(window, line_paths)
    planes = look(sample)
    votes = planes.votes[planes.centre_line > _SURELY_ON_THE_LINE]
    size = core_height_of(votes) / CORE_HEIGHT if len(votes) > _FEWEST_PIXELS else 1
    if not _NEAR_ENOUGH[0] < size < _NEAR_ENOUGH[1]:
        window = Window.around(line_paths, guess * float(np.clip(size, *_RESCALING_RANGE)))
    return window, planes if window is sample else look(window)


def _sample_of(window: Window, line_paths: list[LinePath]) -> Window:
    """An upright band of a large window, through the middle of its lines. A small window is its own sample."""
    height, width = window.shape
    columns = max(_SAMPLE_PIXELS // height, _LEAST_SAMPLE_WIDTH)
    if width < 2 * columns:
        return window
    middle = np.median(window.from_page(np.vstack([line_path.middle for line_path in line_paths]))[:, 0])
    left = np.clip(middle - columns / 2, 0, width - columns)
    return replace(window, origin=window.to_page(np.array([left, 0])), shape=(height, columns))
