"""The `Hand` that users hold."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from ownhand.alphabet import PLAIN
from ownhand.errors import FileError, as_path, naming
from ownhand.formats import files, saving
from ownhand.formats.files import PathLike
from ownhand.hand import file, shelf
from ownhand.hand.builtin import DESCRIPTIONS, built_in
from ownhand.hand.compose import COMPOSED
from ownhand.hand.model import Model
from ownhand.hand.sample import Sample


@dataclass(frozen=True, eq=False)
class Hand:
    """A person's handwriting: their labelled samples, and the model fitted to them."""

    name: str
    samples: tuple[Sample, ...] = field(repr=False)
    model: Model = field(repr=False)

    @classmethod
    def load(cls, source: PathLike) -> Hand:
        """A hand from a `.hand` file, or by the name of one in the studio, or else of a built-in hand."""
        with naming(source):
            if source != "-" and not Path(source).is_file():
                if (shelved := shelf.find(name := str(source).lower())) is None:
                    if name in DESCRIPTIONS:
                        return cls(name, (), built_in(name))
                    raise FileError(
                        f"no such file; give a .hand file, a hand in the studio, or one of {', '.join(DESCRIPTIONS)}"
                    )
                source = shelved
            name, samples, model = file.decode(files.load(source))
            if model is None:
                from ownhand.hand.fit import fit  # slow to import, and rarely needed

                model = fit(list(samples))
        return cls(name, samples, model)

    @classmethod
    def given(cls, hand: Hand | PathLike) -> Hand:
        """`hand` itself, or the hand that it names."""
        return hand if isinstance(hand, Hand) else cls.load(hand)

    def save(self, path: PathLike) -> None:
        """Saves the hand whole or not at all. It replaces a hand of that name, but no other kind of file."""
        saving.save({as_path(path): file.encode(self.name, self.samples, self.model)}, hand=True)

    @property
    def characters(self) -> str:
        """Every character that the hand can write, besides spaces."""
        return PLAIN + COMPOSED

    def owns(self, char: str) -> bool:
        """Whether `char` is written from the writer's own samples rather than borrowed."""
        return any(form.own for form in self.model.forms_of(char))

    @property
    def borrowed(self) -> str:
        """The printable ASCII characters that the samples lacked."""
        return "".join(char for char in PLAIN if not self.owns(char))

    @property
    def words(self) -> int:
        """How many words the samples hold."""
        return sum(len(sample.text.split()) for sample in self.samples)
