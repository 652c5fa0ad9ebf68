import numpy as np
import pytest

from ownhand.reading.ctc import CtcOutput
from ownhand.reading.decode import decode
from ownhand.reading.spaces import with_sure_spaces

BLANK = [1, 0, 0, 0]


@pytest.mark.parametrize("between", [[[0.1, 0.9, 0, 0]] * 2, [BLANK] * 20])
def test_a_doubtful_word_does_not_spoil_one_that_is_plainly_apart(between):
    chances = np.array([[0, 0, 1, 0], *between, [0, 0, 0.5, 0.5]]) + 1e-9
    sure, doubtful = decode(with_sure_spaces(CtcOutput(np.log(chances), 1 / len(chances), "\0 ab")), None)
    assert sure.text == "a" and sure.confidence > 0.9 > 0.5 > doubtful.confidence


def test_a_doubtful_space_is_left_to_the_language():
    scores = np.log(np.array([[0, 0, 1, 0], [0.4, 0.6, 0, 0], BLANK, [0, 0, 0, 1]]) + 1e-9)
    assert np.array_equal(with_sure_spaces(CtcOutput(scores, 0.25, "\0 ab")).scores, scores)
