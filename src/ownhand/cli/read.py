"""`ownhand read`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import ownhand
from ownhand.cli.terminal import complain, progress_bar
from ownhand.errors import OptionError, OwnhandError, naming
from ownhand.formats import files
from ownhand.progress import counted


def read(
    sources: Annotated[list[str], Argument(metavar="FILE...", help="Photos, PDFs or pen recordings.")],
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help="Save all the text here.")] = None,
    out_dir: Annotated[Path | None, Option(metavar="DIR", help="Save DIR/<stem>.txt for each file.")] = None,
    kind: Annotated[str, Option("--format", metavar="txt")] = "txt",
    force: Annotated[bool, Option("--force", help="Replace a transcript that lies beside a file.")] = False,
) -> None:
    """Read handwriting as plain text. A bad file is named, and the rest are still read."""
    if kind.lower() != "txt" or (output and output.suffix.lower() not in ("", ".txt", ".md")):
        raise OptionError("only plain text can be saved; use a name that ends in .txt")
    targets = _targets(sources, output, out_dir, force)
    texts, failed = [], False
    with progress_bar() as progress:
        for source, target in counted(list(zip(sources, targets)), "Reading", progress if len(sources) > 1 else None):
            try:
                texts.append(ownhand.read(source, progress=None if len(sources) > 1 else progress).text + "\n")
                if out_dir and target:
                    with naming(out_dir):
                        out_dir.mkdir(parents=True, exist_ok=True)
                    files.save({target: texts[-1].encode()})
            except OwnhandError as error:
                complain(error)
                failed = True
    if output and not failed:
        files.save({output: "\n".join(texts).encode()})
    elif not output and not out_dir:
        print("\n".join(texts), end="")
    raise Exit(failed)


def _targets(sources: list[str], output: Path | None, out_dir: Path | None, force: bool) -> list[Path | None]:
    """Where each file's text goes. Anything that would be lost is refused before any work."""
    if output and out_dir:
        raise OptionError("give -o or --out-dir, not both")
    targets = [out_dir / f"{Path(source).stem}.txt" if out_dir else output for source in sources]
    files.refuse_overwriting(sources, filter(None, targets))
    transcripts = {Path(source).resolve().with_suffix(".txt") for source in sources if Path(source).is_file()}
    stems: dict[str, str] = {}
    for source, target in zip(sources, targets):
        if out_dir and (stem := Path(source).stem.casefold()) in stems:
            raise OptionError(f"{stems[stem]} and {source} would both be saved as {target}; rename one")
        stems[Path(source).stem.casefold()] = source
        if target and target.exists() and target.resolve() in transcripts and not force:
            raise OptionError(f"{target}: it is a sample's transcript; use --force to replace it")
    return targets
