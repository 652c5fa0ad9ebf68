import numpy as np
from making import PROSE

import ownhand
from ownhand.ink import Ink
from ownhand.ink.lines import lines_of
from ownhand.ink.pens import PENS, marks_of
from ownhand.ink.rows import Run, rows_of, turning


def run(left, right, y):
    return Run(np.c_[np.linspace(left, right, 30), np.full(30, y)], 10)


def test_a_tilted_pen_page_is_split_into_its_lines():
    page = ownhand.write(PROSE, "everyday", seed=1, paper="a5").pages[0]
    counts = [sum(len(word.ink) for word in line.words) for line in page.lines]
    assert [len(line) for line in lines_of(page.ink.at(page.ink.points @ turning(0.1)))] == counts


def test_a_word_added_later_joins_its_own_line():
    first, second = ownhand.write("one line here\nanother below", seed=1).pages[0].lines
    words = [*first.words[:2], *second.words, first.words[2]]
    lines = lines_of(Ink.chain([word.ink for word in words]))
    assert [len(line) for line in lines] == [sum(len(word.ink) for word in line.words) for line in (first, second)]


def test_columns_are_read_one_after_the_other_under_their_heading():
    runs = [run(0, 230, 0), *(run(left, left + 100, y) for y in range(20, 160, 20) for left in (0, 130))]
    assert rows_of(runs) == [[index] for index in [0, *range(1, 15, 2), *range(2, 15, 2)]]


def test_one_wide_gap_makes_no_column():
    runs = [run(5 * (y % 3), 90, 20 * y) for y in range(20)] + [run(150, 220, 60)]
    assert rows_of(runs) == [[y, 20] if y == 3 else [y] for y in range(20)]


def test_every_pen_changes_its_width_along_a_word():
    ink = ownhand.write("minimum", "school", seed=1).pages[0].ink
    for pen in PENS.values():
        widths = [marks.width for marks in marks_of(ink, pen)]
        assert len(widths) > 3 and pen.thinnest <= min(widths) < max(widths) <= pen.thickest + 1e-9


def test_a_corner_stays_sharp_and_a_bend_is_smoothed():
    def reaches(middle):
        curves = np.vstack([marks.curves for marks in marks_of(Ink.of([[(0, 0), middle, (2, 0)]]), PENS["marker"])])
        return np.isclose(curves[:, 3], middle).all(1).any()

    assert reaches((1, 5)) and not reaches((1, 0.2))
