import re
import shlex
import shutil
from pathlib import Path

import openpyxl
import pypdfium2

ROOT = Path(__file__).parents[1]


def commands_in(page):
    """The `ownhand` commands in a page's shell examples."""
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    return [
        shlex.split(line, comments=True)[1:] for line in "".join(blocks).splitlines() if line.startswith("ownhand ")
    ]


def test_the_examples_in_the_readme_and_on_fonts_run(command):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    for name in ("letter.jpg", "notes.jpg"):
        shutil.copy("page.jpg", name)
    Path("letter.txt").rename("text.txt")  # or it would be the transcript of letter.jpg
    examples = [words for page in ("README.md", "docs/fonts.md") for words in commands_in(page)]
    assert len(examples) > 5
    for words in examples:
        assert command(*words)[0] == 0, words


def keep_the_awkward_guests():
    """The first five rows have the long names, notes and addresses. The other 45 would only take time."""
    book = openpyxl.load_workbook("wedding.xlsx")
    assert book.active.max_row == 51
    book.active.delete_rows(7, 45)
    book.save("wedding.xlsx")


def test_every_recipe_runs(command):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    keep_the_awkward_guests()
    recipes = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / "cookbook.md").read_text("utf-8"), re.DOTALL)
    assert len(recipes) > 10
    for language, code in recipes:
        if language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else []:
            status, _, errors = command(*shlex.split(line)[1:])
            assert status == 0, f"{line}: {errors}"
    assert {path.name for path in Path("letters").glob("[!.]*")} == {"Ada.pdf", "Zoë.pdf"}
    page_counts = [len(pypdfium2.PdfDocument(f"{name}.pdf")) for name in ("cards", "envelopes", "postcards")]
    assert page_counts == [2, 5, 2]
    assert len(list(Path("cards").glob("*.svg"))) == len(list(Path("envelopes").glob("*.svg"))) == 5
    assert "clear photo" in " ".join(command("read", "corrected.jpg")[1].split())
