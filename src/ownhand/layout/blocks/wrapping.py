"""Wrapping a paragraph's pieces into rows. Lengths are in millimetres."""

import unicodedata
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ownhand.ink import Ink
from ownhand.layout.blocks.drawing import HYPHEN_ROOM, hyphen
from ownhand.layout.rows import PlacedPiece, SizedPiece

_UNSEEN_SHRINK = 0.85  # a formula is written this much smaller before it is broken
_LEAST_SHRINK = 0.6  # a number is broken, and a formula refused, only if it is too long even at this share of its size
_ROUNDING = 0.9999  # keeps what was shrunk to the width of a row from being a hair too wide
_LEAST_LETTERS = 2  # on either side of a hyphen
_SYLLABLE_REACH = 3  # letters that a row may give up in order to end with a syllable
_VOWELS = "aeiouyæøœ"
_ONSETS = "bl br ch ck cl cr dr fl fr gh gl gr ph pl pr qu sh th tr wh".split()  # pairs that a hyphen does not part


def width_of(pieces: list[SizedPiece]) -> float:
    """How far the ink of `pieces` reaches when they stand in one row, from the start of the first."""
    right = 0.0
    x = -pieces[0].gap
    for sized in pieces:
        right = max(right, x + sized.gap + sized.right)
        x += sized.gap + sized.width
    return right


def unbreakable_runs(pieces: list[SizedPiece]) -> list[list[SizedPiece]]:
    """The pieces in runs, each of which starts where a line may."""
    runs: list[list[SizedPiece]] = []
    for sized in pieces:
        if sized.piece.may_start_line or not runs:
            runs.append([])
        runs[-1].append(sized)
    return runs


def wrapped(pieces: list[SizedPiece], room: float, x_height: float) -> Iterator[list[PlacedPiece]]:
    """Rows no wider than `room`, filled greedily. A word that fits no row is broken between letters."""
    if any(sized.piece.stays_whole for sized in pieces):
        pieces = [sized for run in unbreakable_runs(pieces) for sized in _fitted(run, room)]
    row: list[PlacedPiece] = []
    is_indented = pieces[0].piece.spaces > 0
    x = min(pieces[0].gap, room / 2) if is_indented else 0.0
    waiting = pieces[::-1]  # a stack, with the next piece on top
    while waiting:
        sized = waiting[-1]
        left = x + sized.gap if row else x
        is_indivisible = sized.piece.style.maths or len(sized.piece.text) == 1
        if left + sized.right <= room or (is_indivisible and not row and not left):
            row.append(PlacedPiece(left, waiting.pop()))
            x = left + sized.width
            continue
        _back_up_to_break(row, waiting)
        following = waiting[-1].piece
        ends_between_pieces = is_indivisible or (bool(row) and (following.may_start_line or following.spaces > 0))
        halves = None if ends_between_pieces else _broken(sized, room - left, x_height, forced=not left)
        if halves:
            row.append(PlacedPiece(left, halves[0]))
            waiting[-1] = halves[1]
        if row:
            yield row
        row = []
        x = 0.0
    if row:
        yield row


def _fitted(run: list[SizedPiece], room: float) -> list[SizedPiece]:
    """A number or a formula that is too long for a row is written smaller. A formula may also break after a sign."""
    share = _ROUNDING * room / max(width_of(run), room * _ROUNDING) if np.isfinite(room) else 1.0
    if share >= 1 or not any(sized.piece.stays_whole for sized in run):
        return run
    if share < _UNSEEN_SHRINK and not all(sized.piece.text for sized in run[1:]):
        parts = unbreakable_runs([sized if sized.piece.text else _starting_line(sized) for sized in run])
        return [sized for part in parts for sized in _fitted(part, room)]
    return run if share < _LEAST_SHRINK else [sized.scaled(share) for sized in run]


def _starting_line(sized: SizedPiece) -> SizedPiece:
    return replace(sized, piece=sized.piece._replace(may_start_line=True))


def _back_up_to_break(row: list[PlacedPiece], waiting: list[SizedPiece]) -> None:
    """Moves pieces from the end of `row` back onto `waiting`, until the next may start a line, if any in it may."""
    if not any(sized.piece.may_start_line for _, sized in row[1:]):
        return
    while not waiting[-1].piece.may_start_line:
        waiting.append(row.pop().sized)


def _broken(sized: SizedPiece, room: float, x_height: float, forced: bool) -> tuple[SizedPiece, SizedPiece] | None:
    """As many letters as fit `room`, and the rest. A word gets a hyphen, which would falsify an address or a code.

    If not one letter fits, the result is None, unless the break is `forced`.
    """
    piece = sized.piece
    letters = np.asarray(sized.ink.letters)
    hyphen_room = HYPHEN_ROOM * x_height if piece.takes_hyphen else 0.0
    overflowing = letters[sized.ink.points[:, 0] > room - hyphen_room]
    fitting = min(int(overflowing.min(initial=len(piece.text))), len(piece.text) - 1)
    if not fitting and not forced:
        return None
    cut = _place_to_cut(piece.text, fitting, piece.takes_hyphen)

    head_text = piece.text[:cut]
    head_ink = sized.ink.only(letters < cut)
    if piece.takes_hyphen and piece.text[cut - 1 : cut + 1].isalpha():
        dash = hyphen(float(head_ink.points[:, 0].max()), x_height)
        head_ink = Ink.chain([head_ink, replace(dash, letters=np.full(len(dash.points), cut, letters.dtype))])
        head_text += "-"
    head_right = float(head_ink.points[:, 0].max())
    head = replace(sized, piece=piece._replace(text=head_text), ink=head_ink, width=head_right, right=head_right)

    rest_ink = sized.ink.only(letters >= cut)
    shift = float(rest_ink.points[:, 0].min())
    rest_points = rest_ink.points - np.array([shift, 0], np.float32)
    rest_ink = replace(rest_ink, points=rest_points, letters=np.asarray(rest_ink.letters) - cut)
    rest_piece = piece._replace(text=piece.text[cut:], spaces=0, may_start_line=False)
    return head, SizedPiece(rest_piece, rest_ink, sized.width - shift, 0, sized.right - shift, sized.numbers)


def _place_to_cut(text: str, fitting: int, is_word: bool) -> int:
    """The most letters, up to `fitting`, after which a syllable starts, or failing that no punctuation."""
    places = range(fitting, 0, -1)
    syllables = [place for place in places[: _SYLLABLE_REACH + 1] if is_word and _starts_syllable(text, place)]
    return next(iter(syllables or [place for place in places if text[place].isalnum()]), max(fitting, 1))


def _starts_syllable(word: str, place: int) -> bool:
    """In most languages with Latin letters, the consonant before a vowel starts a syllable.

    Dictionaries of hyphenation would do better, but they need the text's language, and some are under the GPL.
    """
    bare = "".join(unicodedata.normalize("NFD", char)[0].lower()[0] for char in word)
    head, rest = bare[:place], bare[place:]
    if min(sum(map(str.isalpha, part)) for part in (head, rest)) < _LEAST_LETTERS or head[-1] + rest[0] in _ONSETS:
        return False
    onset = 2 if rest[:2] in _ONSETS else 1
    has_vowel_after = len(rest) > onset and rest[onset] in _VOWELS
    return rest[0].isalpha() and rest[0] not in _VOWELS and has_vowel_after and not set(head).isdisjoint(_VOWELS)
