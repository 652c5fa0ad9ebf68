import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ownhand import Ink
from ownhand.letters.extraction import letters_in


@given(st.lists(st.text("mnuw", min_size=1, max_size=5), min_size=1, max_size=4))
def test_one_unbroken_stroke_is_joined_inside_words_only(words):
    count = len("".join(words))
    x = np.arange(20 * count) / 20
    wave = np.c_[x, np.cos(2 * np.pi * x) / 2 - 0.5].astype(np.float32)
    line = Ink(wave, np.array([len(x)]), x.astype(int))
    letters, pairs = letters_in(line, " ".join(words), np.ones(count))
    assert [letter.char for letter in letters] == list("".join(words))
    assert len(pairs) == count - 1
    assert sum(pair.spaced for pair in pairs) == len(words) - 1
    assert all(pair.joined != pair.spaced for pair in pairs)
