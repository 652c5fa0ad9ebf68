"""Everything that Ownhand refuses. A message is one line: the file, the cause and the way out."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from errno import EFBIG, ENOSPC


class OwnhandError(Exception):
    """The base of every error that a caller is expected to handle."""


class FileError(OwnhandError):
    """A file cannot be read or saved."""


class SampleError(OwnhandError):
    """A sample opens, but no hand can be learned from it."""


class TextError(OwnhandError):
    """A text cannot be written."""


class OptionError(OwnhandError):
    """The call itself is wrong."""


def within(name: str, value: float, low: float, high: float, unit: str = "") -> float:
    if not low <= value <= high:
        raise OptionError(f"a {name} of {value:g}{unit} is out of range; choose {low:g}{unit} to {high:g}{unit}")
    return value


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    if value.lower() not in choices:
        raise OptionError(f"there is no {name} “{value}”; choose one of {', '.join(choices)}")
    return value.lower()


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Turns a failed import into advice."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise FileError(
            f'this needs the extra “{extra}”; in a clone of Ownhand, run: pip install ".[{extra}]"'
        ) from error


@contextmanager
def naming(name: object, kind: type[OwnhandError] = OwnhandError) -> Iterator[None]:
    """Puts `name` in front of any refusal of that `kind` raised inside, and turns the system's errors into ours."""
    try:
        yield
    except kind as error:
        raise type(error)(f"{name}: {error}") from error
    except OSError as error:
        advice = "make room, and try again" if error.errno in (ENOSPC, EFBIG) else "check the path"
        raise FileError(f"{name}: {(error.strerror or str(error)).lower()}; {advice}") from error
