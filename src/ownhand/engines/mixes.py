"""The ways of writing that users choose between with `--engine`."""

from dataclasses import replace

from ownhand.engines.check import Checked, WordWriter
from ownhand.engines.model import HandModel
from ownhand.engines.words import WordOptions, WrittenWord

# The network writes this share of the words for a hand from a pen, where it is the likelier engine but the slower.
# From a photo, the writer's own letters are likest.
_NEURAL_SHARE_FROM_PEN = 0.55
_MOST_LACKING = 0.4  # of a word's letters, that may be borrowed forms before the network writes it all instead
_PLAIN_SPACING = 1.05  # times the letter spacing, in a word that could not be read


def by_spline(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    return model.spline_engine.write(model.spline, words, options)


def by_network(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    return model.neural_engine.write(model.neural, words, options)


def by_plain_forms(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    """The last resort: the clearest forms, even if they are the bank's, at their neatest and a little apart."""
    plainly = replace(options, neatness=1, letter_spacing=_PLAIN_SPACING * options.letter_spacing, plainly=True)
    return by_spline(model, words, plainly)


def by_both(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
    """The network writes the words that the sample lacks too many small letters for, and some of a pen sample's others.

    It writes no word with a capital or a digit. A person has one way of making each, and the network has several.
    Nor does it write one with a character whose kind the writer picked.
    """
    chars = set("".join(words))
    lacking = {char for char in chars if char.islower() and not any(form.own for form in model.spline.forms_of(char))}
    from_forms = {char for char in chars if char.isupper() or char.isdigit() or char in model.spline.picked}
    is_from_photo = model.metrics.pen is not None
    most_lacking = _MOST_LACKING if is_from_photo else 0
    by_chance = (options.rng.random(len(words)) < (0 if is_from_photo else _NEURAL_SHARE_FROM_PEN)).tolist()
    is_neural = [
        from_forms.isdisjoint(word) and (drawn or sum(char in lacking for char in word) > most_lacking * len(word))
        for word, drawn in zip(words, by_chance)
    ]
    spline_words = iter(by_spline(model, [word for word, neural in zip(words, is_neural) if not neural], options))
    neural_words = iter(by_network(model, [word for word, neural in zip(words, is_neural) if neural], options))
    return [next(neural_words if neural else spline_words) for neural in is_neural]


ENGINES: dict[str, WordWriter] = {
    "auto": Checked((by_both, by_both, by_spline, by_both, by_plain_forms)),
    "spline": Checked((by_spline, by_spline, by_spline, by_plain_forms)),
    "neural": Checked((by_network, by_network, by_network, by_spline, by_plain_forms)),
}
