"""`ownhand read`."""

import os
import sys
import unicodedata
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ownhand.cli.options import ClusterOption, WorkersOption
from ownhand.cli.terminal import complain, print_result, progress_bar, say
from ownhand.cli.wildcards import expanded
from ownhand.errors import OptionError, OwnhandError, naming, one_of
from ownhand.formats import saving

_FILES_EACH = 2  # fewer would not repay the start of a worker


def read(
    sources: Annotated[
        list[str], Argument(metavar="FILE...", help="Photos, PDFs, pen recordings, or folders of them.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Its ending picks the format.")
    ] = None,
    out_dir: Annotated[Path | None, Option(metavar="DIR", help="Save DIR/<stem>.<format> for each file.")] = None,
    kind: Annotated[str | None, Option("--format", metavar="txt|json|alto|pdf|inkml|svg")] = None,
    language: Annotated[str, Option(metavar="auto|en|fr|none")] = "auto",
    force: Annotated[bool, Option("--force", help="Replace even a transcript or a picture.")] = False,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Read handwriting. A bad file is named, and the rest are still read."""
    from ownhand.api.reading import FORMATS, format_of, read_many
    from ownhand.workers import cores

    output = None if str(output) == "-" else output
    if not kind:
        kind = format_of(output) if output else "txt"
    kind = one_of("format", kind, FORMATS)
    sources = _files_in(expanded(sources))
    targets = _targets(sources, output, out_dir, kind, force)
    prints_as_it_goes = len(sources) > 1 and not (output or out_dir)
    separator = b"\n" if kind == "txt" else b""
    texts = []
    failed = False
    with progress_bar(wanted=not prints_as_it_goes) as progress:
        count = workers or min(cores(), len(sources) // _FILES_EACH)
        results = read_many(sources, kind, language=language, workers=count, cluster=cluster, progress=progress)
        for content, target in zip(results, targets, strict=True):
            if isinstance(content, OwnhandError):
                complain(content)
                failed = True
            elif out_dir and target:
                with naming(out_dir):
                    out_dir.mkdir(parents=True, exist_ok=True)
                saving.save({target: content}, force=force)
            elif prints_as_it_goes:
                print_result(content + separator)
            else:
                texts.append(content)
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
    if not out_dir and len(sources) > 1 and kind not in ("txt", "json"):
        raise OptionError(f"several files cannot share one {kind} result; use --out-dir")
    if kind == "pdf" and not (output or out_dir) and sys.stdout and sys.stdout.isatty():
        raise OptionError("a PDF cannot be shown here; use -o")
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
