"""A file as people really save it gives the same bytes as a clean one."""

import unicodedata
from pathlib import Path

import pypdfium2
import pytest
from making import saved

import ownhand

TEXT = "The office café is fine,\nand costs £5 – “olé”\n"
HABITS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "no-break space": lambda text: text.replace("and ", "and\u00a0").encode(),
    "zero-width space": lambda text: text.replace(" is", "\u200b is").encode(),
    "soft hyphen": lambda text: text.replace("office", "of\u00adfice").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "ligatures": lambda text: text.replace("ffi", "ﬃ").replace("fi", "ﬁ").encode(),
    "blank lines at the end": lambda text: f"{text}\n \t\n".encode(),
}


@pytest.mark.parametrize("habit", HABITS)
def test_a_text(command, habit):
    Path("a.txt").write_bytes(HABITS[habit](TEXT))
    assert command("write", "--file", "a.txt", "--seed", 1, "-o", "a.svg")[0] == 0
    assert Path("a.svg").read_bytes() == ownhand.write(TEXT, seed=1).encode("svg")[0]


@pytest.mark.parametrize("habit", [*HABITS, "tabs"])
def test_a_transcript(tmp_path, habit):
    ownhand.write(TEXT, "neat", seed=1).save(tmp_path / "a.inkml")
    (tmp_path / "a.TXT").write_bytes(HABITS.get(habit, lambda text: text.replace(" ", "\t").encode())(TEXT))
    assert [sample.text for sample in ownhand.learn(tmp_path / "a.inkml").samples] == TEXT.splitlines()


@pytest.mark.parametrize("name", ["a.JPG", "a.pdf", "a.inkml", "no ending"])
def test_a_picture_with_any_ending(command, note, name):
    Path(name).write_bytes(saved(note[1], "PNG"))
    assert command("read", name)[:2] == (0, note[0] + "\n")


@pytest.mark.parametrize(("turned", "shown"), [(90, 90), (0, 270), (180, 0)])
def test_a_rotated_pdf(command, note, turned, shown):
    document = pypdfium2.PdfDocument(saved(note[1].rotate(turned, expand=True), "PDF", resolution=200))
    document[0].set_rotation(shown)
    document.save("a.pdf")
    assert command("read", "a.pdf")[:2] == (0, note[0] + "\n")
