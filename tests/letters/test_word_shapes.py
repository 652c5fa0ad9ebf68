import pytest
from making import PROSE, with_metrics

import ownhand


@pytest.mark.parametrize(("tilt", "tilt_scatter", "taper"), [(0, 0, 0), (-0.03, 0.03, -0.2)])
def test_a_hand_learns_how_its_words_tilt_and_taper(tilt, tilt_scatter, taper):
    writer = with_metrics("neat", tilt=tilt, tilt_scatter=tilt_scatter, taper=taper)
    metrics = ownhand.learn(ownhand.write(PROSE, writer, seed=1).pages[0].ink, text=PROSE).model.metrics
    assert metrics.tilt == pytest.approx(tilt, abs=0.012)
    assert metrics.tilt_scatter == pytest.approx(tilt_scatter, abs=0.015)
    assert metrics.taper == pytest.approx(taper, abs=0.08)


def test_a_number_keeps_its_height_to_the_end():
    level, tapering = (
        ownhand.write("0207946", with_metrics("neat", taper=taper), seed=1).pages[0].ink.points for taper in (0, -0.2)
    )
    assert (level == tapering).all()
