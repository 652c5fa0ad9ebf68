"""A folder of models that were trained to work together."""

from __future__ import annotations

import hashlib
import io
import os
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ownhand.errors import FileError, OptionError, naming
from ownhand.models.manifest import Manifest, digest

if TYPE_CHECKING:
    from ownhand.ink import Array

MANIFEST = "manifest.json"
SHIPPED = {path.parent.name: path.parent for path in sorted(Path(__file__).parent.glob(f"*/{MANIFEST}"))}


@dataclass(frozen=True, eq=False)
class ModelSet:
    """Weights and their manifest. Two sets are equal if their models are, wherever they lie."""

    folder: Path
    manifest: Manifest = field(repr=False)

    @classmethod
    def load(cls, source: str | os.PathLike[str]) -> ModelSet:
        """A shipped set by its name, or the folder that `ownhand train` made."""
        if not isinstance(source, str | os.PathLike):
            raise OptionError(f"a model set cannot be given as {type(source).__name__}; give its name or its folder")
        folder = SHIPPED.get(source.lower()) if isinstance(source, str) else None
        with naming(source):
            folder = folder or Path(source).absolute()
            if not (folder / MANIFEST).is_file():
                raise FileError(f"it is no model set; give {', '.join(SHIPPED)} or a folder that `ownhand train` made")
            try:
                return cls(folder, Manifest.decode((folder / MANIFEST).read_bytes()))
            except (ValueError, LookupError, TypeError, AttributeError) as error:
                raise FileError(f"its {MANIFEST} is damaged, or is from another release; train it again") from error

    @cached_property
    def hash(self) -> str:
        """Changes whenever any model does. A hand that was fitted under another hash is refitted."""
        return digest(sorted(record.id for record in self.manifest.models.values()))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ModelSet) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def read(self, file: str) -> bytes:
        """One of the set's files, checked against the manifest."""
        hashes = self.manifest.file_hashes
        with naming(self.folder / file):
            if file not in hashes:
                raise FileError("the model set lacks it; finish the set with `ownhand train all`")
            data = (self.folder / file).read_bytes()
            if hashlib.sha256(data).hexdigest() != hashes[file]:
                raise FileError("it is not the file that the set's manifest names; restore it, or train it again")
        return data

    def arrays(self, file: str) -> dict[str, Array]:
        """The contents of one of the set's `.npz` files."""
        import numpy as np

        with np.load(io.BytesIO(self.read(file)), allow_pickle=False) as archive:
            return dict(archive)

    def setting(self, model: str, name: str) -> Any:
        """Something that training settled, such as the recogniser's `alphabet`."""
        record = self.manifest.models.get(model)
        if record is None or name not in record.settings:
            raise FileError(f"{self.folder}: the model set lacks a {model}; finish it with `ownhand train all`")
        return record.settings[name]
