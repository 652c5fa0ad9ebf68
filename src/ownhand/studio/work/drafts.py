"""The words of a letter as they were written, saved with the letter.

A letter has a draft for each style that it was tried in. A draft is one attachment that lists its pieces by id, and
each piece is another, so a keystroke saves only the ink that it changed. A piece that is written again keeps its id,
and gains a *take*. The letter says which take it wants, so undoing that is an edit like any other.
"""

import base64
import json
import secrets
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ownhand import Draft, Hand, Ink
from ownhand.engines.words import WrittenWord
from ownhand.ink.page import Word
from ownhand.layout.draft import matching_runs
from ownhand.layout.rows import Jitter, WrittenPiece
from ownhand.mailing.digests import digest_of
from ownhand.studio import documents

_INK_ARRAYS = ("points", "ends", "letters", "width", "tone")
_SPARES = 300  # deleted pieces that are kept besides those of the last edit, so that Undo brings back the same ink


class _Saved(NamedTuple):
    """`letters` has the id of each character's sample, or None. `basis` is what `_Samples.basis_of` then gave."""

    piece: WrittenPiece
    letters: list[str | None]
    basis: str | None


class _Samples:
    """What a hand's letters are now, so that a correction rewrites only the words that it bears on."""

    def __init__(self, hand: Hand) -> None:
        self._hand = hand
        self._ids: dict[tuple[int, int], str] = {}
        self._points: dict[str, int] = {}  # of each letter that is not dropped; a moved cut changes it
        self._of_char: dict[str, bytes] = {}
        for number, line in enumerate(hand.samples):
            points = Counter(np.asarray(line.ink.letters).tolist())
            for index, letter_id in enumerate(line.letter_ids):
                self._ids[number, index] = letter_id
                if index not in line.dropped:
                    self._points[letter_id] = points[index]

    def letters_of(self, text: str, word: WrittenWord) -> list[str | None]:
        return [place and self._ids.get(place) for place in word.samples or [None] * len(text)]

    def basis_of(self, text: str, letters: list[str | None]) -> str:
        """A letter that was copied rests on its sample. Any other rests on all that the hand has of its character."""
        parts = [self._points.get(letter) if letter else self._all_of(char) for char, letter in zip(text, letters)]
        return digest_of(repr(parts)).hex()

    def _all_of(self, char: str) -> bytes:
        if char not in self._of_char:
            forms = self._hand.model.spline.forms_of(char)
            ids = sorted(self._ids.get((form.line, form.letter), "") for form in forms if form.own)
            self._of_char[char] = digest_of([ids, self._hand.picks.get(char)]) if self._ids else b""
        return self._of_char[char]


_samples_of = lru_cache(16)(_Samples)


class SavedDraft(Draft):
    """Call `open` before each `compose`. What is written is then saved at once."""

    def __init__(self, letter: str) -> None:
        super().__init__()
        self._letter = letter
        self._samples: _Samples | None = None
        self._in_memory: dict[str, _Saved] = {}

    def open(self, style: str, hand: Hand, takes: Mapping[str, str]) -> np.random.Generator:
        """Takes up the words that were last written in this style. `takes` names the wanted take of some pieces.

        Returns the generator to compose with. It is the same each time, so what lies outside the draft is too.
        """
        self._style = f"draft {style}"
        self._takes = takes
        if self._samples is not _samples_of(hand):
            self._samples = _samples_of(hand)
            self._in_memory = {}
        data = documents.attachment(self._letter, self._style)
        listing: dict[str, Any] = json.loads(data) if data else {}
        self.seed = listing.get("seed", int.from_bytes(digest_of([self._letter, style])[:7]))
        self._texts = listing.get("texts", [])
        self._ids: list[str] = listing.get("ids", [])
        self._spares: list[list[str]] = listing.get("spares", [])  # texts and ids, the last to be deleted first
        self._rng = np.random.default_rng(self.seed)
        return self._rng

    def ids_of(self, word: Word) -> list[str]:
        """The ids of the pieces of a word of the last document. They last as long as its text."""
        return [self._ids[number] for number in word.pieces]

    def letters_of(self, word: Word) -> list[str]:
        """The ids of the samples that a word of the last document was copied from."""
        pieces = (self._in_memory[self._name_of(piece_id)] for piece_id in self.ids_of(word))
        return [letter for saved in pieces for letter in saved.letters if letter]

    def rewrite(
        self, write: Callable[[list[str]], list[WrittenPiece]], settings: object, texts: list[str]
    ) -> list[WrittenPiece]:
        """As in `Draft`, but `settings` are not compared, because `open` has chosen the words by their style."""
        ids, spares, forgotten = self._ids_for(texts)
        names = [*map(self._name_of, ids)]
        kept = {name: saved for name, text in zip(names, texts) if (saved := self._load(name, text))}
        missing = {name: text for name, text in zip(names, texts) if name not in kept}
        fresh = dict(zip(missing, self._written_afresh(write, [*missing.values()])))
        if fresh or ids != self._ids:
            listing = json.dumps({"seed": self.seed, "texts": texts, "ids": ids, "spares": spares}).encode()
            encoded = {name: _encoded(saved) for name, saved in fresh.items()}
            documents.attach(self._letter, {**encoded, self._style: listing}, remove=forgotten)
        self._texts, self._ids, self._spares = texts, ids, spares
        self._in_memory = kept | fresh
        return [self._in_memory[name].piece for name in names]

    def _ids_for(self, texts: list[str]) -> tuple[list[str], list[list[str]], list[str]]:
        """The id of each of `texts`, the spare pieces that are left, and the ids of those that are too old to keep."""
        ids = [""] * len(texts)
        for old_start, new_start, count in matching_runs(self._texts, texts):
            ids[new_start : new_start + count] = self._ids[old_start : old_start + count]
        staying = set(ids)
        deleted = [[text, piece_id] for text, piece_id in zip(self._texts, self._ids) if piece_id not in staying]
        spare_ids: dict[str, list[str]] = {}
        for text, piece_id in reversed(deleted + self._spares):
            spare_ids.setdefault(text, []).append(piece_id)
        for index, text in enumerate(texts):
            if not ids[index]:
                ids[index] = spare_ids[text].pop() if spare_ids.get(text) else secrets.token_hex(8)
        used = set(ids)
        spares = [spare for spare in deleted + self._spares if spare[1] not in used]
        room = len(deleted) + _SPARES
        return ids, spares[:room], [piece_id for _, piece_id in spares[room:]]

    def _name_of(self, piece_id: str) -> str:
        return f"{piece_id} {self._takes[piece_id]}" if piece_id in self._takes else piece_id

    def _load(self, name: str, text: str) -> _Saved | None:
        """None if the piece was never written, or was made from letters that have been corrected since."""
        assert self._samples
        if name in self._in_memory:
            return self._in_memory[name]
        data = documents.attachment(self._letter, name)
        saved = _decoded(data) if data else None
        return saved if saved and saved.basis in (None, self._samples.basis_of(text, saved.letters)) else None

    def _written_afresh(self, write: Callable[[list[str]], list[WrittenPiece]], texts: list[str]) -> list[_Saved]:
        """`write` draws on the generator from `open`. It gets other numbers each time, and leaves no trace on it."""
        assert self._samples
        state = self._rng.bit_generator.state
        self._rng.bit_generator.state = np.random.default_rng().bit_generator.state
        pieces = write(texts)
        self._rng.bit_generator.state = state
        saved = []
        for text, piece in zip(texts, pieces):
            letters = self._samples.letters_of(text, piece.word)
            saved.append(_Saved(piece, letters, self._samples.basis_of(text, letters)))
        return saved


def _encoded(saved: _Saved) -> bytes:
    word = saved.piece.word
    arrays = {}
    for name in _INK_ARRAYS:
        array = getattr(word.ink, name)
        if array is not None:
            arrays[name] = [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
    fields = {"ink": arrays, "width": word.width, "jitter": saved.piece.jitter}
    return json.dumps(fields | {"letters": saved.letters, "basis": saved.basis}, default=float).encode()


def _decoded(data: bytes) -> _Saved:
    fields = json.loads(data)
    arrays = {
        name: np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
        for name, (dtype, shape, content) in fields["ink"].items()
    }
    piece = WrittenPiece(WrittenWord(Ink(**arrays), fields["width"]), Jitter(*fields["jitter"]))
    return _Saved(piece, fields.get("letters", []), fields.get("basis"))
