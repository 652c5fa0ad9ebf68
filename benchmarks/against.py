"""Times some commands beside the same ones at an earlier commit, whose dependencies must be installed too.

python benchmarks/against.py COMMIT [learn line font merge]
"""

import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from inputs import prose
from measuring import OWNHAND, cost_of, heading, row

ROOT = Path(__file__).resolve().parents[1]
LETTERS = 200
# For each part: what is timed, its command, and its number of runs. Each build uses the hand that it learned itself.
JOBS = {
    "learn": ("`learn` a scanned page", "learn page.jpg -o {build}.hand --force", 5),
    "line": ("`write` a first line", "write --file line.txt -o out.pdf", 7),
    "font": ("`font`", "font --hand {build}.hand -o out.ttf", 3),
    "merge": (
        f"`merge` {LETTERS} letters of 100 words",
        "merge letter.txt rows.csv --hand {build}.hand --out-dir {build}-letters --workers 1",
        1,
    ),
}


def make_inputs() -> None:
    for name in ("page.jpg", "page.txt"):
        shutil.copy(ROOT / "examples" / name, name)
    Path("line.txt").write_text(prose(60))
    Path("letter.txt").write_text("Dear {Name},\n" + " ".join(prose(900).split()[:98]))
    Path("rows.csv").write_text("Name\n" + "".join(f"Guest{number}\n" for number in range(LETTERS)))


def main(commit: str, wanted: list[str]) -> None:
    archive = subprocess.run(["git", "archive", commit, "src"], cwd=ROOT, capture_output=True, check=True).stdout
    subprocess.run(["tar", "x"], input=archive, check=True)
    builds = {"then": Path("src").resolve(), "now": ROOT / "src"}
    make_inputs()

    def cpu_seconds(build: str, words: str) -> float:
        path = os.pathsep.join([str(builds[build]), os.environ.get("PYTHONPATH", "")])
        return cost_of(["env", f"PYTHONPATH={path}", *OWNHAND, *words.format(build=build).split()]).cpu

    for build, folder in builds.items():
        compileall.compile_dir(folder, quiet=1)
        cpu_seconds(build, JOBS["learn"][1])
    heading("least CPU-seconds", commit, "now", "ratio")
    for part in wanted or JOBS:
        what, words, runs = JOBS[part]
        then, now = map(min, zip(*([cpu_seconds(build, words) for build in builds] for _ in range(runs))))
        row(what, then, now, now / then)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        main(sys.argv[1], sys.argv[2:])
