import re
import shlex
import shutil
from pathlib import Path

ROOT = Path(__file__).parents[1]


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
    assert {path.name for path in Path("letters").iterdir()} == {"Ada.pdf", "Zoë.pdf"}
    assert "clear photo" in command("read", "corrected.jpg")[1]
