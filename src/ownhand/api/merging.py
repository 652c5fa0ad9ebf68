"""`ownhand.merge`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, compress, islice
from pathlib import Path
from typing import Any

import numpy as np

from ownhand.api.writing import stationery, write
from ownhand.errors import OptionError, TextError, naming, one_of
from ownhand.formats import files, pdf
from ownhand.formats.files import PathLike
from ownhand.formats.plotters import Plotter
from ownhand.hand import file as hand_file
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.layout.document import FORMATS, Saving, numbered
from ownhand.layout.text import refuse
from ownhand.mailing.records import Records, checked, records_of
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
    encoding: str | None = None,
    dpi: float = 200,
    transparent: bool = False,
    plotter: PathLike | None = None,
    animate: bool = False,
    saving: Saving | None = None,
    workers: int = 1,
    cluster: str | None = None,
    protect: tuple[PathLike, ...] = (),
    progress: Progress | None = None,
    notify: Callable[[str], None] | None = None,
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
    inputs += [plotter] if plotter else []
    saving = saving or Saving(dpi, transparent, None if plotter is None else Plotter.load(plotter), animate)
    own = Hand.given(hand)
    letter, pattern = Template(template), Template(name or "")
    records, count = _checked(letter, pattern, table, encoding, None if options.get("skip_unknown") else own.characters)
    if options.get("background") is not None:
        options["background"] = stationery(options["background"], options.get("paper", "a4"))
    write("x", own, seed=seed, **options).encode(kind, saving)  # a bad option is no row's fault
    base = _Job([], hand_file.encode(own.name, (), own.model), options, kind, saving)
    run = np.random.SeedSequence(seed).entropy

    def letters(wanted: list[bool]) -> Iterator[list[bytes]]:
        """The pages of each wanted row. The table is read again, so that no more than a few rows are ever held."""
        texts = (
            (record.row, letter.filled(record.cells, options.get("markup", False)), _seed_of(run, number))
            for number, record in compress(enumerate(records), wanted)
        )
        jobs = (replace(base, letters=batch) for batch in iter(lambda: list(islice(texts, _AT_A_TIME)), []))
        done = spread(_written, jobs, min(workers, -(-sum(wanted) // _AT_A_TIME)), cluster)
        steps = counted(range(sum(wanted)), "Writing", progress)
        return (pages for pages, _ in zip(chain.from_iterable(done), steps, strict=True))

    if output is not None:
        files.refuse_overwriting(inputs, [Path(output)])
        files.save({Path(output): pdf.joined(pages[0] for pages in letters([True] * count))})
        return [Path(output)]
    folder = Path(out_dir or "")

    def paths() -> Iterator[Path]:
        if name:
            stems = file_stems(pattern.filled(record.cells).removesuffix(f".{kind}") for record in records)
        else:
            stems = (str(number + 1).zfill(max(4, len(str(count)))) for number in range(count))
        return (folder / f"{stem}.{kind}" for stem in stems)

    files.refuse_overwriting(inputs, paths())
    with naming(out_dir):
        folder.mkdir(parents=True, exist_ok=True)
    wanted, made = [not (resume and path.exists()) for path in paths()], []
    for pages, path in zip(letters(wanted), compress(paths(), wanted), strict=True):
        own_paths = [path, *numbered(path, len(pages), " page ")[1:]]
        files.refuse_overwriting(inputs, own_paths)
        files.save(dict(reversed(list(zip(own_paths, pages)))))  # the first page last: it marks the letter as done
        made += [own.name for own in own_paths]
    return [folder / own for own in made]


def _seed_of(run: Any, number: int) -> int:
    return int(np.random.SeedSequence(run, spawn_key=[number]).generate_state(1, np.uint64)[0])


def _checked(
    letter: Template, pattern: Template, table: PathLike, encoding: str | None, known: str | None
) -> tuple[Records, int]:
    if not letter.names and not pattern.names:
        raise TextError("the template has no fields; put a column's heading in braces, as in {First name}")
    if known and (unknown := {char for char in letter.own_text if not char.isspace()} - set(known)):
        with naming("the template"):
            raise refuse(unknown, letter.own_text)
    names = pattern.names | letter.names
    with naming(table):
        records = records_of(table, names, encoding)
        return records, checked(records, names, letter.required | pattern.required, set(letter.names), known)
