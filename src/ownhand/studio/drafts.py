"""The words of a letter as they were written, saved with the letter.

A letter has a draft for each style that it was tried in. A draft is one attachment that lists its pieces by id, and
each piece is another, so a keystroke saves only the ink that it changed.
"""

import base64
import hashlib
import json
import secrets
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ownhand import Draft, Hand, Ink
from ownhand.engines.words import WrittenWord
from ownhand.ink.page import Word
from ownhand.layout.options import WriteOptions
from ownhand.layout.rows import Jitter, WrittenPiece
from ownhand.studio import documents

_INK_ARRAYS = ("points", "ends", "letters", "width", "tone")


class SavedDraft(Draft):
    """Call `open` before each `write`. What is written is then saved at once."""

    def __init__(self, letter: str) -> None:
        super().__init__()
        self._letter = letter
        self._style = ""
        self._ids: list[str] = []

    def open(self, hand: Hand, options: WriteOptions) -> None:
        """Takes up the words that were last written in this style, by this studio or another."""
        self._style = f"draft {_fingerprint(hand)} {options.engine} {options.neatness} {options.letter_spacing}"
        data = documents.attachment(self._letter, self._style)
        saved: dict[str, Any] = json.loads(data) if data else {"seed": self.seed, "texts": [], "ids": []}
        in_memory = dict(zip(self._ids, self._written))
        self.seed = saved["seed"]
        self._texts = saved["texts"]
        self._ids = saved["ids"]
        self._written = [in_memory.get(piece_id) or self._load(piece_id) for piece_id in self._ids]

    def ids_of(self, word: Word) -> list[str]:
        """The ids of the pieces of a word of the last document. They last until it is written again."""
        return [self._ids[number] for number in word.pieces]

    def forget_ids(self, piece_ids: list[str]) -> None:
        """Has these pieces written anew next time, wherever edits have moved them."""
        self._written = [None if one in piece_ids else piece for one, piece in zip(self._ids, self._written)]

    def rewrite(
        self, write: Callable[[list[str]], list[WrittenPiece]], settings: object, texts: list[str]
    ) -> list[WrittenPiece]:
        """As in `Draft`, but `settings` are not compared, because `open` has chosen the words by their style."""
        earlier = self._written  # keeps the pieces alive, so that no new one can take the address of an old one
        id_by_address = {id(piece): piece_id for piece, piece_id in zip(earlier, self._ids)}
        written = super().rewrite(write, None, texts)
        ids = [id_by_address.get(id(piece)) or secrets.token_hex(8) for piece in written]
        if ids != self._ids:
            old_ids = set(self._ids)
            fresh = {piece_id: _encoded(piece) for piece_id, piece in zip(ids, written) if piece_id not in old_ids}
            listing = json.dumps({"seed": self.seed, "texts": texts, "ids": ids}).encode()
            self._ids = ids
            documents.attach(self._letter, {**fresh, self._style: listing}, remove=old_ids.difference(ids))
        return written

    def _load(self, piece_id: str) -> WrittenPiece | None:
        data = documents.attachment(self._letter, piece_id)
        return _decoded(data) if data else None


@lru_cache(16)
def _fingerprint(hand: Hand) -> str:
    """It changes when the hand is taught or corrected, but not when it is renamed."""
    if not hand.samples:
        return hand.name
    digest = hashlib.sha256()
    for line in hand.samples:
        digest.update(ascii((line.key, line.text, line.dropped)).encode())
        digest.update(np.asarray(line.ink.letters).tobytes())
    return digest.hexdigest()[:16]


def _encoded(piece: WrittenPiece) -> bytes:
    word = piece.word
    arrays = {}
    for name in _INK_ARRAYS:
        array = getattr(word.ink, name)
        if array is not None:
            arrays[name] = [array.dtype.str, array.shape, base64.b64encode(array.tobytes()).decode()]
    saved = {"ink": arrays, "width": word.width, "sources": word.sources, "jitter": piece.jitter}
    return json.dumps(saved, default=float).encode()


def _decoded(data: bytes) -> WrittenPiece:
    saved = json.loads(data)
    arrays = {
        name: np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
        for name, (dtype, shape, content) in saved["ink"].items()
    }
    return WrittenPiece(WrittenWord(Ink(**arrays), saved["width"], saved["sources"]), Jitter(*saved["jitter"]))
