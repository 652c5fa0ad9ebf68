"""`ownhand.merge`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ownhand.api.writing import stationery, write
from ownhand.errors import OptionError, TextError, naming, one_of
from ownhand.formats import files, pdf
from ownhand.formats.files import PathLike
from ownhand.hand import file as hand_file
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.layout.document import FORMATS, Saving, numbered
from ownhand.layout.text import refuse
from ownhand.mailing.records import Record, check, records_of
from ownhand.mailing.template import Template, file_stems
from ownhand.progress import Progress, counted
from ownhand.workers import spread

_AT_A_TIME = 8  # letters in one job


@dataclass(frozen=True)
class _Job:
    """Letters as their row, text and seed, with all that a worker on another machine needs."""

    letters: list[tuple[int, str, int]]
    hand: bytes
    options: dict[str, Any]
    kind: str
    saving: Saving


@lru_cache(1)
def _hand(data: bytes) -> Hand:
    name, _, model = hand_file.decode(data)
    assert model
    return Hand(name, (), model)


def _written(job: _Job) -> list[list[bytes]]:
    out = []
    for row, text, seed in job.letters:
        with naming(f"row {row}"):
            out.append(write(text, _hand(job.hand), seed=seed, **job.options).encode(job.kind, job.saving))
    return out


def merge(
    template: str,
    table: PathLike,
    hand: Hand | PathLike = DEFAULT,
    *,
    output: PathLike | None = None,
    out_dir: PathLike | None = None,
    format: str = "pdf",
    name: str | None = None,
    resume: bool = False,
    seed: int | None = None,
    saving: Saving | None = None,
    workers: int = 1,
    cluster: str | None = None,
    protect: tuple[PathLike, ...] = (),
    progress: Progress | None = None,
    **options: Any,
) -> list[Path]:
    """Writes the text `template` once for each row of a CSV or XLSX `table`, and returns the files that it made.

    The letters go into one PDF, `output`, or into `out_dir` as `0001.pdf` or by the pattern `name`. Every row is
    checked before any is written. `resume` passes over letters that are there. `seed` repeats a run, however it is
    shared out. More than one of `workers` needs the usual `if __name__ == "__main__":` guard. `protect` names more
    files that must not be replaced. `options` are those of `write`.
    """
    if (output is None) == (out_dir is None):
        raise OptionError("give either -o for one PDF, or --out-dir for a file for each row")
    if output is not None and (name or resume):
        raise OptionError("--name and --resume are for a folder of letters; use --out-dir")
    kind = one_of("format", format, FORMATS) if output is None else files.ending_of(output, ["pdf"])
    inputs = [table, *protect, *(given for given in (hand, options.get("background")) if isinstance(given, str | Path))]
    own = Hand.given(hand)
    letter, pattern = Template(template), Template(name or "")
    records = _checked(letter, pattern, table, None if options.get("skip_unknown") else own.characters)
    if options.get("background") is not None:
        options["background"] = stationery(options["background"], options.get("paper", "a4"))
    write("x", own, seed=seed, **options).encode(kind, saving := saving or Saving())  # a bad option is no row's fault
    base = _Job([], hand_file.encode(own.name, (), own.model), options, kind, saving)
    run = np.random.SeedSequence(seed).entropy

    def letters(numbers: list[int]) -> Iterator[list[bytes]]:
        def of(number: int) -> tuple[int, str, int]:
            own_seed = np.random.SeedSequence(run, spawn_key=[number]).generate_state(1, np.uint64)[0]
            return (
                records[number].row,
                letter.filled(records[number].cells, options.get("markup", False)),
                int(own_seed),
            )

        starts = range(0, len(numbers), _AT_A_TIME)
        jobs = (replace(base, letters=[of(number) for number in numbers[at : at + _AT_A_TIME]]) for at in starts)
        results = (pages for batch in spread(_written, jobs, min(workers, len(starts)), cluster) for pages in batch)
        return (pages for pages, _ in zip(results, counted(numbers, "Writing", progress), strict=True))

    if output is not None:
        files.refuse_overwriting(inputs, [Path(output)])
        files.save({Path(output): pdf.joined(pages[0] for pages in letters(list(range(len(records)))))})
        return [Path(output)]
    digits = max(4, len(str(len(records))))
    stems = [
        pattern.filled(r.cells).removesuffix(f".{kind}") if name else f"{n:0{digits}}" for n, r in enumerate(records, 1)
    ]
    paths = [Path(out_dir or "") / f"{stem}.{kind}" for stem in file_stems(stems)]
    files.refuse_overwriting(inputs, paths)
    with naming(out_dir):
        paths[0].parent.mkdir(parents=True, exist_ok=True)
    numbers, made = [n for n, path in enumerate(paths) if not (resume and path.exists())], []
    for pages, number in zip(letters(numbers), numbers, strict=True):
        own_paths = [paths[number], *numbered(paths[number], len(pages), " page ")[1:]]
        files.refuse_overwriting(inputs, own_paths)
        files.save(dict(reversed(list(zip(own_paths, pages)))))  # the first page last: it marks the letter as done
        made += own_paths
    return made


def _checked(letter: Template, pattern: Template, table: PathLike, known: str | None) -> list[Record]:
    if not letter.names and not pattern.names:
        raise TextError("the template has no fields; put a column's heading in braces, as in {First name}")
    if known and (unknown := {char for char in letter.own_text if not char.isspace()} - set(known)):
        with naming("the template"):
            raise refuse(unknown, letter.own_text)
    names = pattern.names | letter.names
    records = records_of(table, names)
    with naming(table):
        check(records, names, letter.required | pattern.required, set(letter.names), known)
    return records
