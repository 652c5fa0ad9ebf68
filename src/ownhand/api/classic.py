"""The pipeline of Shah et al., as `ownhand classic` offers it. Needs the extra `classic`."""

import io
import zipfile
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from ownhand.alphabet import clean, letters_of
from ownhand.classic import charts, classifiers
from ownhand.classic.features import framed
from ownhand.classic.segment import Character, characters_of, with_boxes
from ownhand.errors import FileError, SampleError, naming
from ownhand.formats import files, mnist
from ownhand.formats.files import PathLike
from ownhand.formats.image import Picture
from ownhand.formats.samples import Source, name_of, pages_of, transcript_of
from ownhand.ink import Array
from ownhand.progress import Progress

_STEPS = 4000  # of fitting, at least, however few the characters


@dataclass(frozen=True, eq=False)
class Segmented:
    """A page's characters in reading order, and the page with their boxes as RGB."""

    characters: list[Character]
    picture: Array

    @property
    def images(self) -> Array:
        return np.stack([character.image for character in self.characters])


def segment(source: Source) -> Segmented:
    """The separate characters of a picture of one page."""
    with naming(name_of(source)):
        pages = pages_of(source)
        if not isinstance(page := next(pages, None), Picture) or next(pages, None) is not None:
            raise FileError("the classic pipeline takes a picture of one page; use `ownhand read` for anything else")
        if not (characters := characters_of(page.pixels)):
            raise SampleError("it holds no writing; use a picture of separate, printed characters")
    return Segmented(characters, with_boxes(page.pixels, characters))


def labelled(*sources: PathLike) -> tuple[Array, Array]:
    """Characters (n, 40, 30) and their labels, from MNIST or from pictures with transcripts beside them."""
    images: list[Array] = []
    labels: list[str] = []
    for source in sources:
        if transcript := transcript_of(source):
            own, text = segment(source).images, letters_of(clean(transcript))
            if len(own) != len(text):
                raise SampleError(
                    f"{source}: it has {len(own)} marks and its transcript {len(text)} characters; let none touch"
                )
            images += list(own)
            labels += text
        else:
            digits, values = mnist.read(Path(source))
            images += map(framed, digits)
            labels += map(str, values)
    return np.stack(images), np.array(labels)


@dataclass(frozen=True, eq=False)
class Classifier:
    """The paper's small network on the hybrid features, as plain arrays."""

    arrays: dict[str, Array]

    @classmethod
    def fit(cls, *sources: PathLike) -> "Classifier":
        images, labels = labelled(*sources)
        if len(set(labels)) < 3:
            raise SampleError(f"{sources[0]}: it has fewer than three different characters; give more")
        rounds = max(30, _STEPS // -(-len(labels) // 200))
        net = classifiers.fitted("network", classifiers.described(images), labels, max_iter=rounds)
        return cls(
            dict(zip(("first", "second", "shift", "bias", "classes"), (*net.coefs_, *net.intercepts_, net.classes_)))
        )

    @classmethod
    def load(cls, path: PathLike) -> "Classifier":
        with naming(path):
            try:
                classifier = cls(dict(np.load(io.BytesIO(files.load(path)), allow_pickle=False)))
                classifier.classify(np.zeros((1, 40, 30)))
            except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile) as error:
                raise FileError("it is no classifier; make one with `ownhand classic fit`") from error
        return classifier

    def save(self, path: PathLike) -> None:
        np.savez_compressed(out := io.BytesIO(), allow_pickle=False, **self.arrays)
        files.save({Path(path): out.getvalue()})

    def classify(self, images: Array) -> list[str]:
        hidden = np.maximum(classifiers.described(images) @ self.arrays["first"] + self.arrays["shift"], 0)
        return self.arrays["classes"][(hidden @ self.arrays["second"] + self.arrays["bias"]).argmax(1)].tolist()

    def read(self, page: Segmented) -> str:
        lines = groupby(zip(page.characters, self.classify(page.images)), lambda pair: pair[0].line)
        words = (
            [("".join(char for _, char in word)) for _, word in groupby(line, lambda pair: pair[0].word)]
            for _, line in lines
        )
        return "\n".join(map(" ".join, words))


def evaluate(path: PathLike, progress: Progress | None = None) -> list[classifiers.Score]:
    """Each classifier's accuracy on MNIST, with each set of features."""
    return classifiers.evaluate(*mnist.read(Path(path)), progress)


def endpoint_maps(*sources: PathLike) -> bytes:
    """A PNG of where the strokes of each character end."""
    return charts.endpoint_maps(*labelled(*sources))
