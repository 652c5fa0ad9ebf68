"""Timing a command or a call in a process of its own, and printing Markdown rows. Linux and macOS only."""

import shlex
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass

# A process's peak memory starts at its parent's, so each is started from a small one.
_LAUNCHER = """
import os, resource, subprocess, sys, time
if cap := int(sys.argv[1]):
    resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
start, child = time.perf_counter(), subprocess.Popen(sys.argv[2:])
_, status, used = os.wait4(child.pid, 0)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print("\\n", time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes, os.waitstatus_to_exitcode(status))
"""
_CALLER = """
import sys, time
import ownhand
from pathlib import Path
hand = ownhand.Hand.load("me.hand")
exec(sys.argv[1])
times = []
while sum(times) < 1 and len(times) < 15:
    start = time.perf_counter()
    exec(sys.argv[2])
    times.append(time.perf_counter() - start)
print(sorted(times)[len(times) // 2])
"""
OWNHAND = [sys.executable, "-m", "ownhand"]


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    output: str
    errors: str


def cost_of(words: list[str], cap: int = 0, status: int = 0) -> Cost:
    """`cap` limits the address space, in bytes."""
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, str(cap), *words], capture_output=True, text=True)
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, cpu, megabytes, ended = map(float, figures.split())
    assert ended == status, done.stderr
    return Cost(seconds, cpu, megabytes, output, done.stderr)


def command(words: str) -> Cost:
    """From a cold start. A quick one is the median of three."""
    costs = [cost_of([*OWNHAND, *shlex.split(words)])]
    costs += [cost_of([*OWNHAND, *shlex.split(words)]) for _ in range(2 * (costs[0].seconds < 1))]
    return sorted(costs, key=lambda cost: cost.seconds)[len(costs) // 2]


def call(code: str, warming: str) -> tuple[float, float]:
    """The seconds that `code` takes once `warming` has run, and the peak megabytes."""
    cost = cost_of([sys.executable, "-c", _CALLER, warming, code])
    return float(cost.output.split()[-1]), cost.megabytes


def seconds_of(work, runs: int = 1, clock=time.perf_counter) -> float:
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(clock() - start)
    return statistics.median(times)


def heading(*names: str) -> None:
    print(f"\n| {' | '.join(names)} |\n|{'---|' * len(names)}")


def row(*cells: str | float) -> None:
    shown = (
        cell
        if isinstance(cell, str)
        else f"{cell:,.0f}"
        if cell >= 100
        else f"{cell:.2g}"
        if cell < 1
        else f"{cell:.1f}"
        for cell in cells
    )
    print(f"| {' | '.join(shown)} |", flush=True)
