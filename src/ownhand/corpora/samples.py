"""A folder of samples with their transcripts beside them, and its split by writer."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from ownhand.corpora.corpus import CorpusPage, Split
from ownhand.corpora.pages import PageCorpus
from ownhand.formats.files import load_text
from ownhand.formats.samples import ENDINGS
from ownhand.formats.transcripts import transcript_beside

_ONE_IN = 10  # writers is held out


def held_out_writers(writers: Iterable[str]) -> set[str]:
    """About a tenth of the known writers, and at least one unless that would leave none to train on.

    They are chosen by a hash of their names, so adding a writer or a page seldom moves anyone across the split.
    """
    hashes = {writer: int(hashlib.sha256(writer.encode()).hexdigest(), 16) for writer in writers if writer}
    ranked = sorted(hashes, key=lambda writer: (hashes[writer] % _ONE_IN, hashes[writer]))
    count = max(sum(value % _ONE_IN == 0 for value in hashes.values()), 1)
    return set(ranked[: min(count, len(ranked) - 1)])


def split_by_writer(pages: list[CorpusPage]) -> dict[Split, list[CorpusPage]]:
    held_out = held_out_writers(page.writer for page in pages)
    return {
        "train": [page for page in pages if page.writer not in held_out],
        "dev": [page for page in pages if page.writer in held_out],
    }


def open_samples(name: str, folder: Path) -> PageCorpus:
    """Each folder directly inside `folder` is one writer, however it is divided. A loose sample has no known writer."""
    pages, transcripts = [], []
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() in ENDINGS and (transcript := transcript_beside(path)):
            folders = path.relative_to(folder).parts[:-1]
            pages.append(CorpusPage(path, load_text(transcript), folders[0] if folders else ""))
            transcripts.append(transcript)
    return PageCorpus(name, split_by_writer(pages), transcripts)
