"""A kill or a full disk during a save leaves the old file whole."""

import signal
import subprocess
import sys
from pathlib import Path

import pytest

FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))"
KILL = "import os, signal; os.fsync = lambda _: os.kill(os.getpid(), signal.SIGKILL)"
SAVES = {
    "old.hand": "learn page.png -o old.hand --force",
    "old.pdf": "write Dear -o old.pdf",
    "old.json": "read page.png -o old.json",
    "old.png": "fix page.png --replace seven=nine -o old.png",
    "old.ttf": "font -o old.ttf",
    "letters.pdf": "merge letter.txt people.csv -o letters.pdf",
}


@pytest.mark.parametrize("mishap", [FULL_DISK, KILL], ids=["full", "killed"])
@pytest.mark.parametrize("target", SAVES)
def test_the_old_file_stays_whole(command, note, mishap, target):
    note[1].save("page.png")
    Path("letter.txt").write_text("Dear {Name}")
    Path("people.csv").write_text("Name\nAda")
    Path(target).write_text("precious")
    before = set(Path().iterdir())
    start = [sys.executable, "-Bc", f"{mishap}; from ownhand.cli import main; main()", *SAVES[target].split()]
    done = subprocess.run(start, capture_output=True, text=True)
    assert Path(target).read_text() == "precious"
    if mishap == KILL:
        assert done.returncode == -signal.SIGKILL
    else:
        assert done.returncode == 1 and f"{target}: " in done.stderr and "make room" in done.stderr
        assert set(Path().iterdir()) == before
