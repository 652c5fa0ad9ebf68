"""What a command or a call may replace, and what it may not."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from making import PROSE

import ownhand
from ownhand import FileError, Hand, OptionError
from ownhand.studio import keeping

HAND = Path(__file__).parents[1] / "fixtures" / "format-1.hand"


@pytest.fixture
def files(command, note):
    note[1].save("page.png")
    note[1].save("other.jpg")
    Path("other.txt").write_text(note[0])
    Path("letter.md").write_text("Dear {Name}")
    Path("people.csv").write_text("Name\nAda")


def refused(command, words, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, errors = command(*words.split())
    assert status != 0 and cause in errors and errors.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir() if path in before} == before


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("me.hand", "read page.png --format txt -o me.hand"),
        ("me.hand", "read page.png --format txt -o me.hand --force"),
        ("me", "read page.png -o me"),
        ("page.json", "read page.png --format json --out-dir ."),
        ("me.pdf", "write Hi -o me.pdf"),
        ("me.svg", "write Hi -o me.svg"),
        ("me.pdf", "sheet -o me.pdf"),
        ("me.png", "show neat -o me.png"),
        ("me.ttf", "font -o me.ttf"),
        ("me.html", "font -o a.ttf --specimen me.html"),
        ("me.png", "fix page.png --replace seven=nine -o me.png"),
        ("me.pdf", "merge letter.md people.csv -o me.pdf"),
        ("0001.pdf", "merge letter.md people.csv --out-dir ."),
        ("me.npz", "classic fit page.png -o me.npz"),
        ("me.png", "classic segment page.png --out-dir . --boxes me.png"),
    ],
)
def test_no_command_replaces_a_hand_whatever_it_is_called(command, files, name, words):
    shutil.copy(HAND, name)
    refused(command, words, name)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("learn page.png -o other.jpg --force", "not a hand"),
        ("learn page.png -o other.txt --force", "not a hand"),
        ("read page.png --format txt -o other.jpg", "another kind"),
        ("read page.png -o other.txt", "transcript"),
        ("write --file other.txt --background page.png -o page.png", "input"),
    ],
)
def test_other_files_that_would_be_lost(command, files, words, cause):
    refused(command, words, cause)


def test_two_outputs_never_share_a_file(command):
    Path("a.html").symlink_to("a.ttf")
    assert command("font", "-o", "a.ttf", "--specimen", "a.html")[0] == 2 and not Path("a.ttf").exists()


def test_the_text_beside_a_saved_reading_is_no_transcript(command, files):
    for output in ("out.txt", "out.pdf", "out.txt"):
        assert command("read", "page.png", "-o", output)[0] == 0


def test_a_write_protected_file_stays(command, monkeypatch):
    Path("a.pdf").write_text("precious")
    monkeypatch.setattr("os.access", lambda path, mode: mode != os.W_OK)  # the root user may write to anything
    refused(command, "sheet -o a.pdf", "write-protected")


def test_python_follows_the_same_rules(files):
    shutil.copy(HAND, "me.svg")
    for save in (ownhand.write("Hi").save, ownhand.make_font("neat").save, ownhand.read("page.png").save):
        with pytest.raises(OptionError, match="is a hand"):
            save("me.svg")
    with pytest.raises(OptionError, match="not a hand"):
        Hand.load(HAND).save("other.jpg")
    with pytest.raises(OptionError, match="input"):
        ownhand.write("Hi", background="page.png").save("page.png")


def test_a_shorter_text_leaves_no_stale_page(command):
    options = ["--paper", "a6", "--engine", "spline", "--dpi", 20, "-o", "note.png"]
    command("write", PROSE * 3, *options)
    status, _, errors = command("write", "Hi", *options)
    assert status == 0 and "Removed note-1.png" in errors and list(Path().iterdir()) == [Path("note.png")]


def test_segmenting_again_leaves_no_stale_character(command):
    for text in ("a b c d", "eo"):
        ownhand.write(text, "neat", seed=1, paper="60x20mm").save("page.png")
        assert command("classic", "segment", "page.png", "--out-dir", "out")[0] == 0
        shutil.copy("page.png", "out/009-09-0009.png")
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "001-01-0001.png",
        "001-01-0002.png",
        "009-09-0009.png",
    ]


@pytest.fixture
def learn_at_once(command):
    """Runs `learn` on two samples in two processes, and gives their statuses."""
    for name, text in {"a": "please bring the chairs", "b": "and seven plates today"}.items():
        ownhand.write(text, "neat", seed=1).save(f"{name}.inkml")
        Path(f"{name}.txt").write_text(text)

    def learn(*words):
        runs = [subprocess.Popen([sys.executable, "-m", "ownhand", "learn", f"{name}.inkml", *words]) for name in "ab"]
        return sorted(run.wait() for run in runs)

    return learn


def test_two_additions_at_once_are_both_kept(learn_at_once):
    shutil.copy(HAND, "me.hand")
    before = set(Path().iterdir())
    assert learn_at_once("-o", "me.hand", "--add") == [0, 0]
    assert len(Hand.load("me.hand").samples) == len(Hand.load(HAND).samples) + 2
    assert set(Path().iterdir()) == before


def test_of_two_new_hands_with_one_name_the_second_is_refused(learn_at_once):
    assert learn_at_once("-o", "me.hand") == [0, 2]


def test_python_and_the_studio_take_turns_under_any_name(command):
    key = keeping.add(replace(Hand.load(HAND), name="x"))
    Path("link.hand").symlink_to(keeping.path_of(key))

    def longer(hand):
        return replace(hand, name=hand.name + "x")

    with ThreadPoolExecutor(4) as threads:
        changes = [threads.submit(keeping.change, key, longer) for _ in range(4)]
        changes += [threads.submit(Hand.change, "link.hand", longer) for _ in range(4)]
    assert all(change.result() for change in changes) and Hand.load("link.hand").name == "x" * 9


def test_a_change_that_ignores_the_lock_is_not_undone(command):
    shutil.copy(HAND, "me.hand")

    def overtaken(hand):
        replace(hand, name="Theirs").save("theirs.hand")
        Path("theirs.hand").replace("me.hand")
        return hand

    with pytest.raises(FileError, match="meanwhile"):
        Hand.change("me.hand", overtaken)
    assert Hand.load("me.hand").name == "Theirs"
