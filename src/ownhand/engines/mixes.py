"""The ways of writing that users choose between with `--engine`."""

from collections import defaultdict, deque
from dataclasses import replace

import numpy as np

from ownhand.engines.check import Checked, WordWriter
from ownhand.engines.model import HandModel
from ownhand.engines.unevenness import made_uneven, may_be_uneven
from ownhand.engines.words import WordOptions, WrittenWord

# For a hand from a pen the network is the likelier engine but the slower, and a mix is likest. Its chance falls with a
# word's length: short words recur, so their samples would, and long ones cost most. From a photo, forms are likest.
_NEURAL_LETTERS = 2.0  # over a word's length, is the chance that the network writes it
_MOST_NEURAL_CHANCE = 0.8
_MOST_LACKING = 0.4  # of a word's letters, that may be borrowed forms before the network writes it all instead
_PLAIN_SPACING = 1.05  # times the letter spacing, in a word that could not be read
_REUSE_DISTANCE = 250  # words, or about a page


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
    chances = np.minimum(_NEURAL_LETTERS / np.array([*map(len, words)]), 0 if is_from_photo else _MOST_NEURAL_CHANCE)
    by_chance = (options.rng.random(len(words)) < chances).tolist()
    is_neural = [
        from_forms.isdisjoint(word) and (drawn or sum(char in lacking for char in word) > most_lacking * len(word))
        for word, drawn in zip(words, by_chance)
    ]
    spline_words = iter(by_spline(model, [word for word, neural in zip(words, is_neural) if not neural], options))
    neural_words = iter(by_network(model, [word for word, neural in zip(words, is_neural) if neural], options))
    return [next(neural_words if neural else spline_words) for neural in is_neural]


def first_writings(words: list[str]) -> list[int]:
    """For each word, the index of the word whose ink it takes: its own, or that of the same word far enough back."""
    waiting: dict[str, deque[int]] = defaultdict(deque)  # where each of a word's writings was last used, oldest first
    firsts: list[int] = []
    for index, word in enumerate(words):
        uses = waiting[word]
        may_reuse = uses and index - uses[0] >= _REUSE_DISTANCE and may_be_uneven(word)
        firsts.append(firsts[uses.popleft()] if may_reuse else index)
        uses.append(index)
    return firsts


def _engine(*attempts: WordWriter) -> WordWriter:
    """Words are checked, and then each is made uneven afresh, so that one writing can serve on several pages."""

    def write(model: HandModel, words: list[str], options: WordOptions) -> list[WrittenWord]:
        firsts = first_writings(words)
        fresh = sorted(set(firsts))
        written = dict(zip(fresh, Checked(attempts)(model, [words[index] for index in fresh], options)))
        return made_uneven(model.spline, words, [written[first] for first in firsts], options)

    return write


ENGINES: dict[str, WordWriter] = {
    "auto": _engine(by_both, by_both, by_spline, by_both, by_plain_forms),
    "spline": _engine(by_spline, by_spline, by_spline, by_plain_forms),
    "neural": _engine(by_network, by_network, by_network, by_spline, by_plain_forms),
}
