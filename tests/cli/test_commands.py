import subprocess
import sys
from pathlib import Path

import pytest
from making import PROSE, saved
from PIL import Image


@pytest.fixture
def sample(command, note):
    note[1].save("page.jpg", quality=90)
    Path("page.txt").write_text(note[0], "utf-16")


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_learn_write_show_and_read(command, sample):
    status, out, _ = command("learn", "page.jpg", "-o", "me.hand")
    assert status == 0 and "15 words" in out
    assert command("write", "Dear Ada, the 12 tulips!", "--hand", "me.hand", "-o", "note.PDF", "--seed", 1) == (
        0,
        "",
        "",
    )
    assert command("read", "note.PDF")[:2] == (0, "Dear Ada, the 12 tulips!\n")
    assert "Borrowed" in command("show", "me.hand", "-o", "specimen.png")[1] and Image.open("specimen.png").width > 1000
    assert command("learn", "page.jpg", "-o", "me.hand")[0] == 2
    assert command("learn", "page.jpg", "-o", "me.hand", "--add")[0] == 0
    assert len(command("show")[1].splitlines()) >= 12


def test_pages_are_numbered_and_it_says_so(command):
    status, _, errors = command("write", PROSE * 2, "--paper", "a6", "-o", "a.svg")
    assert status == 0 and "a-1.svg" in errors and Path("a-2.svg").exists() and not Path("a.svg").exists()


def test_a_plot_tells_its_time(command):
    assert command("write", "Dear Ada", "-o", "a.gcode")[1].startswith("Plotting time")


@pytest.mark.parametrize(
    ("words", "status", "cause"),
    [
        ("learn empty.png -o old.hand --force", 1, "empty.png: it is empty"),
        ("learn short.jpg -o old.hand --force", 1, "cut short"),
        ("learn other.txt -o new.hand", 1, "no picture"),
        ("learn blank.png -o old.hand --force", 1, "no writing"),
        ("learn missing.jpg -o new.hand", 1, "missing.jpg: no such file"),
        ("learn page.jpg --text other.txt -o old.hand --force", 1, "does not match"),
        ("learn page.jpg -o page.jpg --force", 2, "input"),
        ("learn page.jpg -o page.txt --force", 2, "input"),
        ("learn page.jpg -o old.hand --add", 1, "damaged"),
        ("write hi --hand old.hand -o old.pdf", 1, "old.hand: it is damaged"),
        ("write hi --hand nobody -o old.pdf", 1, "flowing"),
        ("write 漢 -o old.pdf", 1, "line 1, column 1"),
        ("write --file empty.png -o old.pdf", 1, "nothing to write"),
        ("write --file page.jpg -o old.pdf", 1, "not plain text"),
        ("write hi -o nowhere/a.pdf", 1, "nowhere/a.pdf"),
        ("write hi -o a.docx", 2, ".pdf"),
        ("write hi -o old.pdf --background old.pdf", 1, "old.pdf"),
        ("write hi -o blank.png --background blank.png", 2, "input"),
        ("write hi -o a.pdf --plotter axidraw", 2, ".svg"),
        ("write hi -o a.pdf --seed x", 2, "--seed"),
        ("write -o a.pdf", 2, "--file"),
        ("read page.jpg -o page.txt", 2, "--force"),
        ("read page.jpg page.png --out-dir out", 2, "both"),
        ("font -o a.pdf", 2, ".ttf"),
        ("scribble", 2, "scribble"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(command, sample, words, status, cause):
    Path("empty.png").touch()
    Path("short.jpg").write_bytes(Path("page.jpg").read_bytes()[:3000])
    Path("blank.png").write_bytes(saved(Image.new("L", (600, 800), 240), "PNG"))
    Path("other.txt").write_text("Four score and seven years ago our fathers brought forth on this continent")
    Path("old.hand").write_text("precious")
    Path("old.pdf").write_text("precious")
    before = everything()
    got, out, errors = command(*words.split())
    assert (got, out, errors.count("\n")) == (status, "", 1) and cause in errors
    assert everything() == before


def test_reading_a_folder_goes_on_past_a_bad_file(command, note):
    Path("in").mkdir()
    for name in ("a.PNG", "c.png", "d.png"):
        note[1].save(f"in/{name}")
    Path("in/b.jpg").write_text("not a picture")
    status, _, errors = command("read", "in", "--out-dir", "out", "--workers", 2)
    assert status == 1 and "b.jpg" in errors
    assert {path.name: path.read_text() for path in Path("out").iterdir()} == {
        f"{stem}.txt": note[0] + "\n" for stem in "acd"
    }


def test_writing_from_standard_input_loads_nothing_that_it_does_not_need(tmp_path):
    start = [sys.executable, "-X", "importtime", "-m", "ownhand", "write", "-", "-o", tmp_path / "a.svg"]
    imports = subprocess.run(start, input="Zoë".encode(), capture_output=True, check=True).stderr.decode().split()
    assert "Zoë" in (tmp_path / "a.svg").read_text("utf-8") and not {"skimage", "rapidocr", "torch"} & set(imports)
