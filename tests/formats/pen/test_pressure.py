import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import PROSE, words_of

import ownhand
from ownhand import Hand
from ownhand.formats.samples import pages_of
from ownhand.ink.geometry import headings
from ownhand.ink.pressure import pressed

FORMAT = '<traceFormat><channel name="X"/><channel name="Y"/><channel name="F"/></traceFormat>'


def inkml(*traces):
    return f"<ink>{FORMAT}{''.join(f'<trace>{trace}</trace>' for trace in traces)}</ink>".encode()


def xournal(width):
    stroke = f'<stroke tool="pen" width="{width}">0 0 5 5 9 0</stroke>'
    return gzip.compress(f"<xournal><page><layer>{stroke}</layer></page></xournal>".encode())


def test_inkml_pressure_may_be_differences_or_missing():
    ink = next(pages_of(inkml("0 0 100, 1 1 '100, 2 0 '100", "4 0, 5 1")))
    np.testing.assert_allclose(ink.width, [0.7, 1, 1.3, np.nan, np.nan], atol=1e-6)


def test_xournal_widths_are_pressure():
    width = next(pages_of(xournal("2 1 3"))).width
    assert width[0] < 1 < width[1] == width[2]


@pytest.mark.parametrize("data", [inkml("0 0 7, 1 1 7"), *map(xournal, ["2", "2 1 1", "thick", "", "0 1 2"])])
def test_steady_or_unreadable_pressure_is_none(data):
    ink = next(pages_of(data))
    assert len(ink) == 1 and ink.width is None


@given(st.lists(st.lists(st.tuples(st.just(0), st.just(0), st.floats()), max_size=5), max_size=4))
def test_any_pressure_gives_a_usable_mark(strokes):
    for channel in pressed(strokes).channels.values():
        assert (np.isnan(channel) | ((channel > 0.3) & (channel < 2.5))).all()


def test_a_writer_who_presses_on_upstrokes_is_written_so(tmp_path):
    sample = ownhand.write(PROSE[:120], "neat", seed=1, engine="spline").pages[0].ink
    rows = np.c_[sample.points, 500 - 300 * headings(sample)[:, 1]]
    traces = [", ".join(f"{x} {y} {force}" for x, y, force in stroke) for stroke in sample.split(rows)]
    ownhand.learn(inkml(*traces)).save(tmp_path / "me.hand")
    document = ownhand.write("the heavy kitchen", Hand.load(tmp_path / "me.hand"), seed=1)
    for kind in "inkml", "xopp":
        ink = next(pages_of(document.encode(kind)[0]))
        is_known = ~np.isnan(ink.width)
        assert np.corrcoef(ink.width[is_known], headings(ink)[is_known, 1])[0, 1] < -0.7


def test_a_reused_letter_brings_its_own_pressure():
    words = words_of(ownhand.write(PROSE[:120], "neat", seed=1, engine="spline"))
    strokes = []
    for word in words:
        force = np.where(np.array(list(word.text))[word.ink.letters] == "e", 900, 400) + word.ink.points[:, 1]
        strokes += word.ink.split(np.c_[word.ink.points, force])
    (word,) = words_of(ownhand.write("nenene", ownhand.learn(pressed(strokes)), seed=1, engine="spline"))
    is_e = word.ink.letters % 2 == 1
    assert np.nanmedian(word.ink.width[is_e]) > 1.3 and np.nanmedian(word.ink.width[~is_e]) < 1


def test_a_hand_without_pressure_writes_plain_traces():
    assert b'name="F"' not in ownhand.write("a", "neat", engine="spline").encode("inkml")[0]


@pytest.mark.parametrize("name", ["inkml/onenote_web.xml", "remarkable/abcd.strokes.rm", "xournalpp/strokes.xopp"])
def test_real_apps_give_pressure(data, name):
    assert 0.03 < np.nanstd(next(pages_of(data / "files" / name)).width) < 0.4
