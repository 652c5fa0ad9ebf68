"""The ways of writing that users choose between with `--engine`."""

from ownhand.engines.check import Checked, WordWriter
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions, WrittenWord

_ENOUGH_SAMPLES = 2  # of a letter; reusing fewer would look stamped
# Of the other words, the network writes this share for a hand from a pen, where it is the likelier engine but the
# slower. From a photo, the writer's own letters are likest.
_NEURAL_SHARE_FROM_PEN = 0.5


def by_spline(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    return model.spline_engine.write(model.spline, words, options)


def by_network(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    return model.neural_engine.write(model.neural, words, options)


def by_both(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    """The network writes every word with a letter or digit that the sample hardly shows, and a share of the rest."""

    def is_scarce(char: str) -> bool:
        return char.isalnum() and sum(form.own for form in model.spline.forms_of(char)) < _ENOUGH_SAMPLES

    scarce = set(filter(is_scarce, set("".join(words))))
    share = 0 if model.metrics.pen else _NEURAL_SHARE_FROM_PEN
    by_chance = (options.rng.random(len(words)) < share).tolist()
    is_neural = [drawn or not scarce.isdisjoint(word) for word, drawn in zip(words, by_chance)]
    spline_words = iter(by_spline(model, [word for word, neural in zip(words, is_neural) if not neural], options))
    neural_words = iter(by_network(model, [word for word, neural in zip(words, is_neural) if neural], options))
    return [next(neural_words if neural else spline_words) for neural in is_neural]


ENGINES: dict[str, WordWriter] = {
    "auto": Checked((by_both, by_both, by_network, by_spline)),
    "spline": Checked((by_spline, by_spline, by_spline)),
    "neural": Checked((by_network, by_network, by_network, by_spline)),
}
