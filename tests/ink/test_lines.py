import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PROSE

import ownhand
from ownhand.ink import Ink
from ownhand.ink.lines import closed_up, lines_of
from ownhand.ink.rows import Fragment, rows_of, turning


def run(left, right, y):
    return Fragment(np.c_[np.linspace(left, right, 30), np.full(30, y)], 10)


def test_a_tilted_pen_page_is_split_into_its_lines():
    page = ownhand.write(PROSE, "everyday", seed=1, paper="a5").pages[0]
    counts = [sum(len(word.ink) for word in line.words) for line in page.lines]
    found = [len(line) for line in lines_of(page.ink.at(page.ink.points @ turning(0.1)))]
    assert len(found) == len(counts)
    assert np.abs(np.subtract(found, counts)).sum() <= 2  # one dot may lie nearer to a loop of the line above


def test_a_word_added_later_joins_its_own_line():
    first, second = ownhand.write("one line here\nanother below", seed=1).pages[0].lines
    words = [*first.words[:2], *second.words, first.words[2]]
    lines = lines_of(Ink.chain([word.ink for word in words]))
    assert [len(line) for line in lines] == [sum(len(word.ink) for word in line.words) for line in (first, second)]


def scattered(shape, count):
    return list(np.random.default_rng(0).uniform(0, (200, 290), (count, 1, 2)) + shape)


TICK = np.array([(0, 0), (0.2, 0.3), (0.6, -0.4)])
ALONG = np.linspace(0, 1, 50)
NO_WRITING = {
    "10 ticks": scattered(TICK, 10),
    "100 ticks": scattered(TICK, 100),
    "larger ticks": scattered(5 * TICK, 100),
    "tiny loops": scattered(0.4 * np.c_[np.cos(12 * ALONG), np.sin(12 * ALONG)], 100),
    "dots": scattered(np.zeros((1, 2)), 1000),
    "tilted rules": [np.c_[200 * ALONG, 15 * row + 10 * ALONG] for row in range(20)],
    "trembling rules": [np.c_[200 * ALONG, 5 * row + 0.5 * np.sin(40 * ALONG)] for row in range(20)],
    "a scribble": [np.random.default_rng(0).uniform(0, 200, (5000, 2))],
}


@pytest.mark.parametrize("page", NO_WRITING)
def test_ticks_rules_and_scribbles_are_no_lines(page):
    assert lines_of(Ink.of(NO_WRITING[page])) == []
    with pytest.raises(ownhand.SampleError, match="no writing"):
        ownhand.read(Ink.of(NO_WRITING[page]))


@pytest.mark.parametrize("page", ["100 ticks", "tilted rules"])
def test_writing_among_them_is_still_read(page):
    ink = ownhand.write("bring the chairs", "neat", seed=1).pages[0].ink
    assert (
        ownhand.read(Ink.of([*NO_WRITING[page], *ink.at(ink.points + np.array([0, 300])).strokes])).text
        == "bring the chairs"
    )


def test_a_vast_gap_is_read_as_a_space_and_each_word_keeps_its_box():
    first, second = (word.ink for word in ownhand.write("dark chairs", "neat", seed=1).pages[0].lines[0].words)
    ink = Ink.chain([first, second.at(second.points + np.array([150, 0]))])
    assert np.ptp(closed_up(ink).points[:, 0]) < 60
    dark, chairs = ownhand.read(ink).pages[0].lines[0].words
    assert (dark.text, chairs.text) == ("dark", "chairs") and dark.box[2] < 60 and chairs.box[0] > 170


@given(st.lists(st.tuples(st.integers(0, 300), st.integers(1, 120), st.integers(0, 200)), min_size=1, max_size=30))
def test_every_run_is_in_one_row(places):
    rows = rows_of([run(left, left + width, y) for left, width, y in places])
    assert sorted(index for row in rows for index in row) == list(range(len(places)))


def test_columns_are_read_one_after_the_other_under_their_heading():
    runs = [run(0, 230, 0), *(run(left, left + 100, y) for y in range(20, 160, 20) for left in (0, 130))]
    assert rows_of(runs) == [[index] for index in [0, *range(1, 15, 2), *range(2, 15, 2)]]


def test_one_wide_gap_makes_no_column():
    runs = [run(5 * (y % 3), 90, 20 * y) for y in range(20)] + [run(150, 220, 60)]
    assert rows_of(runs) == [[y, 20] if y == 3 else [y] for y in range(20)]
