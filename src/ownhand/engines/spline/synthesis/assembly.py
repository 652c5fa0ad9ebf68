"""Writing words (Wang et al., figure 5): choose forms, draw each from its Gaussian, set them in a row, join them."""

import numpy as np

from ownhand.engines.spline.forms.form import Form
from ownhand.engines.spline.forms.joins import ENTRY_CLASS, EXIT_CLASS, kind_of
from ownhand.engines.spline.model import SplineModel
from ownhand.engines.spline.synthesis.drawing import CLIMB, SNUG, drawn, lifted_advances, trimmed
from ownhand.engines.spline.synthesis.joining import deformed
from ownhand.engines.words import POINT_SPACING, WrittenWord, split_into_words
from ownhand.ink import Array, Ink, splines
from ownhand.ink.geometry import counting
from ownhand.scripts.text import first_letters


def assemble(
    model: SplineModel,
    words: list[tuple[list[Form], list[bool]]],
    rng: np.random.Generator,
    neatness: float,
    letter_spacing: float,
) -> list[WrittenWord]:
    """Words from their forms, each marked with whether it is joined to the one before."""
    forms = [form for own, _ in words for form in own]
    joined = np.array([join for _, own in words for join in own])
    lengths = np.array([len(own) for own, _ in words])
    firsts = first_letters(lengths)
    counts = np.array([len(form.flexibility) for form in forms])
    letter, starts = np.repeat(np.arange(len(forms)), counts), np.cumsum(counts) - counts
    points, sides, nudges = drawn(forms, letter, rng, neatness)
    tips = starts + [form.tip for form in forms]
    points = trimmed(points, forms, starts, ~joined, ~np.roll(joined, -1))
    advances = _advances(forms, joined, points[starts], points[tips], sides, nudges, letter_spacing)
    places = np.cumsum(advances)
    sides = (
        sides + [(form.contours[0].min(), form.contours[1].max()) for form in forms]
    ) / 2  # overhangs crowd a space
    places -= np.repeat(places[firsts] + sides[firsts, 0], lengths)
    points[:, 0] += places[letter]
    order, ends, meetings = _pen_order(forms, joined, starts)
    controls = Ink(points[order], ends)
    if len(meetings):
        kinds = np.array([kind_of(form.char) for form in forms])
        means = model.joins.means[EXIT_CLASS[np.roll(kinds, 1)[joined]], ENTRY_CLASS[kinds[joined]]]
        flexibility = np.concatenate([form.flexibility for form in forms])[order]
        controls = controls.at(deformed(controls, flexibility, meetings, means, model.joins.covariance))
    keep = np.ones(len(order), bool)
    keep[meetings] = False  # the two tips are now one point, in one stroke
    ends = np.cumsum(keep)[np.setdiff1d(ends - 1, meetings)]
    ink = splines.curves(Ink(controls.points[keep], ends, letter[order][keep]), POINT_SPACING)
    return [*map(WrittenWord, split_into_words(ink, lengths), (places + sides[:, 1])[firsts + lengths - 1].tolist())]


def _advances(
    forms: list[Form], joined: Array, heads: Array, tails: Array, sides: Array, nudges: Array, spacing: float
) -> Array:
    """How far right of the letter before it each letter stands. Joined letters meet tip to tip, with room to climb."""
    previous = np.roll(np.arange(len(forms)), 1)
    lifted = lifted_advances(forms, sides, previous, np.arange(len(forms)), nudges)
    across, down = (tails[previous] - heads).T
    widths = sides[:, 1] - sides[:, 0]
    extra = (spacing - 1) * (0.2 + (widths + widths[previous]) / 2)
    return np.where(joined, across + CLIMB * np.abs(down) - SNUG + nudges / 2, lifted) + extra


def _pen_order(forms: list[Form], joined: Array, starts: Array) -> tuple[Array, Array, Array]:
    """The points in writing order, with dots and bars put off until a lift; their strokes' ends; and the joins."""
    strokes: list[tuple[int, int]] = []
    waiting: list[tuple[int, int]] = []
    meetings = []
    for form, join, start in zip(forms, joined.tolist(), starts.tolist()):
        if join:
            meetings.append(len(strokes) - 1)
        else:
            strokes += waiting
            waiting = []
        ends = form.controls.ends.tolist()
        own = [(start + first, end - first) for first, end in zip([0, *ends], ends)]
        strokes += own[: form.exit + 1]
        waiting += own[form.exit + 1 :]
    firsts, counts = np.array(strokes + waiting).T
    all_ends = np.cumsum(counts)
    return np.repeat(firsts, counts) + counting(counts), all_ends, all_ends[np.array(meetings, int)] - 1
