"""What the commands print. Results go to standard output, and all else to standard error."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ownhand.errors import FileError, naming
from ownhand.progress import Progress


def print_result(result: str | bytes) -> None:
    """Prints a line of text as UTF-8, or the bytes of a file as they are."""
    if sys.stdout is None:
        raise FileError("standard output is closed; send it to a file")
    data = result if isinstance(result, bytes) else f"{result}{os.linesep}".encode(errors="replace")
    with naming("standard output"):
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()


def say(message: object) -> None:
    """One line, whatever a file's name or contents held."""
    line = "".join(char if char.isprintable() else " " for char in str(message))
    if sys.stderr is not None:
        with suppress(OSError):  # there is nowhere left to report it
            print(line, file=sys.stderr)


def complain(error: object) -> None:
    say(f"ownhand: {error}")


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress | None]:
    """A bar that clears itself, if a person is watching."""
    if not wanted or sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Opening", total=None)
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total)
