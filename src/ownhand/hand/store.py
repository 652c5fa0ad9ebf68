"""Where the studio keeps hands, so that every command finds them by name."""

from pathlib import Path

from ownhand.hand.file import name_in
from ownhand.home import home


def folder() -> Path:
    return home() / "hands"


def names() -> dict[Path, str]:
    found = {path: name for path in folder().glob("*.hand") if (name := name_in(path)) is not None}
    return dict(sorted(found.items(), key=lambda item: item[1].casefold()))


def find(name: str) -> Path | None:
    return next((path for path, other in names().items() if other.casefold() == name.casefold()), None)
