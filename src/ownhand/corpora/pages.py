"""Corpora of whole pages with their transcripts, which our own reader splits into lines."""

import json
import logging
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from ownhand.corpora.corpus import CorpusPage, Split, Unit, evenly, has_editor_marks
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.errors import FileError, OwnhandError, SampleError, naming
from ownhand.formats.samples import ENDINGS, PEN_ENDINGS, pages_of
from ownhand.letters.line import LabelledLine, Medium, Origin
from ownhand.reading.lines import PenLine
from ownhand.reading.page import recognise_page
from ownhand.reading.transcript import as_transcribed
from ownhand.scripts.text import clean
from ownhand.vision.strips import strip_of

log = logging.getLogger(__name__)

_CROP_HEIGHT = 64  # pixels, as in the tables of lines
_LINES_ON_A_PAGE = 8  # for turning a limit on lines into one on pages
_MOST_STRAY_CAPITALS = 0.08  # share of a page's letters; with more, its labels would teach that capitals are small


@dataclass(frozen=True)
class PageCorpus:
    """`label_files` are those that the pages' texts and writers were read from."""

    name: str
    splits: dict[Split, list[CorpusPage]] = field(repr=False)
    label_files: list[Path] = field(repr=False)
    unit: Unit = Unit.LINE

    @property
    def media(self) -> frozenset[Medium]:
        endings = {page.path.suffix.lower() for pages in self.splits.values() for page in pages}
        return frozenset(Medium.PEN if ending in PEN_ENDINGS else Medium.PHOTO for ending in endings)

    @property
    def files(self) -> list[Path]:
        return [page.path for pages in self.splits.values() for page in pages] + self.label_files

    def pages(self, split: Split) -> list[CorpusPage]:
        return self.splits[split]

    def lines(self, split: Split, most: int | None = None) -> list[LabelledLine]:
        pages = evenly(self.splits[split], most and most // _LINES_ON_A_PAGE + 1)
        lines = []
        for page, found in zip(pages, map_on_all_cores(partial(_matched_lines, self.name), pages, batch=2)):
            if isinstance(found, OwnhandError):
                log.warning("%s is passed over: %s", page.path, found)
            else:
                lines += found
        return lines


def open_labelled_pages(name: str, folder: Path) -> PageCorpus:
    """Pictures, each with a JSON file of the same stem.

    That has the `writer`, the `split`, and either `lines` with their `text`, or a `prompt` that is a key in
    `FOLDER-prompts.json`.
    """
    prompts_file = folder.with_name(f"{folder.name}-prompts.json")
    pictures = {path.stem: path for path in folder.iterdir() if path.suffix.lower() in ENDINGS}
    label_files = [path for path in sorted(folder.glob("*.json")) if path.stem in pictures]
    splits: dict[Split, list[CorpusPage]] = {"train": [], "dev": []}
    for path in label_files:
        with naming(path):
            try:
                truth = json.loads(path.read_bytes())
                if "prompt" in truth:
                    text = json.loads(prompts_file.read_bytes())[truth["prompt"]]
                else:
                    text = "\n".join(line["text"] for line in truth["lines"])
                splits[truth["split"]].append(CorpusPage(pictures[path.stem], text, truth["writer"]))
            except (ValueError, LookupError, TypeError) as error:
                raise FileError("it does not give a page's writer, split and text; see docs/training.md") from error
    return PageCorpus(name, splits, label_files + [prompts_file] * prompts_file.exists())


def _share_of_capitals(text: str) -> float:
    return sum(map(str.isupper, text)) / max(sum(map(str.isalpha, text)), 1)


def _matched_lines(corpus: str, page: CorpusPage) -> list[LabelledLine] | OwnhandError:
    """The lines of a page that plainly say their share of its transcript."""
    try:
        found = [line for sheet in pages_of(page.path) for line in recognise_page(sheet)]
        transcribed = as_transcribed([line.ctc for line in found], clean(page.text))
    except OwnhandError as error:
        return error
    read = "".join(line.ctc.text for line in found)
    labelled = "".join(word.text for words in transcribed for word in words)
    if _share_of_capitals(read) > _share_of_capitals(labelled) + _MOST_STRAY_CAPITALS:
        return SampleError("it has many capitals where its transcript has small letters")
    lines = []
    for line, words in zip(found, transcribed):
        text = " ".join(word.text for word in words)
        if not words or not all(word.trusted for word in words) or has_editor_marks(text):
            continue
        if isinstance(line, PenLine):
            lines.append(LabelledLine(text, Origin(Medium.PEN, corpus, page.writer), line.ink))
        else:
            darkness = strip_of(line.darkness, line.line_path, line.line_path.height, _CROP_HEIGHT)
            crop = np.rint(255 * darkness).astype(np.uint8)
            lines.append(LabelledLine(text, Origin(Medium.PHOTO, corpus, page.writer), crop=crop))
    return lines
