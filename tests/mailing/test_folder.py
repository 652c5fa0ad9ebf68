"""A folder of letters over several runs of `merge`."""

import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from lxml import etree
from PIL import Image

import ownhand
from ownhand.mailing.folder import UNFINISHED
from ownhand.mailing.ledger import FILE_NAME

TWO_PAGES = "\n".join("abcdef")
SMALL = {"format": "svg", "paper": "80x50mm", "line_spacing": 10, "margin": 5, "engine": "spline"}


class Mailing:
    """Merges names into one folder. A name may come with a note, as a pair."""

    def __init__(self, folder):
        self.folder = folder
        self.said = []

    def run(self, *guests, template="{Name}\n{Note?}", **options):
        """The names of the files that were written."""
        rows = [dict(zip(["Name", "Note"], (guest, "") if isinstance(guest, str) else guest)) for guest in guests]
        self.said.clear()
        made = ownhand.merge(template, rows, out_dir=self.folder, notify=self.said.append, **SMALL | options)
        return [path.name for path in made]

    def files(self):
        return sorted(path.name for path in self.folder.iterdir() if path.name != FILE_NAME)

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}

    def text(self, name):
        return etree.parse(self.folder / name).findtext("{*}desc")


@pytest.fixture
def mailing(tmp_path):
    return Mailing(tmp_path / "out")


@pytest.mark.parametrize("has_ledger", [True, False])
def test_shorter_letters_and_a_shorter_table_leave_no_stale_page(mailing, has_ledger):
    assert mailing.run(("Ada", TWO_PAGES), ("Bo", TWO_PAGES))[:2] == ["0001.svg", "0001 page 2.svg"]
    if not has_ledger:
        (mailing.folder / FILE_NAME).unlink()
    mailing.run("Cy")
    assert mailing.files() == ["0001.svg"]
    assert len(mailing.said) == 1 and re.match("Removed .*0001 page 2.*0002", mailing.said[0])


def test_changed_names_leave_no_stale_letter(mailing):
    mailing.run("Ada", ("Bo", TWO_PAGES))
    mailing.run("Ada", ("Bo", TWO_PAGES), name="{Name}")
    assert mailing.files() == ["Ada.svg", "Bo page 2.svg", "Bo.svg"]
    mailing.run("ADA", "Cy", name="{Name}", template="Dear {Name}", resume=True)
    assert mailing.files() == ["ADA.svg", "Cy.svg"]


def test_another_mailing_in_the_folder_is_left_and_mentioned(mailing):
    mailing.run("Ada", name="{Name}")
    mailing.run("Ada", name="{Name}", format="pdf")
    mailing.run("Ada", name="{Name} envelope", template="To {Name}")
    assert mailing.files() == ["Ada envelope.svg", "Ada.pdf", "Ada.svg"]
    assert re.match("Not part of this run.*Ada.svg.*Ada.pdf", mailing.said[0])
    assert mailing.run("Ada", name="{Name}", format="pdf", resume=True) == []


def test_a_name_cannot_be_taken_for_a_page(mailing):
    mailing.run("Ada page 2", name="{Name}")
    mailing.run("Ada page 2", ("Ada", TWO_PAGES), name="{Name}", resume=True)
    assert mailing.files() == ["Ada page 2 (2).svg", "Ada page 2.svg", "Ada.svg"]
    assert mailing.text("Ada page 2.svg").endswith("f")
    mailing.run("Ada page 2", name="{Name}", resume=True)
    assert mailing.files() == ["Ada page 2.svg"] and mailing.text("Ada page 2.svg") == "Ada page 2"


def test_the_users_own_files_are_neither_removed_nor_replaced(mailing):
    mailing.run("Ada")
    theirs = dict.fromkeys(("0001 page 2.svg", "0002.svg", "notes.txt"), b"mine")
    for name, content in theirs.items():
        (mailing.folder / name).write_bytes(content)
    mailing.run("Bo")
    before = mailing.contents()
    assert theirs.items() <= before.items()
    for guests in (["Cy", "Di"], [("Cy", TWO_PAGES)]):
        with pytest.raises(ownhand.OptionError, match="Ownhand did not make it"):
            mailing.run(*guests)
        assert mailing.contents() == before


def test_an_edit_is_never_lost(mailing):
    mailing.run("Ada", "Bo", "Cy")
    for name in ("0002.svg", "0003.svg"):
        (mailing.folder / name).write_text(f"edited {name}")
    assert mailing.run("Ada", "Bo", resume=True) == ["0002.svg"]
    assert {b"edited 0002.svg", b"edited 0003.svg"} <= set(mailing.contents().values())
    assert mailing.text("0002.svg") == "Bo"
    assert "0003.svg" in mailing.said[0] and "had been edited" in mailing.said[1]


def test_resuming_redoes_exactly_the_letters_that_differ(mailing):
    mailing.run("Ada", "Bo", ("Cy", TWO_PAGES))
    assert mailing.run("Ada", "Bo", ("Cy", TWO_PAGES), resume=True, neatness=0.5, dpi=200.0) == []
    assert mailing.said == []
    (mailing.folder / "0003 page 2.svg").unlink()
    assert mailing.run("Ada", "Bob", ("Cy", TWO_PAGES), resume=True) == ["0002.svg", "0003.svg", "0003 page 2.svg"]
    assert mailing.run("Ada", "Al", "Bob", resume=True) == ["0002.svg", "0003.svg"]
    assert [mailing.text(name) for name in mailing.files()] == ["Ada", "Al", "Bob"]


@pytest.mark.parametrize(
    "change",
    [{"template": "Dear {Name}"}, {"hand": "neat"}, {"color": "red"}, {"seed": 1}, {"plotter": "axidraw"}],
    ids=str,
)
def test_resuming_notices_all_that_a_letter_is_made_from(mailing, change):
    mailing.run("Ada")
    assert mailing.run("Ada", resume=True, **change) == ["0001.svg"]
    assert mailing.run("Ada", resume=True, **change) == []


def test_resuming_notices_a_background_that_changed_under_its_name(mailing, tmp_path):
    for colour, expected in [("white", ["0001.svg"]), ("white", []), ("pink", ["0001.svg"])]:
        Image.new("RGB", (400, 250), colour).save(tmp_path / "paper.png")
        assert mailing.run("Ada", resume=True, background=tmp_path / "paper.png") == expected


def test_a_named_letter_is_the_same_wherever_its_row_stands(mailing, tmp_path):
    mailing.run("Ada", "Bo", name="{Name}", seed=1)
    assert mailing.run("Al", "Ada", "Bo", name="{Name}", seed=1, resume=True) == ["Al.svg"]
    (fresh := Mailing(tmp_path / "fresh")).run("Bo", "Al", "Ada", name="{Name}", seed=1)
    assert mailing.contents() == fresh.contents()


def test_the_ledger_holds_only_hashes(mailing):
    mailing.run(("Ada", "secret"), name="{Name}")
    _, *lines = (mailing.folder / FILE_NAME).read_text().splitlines()
    assert len(lines) == 1 and re.fullmatch("[0-9a-f ]+", lines[0])


def test_an_interrupted_run_says_that_the_folder_is_mixed(mailing):
    def interrupt(step, done, total):
        if done == 1:
            raise KeyboardInterrupt

    mailing.run("Ada", "Bo")
    with pytest.raises(KeyboardInterrupt):
        mailing.run("Cy", "Di", progress=interrupt)
    assert UNFINISHED in mailing.files() and "both old and new" in mailing.said[0]
    with (mailing.folder / FILE_NAME).open("a") as ledger:
        ledger.write("\n0123")
    assert mailing.run("Cy", "Di", resume=True) == ["0002.svg"] and mailing.files() == ["0001.svg", "0002.svg"]


def run_apart(mailing, mishap, guests):
    rows = [{"Name": name, "Note": note} for name, note in guests]
    call = f"ownhand.merge('{{Name}}\\n{{Note?}}', {rows}, out_dir={str(mailing.folder)!r}, seed=1, **{SMALL})"
    return subprocess.run([sys.executable, "-Bc", f"import ownhand\n{mishap}\n{call}"], capture_output=True, text=True)


KILL_AT_MOVE = """
import os, pathlib, signal
moves, move = [], pathlib.Path.replace
def counted_move(*paths):
    moves.append(paths)
    if len(moves) == {}:
        os.kill(os.getpid(), signal.SIGKILL)
    return move(*paths)
pathlib.Path.replace = counted_move
"""


@pytest.mark.parametrize(("move", "redone"), [(3, 3), (4, 1)], ids=["between pages", "between letters"])
def test_a_killed_run_resumes_to_the_same_folder(mailing, tmp_path, move, redone):
    guests = [("Di", TWO_PAGES), ("Ed", "")]
    mailing.run(("Ada", TWO_PAGES), ("Bo", TWO_PAGES), "Cy")
    assert run_apart(mailing, KILL_AT_MOVE.format(move), guests).returncode == -signal.SIGKILL
    assert UNFINISHED in mailing.files()
    assert len(mailing.run(*guests, seed=1, resume=True)) == redone
    (fresh := Mailing(tmp_path / "fresh")).run(*guests, seed=1)
    assert mailing.contents() == fresh.contents()


@pytest.mark.parametrize("room", [20, 1000])
def test_a_full_disk_leaves_the_old_letter(mailing, room):
    mailing.run("Ada")
    before = (mailing.folder / "0001.svg").read_bytes()
    full_disk = f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))"
    assert "make room" in run_apart(mailing, full_disk, [("Bo Smith", "")]).stderr
    assert mailing.files() == ["0001.svg"] and (mailing.folder / "0001.svg").read_bytes() == before


def test_two_merges_cannot_share_a_folder(mailing):
    def merge_too(step, done, total):
        with pytest.raises(ownhand.FileError, match="another merge"):
            Mailing(mailing.folder).run("Bo")

    assert mailing.run("Ada", progress=merge_too) == mailing.files() == ["0001.svg"]


def test_an_input_in_the_folder_is_not_removed(mailing):
    mailing.run("Ada", "Bo")
    mailing.run("Ada", protect=[Path(mailing.folder, "0002.svg")])
    assert mailing.files() == ["0001.svg", "0002.svg"]
