"""Whatever goes wrong around a command or a call, the user gets one line."""

import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

import ownhand
from ownhand import Hand, OptionError, OwnhandError
from ownhand.cli.wildcards import expanded

OWNHAND = [sys.executable, "-m", "ownhand"]
BAD_NAMES = {"long": "n" * 260, "loop": "loop/a", "link to itself": "self", "NUL": "a\0b", "surrogate": "a\ud800"}
COMMANDS = [
    "read {}.png", "read a.inkml -o {}.txt", "read a.inkml --out-dir {}.txt", "learn {}.png -o a.hand",
    "learn a.inkml -o {}.hand", "learn a.inkml --text {}.txt -o a.hand", "write Hi -o {}.png", "write Hi -o {}.pdf",
    "write --file {}.txt -o a.pdf", "write Hi --hand {}.hand -o a.pdf", "write Hi --background {}.png -o a.pdf",
    "write Hi --plotter {}.txt -o a.svg", "show {}.hand", "show neat -o {}.png", "sheet -o {}.pdf", "font -o {}.ttf",
    "compare {} neat", "fix {}.png --spelling -o a.png", "fix a.inkml --spelling -o {}.pdf",
    "merge {}.txt a.csv -o a.pdf", "merge a.md {}.txt -o a.pdf", "merge a.md a.csv --out-dir {}.txt",
    "classic evaluate {}.npz", "classic fit {}.png -o a.npz", "classic read a.png --classifier {}.npz",
]  # fmt: skip


@pytest.fixture(scope="module")
def document():
    return ownhand.write("Dear Ada", "neat", seed=1, paper="50x20mm")


@pytest.fixture
def files(command, document):
    document.save("a.inkml")
    Path("a.md").write_text("Dear {Name}")
    Path("a.csv").write_text("Name\nAda")
    for name in ["loop", *(f"self{ending}" for ending in ("", ".png", ".txt", ".hand", ".pdf", ".ttf", ".npz"))]:
        Path(name).symlink_to(name)


@pytest.mark.parametrize("name", BAD_NAMES.values(), ids=BAD_NAMES)
def test_a_name_that_no_file_can_have(command, files, name):
    for words in COMMANDS:
        status, _, errors = command(*words.format(name).split())
        assert status in (1, 2) and errors.count("\n") == 1, words


@pytest.mark.parametrize("name", BAD_NAMES.values(), ids=BAD_NAMES)
def test_such_a_name_in_python(files, document, name):
    calls = [
        document.save, Hand.load, Hand.load("neat").save, ownhand.learn, ownhand.read, ownhand.make_font,
        lambda path: document.save("a.svg", plotter=path), lambda path: Hand.change(path, lambda hand: hand),
        lambda path: ownhand.compare(path, ["neat"]), lambda path: ownhand.fix(path, spelling=True),
    ]  # fmt: skip
    for call in calls:
        with pytest.raises(OwnhandError):
            call(f"{name}.png")


@pytest.mark.parametrize("dpi", ["nan", "inf", "0", "-5"])
@pytest.mark.parametrize("kind", ["gif", "png", "pdf"])
def test_a_resolution_that_is_none(command, kind, dpi):
    status, _, errors = command("write", "Hi", f"--dpi={dpi}", "-o", f"a.{kind}")
    assert status == 2 and "resolution" in errors


WRONG_CALLS = """
Hand.load(None)
Hand.load(b"neat")
Hand.load("neat").save(5)
Hand.load("neat").owns(5)
Hand.change("neat", lambda hand: hand)
Hand.change("a.hand", None)
document.save(None)
document.save("a.png", dpi="high")
document.save("a.svg", plotter=5)
document.save("a.svg", notify="yes")
document.encode(None)
document.encode("svg", "axidraw")
ownhand.Saving(plotter="axidraw")
ownhand.learn(None)
ownhand.learn(5)
ownhand.learn({"a": 1})
ownhand.learn("a.inkml", text=Path("a.md"))
ownhand.learn("a.inkml", name=5)
ownhand.learn("a.inkml", add_to=5)
ownhand.learn("a.inkml", progress=True)
ownhand.learn("a.inkml", encoding=8)
ownhand.fix(5, spelling=True)
ownhand.fix("a.inkml", "Ada=Jo")
ownhand.fix("a.inkml", {"Ada": 5})
ownhand.fix("a.inkml", {"Ada": "Jo", "ada": "Al"})
ownhand.fix("a.inkml", spelling=True, seed=-1)
ownhand.fix("a.inkml", spelling=True, seed="1")
ownhand.fix("a.inkml", spelling=True, language=None)
ownhand.compare(5, ["neat"])
ownhand.compare("neat", "neat")
ownhand.compare("neat", [])
ownhand.compare("neat", None)
ownhand.make_font(5)
ownhand.make_font("neat", name=5)
ownhand.make_font("neat", bold="no")
ownhand.Saving(animate="no")
ownhand.Document(())
ownhand.Document("Dear Ada")
ownhand.fix("a.inkml", {"Ada": "x" * 100_000})
ownhand.sheet((100, 50))
"""


@pytest.mark.parametrize("call", WRONG_CALLS.strip().splitlines())
def test_a_wrong_argument_is_an_option_error(files, document, call):
    with pytest.raises(OptionError):
        eval(call, {"ownhand": ownhand, "Hand": Hand, "Path": Path, "document": document})


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("words", ["read a.inkml", "show", "--version", "write --help"])
def test_a_full_standard_output(files, words):
    with Path("/dev/full").open("wb") as full:
        done = subprocess.run([*OWNHAND, *words.split()], stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "space" in done.stderr


def test_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*OWNHAND, "show"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and "broken pipe" in done.stderr


@pytest.mark.parametrize("workers", ["1", "2"])
def test_ctrl_c(files, workers):
    Path("a.csv").write_text("Name\n" + "Ada\n" * 5000)
    words = [*OWNHAND, "merge", "a.md", "a.csv", "--out-dir", "out", "--workers", workers]
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # tests that run in the background ignore it
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed) as run:
        while run.poll() is None and not Path("out/0001.pdf").exists():
            time.sleep(0.02)
        os.killpg(run.pid, signal.SIGINT)
        assert (run.stderr.read(), run.wait()) == ("ownhand: interrupted\n", 130)
    assert not list(Path("out").glob("*.part"))


def test_wildcards_are_expanded_in_page_order(command, document):
    for name in ("p[a] 10.inkml", "p[a] 2.inkml"):
        document.save(name)
    assert expanded(["p[a]*.inkml", "none*", "-"]) == ["p[a] 2.inkml", "p[a] 10.inkml", "none*", "-"]
    assert command("read", "*.inkml")[1].count("Dear Ada") == 2


@pytest.mark.parametrize(
    "words",
    [
        "write --file a.txt -o a.pdf",
        "learn a.inkml -o a.hand",
        "learn a.inkml --text a.txt -o a.hand",
        "compare a.inkml neat",
        "fix a.inkml --replace dear=kind -o b.inkml",
        "merge a.md a.csv -o a.pdf",
    ],
)
def test_every_command_that_reads_text_takes_its_encoding(command, words):
    text = "Hello my dear Michał and the others"
    ownhand.write(text, "neat", seed=1).save("a.inkml")
    Path("a.txt").write_text(text, "cp1250")
    Path("a.md").write_text("Zoë greets {Name}", "utf-8")
    Path("a.csv").write_text("Name\nMichał", "cp1250")
    status, _, errors = command(*words.split())
    assert status == 1 and "Micha³" in errors and "--encoding" in errors
    assert command(*words.split(), "--encoding", "windows-1250")[0] == 0


def test_what_was_skipped_is_listed(command):
    status, _, errors = command("write", "Hi 漢", "--skip-unknown", "-o", "a.svg")
    assert status == 0 and "U+6F22" in errors
