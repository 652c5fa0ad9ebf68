"""Learn a person's handwriting from one page, and write any text in it."""

from importlib import import_module
from typing import TYPE_CHECKING

from ownhand.errors import FileError, OptionError, OwnhandError, SampleError, TextError

if TYPE_CHECKING:
    from ownhand.api.learning import learn
    from ownhand.api.reading import Reading, read
    from ownhand.api.showing import built_in_hands, describe, specimen
    from ownhand.api.writing import write
    from ownhand.hand.hand import Hand
    from ownhand.ink import Ink
    from ownhand.layout.document import Document

# Imported on first use: `--help` needs none of these, and writing needs nothing that reads.
_HOMES = {
    "learn": "api.learning",
    "read": "api.reading",
    "Reading": "api.reading",
    "write": "api.writing",
    "built_in_hands": "api.showing",
    "describe": "api.showing",
    "specimen": "api.showing",
    "Hand": "hand.hand",
    "Ink": "ink",
    "Document": "layout.document",
}

__all__ = [
    "Document", "FileError", "Hand", "Ink", "OptionError", "OwnhandError", "Reading", "SampleError", "TextError",
    "built_in_hands", "describe", "learn", "read", "specimen", "write",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'ownhand' has no attribute {name!r}")
        return getattr(import_module(f"ownhand.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
