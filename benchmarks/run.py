"""Times the commands, the API and the studio, and prints a Markdown table. Name parts to run only those.

    python benchmarks/run.py [write learn read font merge studio]

Commands are timed from a cold start, as the median of a few runs where they are quick. Linux and macOS only.
"""

import io
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image
from wordfreq import top_n_list

import ownhand

# A process's peak memory starts at its parent's, so commands are started from a small one.
MEASURE = (
    "import os, subprocess, sys, time; start = time.perf_counter();"
    "child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL); _, status, used = os.wait4(child.pid, 0);"
    "print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss); sys.exit(bool(status))"
)
OWNHAND = [sys.executable, "-m", "ownhand"]
PAGE = 1900  # characters


def prose(characters: int, seed: int = 0) -> str:
    """Sentences of English words at about their real frequencies."""
    rng, words = (
        np.random.default_rng(seed),
        [word for word in top_n_list("en", 8000) if word.isascii() and word.isalnum()],
    )
    odds = 1 / np.arange(8, len(words) + 8)
    drawn = rng.choice(words, (characters // 30 + 1, 12), p=odds / odds.sum())
    return " ".join(" ".join(row).capitalize() + "." for row in drawn)[:characters]


def row(what: str, wall: float, cpu: float | None = None, memory: float | None = None, note: str = "") -> None:
    print(
        f"| {what} | {wall:.3g} | {f'{cpu:.3g}' if cpu else ''} | {f'{memory:.0f}' if memory else ''} | {note} |",
        flush=True,
    )


def command(what: str, *words: object, runs: int = 1, characters: int = 0) -> None:
    start = [sys.executable, "-c", MEASURE, *OWNHAND, *map(str, words)]
    wall, cpu, memory = np.median([np.array(subprocess.check_output(start).split(), float) for _ in range(runs)], 0)
    note = f"{characters / cpu:,.0f} characters a CPU-second" if characters else ""
    row(what, wall, cpu, memory / (2**20 if sys.platform == "darwin" else 2**10), note)


def call(what: str, work, runs: int = 7) -> None:
    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    row(what, statistics.median(once() for _ in range(runs)))


def make_samples() -> None:
    document = ownhand.write(prose(1300), "brisk", seed=1, ruling="lined")
    document.save("page.inkml")
    for name, dpi in (("page.jpg", 200), ("large.jpg", 355)):
        Image.open(io.BytesIO(document.encode("png", ownhand.Saving(dpi))[0])).convert("RGB").save(name, quality=90)
    ownhand.learn("page.inkml").save("me.hand")


def write() -> None:
    command("`--help`", "--help", runs=5)
    for kind in ("svg", "pdf", "png"):
        command(f"`write` one line to {kind}", "write", prose(60), "--hand", "me.hand", "-o", f"a.{kind}", runs=5)
    for pages, kind in ((10, "svg"), (10, "pdf"), (100, "svg")):
        Path("long.txt").write_text(text := prose(pages * PAGE))
        words = "write", "--file", "long.txt", "--hand", "me.hand", "-o", f"b.{kind}"
        command(f"`write` {len(text):,} characters to {kind}", *words, characters=len(text))
    hand, line = ownhand.Hand.load("me.hand"), prose(60)
    call("API: one line to svg, warm", lambda: ownhand.write(line, hand).encode("svg"))


def learn() -> None:
    for what, name in (("a pen page", "page.inkml"), ("a scan", "page.jpg"), ("a 12-megapixel photo", "large.jpg")):
        command(f"`learn` {what} of 1,300 characters", "learn", name, "-o", "new.hand", "--force")


def read() -> None:
    command("`read` a 12-megapixel photo", "read", "large.jpg")
    call("API: read a scan, warm", lambda: ownhand.read("page.jpg"), 3)
    ownhand.write(prose(200) + "\n" * 40 + ("\n" * 40).join(prose(200, seed) for seed in range(99)), seed=1).save(
        "book.pdf"
    )
    command("`read` a 100-page PDF of short notes", "read", "book.pdf")


def font() -> None:
    for kind in ("ttf", "otf", "woff2"):
        command(f"`font` as {kind}", "font", "--hand", "me.hand", "-o", f"me.{kind}")


def merge() -> None:
    for count, length in ((1000, 100), (1000, 10), (10_000, 10)):
        Path("letter.txt").write_text("Dear {Name},\n" + " ".join(prose(900).split()[: length - 2]))
        Path("people.csv").write_text("Name\n" + "".join(f"Guest{number}\n" for number in range(count)))
        words = "merge", "letter.txt", "people.csv", "--hand", "me.hand", "--out-dir", "out"
        command(f"`merge` {count:,} letters of {length} words", *words)
        shutil.rmtree("out")


KEYSTROKE = """async () => {
    const [text, preview] = ["text", "preview"].map((id) => document.getElementById(id));
    const start = performance.now();
    const loaded = new Promise((done) => new MutationObserver(done).observe(preview, { childList: true }));
    text.value = text.value.slice(0, 40) + "e" + text.value.slice(40);
    text.dispatchEvent(new Event("input"));
    await loaded;
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return (performance.now() - start) / 1000;
}"""


def studio() -> None:
    from playwright.sync_api import sync_playwright

    start, home = [*OWNHAND, "studio", "--port", "0", "--no-browser"], {"OWNHAND_HOME": str(Path.cwd())}
    with (
        subprocess.Popen(start, stdout=subprocess.PIPE, text=True, env=os.environ | home) as server,
        sync_playwright() as tools,
    ):
        try:
            quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
            page = tools.chromium.launch(executable_path=shutil.which("chromium"), args=quiet).new_page()
            page.goto(server.stdout.readline().strip())
            page.select_option("[name=paper]", "a4")
            page.fill("#text", prose(PAGE))
            for what in ("", ", while learning"):
                if what:
                    page.set_input_files("#teach-files", ["large.jpg"] * 5)
                page.wait_for_timeout(1500)
                times = [(page.evaluate(KEYSTROKE), page.wait_for_timeout(150))[0] for _ in range(11)]
                assert page.is_visible("#busy") == bool(what)
                row(f"studio: keystroke to a full A4 preview{what}", statistics.median(times))
        finally:
            server.terminate()


if __name__ == "__main__":
    parts = [write, learn, read, font, merge, studio]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make_samples()
        print("| what | seconds | CPU-seconds | peak MB | |\n|---|---|---|---|---|")
        for part in [part for part in parts if part.__name__ in sys.argv] or parts:
            part()
