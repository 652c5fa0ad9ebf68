"""The studio's saved hands. Each change reads the file afresh under a lock, so none undoes another."""

import re
import secrets
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any

import ownhand
from ownhand import Hand, ModelSet, models
from ownhand.errors import OptionError, naming
from ownhand.font.face import LONGEST_NAME
from ownhand.formats.saving import is_hand
from ownhand.hand import store
from ownhand.hand.builtin import built_in
from ownhand.hand.file import name_in
from ownhand.hand.locks import locked

BIN_SECONDS = 30 * 24 * 3600  # for which a deleted hand or document stays on the disk
_NUMBER_ROOM = 3  # characters kept free at the end of a name, for a space and two digits
_changing: dict[str, RLock] = defaultdict(RLock)  # by key; held while this process changes a hand


def path_of(key: str) -> Path:
    """`key` is a file's stem, never a name, so that no name can reach outside the folder."""
    path = store.folder() / f"{key}.hand"
    if not re.fullmatch(r"[\w -]+", key) or not path.is_file():
        raise OptionError("that hand is no longer here; reload the page")
    return path


@lru_cache(16)
def _loaded(source: Path | str, _version: object, _models: ModelSet) -> Hand:
    """A saved or built-in hand. It is loaded again when its file or the model set is another."""
    return Hand.load(source) if isinstance(source, Path) else Hand(source, (), built_in(source))


def hand_of(key: str) -> Hand:
    """The hand that the browser knows by `key`: a built-in hand's name, or a saved hand's file stem.

    If a correction is being saved, it waits for that.
    """
    if key in ownhand.built_in_hands():
        return _loaded(key, None, models.current())
    path = path_of(key)
    with _changing[key]:
        return _loaded(path, version_of(path), models.current())


def version_of(path: Path) -> str:
    """It changes whenever the hand is saved."""
    stat = path.stat()
    return f"{stat.st_mtime_ns}-{stat.st_ino}"


def _names_locked() -> AbstractContextManager[None]:
    """Held from choosing a free name until the hand is saved under it."""
    with naming(store.folder()):
        store.folder().mkdir(0o700, parents=True, exist_ok=True)
    return locked(store.folder())


def _unique_name(name: str, its_file: Path) -> str:
    """`name`, numbered if another hand has it."""
    printable = "".join(filter(str.isprintable, name))
    single_spaced = " ".join(printable.split())
    base = single_spaced[: LONGEST_NAME - _NUMBER_ROOM].strip() or "My hand"
    names = {path: other.casefold() for path, other in store.names().items()}
    present_name = names.pop(its_file, "")  # a hand may keep its name, even if a built-in hand has it too
    taken = (set(ownhand.built_in_hands()) - {present_name}) | set(names.values())
    candidates = (base if number == 1 else f"{base} {number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)


def add(hand: Hand) -> str:
    """Saves a new hand, and returns its key."""
    path = store.folder() / f"{secrets.token_hex(6)}.hand"
    with _names_locked():
        replace(hand, name=_unique_name(hand.name, path)).save(path)
    return path.stem


def change(key: str, how: Callable[[Hand], Hand]) -> str:
    """Replaces a saved hand by `how(hand)`, and returns its key."""
    path = path_of(key)
    with locked(path), _changing[key], ExitStack() as until_saved:

        def changed(hand: Hand) -> Hand:
            hand = how(hand)
            until_saved.enter_context(_names_locked())
            return replace(hand, name=_unique_name(hand.name, path))

        Hand.change(path, changed)
    return key


def delete(key: str) -> None:
    """Sets the file aside, for `undelete`, until `empty_bin`."""
    path = path_of(key)
    with locked(path), naming("the hand"):
        binned = path.replace(path.with_suffix(".deleted"))
        binned.touch()  # its time in the bin starts now


def binned() -> list[dict[str, Any]]:
    """The deleted hands, in the form of `documents.binned`."""
    return [
        {"id": path.stem, "kind": "hand", "title": name, "deleted": path.stat().st_mtime}
        for path in store.folder().glob("*.deleted")
        if (name := name_in(path)) is not None
    ]


def undelete(key: str) -> None:
    for path in store.folder().glob("*.deleted"):
        if path.stem == key:
            path.replace(path.with_suffix(".hand"))
    change(key, lambda hand: hand)  # numbers its name, if another hand took that meanwhile


def empty_bin(before: float) -> None:
    """Removes the hands that were deleted before that time, in seconds since the epoch."""
    for path in store.folder().glob("*.deleted"):
        with suppress(FileNotFoundError):  # another tab got there first
            if path.stat().st_mtime < before and is_hand(path):
                path.unlink()
