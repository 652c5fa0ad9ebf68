"""Each stroke of a page goes to exactly one line."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import picture_of
from scipy.spatial import KDTree
from skimage.morphology import thin

import ownhand
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Ink
from ownhand.ink.geometry import resample
from ownhand.reading.page import recognise_page
from ownhand.vision.strips import LinePath, beside, on_page
from ownhand.vision.tracing import sharing
from ownhand.vision.tracing.blocks import blocks_of
from ownhand.vision.tracing.page import TracedPage
from ownhand.vision.tracing.sharing import Pieces, shared_out
from ownhand.vision.tracing.skeleton import Edge
from ownhand.vision.tracing.thinning import thinned

CROWDED = "gaily jogging by grey pygmy poppies\nthe little black kettle held half\nof Maggy's jolly good egg jelly."
PIXELS_PER_MM = 200 / 25.4


def level_line(y, height=34, length=300):
    return LinePath(np.array([[0.0, y], [length, y]]), height)


def upright_edge(x, top, bottom):
    y = np.arange(top, bottom, 0.5)
    return Edge(0, 1, np.c_[np.full(len(y), x), y])


def share(edge, vote_of_y, line_paths):
    pieces = Pieces.of([edge])
    places = pieces.middles
    votes = np.array([(x, vote_of_y(y)) for x, y in places])
    return shared_out(pieces, places, votes, line_paths)


@pytest.fixture(scope="module")
def crowded():
    """The true and the traced points of each line, in millimetres, on a page whose loops reach into the next line."""
    document = ownhand.write(CROWDED, "school", seed=1, paper="130x60mm", line_spacing=7.5)
    truths = [Ink.chain([word.ink for word in line.words]) for line in document.pages[0].lines]
    lines = recognise_page(Picture(np.asarray(picture_of(document))))
    traced = [line.ink_on_page()[0].points / PIXELS_PER_MM for line in lines]
    return [resample(truth, 0.05).points for truth in truths], traced, lines


def test_each_line_of_a_crowded_page_gets_its_own_ink_and_no_other(crowded):
    truths, traced, _ = crowded
    assert truths[0][:, 1].max() > truths[1][:, 1].min()
    for truth, found in zip(truths, traced, strict=True):
        assert np.mean(KDTree(truth).query(found)[0] < 0.3) > 0.95
        assert np.mean(KDTree(found).query(truth)[0] < 0.3) > 0.95


def test_a_lines_strip_holds_all_of_its_ink(crowded):
    for line in crowded[2]:
        x, y = np.rint(line.tracing.ink.points).astype(int).T
        assert x.min() >= 0 and y.min() >= 0
        assert line.tracing.strip[y, x].mean() > 0.5


def test_a_loop_follows_its_letter_though_its_tip_votes_for_the_next_line():
    upper, lower = share(upright_edge(50, 95, 135), lambda y: 100 if y < 127 else 150, [*map(level_line, (100, 150))])
    assert len(upper) == 1 and np.ptp(upper[0].points[:, 1]) > 39 and not lower


def test_a_descender_that_runs_into_an_ascender_is_cut_between_them():
    upper, lower = share(upright_edge(50, 95, 155), lambda y: 100 if y < 125 else 150, [*map(level_line, (100, 150))])
    assert 120 < upper[0].points[:, 1].max() == lower[0].points[:, 1].min() < 130


def test_the_ink_of_a_line_that_was_not_found_goes_to_no_other():
    assert share(upright_edge(50, 120, 155), lambda _: 150, [level_line(100)]) == [[]]


def test_bare_paper_has_no_strokes():
    assert len(TracedPage(np.zeros((200, 320), np.float32), [level_line(100)]).line(0).ink) == 0


@given(st.lists(st.tuples(st.floats(20, 120), st.floats(100, 4000)), max_size=40))
def test_every_line_is_in_one_block(shapes):
    line_paths = [level_line(150 * row, height, length) for row, (height, length) in enumerate(shapes)]
    assert [index for block in blocks_of(line_paths) for index in block] == list(range(len(shapes)))


@given(st.floats(-np.pi, np.pi), st.floats(-30, 30), st.floats(-0.2, 1.2), st.floats(-40, 40))
def test_a_place_beside_a_curved_line_is_found_again(angle, bow, along, down):
    x = np.linspace(-1, 1, 24)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    line_path = LinePath(np.c_[400 * x, bow * x**2] @ turn, 40)
    found_along, found_down = beside(line_path, on_page(line_path, np.array([along]), np.array([down])))[:, 0]
    assert abs(found_along - along) * line_path.length < 0.2 and abs(found_down - down) < 0.2


@given(st.integers(0, 1000))
def test_thinning_is_that_of_guo_and_hall(seed):
    blurred = cv2.GaussianBlur(np.random.default_rng(seed).normal(size=(30, 40)), (0, 0), 1.5)
    mask = np.pad(blurred > 0, 1)
    assert np.array_equal(thinned(np.flatnonzero(mask), mask.shape[1]), np.flatnonzero(thin(mask)))


@given(st.integers(0, 1000))
def test_votes_spread_as_the_linear_system_says(seed):
    rng = np.random.default_rng(seed)
    shares, weights = rng.dirichlet(np.ones(3), 60), rng.uniform(0.2, 1, 60)
    ones, others = np.r_[np.arange(59), 3, 3], np.r_[np.arange(1, 60), 20, 41]
    links = np.zeros((60, 60))
    links[ones, others] = links[others, ones] = strengths = rng.uniform(0.1, 1, len(ones))
    system = np.diag(weights) + sharing._SPREAD * (np.diag(links.sum(1)) - links)
    exact = np.linalg.solve(system, weights[:, None] * shares)
    assert sharing._spread(shares, weights, ones, others, strengths) == pytest.approx(exact, abs=0.02)
