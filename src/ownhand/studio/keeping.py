"""Changing the hands on the shelf. Each change reads the file afresh under a lock, so none undoes another."""

import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import ownhand
from ownhand import Hand
from ownhand.errors import OptionError, naming
from ownhand.font.face import LONGEST_NAME
from ownhand.formats.saving import is_hand
from ownhand.hand import store
from ownhand.hand.builtin import built_in
from ownhand.hand.locks import locked


def path_of(key: str) -> Path:
    """`key` is a file's stem, never a name, so that no name can reach outside the folder."""
    path = store.folder() / f"{key}.hand"
    if not re.fullmatch(r"[\w -]+", key) or not path.is_file():
        raise OptionError("that hand is no longer here; reload the page")
    return path


@lru_cache(16)
def _loaded(source: Path | str, version: object) -> Hand:
    return Hand.load(source) if isinstance(source, Path) else Hand(source, (), built_in(source))


def hand_of(key: str) -> Hand:
    if key in ownhand.built_in_hands():
        return _loaded(key, None)
    stat = (path := path_of(key)).stat()
    return _loaded(path, (stat.st_mtime_ns, stat.st_ino))


def _names_locked() -> AbstractContextManager[None]:
    """Held from choosing a free name until the hand is saved under it."""
    with naming(store.folder()):
        store.folder().mkdir(0o700, parents=True, exist_ok=True)
    return locked(store.folder())


def _free(name: str, its_file: Path) -> str:
    """`name`, numbered if another hand has it."""
    base = " ".join("".join(filter(str.isprintable, name)).split())[: LONGEST_NAME - 3].strip() or "My hand"
    names = {path: other.casefold() for path, other in store.names().items()}
    taken = set(ownhand.built_in_hands()) - {names.pop(its_file, "")} | set(names.values())
    candidates = (base if number == 1 else f"{base} {number}" for number in range(1, len(taken) + 2))
    return next(candidate for candidate in candidates if candidate.casefold() not in taken)


def add(hand: Hand) -> str:
    path = store.folder() / f"{secrets.token_hex(6)}.hand"
    with _names_locked():
        replace(hand, name=_free(hand.name, path)).save(path)
    return path.stem


def change(key: str, how: Callable[[Hand], Hand]) -> str:
    path = path_of(key)
    with ExitStack() as until_saved:

        def changed(hand: Hand) -> Hand:
            hand = how(hand)
            until_saved.enter_context(_names_locked())
            return replace(hand, name=_free(hand.name, path))

        Hand.change(path, changed)
    return key


def delete(key: str) -> None:
    """Sets the file aside, for `undelete`, until `empty_bin`."""
    path = path_of(key)
    with locked(path), naming("the hand"):
        path.replace(path.with_suffix(".deleted")).touch()


def undelete(key: str) -> None:
    for path in store.folder().glob("*.deleted"):
        if path.stem == key:
            path.replace(path.with_suffix(".hand"))
    change(key, lambda hand: hand)


def empty_bin(before: float) -> None:
    for path in store.folder().glob("*.deleted"):
        with suppress(FileNotFoundError):  # another tab got there first
            if path.stat().st_mtime < before and is_hand(path):
                path.unlink()
