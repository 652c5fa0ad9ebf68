"""The makers and terms of each corpus."""

import tomllib
from pathlib import Path

from ownhand.errors import FileError, naming
from ownhand.formats.files import load_text
from ownhand.models.manifest import Credit

_FILE = "credits.toml"
_NOT_STATED = "not stated"


def credits_for(data: Path, names: list[str]) -> dict[str, Credit]:
    """The credit of each named corpus in the folder `data`. Terms that no one has stated are recorded as that."""
    known: dict[str, Credit] = {}
    for path in (Path(__file__).with_name(_FILE), data / _FILE):
        if path.exists():
            text = load_text(path)
            with naming(path):
                try:
                    known |= {name: Credit(**fields) for name, fields in tomllib.loads(text).items()}
                except (ValueError, TypeError) as error:
                    raise FileError("each of its tables needs just a title, makers and terms") from error
    return {name: known.get(name.rpartition("/")[2], Credit(name, _NOT_STATED, _NOT_STATED)) for name in names}
