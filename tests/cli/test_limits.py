from pathlib import Path

import pytest
from oversize import OVERSIZE


@pytest.mark.parametrize("name", OVERSIZE)
def test_input_past_a_limit_is_refused_by_name(command, name):
    make, words, cause = OVERSIZE[name]
    Path("big").write_bytes(make())
    Path("letter.txt").write_text("Dear {Name}")
    status, _, errors = command(*words.format("big").split())
    assert status == 1 and errors.startswith("ownhand: big: ") and cause in errors and errors.count("\n") == 1


def test_a_huge_file_is_refused_unread(command):
    with Path("big").open("wb") as file:
        file.truncate(10**12)
    assert "500 MB" in command("read", "big")[2]
