"""Times every command, its call in Python and the studio, and prints Markdown tables. Name parts to run only those.

python benchmarks/run.py [write learn read fix font show classic merge studio limits peers]
"""

import os
import sys
import tempfile
from pathlib import Path

from inputs import make_inputs
from measuring import OWNHAND, call, command, cost_of, heading, row


def writing(what: str, text: str, kind: str) -> tuple[str, str, str]:
    code = f"ownhand.write(Path('{text}.txt').read_text(), hand).save('out.{kind}')"
    return f"`write` {what} to {kind}", f"write --file {text}.txt --hand me.hand -o out.{kind}", code


def learning(what: str, name: str) -> tuple[str, str, str]:
    return f"`learn` {what}", f"learn {name} -o new.hand --force", f"ownhand.learn('{name}')"


def reading(what: str, name: str, kind: str = "txt") -> tuple[str, str, str]:
    return f"`read` {what} to {kind}", f"read {name} -o out.{kind}", f"ownhand.read('{name}').save('out.{kind}')"


def fixing(what: str, name: str) -> tuple[str, str, str]:
    code = f"ownhand.fix('{name}', {{'and': 'or'}}).save('out.pdf')"
    return f"`fix` {what}", f"fix {name} --replace and=or -o out.pdf", code


def merging(rows: int, words: int, called: bool = False) -> tuple[str, str, str]:
    code = f"ownhand.merge(Path('letter{words}.txt').read_text(), '{rows}.csv', hand, out_dir='out')"
    line = f"merge letter{words}.txt {rows}.csv --hand me.hand --out-dir out"
    return f"`merge` {rows:,} letters of {words} words", line, code * called


def comparing(count: int) -> tuple[str, str, str]:
    line, code = "compare photo.jpg" + " me.hand" * count, f"ownhand.compare('photo.jpg', ['me.hand'] * {count})"
    return f"`compare` a photo with {count} hands", line, code


# For each part: what is timed, its command, and its call. The first call warms up the others.
JOBS = {
    "write": [
        *(writing("a line", "line", kind) for kind in ("svg", "pdf", "png", "gif")),
        *(writing("10 pages", "10", kind) for kind in ("svg", "pdf", "png", "inkml", "xopp", "gcode", "hpgl")),
        writing("100 pages", "100", "pdf"),
    ],
    "learn": [
        learning("a pen page", "note1.inkml"),
        learning("10 pen pages", "note10.inkml"),
        learning("a 12-megapixel photo", "photo.jpg"),
    ],
    "read": [
        reading("a pen page", "note1.inkml"),
        reading("10 pen pages", "note10.inkml"),
        *(reading("a 12-megapixel photo", "photo.jpg", kind) for kind in ("txt", "pdf", "inkml")),
        reading("10 full pages of PDF", "note10.pdf"),
        reading("100 pages of short notes", "notes100.pdf"),
    ],
    "fix": [
        fixing("a pen page", "note1.inkml"),
        fixing("10 pen pages", "note10.inkml"),
        fixing("a photo", "photo.jpg"),
    ],
    "font": [
        (f"`font` as {kind}", f"font --hand me.hand -o me.{kind}", f"ownhand.make_font(hand).encode('{kind}')")
        for kind in ("ttf", "otf", "woff2")
    ],
    "show": [
        ("`show` with a specimen", "show me.hand -o out.png", "ownhand.specimen(hand).save('out.png')"),
        ("`sheet`", "sheet -o out.pdf", "ownhand.sheet()"),
        comparing(2),
        comparing(20),
        ("`--help`", "--help", ""),
    ],
    "classic": [
        ("`classic fit` 240 characters", "classic fit marks.png -o out.npz", ""),
        ("`classic read` them", "classic read marks.png --classifier out.npz", ""),
        ("`classic segment` them", "classic segment marks.png --out-dir out", ""),
        ("`classic endpoints` of them", "classic endpoints marks.png -o out.png", ""),
    ],
    "merge": [merging(100, 10, called=True), merging(1000, 10), merging(10_000, 10), merging(1000, 100)],
}


def commands(parts: list[str]) -> None:
    heading("what", "command, s", "CPU-seconds", "peak MB", "Python, warm, s", "peak MB")
    for part in parts:
        for what, words, code in JOBS[part]:
            cost = command(words)
            row(what, cost.seconds, cost.cpu, cost.megabytes, *(call(code, JOBS[part][0][2]) if code else ["", ""]))


def limits() -> None:
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    from oversize import OVERSIZE

    heading("refused under a cap of 1 GB", "seconds", "peak MB")
    Path("letter.txt").write_text("Dear {Name}")
    for name, (make, words, cause) in OVERSIZE.items():
        Path("big").write_bytes(make())
        cost = cost_of([*OWNHAND, *words.format("big").split()], cap=10**9, status=1)
        assert cause in cost.errors, cost.errors
        row(name, cost.seconds, cost.megabytes)


def main(wanted: list[str]) -> None:
    from peers import peers
    from studio import studio

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    make_inputs()
    if parts := [part for part in JOBS if part in wanted or not wanted]:
        commands(parts)
    for part in (studio, limits, peers):
        if part.__name__ in wanted or not wanted:
            part()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main(sys.argv[1:])
