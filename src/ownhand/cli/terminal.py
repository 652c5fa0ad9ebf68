"""What the commands tell the person at the terminal. All of it goes to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ownhand.progress import Progress


def say(message: object) -> None:
    print(message, file=sys.stderr)


def complain(error: object) -> None:
    """One line, whatever a file's name or contents held."""
    say("ownhand: " + "".join(char if char.isprintable() else " " for char in str(error)))


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Progress | None]:
    """A bar that clears itself, if a person is watching."""
    if not wanted or not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    with progress.Progress(console=console.Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Opening", total=None)
        yield lambda step, done, total: bar.update(task, description=step, completed=done, total=total)
