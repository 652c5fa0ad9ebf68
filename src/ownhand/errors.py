"""Everything that Ownhand refuses. A message is one line: the file, the cause and the way out."""

import os
from collections.abc import Collection, Hashable, Iterator
from contextlib import contextmanager
from errno import EDQUOT, EFBIG, ENAMETOOLONG, ENOSPC, EPIPE
from numbers import Real
from pathlib import Path
from types import UnionType

_ADVICE = {
    ENOSPC: "make room, and try again",
    EFBIG: "make room, and try again",
    EDQUOT: "make room, and try again",
    ENAMETOOLONG: "use a shorter name",
    EPIPE: "the program that was reading it has stopped",
}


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


def check_type(name: str, value: object, types: type | UnionType, wanted: str) -> None:
    """Refuses an argument of the wrong type. `wanted` names the right ones, as in "a string"."""
    if not isinstance(value, types):
        raise OptionError(f"the {name} must be {wanted}, not {type(value).__name__}")


def check_callback(name: str, value: object) -> None:
    """Refuses an optional argument, such as `progress`, that cannot be called."""
    if value is not None and not callable(value):
        raise OptionError(f"{name} must be a function, not {type(value).__name__}")


def check_flags(**flags: object) -> None:
    """Refuses such values as "no", which Python would take for true."""
    for name, value in flags.items():
        if not isinstance(value, Hashable) or value not in {True, False, None}:
            raise OptionError(f"{name} must be True or False, not {type(value).__name__}")


def within(name: str, value: float, low: float, high: float, unit: str = "") -> float:
    """`value`, if it is a number from `low` to `high`."""
    check_type(name, value, Real, "a number")
    if not low <= value <= high:
        shown = value if isinstance(value, int) else f"{float(value):g}"
        raise OptionError(f"a {name} of {shown}{unit} is out of range; choose {low:g}{unit} to {high:g}{unit}")
    return value


def one_of(name: str, value: str, choices: Collection[str]) -> str:
    """`value` in lower case, if it is among `choices`."""
    if not isinstance(value, str) or value.lower() not in choices:
        raise OptionError(f"there is no {name} “{value}”; choose one of {', '.join(choices)}")
    return value.lower()


def as_path(value: str | os.PathLike[str]) -> Path:
    """`value` as a path, if a file could have that name."""
    try:
        path = Path(value)
        usable = b"\0" not in os.fsencode(path)
    except TypeError as error:
        raise OptionError(f"a file's name must be a string or a path, not {type(value).__name__}") from error
    except UnicodeEncodeError:
        usable = False
    if not usable:
        raise OptionError(f"no file can be called {os.fspath(value)!r}; check the path")
    return path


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
        advice = _ADVICE.get(error.errno or 0, "check the path")
        raise FileError(f"{name}: {(error.strerror or str(error)).lower()}; {advice}") from error
