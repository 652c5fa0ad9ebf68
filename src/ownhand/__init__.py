"""Learn a person's handwriting from one page, and write any text in it."""

from importlib import import_module
from typing import TYPE_CHECKING

from ownhand.errors import FileError, OptionError, OwnhandError, SampleError, TextError

if TYPE_CHECKING:
    from ownhand.api.comparing import Likeness, compare
    from ownhand.api.correcting import drop_letter, drop_line, move_cut, retype
    from ownhand.api.editing import chart, drop_samples, kinds_of, pick_kind, samples_of
    from ownhand.api.fixing import Fixed, fix
    from ownhand.api.fonts import Font, make_font
    from ownhand.api.learning import learn
    from ownhand.api.merging import merge
    from ownhand.api.reading import Reading, read
    from ownhand.api.sheets import sheet
    from ownhand.api.showing import built_in_hands, describe, measure, saved_hands, specimen
    from ownhand.api.writing import write
    from ownhand.evaluation.overall import evaluate
    from ownhand.formats.plotters import Plotter
    from ownhand.hand.hand import Hand
    from ownhand.ink import Ink
    from ownhand.layout.document import Document
    from ownhand.layout.draft import Draft
    from ownhand.layout.options import Saving
    from ownhand.models import ModelSet, use_models

# Imported on first use: `--help` needs none of these, and writing needs nothing that reads.
_HOMES = {
    "make_font": "api.fonts",
    "Font": "api.fonts",
    "learn": "api.learning",
    "merge": "api.merging",
    "fix": "api.fixing",
    "Fixed": "api.fixing",
    "Saving": "layout.options",
    "Plotter": "formats.plotters",
    "read": "api.reading",
    "Reading": "api.reading",
    "sheet": "api.sheets",
    "saved_hands": "api.showing",
    "Draft": "layout.draft",
    "drop_letter": "api.correcting",
    "drop_line": "api.correcting",
    "move_cut": "api.correcting",
    "retype": "api.correcting",
    "samples_of": "api.editing",
    "drop_samples": "api.editing",
    "kinds_of": "api.editing",
    "pick_kind": "api.editing",
    "chart": "api.editing",
    "measure": "api.showing",
    "compare": "api.comparing",
    "Likeness": "api.comparing",
    "write": "api.writing",
    "built_in_hands": "api.showing",
    "describe": "api.showing",
    "specimen": "api.showing",
    "Hand": "hand.hand",
    "Ink": "ink",
    "evaluate": "evaluation.overall",
    "ModelSet": "models",
    "use_models": "models",
    "Document": "layout.document",
}

__all__ = [
    "Document", "Draft", "FileError", "Fixed", "Font", "Hand", "Ink", "Likeness", "ModelSet", "OptionError",
    "OwnhandError", "Plotter", "Reading", "SampleError", "Saving", "TextError", "built_in_hands", "chart", "compare",
    "describe", "drop_letter", "drop_line", "drop_samples", "evaluate", "fix", "kinds_of", "learn", "make_font",
    "measure", "merge", "move_cut", "pick_kind", "read", "retype", "samples_of", "saved_hands", "sheet", "specimen",
    "use_models", "write",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'ownhand' has no attribute {name!r}")
        return getattr(import_module(f"ownhand.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
