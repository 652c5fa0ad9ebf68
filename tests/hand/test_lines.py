"""What a hand's lines promise: lasting ids for their letters, and the way back to their page."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import picture_of
from scipy.spatial import KDTree

import ownhand
from ownhand import Hand, Ink
from ownhand.ink.geometry import resample
from ownhand.learning import corrections

TEXT = "Please bring the garden chairs\nand seven plates on Friday"
PIXELS_PER_MM = 200 / 25.4


@pytest.fixture(scope="module")
def written():
    return ownhand.write(TEXT, "neat", seed=2, paper="120x50mm", margin=10)


@pytest.fixture(scope="module")
def hand(written):
    return ownhand.learn(written, text=TEXT)


def reopened(hand, folder):
    hand.save(folder / "a.hand")
    return Hand.load(folder / "a.hand")


def test_no_two_letters_of_a_hand_share_an_id(hand):
    ids = {letter_id for line in hand.samples for letter_id in line.letter_ids}
    assert len(ids) == len("".join(TEXT.split()))


@given(st.lists(st.tuples(st.integers(0, 20), st.integers(-2, 2)), max_size=6))
def test_ids_outlast_drops_and_moved_cuts(hand, edits):
    line = hand.samples[0]
    for index, distance in edits:
        line = corrections.with_letter_dropped(line, index, distance > 0)
        cut = int(np.flatnonzero(np.diff(line.ink.letters))[index]) + 1
        line = corrections.with_cut_moved(line, cut, cut + distance)
    assert line.letter_ids == hand.samples[0].letter_ids


def test_retyping_a_word_changes_only_its_own_letters_ids(hand, tmp_path):
    key = hand.samples[0].key
    before = hand.samples[0].letter_ids
    dropped = ownhand.drop_letter(hand, key, before[16])
    line = reopened(ownhand.retype(dropped, key, "Please brings the garden chairs"), tmp_path).samples[0]
    after = line.letter_ids
    assert after[:6] == before[:6]
    assert after[12:] == before[11:]
    assert not set(after[6:12]) & set(before)
    assert [after[index] for index in line.dropped] == [before[16]]


def distances_from(hand, page_ink, step):
    """How far each point of the hand's lines, taken to the page, is from the page's ink."""
    on_page = np.vstack([line.transform.to_page(line.ink.points) for line in hand.samples])
    assert np.ptp(on_page, axis=0) == pytest.approx(np.ptp(page_ink.points, axis=0), rel=0.05)
    return KDTree(resample(page_ink, step).points).query(on_page)[0]


@pytest.mark.parametrize(("units_per_mm", "tilt"), [(1, 0), (100, 0.06)])
def test_a_pen_lines_transform_leads_to_the_files_own_ink(written, tmp_path, units_per_mm, tilt):
    ink = written.pages[0].ink
    rotation = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
    recorded = Ink.of(units_per_mm * (stroke @ rotation + [40, 7]) for stroke in ink.strokes)
    hand = reopened(ownhand.learn(recorded, text=TEXT), tmp_path)
    millimetres = distances_from(hand, recorded, 0.05 * units_per_mm) / units_per_mm
    assert np.percentile(millimetres, 99) < 0.25


@pytest.mark.parametrize("degrees", [0, 4, 90, 180, 270])
def test_a_photographed_lines_transform_leads_to_the_pictures_pixels(written, tmp_path, degrees):
    upright = picture_of(written)
    photo = upright.rotate(degrees, expand=True, fillcolor="white")
    angle = np.radians(degrees)
    rotation = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    ink = written.pages[0].ink
    from_centre = ink.points * PIXELS_PER_MM - np.array(upright.size) / 2
    in_photo = ink.at(from_centre @ rotation + np.array(photo.size) / 2)
    hand = reopened(ownhand.learn(photo, text=TEXT), tmp_path)
    assert np.percentile(distances_from(hand, in_photo, 0.5), 95) < 2.5  # pixels; the x-height is about 20


def test_a_removed_line_stays_out_when_its_page_is_learned_again(hand, written, tmp_path):
    first, second = (line.key for line in hand.samples)
    without = reopened(ownhand.drop_line(hand, first), tmp_path)
    assert [line.key for line in ownhand.learn(written, text=TEXT, add_to=without).samples] == [second]


def test_dropped_ink_stays_dropped_when_its_word_is_retyped(hand):
    line = corrections.with_letter_dropped(hand.samples[0], 1, True)
    assert corrections.with_text(line, ["Pleasa", *line.words[1:]]).dropped == (1,)
