"""The engines that users choose between."""

import numpy as np

from ownhand.engines.check import Checked
from ownhand.engines.model import HandModel
from ownhand.engines.neural import engine as neural
from ownhand.engines.spline.synthesis import assembly as spline
from ownhand.engines.words import Engine, WrittenWord

_ENOUGH = 2  # samples of a letter, below which reusing them would look stamped
_SHARE = 0.5  # of the other words of a pen's hand that the network writes; docs/measurements.md has the reason


def _mixed(
    model: HandModel, words: list[str], rng: np.random.Generator, neatness: float, letter_spacing: float
) -> list[WrittenWord]:
    """The network writes what the sample hardly shows. From a photo, the rest is likest in the writer's own letters."""
    thin = {char for char in set("".join(words)) if sum(form.own for form in model.forms_of(char)) < _ENOUGH}
    thin = set(filter(str.isalnum, thin))
    lucky = rng.random(len(words)) < _SHARE * (not model.metrics.pen_width)
    chosen = [own or not thin.isdisjoint(word) for word, own in zip(words, lucky.tolist())]
    written = [
        iter(engine(model, [word for word, own in zip(words, chosen) if own == at], rng, neatness, letter_spacing))
        for at, engine in enumerate((spline.write, neural.write))
    ]
    return [next(written[own]) for own in chosen]


ENGINES: dict[str, Engine] = {
    "auto": Checked((_mixed, _mixed, neural.write, spline.write)),
    "spline": Checked((spline.write,) * 3),
    "neural": Checked((neural.write,) * 3 + (spline.write,)),
}
