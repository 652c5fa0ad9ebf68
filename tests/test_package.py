"""One `pip install`, and nothing fetched afterwards."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

import ownhand

ROOT = Path(__file__).parents[1]


def test_the_wheel_holds_every_model_page_and_notice(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    files = (path for path in (ROOT / "src").rglob("*.*") if path.is_file() and path.suffix != ".pyc")
    names = zipfile.ZipFile(wheel).namelist()
    assert {path.relative_to(ROOT / "src").as_posix() for path in files} <= set(names)
    assert {Path(name).name for name in names if "/licenses/" in name} == {"LICENSE", "LICENSE-APACHE", "NOTICE"}


def test_learning_writing_and_reading_open_no_socket_and_need_no_extra(tmp_path, note):
    note[1].save(tmp_path / "page.png")
    program = """
import sys
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit(event))
sys.modules.update(dict.fromkeys("torch onnx pyarrow sklearn fastapi distributed pillow_heif rmscene".split()))
import ownhand
ownhand.write("Dear Ada", ownhand.learn("page.png"), seed=1).save("a.pdf")
print(ownhand.read("a.pdf").text)
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True) == "Dear Ada\n"


@pytest.mark.parametrize(
    ("module", "words", "extra"),
    [
        ("uvicorn", "studio --no-browser", "studio"),
        ("torch", "train tracer -o models", "train"),
        ("sklearn", "classic evaluate a.heic", "classic"),
        ("pillow_heif", "read a.heic", "heic"),
        ("rmscene", "read a.rm", "remarkable"),
        ("distributed", "read a.rm --cluster tcp://127.0.0.1:1", "cluster"),
    ],
)
def test_a_missing_extra_says_how_to_install_it(tmp_path, module, words, extra):
    (tmp_path / "a.heic").write_bytes(b"\0\0\0\x18ftypheic")
    (tmp_path / "a.rm").write_bytes(b"reMarkable .lines file, version=6")
    start = [sys.executable, "-c", f"import sys; sys.modules['{module}'] = None; from ownhand.cli import main; main()"]
    done = subprocess.run([*start, *words.split()], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and f"[{extra}]" in done.stderr


def has_written_docstring(thing):
    """A dataclass or named tuple with none is given its signature instead, and that does not count."""
    docstring = vars(thing).get("__doc__") if isinstance(thing, type) else thing.__doc__
    return bool(docstring) and not docstring.startswith(f"{thing.__name__}(")


def test_every_public_name_has_a_docstring():
    assert [name for name in ownhand.__all__ if not has_written_docstring(getattr(ownhand, name))] == []
