"""`ownhand read`."""

import os
import sys
import unicodedata
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ownhand.cli.options import ClusterOption, WorkersOption
from ownhand.cli.terminal import complain, print_result, progress_bar, say
from ownhand.cli.wildcards import expanded
from ownhand.errors import OptionError, OwnhandError, naming
from ownhand.formats import saving

_JOINED = ("md", "docx", "pdf")  # several files become one document
_ONE_AFTER_ANOTHER = ("txt", "json")
_BINARY = ("docx", "pdf", "png")
_FILES_EACH = 2  # fewer would not repay the start of a worker


def read(
    sources: Annotated[
        list[str], Argument(metavar="FILE...", help="Photos, PDFs, pen recordings, or folders of them.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Its ending picks the format.")
    ] = None,
    out_dir: Annotated[Path | None, Option(metavar="DIR", help="Save DIR/<stem>.<format> for each file.")] = None,
    kind: Annotated[str | None, Option("--format", metavar="txt|md|docx|json|alto|pdf|png|inkml|svg")] = None,
    language: Annotated[str, Option(metavar="CODE", help="As en or fr, or auto, or none for the ink alone.")] = "auto",
    clean: Annotated[bool, Option("--clean", help="Find the sheet, flatten it and whiten it.")] = False,
    mark_doubtful: Annotated[bool, Option("--mark-doubtful", help="Mark the words that are worth checking.")] = False,
    force: Annotated[bool, Option("--force", help="Replace even a transcript or a picture.")] = False,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Read handwriting. A bad file is named, and the rest are still read."""
    from ownhand.api.reading import Reading, checked_format, format_of, read_each, read_many
    from ownhand.workers import cores

    output = None if str(output) == "-" else output
    if not kind:
        kind = format_of(output) if output else "txt"
    kind = checked_format(kind, mark_doubtful)
    sources = _files_in(expanded(sources))
    targets = _targets(sources, output, out_dir, kind, force)
    is_joined = len(sources) > 1 and not out_dir and kind in _JOINED
    prints_as_it_goes = len(sources) > 1 and not (output or out_dir or is_joined)
    separator = b"\n" if kind == "txt" else b""
    texts, readings = [], []
    failed = False
    with progress_bar(wanted=not prints_as_it_goes) as progress:
        count = workers or min(cores(), len(sources) // _FILES_EACH)
        reader = read_each if is_joined else partial(read_many, format=kind, mark_doubtful=mark_doubtful)
        results = reader(sources, language=language, clean=clean, workers=count, cluster=cluster, progress=progress)
        for content, target in zip(results, targets, strict=True):
            if isinstance(content, OwnhandError):
                complain(content)
                failed = True
            elif isinstance(content, Reading):
                readings.append(content)
            elif out_dir and target:
                with naming(out_dir):
                    out_dir.mkdir(parents=True, exist_ok=True)
                saving.save({target: content}, force=force)
            elif prints_as_it_goes:
                print_result(content + separator)
            else:
                texts.append(content)
    if readings:
        texts = [Reading.join(readings).encode(kind, mark_doubtful=mark_doubtful)]
    if texts and not output:
        print_result(b"".join(texts))
    elif output and failed and output.exists():  # part of a result never replaces a file
        if texts:
            say(f"{output} was left as it was, since not every file could be read")
    elif output and texts:
        saving.save({output: separator.join(texts)}, force=force)
    raise Exit(failed)


def _files_in(sources: list[str]) -> list[str]:
    """`sources`, with each folder replaced by the samples in it."""
    from ownhand.formats.samples import samples_in

    found: list[str] = []
    for source in sources:
        is_folder = os.path.isdir(source)  # noqa: PTH112 (pathlib raises for a bad name, and the rest would go unread)
        found += map(str, samples_in(Path(source))) if is_folder else [source]
    return found


def _targets(
    sources: list[str], output: Path | None, out_dir: Path | None, kind: str, force: bool
) -> list[Path | None]:
    """Where each file's reading goes. Anything that would be lost is refused before any work."""
    if output and out_dir:
        raise OptionError("give -o or --out-dir, not both")
    if not out_dir and len(sources) > 1 and kind not in (*_JOINED, *_ONE_AFTER_ANOTHER):
        raise OptionError(f"several files cannot share one {kind} result; use --out-dir")
    if kind in _BINARY and not (output or out_dir) and sys.stdout and sys.stdout.isatty():
        raise OptionError(f"a {kind.upper()} cannot be shown here; use -o")
    if not out_dir:
        saving.check(filter(None, [output]), inputs=sources, force=force)
        return [output] * len(sources)
    targets = [out_dir / f"{Path(source).stem}.{kind}" for source in sources]
    sources_by_name: dict[str, str] = {}
    for source, target in zip(sources, targets):
        name = unicodedata.normalize("NFC", target.name).casefold()  # as Windows and macOS compare names
        if name in sources_by_name:
            raise OptionError(f"{sources_by_name[name]} and {source} would both be saved as {target}; rename one")
        sources_by_name[name] = source
    saving.check(targets, inputs=sources, force=force)
    return list(targets)
