"""`ownhand.merge`."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import chain, compress
from numbers import Integral
from pathlib import Path
from typing import Any

import numpy as np

from ownhand.api.composing import BoxText, compose
from ownhand.api.merging import jobs
from ownhand.api.merging.jobs import Job
from ownhand.api.merging.orders import Orders, grouped
from ownhand.api.writing import Prepared, prepare
from ownhand.errors import OptionError, as_path, check_callback, check_type, naming, one_of
from ownhand.formats import files
from ownhand.formats import saving as output_files
from ownhand.formats.documents import pdf
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.tables import Table
from ownhand.hand.builtin import DEFAULT
from ownhand.hand.hand import Hand
from ownhand.layout.document import FORMATS
from ownhand.layout.options import SAVING_OPTIONS, WRITE_OPTIONS, Saving, picked, refuse_unknown, saving_of, taking
from ownhand.layout.stationery.design import Design, Role
from ownhand.mailing import folder as folders
from ownhand.mailing.proof import proof_sheets
from ownhand.mailing.tally import Tally
from ownhand.mailing.template import Template
from ownhand.progress import Progress, counted
from ownhand.workers import parallel_map

_AT_A_TIME = 8  # letters in one job: enough to repay sending the hand, and few enough to share out evenly
_OPTIONS = (*WRITE_OPTIONS, *SAVING_OPTIONS)


class Merged(list[Path]):
    """The files that a merge made. `plotting_seconds` is about how long all of them take, if they are for a plotter."""

    plotting_seconds: float | None = None


@taking(*_OPTIONS)
def merge(
    template: str,
    table: Table,
    hand: Hand | PathLike = DEFAULT,
    *,
    output: PathLike | None = None,
    out_dir: PathLike | None = None,
    format: str | None = None,
    name: str | None = None,
    resume: bool = False,
    proof: PathLike | None = None,
    encoding: str | None = None,
    saving: Saving | None = None,
    workers: int = 1,
    cluster: str | None = None,
    protect: Iterable[PathLike] = (),
    progress: Progress | None = None,
    notify: Callable[[str], None] | None = None,
    **options: Any,
) -> Merged:
    """Writes the text `template` once for each visible row of `table`, and returns the files that it made.

    `table` is a CSV or XLSX file, or a list of dicts. `encoding` is that of a CSV file that is not Unicode.
    The letters go into one PDF, `output`, or into `out_dir` as `0001.pdf` or by the pattern `name`.
    The `format` of those files is the plotter's, or else PDF. With `impose`, each file is a sheet of cards.
    `proof` names a PDF of thumbnails of the letters that are written. It may be the only output.
    Every row is checked before any is written. `resume` writes only the letters that are missing or would differ.
    `seed` repeats a run, however it is shared out.
    More than one of `workers` needs the usual `if __name__ == "__main__":` guard.
    `protect` names more files that must not be replaced.
    `notify` is told of hidden rows, skipped characters, longer letters and stale files. Without it, each gives a
    warning. It is also told of writing that was shrunk, which gives none.
    The options are those of `write` and of `Document.save`. The latter may come as one `saving` instead.
    """
    refuse_unknown("ownhand.merge", options, _OPTIONS)
    _check_arguments(template, name, workers, cluster, protect, progress, notify)
    check_encoding(encoding)
    if (output is not None and out_dir is not None) or (output is None and out_dir is None and proof is None):
        raise OptionError("give either -o for one PDF, or --out-dir for a file for each row")
    if out_dir is None and (name or resume):
        raise OptionError("--name and --resume are for a folder of letters; use --out-dir")
    saving = _saving_of(saving, options)
    kind = _kind_of(output, out_dir, format, saving)
    prepared = prepare(template, hand, options)
    if name and prepared.design.imposition:
        raise OptionError("a sheet holds several rows, so it cannot be named by one; leave out --name or --impose")
    inputs = [table, options.get("plotter"), *prepared.inputs, *protect]
    if proof is not None:
        files.ending_of(proof, ["pdf"])
    output_files.check([as_path(path) for path in (output, proof) if path is not None], inputs=inputs)
    warn = notify or _warn

    job = Job(tuple(map(jobs.packed, prepared.hands)), prepared.design, kind, saving)
    _try_options(prepared, job)
    orders = Orders(prepared, job, Template(name or ""))
    with _naming(table):
        orders.check(table, encoding)
    for notice in orders.survey.notices():
        warn(notice)
    tally = Tally()

    def written(wanted: Sequence[bool]) -> Iterator[list[bytes]]:
        """The files of each wanted letter or sheet. One that has a faulty row has none."""
        total = sum(wanted)
        batches = compress(orders.batches(), wanted) if total else iter(())
        at_a_time = math.ceil(_AT_A_TIME / orders.rows_in_batch)
        shares = (
            replace(job, wants_thumbnails=proof is not None, batches=some) for some in grouped(batches, at_a_time)
        )
        done = parallel_map(jobs.run, shares, min(workers, math.ceil(total / at_a_time)), cluster)
        for letter, _ in zip(chain.from_iterable(done), counted(range(total), "Writing", progress), strict=True):
            tally.add(letter.outcomes, letter.plotting_seconds)
            yield letter.files
        with _naming(table):
            tally.refuse_faults()

    made = Merged()
    contents = {}
    if out_dir is not None:
        assert kind
        with folders.opened(as_path(out_dir), orders.mailing(kind), inputs, warn) as folder:
            wanted = folder.plan(resume)
            for pages, planned in zip(written(wanted), compress(orders.pieces, wanted), strict=True):
                made += folder.save(planned, pages) if pages else []
    else:
        letters = [pages[0] for pages in written([True] * len(orders.pieces)) if pages]
        if output is not None:
            contents[as_path(output)] = pdf.joined(letters)
    if proof is not None and tally.proofs:
        contents[as_path(proof)] = proof_sheets(tally.proofs)
    output_files.save(contents, inputs=[*inputs, *made])
    made += contents

    for notice in tally.warnings(orders.survey.unwritable):
        warn(notice)
    if notify:
        for notice in _remarks(tally, prepared.design):
            notify(notice)
    if kind and saving.plotter_for(kind):
        made.plotting_seconds = tally.plotting_seconds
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


def _naming(table: Table) -> AbstractContextManager[None]:
    return naming(table) if isinstance(table, str | os.PathLike) else nullcontext()


def _saving_of(saving: Saving | None, options: dict[str, Any]) -> Saving:
    check_type("saving", saving, Saving | None, "a Saving")
    given_twice = list(picked(SAVING_OPTIONS, options)) if saving else []
    if given_twice:
        raise OptionError(f"both saving and {given_twice[0]} are given; put {given_twice[0]} in the Saving")
    return saving or saving_of(options)


def _kind_of(output: PathLike | None, out_dir: PathLike | None, format: str | None, saving: Saving) -> str | None:
    """The format of the letters, or None if only a proof is wanted."""
    if output is not None:
        if saving.plotter:
            raise OptionError("a plotter takes a file for each page; use --out-dir in place of -o")
        return files.ending_of(output, ["pdf"])
    if out_dir is None:
        return None
    if format is None:
        return saving.plotter.language if saving.plotter else "pdf"
    return one_of("format", format, FORMATS)


def _remarks(tally: Tally, design: Design) -> list[str]:
    """What is worth saying to someone who is watching, but is no cause for a warning."""
    duplex_advice = design.imposition.duplex_advice if design.imposition else None
    return list(filter(None, [tally.length_notice(design.page_count), tally.shrinking_notice(), duplex_advice]))


def _try_options(prepared: Prepared, job: Job) -> None:
    """Writes what all rows share, so that a fault in it is refused as that, and not as some row's.

    That is the text of each fitted box that has no fields. One letter stands in for any other.
    """
    texts = []
    for box in job.design.boxes:
        template = Template(box.text)
        is_shared = box.role != Role.RUNNING_TEXT and not template.names
        texts.append(BoxText(template.filled({}).joined() if is_shared else "x"))
    trial = compose(job.design, prepared.hands, texts, np.random.default_rng(0))
    jobs.encoded(trial, job, None)
