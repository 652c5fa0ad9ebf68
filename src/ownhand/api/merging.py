"""`ownhand.merge`."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import chain, compress, islice
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ownhand import models
from ownhand.api.writing import compose, hand_of, open_background
from ownhand.errors import OptionError, TextError, as_path, check_callback, check_type, naming, one_of
from ownhand.formats import files
from ownhand.formats import saving as output_files
from ownhand.formats.documents import pdf
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.tables import Table
from ownhand.hand import file as hand_file
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.layout.document import FORMATS, Document
from ownhand.layout.fields import placeholder
from ownhand.layout.options import (
    SAVING_OPTIONS,
    WRITE_OPTIONS,
    Saving,
    WriteOptions,
    picked,
    refuse_unknown,
    saving_of,
    taking,
)
from ownhand.layout.unwritable import unwritable_in
from ownhand.mailing import folder as folders
from ownhand.mailing.digests import digest_of
from ownhand.mailing.inventory import Mailing, MailPiece
from ownhand.mailing.names import file_stems, numbered_stem
from ownhand.mailing.records import Records, records_of
from ownhand.mailing.survey import Survey
from ownhand.mailing.template import Filled, Template
from ownhand.progress import Progress, counted
from ownhand.scripts.text import named
from ownhand.workers import parallel_map

if TYPE_CHECKING:
    from ownhand.formats.pictures.background import Background

_AT_A_TIME = 8  # letters in one job: enough to repay sending the hand, and few enough to share out evenly
_OPTIONS = (*WRITE_OPTIONS, *SAVING_OPTIONS)


class _Order(NamedTuple):
    """One letter to write."""

    row: int
    text: Filled
    seed: int


@dataclass(frozen=True)
class _Job:
    """Some letters, with all that a worker on another machine needs."""

    hand: bytes
    options: WriteOptions
    backgrounds: "tuple[Background, ...]"
    kind: str
    saving: Saving
    orders: Sequence[_Order] = ()


@taking(*_OPTIONS)
def merge(
    template: str,
    table: Table,
    hand: Hand | PathLike = DEFAULT,
    *,
    output: PathLike | None = None,
    out_dir: PathLike | None = None,
    format: str = "pdf",
    name: str | None = None,
    resume: bool = False,
    encoding: str | None = None,
    saving: Saving | None = None,
    workers: int = 1,
    cluster: str | None = None,
    protect: Iterable[PathLike] = (),
    progress: Progress | None = None,
    notify: Callable[[str], None] | None = None,
    **options: Any,
) -> list[Path]:
    """Writes the text `template` once for each visible row of `table`, and returns the files that it made.

    `table` is a CSV or XLSX file, or a list of dicts. `encoding` is that of a CSV file that is not Unicode.
    The letters go into one PDF, `output`, or into `out_dir` as `0001.pdf` or by the pattern `name`.
    Every row is checked before any is written. `resume` writes only the letters that are missing or would differ.
    `seed` repeats a run, however it is shared out.
    More than one of `workers` needs the usual `if __name__ == "__main__":` guard.
    `protect` names more files that must not be replaced.
    `notify` is told of hidden rows, skipped characters and stale files. Without it, each gives a warning.
    The options are those of `write` and of `Document.save`. The latter may come as one `saving` instead.
    """
    refuse_unknown("ownhand.merge", options, _OPTIONS)
    _check_arguments(template, name, workers, cluster, protect, progress, notify)
    check_encoding(encoding)
    if (output is None) == (out_dir is None):
        raise OptionError("give either -o for one PDF, or --out-dir for a file for each row")
    if output is not None and (name or resume):
        raise OptionError("--name and --resume are for a folder of letters; use --out-dir")
    kind = one_of("format", format, FORMATS) if output is None else files.ending_of(output, ["pdf"])
    destination = as_path(out_dir if output is None else output)  # type: ignore[arg-type]
    inputs = [table, hand, options.get("plotter"), options.get("background"), *protect]
    if output is not None:
        output_files.check([destination], inputs=inputs)
    notify = notify or _warn

    writer = hand_of(hand)
    job = _job_for(writer, kind, saving, options)
    trial = compose("x", writer, job.options, job.backgrounds)  # a bad option is no row's fault
    trial.encode(kind, job.saving)

    body = Template(template)
    pattern = Template(name or "")
    if not body.names and not pattern.names:
        raise TextError("the template has no fields; put a column's heading in braces, as in {First name}")
    survey = Survey(body, pattern, job.options.markup, partial(unwritable_in, known=writer.characters), named)
    with naming(table) if isinstance(table, str | os.PathLike) else nullcontext():
        records = records_of(table, pattern.names | body.names, encoding)
        letters = _letters(records, survey, body, pattern, job)
        survey.refuse_faults(job.options.skip_unknown)
    for notice in survey.notices():
        notify(notice)

    def written(wanted: Sequence[bool]) -> Iterator[list[bytes]]:
        """The pages of each wanted letter."""
        total = sum(wanted)
        orders = compress(_orders(records, letters, body, job.options.seed), wanted) if total else iter(())
        job_count = math.ceil(total / _AT_A_TIME)
        done = parallel_map(_written, _shared_out(job, orders), min(workers, job_count), cluster)
        steps = counted(range(total), "Writing", progress)
        return (pages for pages, _ in zip(chain.from_iterable(done), steps, strict=True))

    if output is not None:
        output_files.save(
            {destination: pdf.joined(pages[0] for pages in written([True] * len(letters)))}, inputs=inputs
        )
        return [destination]
    has_file_for_each_page = len(Document(trial.pages * 2).paths(f"letter.{kind}")) > 1
    mailing = Mailing(letters, kind, has_file_for_each_page, digest_of(pattern.text), digest_of(body.text))
    made = []
    with folders.opened(destination, mailing, inputs, notify) as folder:
        wanted = folder.plan(resume)
        for pages, planned in zip(written(wanted), compress(letters, wanted), strict=True):
            made += folder.save(planned, pages)
    return made


def _check_arguments(
    template: object, name: object, workers: Any, cluster: object, protect: object, progress: object, notify: object
) -> None:
    check_type("template", template, str, "its text, as a string")
    check_type("name", name, str | None, "a string, such as '{Surname}'")
    check_type("cluster", cluster, str | None, "an address, as a string")
    check_type("files to protect", protect, list | tuple | set, "a list of paths")
    check_type("number of workers", workers, Integral, "a whole number")
    if workers < 1:
        raise OptionError(f"there cannot be {workers} workers; choose 1 or more")
    check_callback("progress", progress)
    check_callback("notify", notify)


def _warn(notice: str) -> None:
    warnings.warn(notice, stacklevel=3)


def _job_for(hand: Hand, kind: str, saving: Saving | None, options: dict[str, Any]) -> _Job:
    """What all the letters share, with every file opened. The hand goes without its samples."""
    check_type("saving", saving, Saving | None, "a Saving")
    given_twice = list(picked(SAVING_OPTIONS, options)) if saving else []
    if given_twice:
        raise OptionError(f"both saving and {given_twice[0]} are given; put {given_twice[0]} in the Saving")
    chosen = WriteOptions.checked(options)
    return _Job(
        hand=hand_file.encode(hand_file.HandFile("", (), hand.model, models.current().hash)),
        options=replace(chosen, background=None),
        backgrounds=open_background(chosen),
        kind=kind,
        saving=saving or saving_of(options),
    )


def _shared_out(job: _Job, orders: Iterator[_Order]) -> Iterator[_Job]:
    while batch := list(islice(orders, _AT_A_TIME)):
        yield replace(job, orders=batch)


def _letters(records: Records, survey: Survey, body: Template, pattern: Template, job: _Job) -> list[MailPiece]:
    """Shows every row to the `survey`, and gives each letter's name and a hash of all that it is made from."""
    settings = digest_of([job, models.current().hash])
    names, sources = [], []
    for record in filter(survey.add, records):
        filled = body.filled(record.cells)
        sources.append(digest_of([settings, filled if job.options.markup else filled.joined()]))
        if pattern.text:
            names.append(pattern.filled(record.cells).joined().removesuffix(f".{job.kind}"))
    count = len(sources)
    stems = file_stems(names) if pattern.text else [numbered_stem(number, count) for number in range(1, count + 1)]
    return list(map(MailPiece, stems, sources))


def _orders(records: Records, letters: list[MailPiece], body: Template, seed: int | None) -> Iterator[_Order]:
    """Reads the table again, so that only a few rows are ever held.

    A letter's seed comes from its name, not its place, so a named letter is the same wherever its row stands.
    """
    entropy = np.random.SeedSequence(seed).entropy
    for record, planned in zip(records.visible(), letters, strict=True):
        letter_seed = int.from_bytes(digest_of([entropy, planned.stem])[:8])
        yield _Order(record.row, body.filled(record.cells), letter_seed)


@lru_cache(1)
def _hand(data: bytes) -> Hand:
    model = hand_file.decode(data).model
    assert model
    return Hand("", (), model)


def _written(job: _Job) -> list[list[bytes]]:
    """The pages of each of the job's letters."""
    letters = []
    for row, filled, seed in job.orders:
        text = filled.joined(map(placeholder, range(len(filled.values))))
        with naming(f"row {row}"):
            options = replace(job.options, seed=seed)
            document = compose(text, _hand(job.hand), options, job.backgrounds, filled.values)
            letters.append(document.encode(job.kind, job.saving))
    return letters
