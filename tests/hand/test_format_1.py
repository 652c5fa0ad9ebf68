"""The fixtures were saved by the last release that wrote format 1, from Ownhand's own writing."""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from making import likeness

import ownhand
from ownhand import Hand
from ownhand.engines.model import HandModel
from ownhand.hand import refitting
from ownhand.letters.line import Medium

FIXTURES = Path(__file__).parents[1] / "fixtures"
PHOTO = FIXTURES / "format-1.hand"
CORRECTED = FIXTURES / "format-1-corrected.hand"
BUILT_IN = FIXTURES / "format-1-built-in.hand"


def member(path, name):
    with zipfile.ZipFile(path) as archive:
        data = archive.read(name)
    return json.loads(data) if name.endswith(".json") else np.load(io.BytesIO(data))


def written_by(hand):
    return ownhand.write("Seven garden chairs, 42!", hand, seed=1).pages[0].ink.points


@pytest.fixture
def fits(monkeypatch, tmp_path):
    """A list that grows whenever a model is fitted. The cache starts empty."""
    monkeypatch.setattr(refitting, "_cache_folder", lambda: tmp_path / "cache")
    calls = []
    fit = HandModel.fit
    monkeypatch.setattr(HandModel, "fit", lambda *lines, **named: calls.append(lines) or fit(*lines, **named))
    return calls


@pytest.mark.parametrize("path", [PHOTO, CORRECTED], ids=["photo", "pen"])
def test_every_line_keeps_its_text_ink_and_cuts(path):
    hand = Hand.load(path)
    manifest = member(path, "manifest.json")
    assert manifest["format"] == 1
    assert hand.name == manifest["name"]
    assert [line.text for line in hand.samples] == manifest["texts"]
    for index, line in enumerate(hand.samples):
        arrays = {"points": line.ink.points, "ends": line.ink.ends, "letters": line.ink.letters}
        for name, array in (arrays | {"belief": line.confidence}).items():
            assert np.array_equal(array, member(path, f"samples/{index}/{name}.npy"))


def test_a_photographed_hand_keeps_its_crops_pen_and_size():
    hand = Hand.load(PHOTO)
    for index, line in enumerate(hand.samples):
        *colour, width, millimetres = member(PHOTO, f"samples/{index}/pen.npy").tolist()
        assert line.origin.medium == Medium.PHOTO
        assert np.array_equal(line.crop, member(PHOTO, f"samples/{index}/picture.npy"))
        assert (line.pen.colour, line.pen.width) == (tuple(colour), width)
        assert line.core_height_mm == (None if np.isnan(millimetres) else millimetres)
    *_, x_height_mm, pen_width, red, green, blue = member(PHOTO, "model/manner.npy")
    metrics = hand.model.metrics
    assert metrics.x_height_mm == pytest.approx(x_height_mm, rel=0.05)
    assert metrics.pen.width == pytest.approx(pen_width, rel=0.25)
    assert metrics.pen.colour == pytest.approx((red, green, blue), abs=60)  # format 1 deepened it
    assert hand.model.pressure is not None
    assert all(map(hand.owns, "aednot"))


def test_corrections_and_dropped_letters_are_kept():
    hand = Hand.load(CORRECTED)
    first, second = hand.samples
    assert first.corrected and second.corrected
    assert first.origin.medium == Medium.PEN
    assert second.text == "and seven plate s"
    assert first.dropped == (4, 12)
    assert not {(0, 4), (0, 12)} & {(form.line, form.letter) for form in hand.model.spline.forms if form.own}
    assert [line.key for line in hand.samples] == ["8c6ef8f980f39dea", "2d96a5483898975e"]  # as that release had them


def test_a_saved_built_in_hand_has_no_lines_and_keeps_its_model(fits):
    hand = Hand.load(BUILT_IN)
    assert not hand.samples and not fits
    points = np.vstack([form.controls.points for form in hand.model.spline.forms])
    assert np.array_equal(points, member(BUILT_IN, "model/points.npy"))
    assert hand.model.metrics.slant == member(BUILT_IN, "model/manner.npy")[0]
    text = "seven garden chairs for the party"
    for engine in ("spline", "neural"):
        assert likeness(ownhand.read(ownhand.write(text, hand, seed=1, engine=engine)).text, text) > 0.9


def test_a_hand_is_refitted_once_and_its_file_is_left_alone(fits, tmp_path):
    path = Path(shutil.copy(CORRECTED, tmp_path))
    first_time = written_by(path)
    assert np.array_equal(written_by(path), first_time)
    assert len(fits) == 1
    assert path.read_bytes() == CORRECTED.read_bytes()


def test_a_damaged_cache_is_made_again(fits, tmp_path):
    Hand.load(CORRECTED)
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes()[:1000])
    Hand.load(CORRECTED)
    Hand.load(CORRECTED)
    assert len(fits) == 2


def test_a_hand_opens_where_no_cache_can_be_kept(fits, tmp_path):
    (tmp_path / "cache").write_text("a file is in the way")
    assert Hand.load(CORRECTED).words == 9


@pytest.mark.parametrize("path", [PHOTO, CORRECTED, BUILT_IN], ids=["photo", "pen", "built-in"])
def test_saving_gives_format_2_which_round_trips_without_refitting(path, fits, tmp_path):
    old = Hand.load(path)
    old.save(tmp_path / "a.hand")
    fits.clear()
    new = Hand.load(tmp_path / "a.hand")
    new.save(tmp_path / "b.hand")
    assert member(tmp_path / "a.hand", "manifest.json")["format"] == 2
    assert not fits
    assert (tmp_path / "a.hand").read_bytes() == (tmp_path / "b.hand").read_bytes()
    for before, after in zip(old.samples, new.samples, strict=True):
        for name in ("text", "origin", "letter_ids", "dropped", "corrected", "pen", "core_height_mm"):
            assert getattr(before, name) == getattr(after, name)
        assert np.array_equal(before.crop, after.crop)
