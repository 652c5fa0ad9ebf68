"""What it costs to use a form in a place. The engine and the font both choose forms by these costs.

A cost is a negative log-probability, and adds to the form's own. The numbers were chosen by trial.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ownhand.engines.spline.forms.form import HIGH_ENTRY, End, Form
from ownhand.engines.spline.forms.joins import ENTRY_CLASS, EXIT_CLASS, kind_of
from ownhand.ink import Array

_LOOSE_END = 2.6  # a stroke that led to a neighbour, left hanging inside a word
_LOOSE_EDGE = 1.2  # the same at the end of a word, where it passes for a flourish
_LOOSE_LEAD_IN = 1.3  # times that at the start of a word; one more if it comes from on high, as no lead-in does
_FLOURISH = 6.0  # for each x-height of a last letter's long tail, if it is used inside a word
_PLAIN_PERCENTILE = 25  # of the widths of a character's forms, which is taken to have no flourish
_FREE_WIDTH = 0.35  # x-heights beyond that, before a tail counts as a flourish
_NEW_JOIN = 0.8  # joining at an end where the sample lifted
_STEP_SIGMA = 0.22  # x-heights between the tips of a tail and a head
_ON_ITS_WAY = 0.6  # the share of that step that counts, if the pen is heading that way already
_TURN_SIGMA = 0.6  # radians between their headings
_OUT_OF_PLACE = 1.0  # a word's first or last letter used inside one, or the reverse
# A cut falls anywhere along a join, so a joined end fits best beside the letter that it was cut from.
_OTHER_NEIGHBOUR = 1.2
_OTHER_CLASS = 2.2  # more for one that is left or entered in another way
_LONGEST_BLOCK_CAPITAL = 1.25  # the path of a plain capital of the writer's, over that of the borrowed one
_BARRED = 100.0  # more than any other costs add up to
_PLACES_IN_LINE = 10_000  # more than any line has letters


@dataclass(frozen=True, eq=False)
class Tips:
    """The heads or the tails of some forms: each one's `End`, its y, and the pen's heading there in radians."""

    ends: Array
    heights: Array
    headings: Array

    @cached_property
    def were_joined(self) -> Array:
        return self.ends == End.JOINED


@dataclass(frozen=True, eq=False)
class Candidates:
    """The forms of one character, as arrays with a value for each form."""

    costs: Array
    heads: Tips
    tails: Tips
    right_sides: Array
    legibilities: Array
    places: Array
    """A number for the letter that each was cut from. Neighbours in a word have consecutive numbers."""
    were_first: Array
    were_last: Array
    are_own: Array
    previous_kinds: Array
    """The `kind_of` the letter that each one's head was cut from, or -1 if it was not."""
    next_kinds: Array
    """The same for its tail."""

    @classmethod
    def of(cls, forms: list[Form]) -> Candidates:
        head_spans = np.array([form.controls.points[[0, min(1, form.tip)]] for form in forms])
        tail_spans = np.array([form.controls.points[[max(form.tip - 1, 0), form.tip]] for form in forms])
        return cls(
            costs=np.array([form.cost for form in forms], float),
            heads=Tips(np.array([form.head for form in forms]), head_spans[:, 0, 1], _headings(head_spans)),
            tails=Tips(np.array([form.tail for form in forms]), tail_spans[:, 1, 1], _headings(tail_spans)),
            right_sides=np.array([form.sides[1] for form in forms]),
            legibilities=np.array([form.legibility for form in forms]),
            places=np.array([form.line * _PLACES_IN_LINE + form.letter for form in forms]),
            were_first=np.array([form.opens_word for form in forms]),
            were_last=np.array([form.closes_word for form in forms]),
            are_own=np.array([form.own for form in forms]),
            previous_kinds=np.array([_kind_at(form.head, form.follows) for form in forms]),
            next_kinds=np.array([_kind_at(form.tail, form.precedes) for form in forms]),
        )


def _kind_at(end: int, neighbour: str) -> int:
    return kind_of(neighbour) if neighbour and end == End.JOINED else -1


def _headings(spans: Array) -> Array:
    dx, dy = (spans[:, 1] - spans[:, 0]).T
    return np.arctan2(dy, dx)


def opening_costs(forms: Candidates) -> Array:
    """For each form, the cost of beginning a word with it."""
    loose_head = _LOOSE_EDGE * forms.heads.were_joined * (_LOOSE_LEAD_IN + (forms.heads.heights < HIGH_ENTRY))
    return loose_head + _OUT_OF_PLACE * ~forms.were_first


def closing_costs(forms: Candidates) -> Array:
    """For each form, the cost of ending a word with it."""
    return _LOOSE_EDGE * forms.tails.were_joined + _OUT_OF_PLACE * ~forms.were_last


def inner_costs(first: Candidates, second: Candidates) -> Array:
    """(first, second) The cost of setting each pair side by side inside a word, if either stood at a word's end."""
    return _OUT_OF_PLACE * (first.were_last[:, None].astype(float) + second.were_first)


def context_costs(first: Candidates, second: Candidates, first_char: str, second_char: str) -> Array:
    """(first, second) The cost of setting joined ends beside other letters than they were cut from."""

    def mismatches(kinds: Array, char: str, classes: Array) -> Array:
        kind = kind_of(char)
        costs = _OTHER_NEIGHBOUR * (kinds != kind) + _OTHER_CLASS * (classes[kinds] != classes[kind])
        return np.where(kinds < 0, _OTHER_NEIGHBOUR, costs)

    of_tails = mismatches(first.next_kinds, second_char, ENTRY_CLASS)
    return of_tails[:, None] + mismatches(second.previous_kinds, first_char, EXIT_CLASS)


def were_neighbours(first: Candidates, second: Candidates) -> Array:
    """(first, second) Whether the writer wrote each pair one after the other, in one word."""
    is_next = second.places == first.places[:, None] + 1
    return is_next & (first.are_own & ~first.were_last)[:, None] & second.are_own


def plain_costs(forms: Candidates, least_legibility: float) -> Array:
    """Each form's cost in a word that must be plain: the writer's legible ones will do, or else the bank's."""
    usable = forms.are_own & (forms.legibilities > least_legibility)
    if not usable.any():
        usable = ~forms.are_own if not forms.are_own.all() else forms.are_own
    return np.where(usable, forms.costs - forms.costs[usable].min(), _BARRED)


def in_block_capitals(candidates: Candidates, forms: list[Form]) -> Candidates:
    """A capital's `forms` for use among digits. One with a join or with cursive loops counts as illegible."""
    if candidates.are_own.all():
        return candidates
    path_lengths = np.array([form.ink.steps.sum() for form in forms])
    is_ornate = path_lengths > _LONGEST_BLOCK_CAPITAL * path_lengths[~candidates.are_own].min()
    is_unfit = is_ornate | candidates.tails.were_joined
    return replace(candidates, legibilities=np.where(is_unfit, 0, candidates.legibilities))


def width_costs(forms: Candidates) -> Array:
    """For each form, the cost of reaching further right than the plain forms of its character."""
    excess = forms.right_sides - np.percentile(forms.right_sides, _PLAIN_PERCENTILE) - _FREE_WIDTH
    return _FLOURISH * np.maximum(excess, 0)


def flourish_costs(forms: Candidates) -> Array:
    """For each form, the cost of having a letter follow it. A long tail that led nowhere belongs at a word's end."""
    return np.where(forms.tails.were_joined, 0, width_costs(forms))


def lift_costs(tails: Tips, heads: Tips) -> Array:
    """(tails, heads) The cost of lifting the pen between each pair. Two loose ends that miss each other are worst."""
    loose_ends = tails.were_joined[:, None].astype(float) + heads.were_joined
    return _LOOSE_END * loose_ends**2


def join_costs(tails: Tips, heads: Tips, closed_end: float = np.inf) -> Array:
    """(tails, heads) The cost of joining each pair. `closed_end` is added where one has no stroke to join by."""
    step = heads.heights - tails.heights[:, None]
    is_on_its_way = step * (tails.headings[:, None] + heads.headings) > 0
    step = np.where(is_on_its_way, _ON_ITS_WAY * step, step)
    turn = heads.headings - tails.headings[:, None]
    strain = ((step / _STEP_SIGMA) ** 2 + (turn / _TURN_SIGMA) ** 2) / 2
    new_ends = (~tails.were_joined[:, None]).astype(float) + ~heads.were_joined
    is_closed = (tails.ends[:, None] == End.CLOSED) | (heads.ends == End.CLOSED)
    return strain + _NEW_JOIN * new_ends + np.where(is_closed, closed_end, 0)
