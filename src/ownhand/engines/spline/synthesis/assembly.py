"""Writing words (Wang et al., figure 5): sample each chosen form, set the letters in a row, and join them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import ENTRY_CLASS, EXIT_CLASS, Joins, kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis.advances import advances_of
from ownhand.engines.spline.synthesis.choosing import ChosenWord
from ownhand.engines.spline.synthesis.joining import deform
from ownhand.engines.spline.synthesis.sampling import Shapes, sample_shapes, trim_loose_ends
from ownhand.engines.words import POINT_SPACING, WrittenWord, split_into_words
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import counting
from ownhand.scripts.text import first_letters

_HYPHEN_RISE = 0.3  # x-heights


class _PenOrder(NamedTuple):
    """The indices of the control points in writing order. `ends` and `meetings` count along that order."""

    points: Array
    ends: Array
    """Where each stroke ends."""
    meetings: Array
    """The tips of the tails that are joined to the next point."""


def assemble(
    model: SplineModel, words: list[ChosenWord], rng: np.random.Generator, neatness: float, letter_spacing: float
) -> list[WrittenWord]:
    """The ink of `words`. Their letters are worked on together, as one long row."""
    forms = [form for word in words for form in word.forms]
    joined = np.array([join for word in words for join in word.joined])
    lengths = np.array([len(word.forms) for word in words])

    shapes = sample_shapes(forms, rng, neatness)
    shapes = trim_loose_ends(shapes, forms, lifted_before=~joined, lifted_after=~np.roll(joined, -1))
    shapes.points[:, 1] -= _hyphen_rises(words)[shapes.letter_of_point]
    origins, widths = _set_in_words(forms, shapes, advances_of(forms, shapes, joined, letter_spacing), lengths)
    shapes.points[:, 0] += origins[shapes.letter_of_point]

    order = _pen_order(forms, joined, shapes.heads)
    controls = _with_their_marks(shapes, forms).taken(order.points, order.ends)
    if len(order.meetings):
        flexibility = np.concatenate([form.flexibility for form in forms])[order.points]
        means = _join_means(model.joins, forms, joined)
        controls = controls.at(deform(controls, flexibility, order.meetings, means, model.joins.covariance))
    controls = _merge_tips(controls, order)
    ink = splines.curves(controls, POINT_SPACING)
    return [
        WrittenWord(
            word_ink,
            width,
            sources=[form.legibility if form.own else None for form in word.forms],
            samples=[(form.line, form.letter) if form.own else None for form in word.forms],
        )
        for word, word_ink, width in zip(words, split_into_words(ink, lengths), widths.tolist())
    ]


def _hyphen_rises(words: list[ChosenWord]) -> Array:
    """How far each letter is raised. Among digits and capitals, a hyphen at its usual height looks like a stop."""
    rises = []
    for word in words:
        is_tall = not any(form.char.islower() for form in word.forms) and len(word.forms) > 1
        rises += [_HYPHEN_RISE if is_tall and form.char == "-" else 0 for form in word.forms]
    return np.array(rises)


def _with_their_marks(shapes: Shapes, forms: list[Form]) -> Ink:
    """The control points with their letters, and with the width and tone of any forms that have them."""
    if all(form.controls.width is None for form in forms):
        return Ink(shapes.points, np.array([len(shapes.points)]), shapes.letter_of_point)
    marked = Ink.chain([form.controls for form in forms])
    return replace(marked, points=shapes.points, letters=shapes.letter_of_point)


def _set_in_words(forms: list[Form], shapes: Shapes, advances: Array, lengths: Array) -> tuple[Array, Array]:
    """The x of each letter's origin, with each word starting at 0; and the width of each word."""
    ink_edges = [form.edges for form in forms]
    left, right = ((shapes.sides + ink_edges) / 2).T  # half of an overhang counts, since it crowds a space
    firsts = first_letters(lengths)
    lasts = firsts + lengths - 1
    origins = np.cumsum(advances)
    origins -= np.repeat(origins[firsts] + left[firsts], lengths)
    return origins, origins[lasts] + right[lasts]


def _pen_order(forms: list[Form], joined: Array, starts: Array) -> _PenOrder:
    """The order in which the pen draws the strokes. Dots and bars are put off until it next lifts."""
    strokes: list[tuple[int, int]] = []  # each one's first point, and its number of points
    delayed: list[tuple[int, int]] = []
    joined_strokes = []
    for form, is_joined, start in zip(forms, joined.tolist(), starts.tolist()):
        if is_joined:
            joined_strokes.append(len(strokes) - 1)
        else:
            strokes += delayed
            delayed = []
        ends = form.controls.ends.tolist()
        of_form = [(start + first, end - first) for first, end in zip([0, *ends], ends)]
        strokes += of_form[: form.exit + 1]
        delayed += of_form[form.exit + 1 :]
    firsts, counts = np.array(strokes + delayed).T
    stroke_ends = np.cumsum(counts)
    return _PenOrder(
        points=np.repeat(firsts, counts) + counting(counts),
        ends=stroke_ends,
        meetings=stroke_ends[np.array(joined_strokes, int)] - 1,
    )


def _join_means(joins: Joins, forms: list[Form], joined: Array) -> Array:
    """(joins, axis, step) The mean of each join's Gaussian."""
    kinds = np.array([kind_of(form.char) for form in forms])
    previous_kinds = np.roll(kinds, 1)
    return joins.means[EXIT_CLASS[previous_kinds[joined]], ENTRY_CLASS[kinds[joined]]]


def _merge_tips(controls: Ink, order: _PenOrder) -> Ink:
    """The control points with the two tips of each join made one point, in one stroke."""
    keep = np.ones(len(controls.points), bool)
    keep[order.meetings] = False
    last_points = np.setdiff1d(order.ends - 1, order.meetings)
    return controls.taken(np.flatnonzero(keep), np.cumsum(keep)[last_points])
