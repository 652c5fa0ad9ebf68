"""The character error rate (CER) of reading."""

import re
from collections.abc import Sequence

import cv2
import numpy as np

from ownhand.api.reading import read
from ownhand.corpora.corpus import CorpusPage, group_by
from ownhand.corpora.parallel import map_on_all_cores
from ownhand.errors import SampleError
from ownhand.ink import Array
from ownhand.letters.line import LabelledLine
from ownhand.reading.decode import decode
from ownhand.reading.lexicon import lexicon_for
from ownhand.reading.recogniser import HEIGHT, picture_of, recognise

_PLAIN_QUOTES = str.maketrans("’‘“”", "''\"\"")


def edit_distance(first: str, second: str) -> int:
    """Levenshtein's, a row at a time."""
    codes = np.array([ord(char) for char in second], int)
    columns = np.arange(len(second) + 1)
    row = columns
    for index, char in enumerate(first, 1):
        without_insertions = np.r_[index, np.minimum(row[1:] + 1, row[:-1] + (codes != ord(char)))]
        row = np.minimum.accumulate(without_insertions - columns) + columns
    return int(row[-1])


def character_error_rate(truths: Sequence[str], readings: Sequence[str]) -> float:
    """In percent. Line breaks, the kind of quotation mark and the spaces beside punctuation do not count."""

    def comparable(text: str) -> str:
        return re.sub(r" ?([^\w ]) ?", r"\1", " ".join(text.translate(_PLAIN_QUOTES).split()))

    pairs = [(comparable(truth), comparable(reading)) for truth, reading in zip(truths, readings, strict=True)]
    edits = sum(edit_distance(truth, reading) for truth, reading in pairs)
    return round(100 * edits / max(sum(len(truth) for truth, _ in pairs), 1), 2)


def _strip_of(line: LabelledLine) -> Array:
    if line.crop is None:
        return picture_of(line.ink)
    height, width = line.crop.shape
    size = max(round(width * HEIGHT / height), 1), HEIGHT
    how = cv2.INTER_AREA if height > HEIGHT else cv2.INTER_CUBIC
    return cv2.resize(line.crop, size, interpolation=how).astype(np.float32) / 255


def read_line(line: LabelledLine) -> str:
    """What the recogniser and the language model make of a line's crop, or else of its ink."""
    frames = recognise(_strip_of(line))
    return " ".join(word.text for word in decode(frames, lexicon_for("auto", [frames])))


def line_error_rates(lines: list[LabelledLine]) -> dict[str, dict[str, float]]:
    """The CER of each corpus's lines."""
    results = list(zip(lines, map_on_all_cores(read_line, lines)))
    rates = {}
    for corpus in group_by(results, lambda result: result[0].origin.name):
        rate = character_error_rate([line.text for line, _ in corpus], [reading for _, reading in corpus])
        rates[corpus[0][0].origin.name] = {"lines": len(corpus), "CER, %": rate}
    return rates


def _read_page(page: CorpusPage) -> str:
    try:
        return read(page.path).text
    except SampleError:  # no writing was found, so all of it counts as missed
        return ""


def page_error_rates(pages: dict[str, list[CorpusPage]]) -> dict[str, dict[str, float]]:
    """The CER of whole pages, by the name of their corpus. It includes the faults of finding and ordering lines."""
    rates = {}
    for name, corpus in pages.items():
        if corpus:
            rate = character_error_rate([page.text for page in corpus], map_on_all_cores(_read_page, corpus, batch=2))
            rates[name] = {"pages": len(corpus), "CER, %": rate}
    return rates
