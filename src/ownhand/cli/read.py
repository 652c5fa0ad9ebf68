"""`ownhand read`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from ownhand.cli.options import ClusterOption, WorkersOption
from ownhand.cli.terminal import complain, progress_bar
from ownhand.errors import OptionError, OwnhandError, naming, one_of
from ownhand.formats import files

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
    force: Annotated[bool, Option("--force", help="Replace a transcript that lies beside a file.")] = False,
    workers: WorkersOption = None,
    cluster: ClusterOption = None,
) -> None:
    """Read handwriting. A bad file is named, and the rest are still read."""
    from ownhand.api.reading import FORMATS, format_of, read_many
    from ownhand.formats.samples import samples_in
    from ownhand.workers import cores

    output = None if str(output) == "-" else output
    kind = one_of("format", kind, FORMATS) if kind else format_of(output) if output else "txt"
    sources = [
        str(file) for source in sources for file in (samples_in(Path(source)) if Path(source).is_dir() else [source])
    ]
    targets, many = _targets(sources, output, out_dir, kind, force), len(sources) > 1
    texts, failed = [], False
    with progress_bar(bool(output or out_dir) or not many) as progress:
        count = workers or min(cores(), len(sources) // _FILES_EACH)
        results = read_many(sources, kind, language=language, workers=count, cluster=cluster, progress=progress)
        for content, target in zip(results, targets, strict=True):
            if isinstance(content, OwnhandError):
                complain(content)
                failed = True
            elif out_dir and target:
                with naming(out_dir):
                    out_dir.mkdir(parents=True, exist_ok=True)
                files.save({target: content})
            elif output or not many:
                texts.append(content)
            else:
                _print(content + b"\n" * (kind == "txt"))
    if not output:
        _print(b"".join(texts))
    elif texts and not (failed and output.exists()):  # part of a result never replaces a file
        files.save({output: (b"\n" * (kind == "txt")).join(texts)})
    raise Exit(failed)


def _print(content: bytes) -> None:
    sys.stdout.buffer.write(content)
    sys.stdout.buffer.flush()


def _targets(
    sources: list[str], output: Path | None, out_dir: Path | None, kind: str, force: bool
) -> list[Path | None]:
    """Where each file's reading goes. Anything that would be lost is refused before any work."""
    if output and out_dir:
        raise OptionError("give -o or --out-dir, not both")
    if not out_dir and len(sources) > 1 and kind not in ("txt", "json"):
        raise OptionError(f"several files cannot share one {kind} result; use --out-dir")
    if kind == "pdf" and not (output or out_dir) and sys.stdout.isatty():
        raise OptionError("a PDF cannot be shown here; use -o")
    targets = [out_dir / f"{Path(source).stem}.{kind}" if out_dir else output for source in sources]
    files.refuse_overwriting(sources, filter(None, targets))
    transcripts = {
        Path(source).absolute().with_suffix(".txt").resolve() for source in sources if Path(source).is_file()
    }
    stems: dict[str, str] = {}
    for source, target in zip(sources, targets):
        if out_dir and (stem := Path(source).stem.casefold()) in stems:
            raise OptionError(f"{stems[stem]} and {source} would both be saved as {target}; rename one")
        stems[Path(source).stem.casefold()] = source
        if target and target.exists() and target.resolve() in transcripts and not force:
            raise OptionError(f"{target}: it is a sample's transcript; use --force to replace it")
    return targets
