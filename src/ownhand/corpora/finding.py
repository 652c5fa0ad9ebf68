"""Finding the corpora in a data folder. docs/training.md describes the layouts."""

from pathlib import Path

from ownhand.corpora.corpus import Corpus
from ownhand.corpora.fonts import find_fonts
from ownhand.corpora.iam_ondb import open_iam_ondb
from ownhand.corpora.pages import open_labelled_pages
from ownhand.corpora.samples import open_samples
from ownhand.corpora.tables import Table
from ownhand.errors import FileError, naming
from ownhand.letters.line import Medium

_TABLE_FOLDERS = {"ink": Medium.PEN, "lines": Medium.PHOTO}


def find_corpora(data: Path) -> list[Corpus]:
    """The tables, labelled pages and fonts at any depth. With no tables or pages, it is IAM-OnDB or holds samples."""

    def name_of(path: Path) -> str:
        return path.relative_to(data).as_posix().removesuffix(".parquet")

    with naming(data):
        next(data.iterdir(), None)  # a missing folder is named as that, not as an empty one
    tables = [path for path in sorted(data.rglob("*.parquet")) if path.parent.name in _TABLE_FOLDERS]
    page_folders = sorted({path.parent for path in data.rglob("pages/*/*.json")})
    corpora: list[Corpus] = [Table(name_of(path), path, _TABLE_FOLDERS[path.parent.name]) for path in tables]
    corpora += [open_labelled_pages(name_of(folder), folder) for folder in page_folders]
    if not corpora:
        download = open_iam_ondb(data)
        corpora = [download] if download.splits["train"] else [open_samples("samples", data)]
    if not any(corpus.files for corpus in corpora):
        raise FileError(f"{data}: it holds no Parquet tables, and no samples with transcripts; check the path")
    return [*corpora, *find_fonts(data)]
