import re
import shlex
import shutil
from pathlib import Path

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


def test_every_recipe_runs(command):
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)
    recipes = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs" / "cookbook.md").read_text("utf-8"), re.DOTALL)
    assert len(recipes) > 10
    for language, code in recipes:
        if language == "python":
            exec(code, {})
        for line in code.splitlines() if language == "sh" else []:
            status, _, errors = command(*shlex.split(line)[1:])
            assert status == 0, f"{line}: {errors}"
    assert {path.name for path in Path("letters").glob("[!.]*")} == {"Ada.pdf", "Zoë.pdf"}
    assert "clear photo" in command("read", "corrected.jpg")[1]
