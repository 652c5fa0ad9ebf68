"""The `Hand` that users hold."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from ownhand.engines.model import HandModel
from ownhand.errors import FileError, OptionError, as_path, check_flags, check_type, naming
from ownhand.formats import files, saving
from ownhand.formats.files import PathLike
from ownhand.hand import file, refitting, store
from ownhand.hand.builtin import DESCRIPTIONS, built_in
from ownhand.hand.locks import locked
from ownhand.ink import Array
from ownhand.letters.boxed import is_boxed, running_lines
from ownhand.letters.line import LabelledLine, Maker
from ownhand.progress import Progress
from ownhand.scripts import LATIN
from ownhand.scripts.repertoire import REPERTOIRE, can_be_taught

_last_changed: dict[bytes, Hand] = {}
"""The hand that `Hand.change` saved last, by its file's content. Corrections come in runs, so it is soon wanted."""


@dataclass(frozen=True, eq=False)
class Hand:
    """A person's handwriting: their labelled lines, and the model fitted to them.

    `fitted_with` names the model set and the code that fitted it. `picks` has, for each character whose borrowed kind
    the writer chose, the outline of that kind. `forgotten` has the keys of the lines that the writer removed, which
    stay out when their page is learned again. A built-in hand has no lines, and was `invented_by` a model.
    """

    name: str
    samples: tuple[LabelledLine, ...] = field(repr=False)
    model: HandModel = field(repr=False)
    fitted_with: str = field(default="", repr=False)
    picks: Mapping[str, Array] = field(default_factory=dict, repr=False)
    forgotten: frozenset[str] = field(default=frozenset(), repr=False)
    invented_by: Maker | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        check_type("hand's name", self.name, str, "a string")
        encodable = self.name.encode(errors="replace").decode()  # a file's name may hold bytes that are no characters
        object.__setattr__(self, "name", encodable)

    @classmethod
    def fit(
        cls,
        name: str,
        lines: list[LabelledLine],
        progress: Progress | None = None,
        picks: Mapping[str, Array] | None = None,
    ) -> Hand:
        """The hand of the person who wrote `lines`, which are cut into letters."""
        lines = sorted(refitting.with_current_ink(lines, progress), key=is_boxed)
        model = HandModel.fit(lines, progress, picks)
        return cls(name, tuple(lines), model, refitting.fitting_key(), dict(picks or {}))

    def with_lines(self, lines: list[LabelledLine], progress: Progress | None = None) -> Hand:
        """The same hand, with its name and its writer's choices, fitted to `lines`. Only what they change is redone."""
        forgotten = self.forgotten - {line.key for line in lines}
        if self.fitted_with != refitting.fitting_key():
            return replace(Hand.fit(self.name, lines, progress, self.picks), forgotten=forgotten)
        lines = sorted(refitting.with_current_ink(lines, progress, tried=self.samples), key=is_boxed)
        model = HandModel.fit(lines, progress, self.picks, self.model.workings)
        return replace(self, samples=tuple(lines), model=model, forgotten=forgotten, invented_by=None)

    @classmethod
    def load(cls, source: PathLike) -> Hand:
        """A hand from a `.hand` file, or by the name of one in the studio, or else of a built-in hand."""
        path = _file_of(source)
        if path is None:
            name = str(source).lower()
            return cls(name, (), built_in(name), invented_by=Maker.current("hands"))
        with naming(source):
            return cls._decoded(files.load(path))

    @classmethod
    def _decoded(cls, data: bytes) -> Hand:
        known = _last_changed.get(data)
        if known and known.fitted_with == refitting.fitting_key():
            return known._announced()
        saved = refitting.up_to_date(file.decode(data), data)
        assert saved.model
        key = refitting.fitting_key()
        hand = cls(saved.name, saved.lines, saved.model, key, saved.picks, saved.forgotten, saved.invented_by)
        return hand._announced()

    def _announced(self) -> Hand:
        if remains := self.foreign_remains:
            warnings.warn(f"{self.name}: {remains}", stacklevel=2)
        return self

    @property
    def foreign_remains(self) -> str:
        """In words, what another model set made of this hand that could not be redone; "" if there is nothing."""
        if self.invented_by and self.invented_by.is_foreign:
            return "it is another model set's built-in hand, and cannot be redone; use this set's by its name"
        foreign = [line for line in self.samples if line.is_foreign]
        remains = []
        if lines := running_lines(foreign):
            remains.append(f"the ink or cuts of {len(lines)} of its lines, such as “{lines[0].text}”")
        if chars := "".join(dict.fromkeys(line.text[0] for line in foreign if is_boxed(line))):
            remains.append(f"the stroke order of the characters from its sheet ({chars})")
        if not remains:
            return ""
        return f"another model set made {' and '.join(remains)}; to redo that, learn the hand again from its pages"

    @classmethod
    def given(cls, hand: Hand | PathLike) -> Hand:
        """`hand`, or the hand that it names, fitted with the current models."""
        if not isinstance(hand, Hand):
            return cls.load(hand)
        is_stale = hand.samples and hand.fitted_with != refitting.fitting_key()
        return hand._refitted(refitting.fitting_key()) if is_stale else hand

    @lru_cache(4)  # noqa: B019 - only the last few hands are kept alive
    def _refitted(self, _fitting_key: str) -> Hand:
        return self.with_lines(list(self.samples))._announced()

    @classmethod
    def change(cls, source: PathLike, how: Callable[[Hand], Hand]) -> Hand:
        """Replaces a saved hand by `how(hand)`, and returns that. `source` is a file, or a name in the studio.

        The hand is locked from loading to saving, so changes made at once take turns and none is lost.
        """
        if not callable(how):
            raise OptionError("the change must be a function that takes a hand and returns one")
        found = _file_of(source)
        if found is None or found == "-":
            raise OptionError(f"{source}: only a saved hand can be changed; save it to a file first")
        path = Path(found)
        with locked(path):
            with naming(source):
                before = files.load(path)
                hand = cls._decoded(before)
            changed = how(hand)
            check_type("result of the change", changed, Hand, "a Hand")
            with naming(source):
                if files.load(path) != before:  # another account or computer has its own locks
                    raise FileError("something else changed it meanwhile, and that was kept; try again")
            _last_changed.clear()
            _last_changed[changed._save(path, overwrite=True)] = changed
        return changed

    def save(self, path: PathLike, *, overwrite: bool = True) -> None:
        """Saves the hand whole or not at all. If `overwrite`, it replaces a hand of that name, but no other file.

        To build on a hand that another program may be changing too, use `Hand.change`.
        """
        check_flags(overwrite=overwrite)
        self._save(as_path(path), overwrite)

    def _save(self, path: Path, overwrite: bool) -> bytes:
        invented_by = None if self.samples else self.invented_by or Maker.current("hands")
        saved = file.HandFile(
            self.name, self.samples, self.model, self.fitted_with, self.picks, self.forgotten, invented_by
        )
        data = file.encode(saved)
        with locked(path):
            check_hand_output(path, overwrite)
            saving.save({path: data}, hand=True)
        return data

    @cached_property
    def characters(self) -> str:
        """Every character that the hand can write, besides spaces."""
        taught = {form.char for form in self.model.spline.forms} - set(REPERTOIRE)
        return REPERTOIRE + "".join(sorted(filter(can_be_taught, taught)))

    def owns(self, char: str) -> bool:
        """Whether `char` is written from the writer's own samples rather than borrowed."""
        check_type("character", char, str, "a string")
        return any(form.own for form in self.model.spline.forms_of(char))

    @property
    def borrowed(self) -> str:
        """The printable ASCII characters that the samples lacked."""
        return "".join(char for char in LATIN.plain if not self.owns(char))

    @property
    def words(self) -> int:
        """How many words the samples hold."""
        return sum(len(sample.text.split()) for sample in running_lines(self.samples))

    def _repr_svg_(self) -> str:
        """A sentence in the hand, for Jupyter."""
        from ownhand.hand.preview import preview  # loading a hand need not import the writers of files

        return preview(self.model).decode()


def check_hand_output(path: Path, overwrite: bool, inputs: Iterable[object] = ()) -> None:
    """Refuses a place where no hand may be saved."""
    saving.check([path], inputs=inputs, hand=True)
    if path.exists() and not overwrite:
        raise OptionError(f"{path}: it exists; use --add to add to it, or --force to replace it")


def _file_of(source: PathLike) -> PathLike | None:
    """The file that holds the hand called `source`, or None for a built-in hand."""
    check_type("hand", source, str | os.PathLike, "a file or a name")
    path, name = as_path(source), str(source).lower()
    with naming(source):
        if source == "-" or path.is_file():
            return source
        shelved = store.find(name)
        if shelved is None and name not in DESCRIPTIONS:
            choices = ", ".join(DESCRIPTIONS)
            raise FileError(f"no such file; give a .hand file, a hand in the studio, or one of {choices}")
    return shelved
