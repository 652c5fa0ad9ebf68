"""The pipeline of Shah et al., as `ownhand classic` offers it. Needs the extra `classic`."""

import io
import math
import zipfile
from dataclasses import dataclass

import numpy as np

from ownhand.errors import FileError, OptionError, SampleError, as_path, check_callback, check_type, naming
from ownhand.formats import files, saving
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.pictures.image import Picture
from ownhand.formats.samples import Source, name_of, pages_of
from ownhand.formats.transcripts import transcript_of
from ownhand.ink import Array
from ownhand.papers.classic import charts, classifiers, mnist
from ownhand.papers.classic.features import HEIGHT, WIDTH, framed
from ownhand.papers.classic.segment import Character, characters_of, with_boxes
from ownhand.progress import Progress
from ownhand.scripts.text import clean, letters_of

_STEPS = 4000  # of fitting, at least, however few the characters
_BATCH = 200  # characters in each step, which is scikit-learn's default
_LEAST_EPOCHS = 30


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
        page = next(pages, None)
        if not isinstance(page, Picture) or next(pages, None) is not None:
            raise FileError("the classic pipeline takes a picture of one page; use `ownhand read` for anything else")
        characters = characters_of(page.pixels)
        if not characters:
            raise SampleError("it holds no writing; use a picture of separate, printed characters")
    return Segmented(characters, with_boxes(page.pixels, characters))


def labelled(*sources: PathLike, encoding: str | None = None) -> tuple[Array, Array]:
    """Characters (n, 40, 30) and their labels, from MNIST or from pictures with transcripts beside them."""
    if not sources:
        raise OptionError("there is no data; give MNIST, or pictures with transcripts beside them")
    check_encoding(encoding)
    images: list[Array] = []
    labels: list[str] = []
    for source in sources:
        if transcript := transcript_of(source, encoding):
            marks = segment(source).images
            text = letters_of(clean(transcript))
            if len(marks) != len(text):
                raise SampleError(
                    f"{source}: it has {len(marks)} marks and its transcript {len(text)} characters; let none touch"
                )
            images += list(marks)
            labels += text
        else:
            digits, values = mnist.read(as_path(source))
            images += map(framed, digits)
            labels += map(str, values)
    return np.stack(images), np.array(labels)


@dataclass(frozen=True, eq=False)
class Classifier:
    """The paper's small network on the hybrid features, as plain arrays. `save` spares its `inputs`."""

    arrays: dict[str, Array]
    inputs: tuple[PathLike, ...] = ()

    @classmethod
    def fit(cls, *sources: PathLike, encoding: str | None = None) -> "Classifier":
        images, labels = labelled(*sources, encoding=encoding)
        if len(set(labels)) < 3:
            raise SampleError(f"{sources[0]}: it has fewer than three different characters; give more")
        steps_in_an_epoch = math.ceil(len(labels) / _BATCH)
        epochs = max(_LEAST_EPOCHS, _STEPS // steps_in_an_epoch)
        network = classifiers.fitted("network", classifiers.described(images), labels, max_iter=epochs)
        hidden_weights, output_weights = network.coefs_
        hidden_bias, output_bias = network.intercepts_
        arrays = {"first": hidden_weights, "second": output_weights, "shift": hidden_bias, "bias": output_bias}
        return cls(arrays | {"classes": network.classes_}, sources)

    @classmethod
    def load(cls, path: PathLike) -> "Classifier":
        with naming(path):
            try:
                classifier = cls(dict(np.load(io.BytesIO(files.load(path)), allow_pickle=False)))
                classifier.classify(np.zeros((1, HEIGHT, WIDTH)))
            except (ValueError, TypeError, LookupError, EOFError, zipfile.BadZipFile) as error:
                raise FileError("it is no classifier; make one with `ownhand classic fit`") from error
        return classifier

    def save(self, path: PathLike) -> None:
        out = io.BytesIO()
        np.savez_compressed(out, allow_pickle=False, **self.arrays)
        saving.save({as_path(path): out.getvalue()}, inputs=self.inputs)

    def classify(self, images: Array) -> list[str]:
        check_type("images", images, np.ndarray, "an array of shape (n, 40, 30)")
        hidden = np.maximum(classifiers.described(images) @ self.arrays["first"] + self.arrays["shift"], 0)
        logits = hidden @ self.arrays["second"] + self.arrays["bias"]
        return self.arrays["classes"][logits.argmax(1)].tolist()

    def read(self, page: Segmented) -> str:
        check_type("page", page, Segmented, "the result of segment()")
        text = ""
        previous = None
        for character, label in zip(page.characters, self.classify(page.images)):
            if previous and character.line != previous.line:
                text += "\n"
            elif previous and character.word != previous.word:
                text += " "
            text += label
            previous = character
        return text


def evaluate(path: PathLike, progress: Progress | None = None) -> list[classifiers.Score]:
    """Each classifier's accuracy on MNIST, with each set of features."""
    check_callback("progress", progress)
    return classifiers.evaluate(*mnist.read(as_path(path)), progress)


def endpoint_maps(*sources: PathLike, encoding: str | None = None) -> bytes:
    """A PNG of where the strokes of each character end."""
    return charts.endpoint_maps(*labelled(*sources, encoding=encoding))
