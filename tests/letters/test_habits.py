from dataclasses import replace

import numpy as np
import pytest
from making import PROSE, picture_of, with_metrics

import ownhand
from ownhand.learning.lines import lines_in
from ownhand.letters.habits import page_habits_of
from ownhand.letters.metrics import PageHabits
from ownhand.letters.normalising import normalise
from ownhand.letters.transform import PageTransform

HABITS = PageHabits(pitch=5.5, pitch_scatter=0.4, slope=-0.03, slope_scatter=0.004, bow=0.008, margin_drift=0.06)


@pytest.fixture(scope="module")
def learned():
    writer = with_metrics("neat", page=HABITS, size_scatter=0.08)
    page = ownhand.write(PROSE, writer, seed=1, paper="170x200mm", engine="spline", neatness=0.25).pages[0]
    return ownhand.learn(page.ink, text=PROSE)


def habits_of(lines):
    return page_habits_of(lines, normalise(lines))


def photographed(line, degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    transform = PageTransform(line.transform.matrix @ [[cos, sin], [-sin, cos]])
    return replace(line, transform=transform, page=replace(line.page, is_square_on=False))


def test_the_habits_that_a_page_was_written_with_are_measured(learned):
    metrics = learned.model.metrics
    assert metrics.page.pitch == pytest.approx(HABITS.pitch, rel=0.1)
    assert metrics.page.slope == pytest.approx(HABITS.slope, abs=0.008)
    assert metrics.page.bow == pytest.approx(HABITS.bow, abs=0.005)
    assert metrics.page.margin_drift == pytest.approx(HABITS.margin_drift, abs=0.025)
    assert metrics.size_scatter == pytest.approx(0.08, abs=0.025)


def test_habits_and_pages_are_saved(learned, tmp_path):
    learned.save(tmp_path / "a.hand")
    loaded = ownhand.Hand.load(tmp_path / "a.hand")
    assert loaded.model.metrics == learned.model.metrics
    assert habits_of(list(loaded.samples)) == learned.model.metrics.page


@pytest.mark.parametrize("degrees", [-3, 20, 92, 180])
def test_a_photos_tilt_is_not_the_writers(learned, degrees):
    upright = habits_of([photographed(line, 0) for line in learned.samples])
    tilted = habits_of([photographed(line, degrees) for line in learned.samples])
    assert vars(tilted) == pytest.approx(vars(upright), abs=1e-3) and tilted.slope == 0


def test_rules_and_separate_lines_show_no_habits(learned):
    ruled = [replace(line, page=replace(line.page, is_guided=True)) for line in learned.samples]
    separate = [replace(line, page=replace(line.page, key=line.key)) for line in learned.samples]
    assert habits_of(ruled) == habits_of(separate) == PageHabits()


def test_a_photo_of_ruled_paper_is_known_for_one():
    ruled = ownhand.write("Please bring the chairs", "neat", seed=1, paper="100x90mm", ruling="lined", margin=8)
    (uncut,), _ = lines_in(picture_of(ruled).point(lambda value: value * 0.85), None)
    assert uncut.line.page.is_guided and not uncut.line.page.is_square_on
