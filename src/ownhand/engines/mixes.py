"""The ways of writing that users choose between with `--engine`."""

from dataclasses import replace
from functools import partial

from ownhand.engines.check import Checked, WordWriter
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions, WrittenWord

# The network writes this share of the words for a hand from a pen, where it is the likelier engine but the slower.
# From a photo, the writer's own letters are likest.
_NEURAL_SHARE_FROM_PEN = 0.55
_PLAIN_SPACING = 1.05  # times the letter spacing, in a word that could not be read


def by_spline(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    return model.spline_engine.write(model.spline, words, options)


def by_network(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    return model.neural_engine.write(model.neural, words, options)


def by_plain_forms(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    """The last resort: the clearest forms, even if they are the bank's, at their neatest and a little apart."""
    plainly = replace(options, neatness=1, letter_spacing=_PLAIN_SPACING * options.letter_spacing, plainly=True)
    return by_spline(model, words, plainly)


def by_both(model: HandModel, words: list[str], options: WordOptions, share: float | None = None) -> list[WrittenWord]:
    """The network writes each word with a small letter that the sample lacks, and a `share` of the rest.

    It writes no word with a capital or a digit. A person has one way of making each, and the network has several.
    Nor does it write one with a character whose kind the writer picked.
    """
    if share is None:
        share = 0 if model.metrics.pen else _NEURAL_SHARE_FROM_PEN
    chars = set("".join(words))
    lacking = {char for char in chars if char.islower() and not any(form.own for form in model.spline.forms_of(char))}
    from_forms = {char for char in chars if char.isupper() or char.isdigit() or char in model.spline.picked}
    by_chance = (options.rng.random(len(words)) < share).tolist()
    is_neural = [
        from_forms.isdisjoint(word) and (drawn or not lacking.isdisjoint(word)) for word, drawn in zip(words, by_chance)
    ]
    spline_words = iter(by_spline(model, [word for word, neural in zip(words, is_neural) if not neural], options))
    neural_words = iter(by_network(model, [word for word, neural in zip(words, is_neural) if neural], options))
    return [next(neural_words if neural else spline_words) for neural in is_neural]


ENGINES: dict[str, WordWriter] = {
    "auto": Checked((by_both, by_both, by_spline, partial(by_both, share=1), by_plain_forms)),
    "spline": Checked((by_spline, by_spline, by_spline, by_plain_forms)),
    "neural": Checked((by_network, by_network, by_network, by_spline, by_plain_forms)),
}
