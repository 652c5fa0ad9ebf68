"""A learned hand writes the text that it is given, and nothing else."""

import numpy as np
import pytest
from making import words_of

import ownhand

TEXT = "We went skiing in Pompeii"  # a network is most apt to lose count in a double `i`
WORDS = TEXT.split()


@pytest.fixture(scope="module")
def documents(cursive):
    return [ownhand.write(TEXT, cursive, seed=seed) for seed in range(20)]


def test_every_letter_has_one_letters_worth_of_ink_whatever_the_seed(documents):
    """A lost letter would have next to none, and a doubled one twice as much as it usually has."""
    letters = np.array(list("".join(WORDS)))
    lengths = np.array(
        [
            np.concatenate([np.bincount(word.ink.letters, word.ink.steps) for word in words_of(document)])
            for document in documents
        ]
    )
    assert lengths.shape == (len(documents), len(letters))
    for char in set(letters):
        of_char = lengths[:, letters == char]
        assert of_char.min() / np.median(of_char) > 0.55, char
        assert of_char.max() / np.median(of_char) < 1.8, char


def test_nothing_is_invented_whatever_the_seed(documents):
    """The reader sometimes takes a joined `ii` for one letter. It must never find a letter too many, or other slips."""
    exact = 0
    for document in documents:
        for word, read in zip(WORDS, ownhand.read(document).text.split(), strict=True):
            assert len(read) <= len(word)
            assert read == word or "ii" in word
            exact += read == word
    assert exact >= 0.9 * len(documents) * len(WORDS)
