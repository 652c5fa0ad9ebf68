"""A hand under another model set. The sets here have the shipped weights, and other manifests."""

import io
import json
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial import KDTree

import ownhand
from ownhand import Hand, ModelSet
from ownhand.hand import refitting, retracing
from ownhand.learning.boxed import _line_of
from ownhand.letters.line import LetterStatus
from ownhand.models.manifest import Credit, Manifest
from ownhand.vision.character_sheet import FilledBoxes

FIXTURES = Path(__file__).parents[1] / "fixtures"
FREE = Credit("Free writing", "anyone", "CC0")


def set_with(folder, change):
    shipped = ModelSet.load("research")
    shutil.copytree(shipped.folder, folder)
    models = {name: change(record, shipped.manifest.lineage(name)) for name, record in shipped.manifest.models.items()}
    (folder / "manifest.json").write_bytes(Manifest(models).encode())
    return ModelSet.load(folder)


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    return set_with(tmp_path_factory.mktemp("sets") / "a", lambda record, _: replace(record, data=(FREE,), parents=()))


@pytest.fixture(scope="module")
def corrected(note):
    """A photographed hand with a correction of every kind."""
    text, picture = note
    hand = ownhand.learn(picture, text=text)
    first, second, third = (line.key for line in hand.samples)
    hand = ownhand.drop_letter(ownhand.drop_line(hand, third), first, 3)
    hand = ownhand.retype(hand, second, "and seven plate s on Friday")
    cut = int(np.flatnonzero(np.diff(hand.samples[0].ink.letters) == 1)[6]) + 1
    return ownhand.pick_kind(ownhand.move_cut(hand, first, cut, cut + 8), "Q", 2)


@pytest.fixture
def redone(monkeypatch, tmp_path):
    """A list of the lines that are traced or cut afresh. The cache starts empty."""
    monkeypatch.setattr(refitting, "_cache_folder", lambda: tmp_path / "cache")
    lines, redo = [], retracing.redone
    monkeypatch.setattr(retracing, "redone", lambda line: lines.append(line) or redo(line))
    return lines


def under(model_set, hand, path):
    """`hand` saved, and opened with that set."""
    hand.save(path)
    with ownhand.use_models(model_set):
        return Hand.load(path)


def in_crop(line, letters):
    return line.transform.to_crop(line.ink.points[np.isin(line.ink.letters, letters)])


def test_a_photo_is_traced_and_cut_afresh_with_every_correction(corrected, other, tmp_path):
    hand = under(other, corrected, tmp_path / "a.hand")
    assert hand.forgotten == corrected.forgotten and hand.model.spline.picked == "Q"
    for old, new in zip(corrected.samples, hand.samples, strict=True):
        assert new.traced_by.data == new.cut_by.data == {FREE.title}
        assert not np.array_equal(new.ink.points, old.ink.points)
        assert (new.text, new.letter_ids, new.dropped) == (old.text, old.letter_ids, old.dropped)
        assert np.array_equal(new.is_vouched_for, old.is_vouched_for) and np.array_equal(new.crop, old.crop)
        assert new.pen.width == pytest.approx(old.pen.width, rel=0.1)
    old, new = corrected.samples[0], hand.samples[0]
    assert old.is_vouched_for.sum() == 2
    for letter in [*np.flatnonzero(old.is_vouched_for), *old.dropped]:
        before, after = in_crop(old, letter), in_crop(new, letter)
        assert max(KDTree(before).query(after)[0].max(), KDTree(after).query(before)[0].max()) < 4  # pixels
    assert sum(map(hand.owns, "Pleasbringthdcv")) >= 14


def test_going_back_and_forth_changes_nothing_more(corrected, other, tmp_path):
    hands = [corrected]
    for model_set in (other, "research", other, "research"):
        hands.append(under(model_set, hands[-1], tmp_path / "a.hand"))
    for once, twice in zip(hands[2].samples, hands[4].samples, strict=True):
        assert once.ink.points.tobytes() == twice.ink.points.tobytes()
        assert np.array_equal(once.ink.letters, twice.ink.letters) and np.array_equal(once.confidence, twice.confidence)


def test_it_is_done_once_and_the_file_is_left_alone(corrected, other, redone, tmp_path):
    corrected.save(path := tmp_path / "a.hand")
    saved = path.read_bytes()
    with ownhand.use_models(other):
        first, second = Hand.load(path), Hand.load(path)
        ownhand.drop_letter(second, second.samples[1].key, 0)
    assert len(redone) == len(corrected.samples) and path.read_bytes() == saved
    assert np.array_equal(first.samples[0].ink.points, second.samples[0].ink.points)


def test_a_set_that_was_trained_again_redoes_nothing(corrected, redone, tmp_path):
    def retrained(record, lineage):
        data = (FREE, *(credit for ancestor in lineage for credit in ancestor.data))
        return replace(record, settings=record.settings | {"seed": 2}, data=data, parents=())

    hand = under(set_with(tmp_path / "again", retrained), corrected, tmp_path / "a.hand")
    assert not redone and hand.fitted_with != corrected.fitted_with


def test_pen_ink_is_only_cut_again_and_untrusted_words_stay_so(cursive, other):
    line = cursive.samples[0]
    start, stop = line.word_spans[1]
    confidence = line.confidence.copy()
    confidence[start:stop] = 0
    with ownhand.use_models(other):
        new = retracing.redone(replace(line, confidence=confidence))
        assert line.is_foreign and not new.is_foreign
    assert new.ink.points is line.ink.points
    assert np.flatnonzero(new.statuses == LetterStatus.UNTRUSTED).tolist() == list(range(start, stop))


def test_a_page_that_is_learned_again_is_known_under_any_set(corrected, other, note):
    with ownhand.use_models(other):
        hand = ownhand.learn(note[1], text=note[0], add_to=corrected)
    assert [line.text for line in hand.samples] == [line.text for line in corrected.samples]


@pytest.mark.parametrize("name", ["format-1.hand", "format-1-corrected.hand"])
def test_a_hand_of_format_1_was_made_by_the_research_set(name, other):
    old = Hand.load(FIXTURES / name)
    with ownhand.use_models(other):
        hand = Hand.load(FIXTURES / name)
        assert all(line.is_foreign for line in old.samples) and not hand.foreign_remains
    assert [(line.letter_ids, line.dropped) for line in hand.samples] == [
        (line.letter_ids, line.dropped) for line in old.samples
    ]
    assert hand.model.metrics.x_height_mm == pytest.approx(old.model.metrics.x_height_mm, rel=0.1)


def test_so_was_one_of_format_2_that_does_not_say(corrected, other, redone, tmp_path):
    corrected.save(tmp_path / "a.hand")
    with zipfile.ZipFile(tmp_path / "a.hand") as whole, zipfile.ZipFile(out := io.BytesIO(), "w") as older:
        manifest = json.loads(whole.read("manifest.json"))
        for line in manifest["lines"]:
            del line["traced_by"], line["cut_by"], line["key"]
        older.writestr("manifest.json", json.dumps(manifest))
        for name in whole.namelist():
            if name.startswith("lines/"):
                older.writestr(name, whole.read(name))
    (tmp_path / "b.hand").write_bytes(out.getvalue())
    assert Hand.load(tmp_path / "b.hand").words == corrected.words and not redone
    with ownhand.use_models(other):
        assert not Hand.load(tmp_path / "b.hand").foreign_remains and len(redone) == 2


@pytest.mark.filterwarnings("default")
def test_what_cannot_be_redone_is_kept_and_named(corrected, other, command, redone):
    first, second = corrected.samples
    boxed = _line_of(FilledBoxes("→", [ownhand.Ink.of([np.c_[np.linspace(0, 2, 30), np.full(30, -0.5)]])]))
    corrected.with_lines([replace(first, crop=np.zeros_like(first.crop)), second, boxed]).save("a.hand")
    status, report, errors = command("show", "a.hand", "--models", other.folder)
    assert status == 0 and errors.count("\n") == 1
    for told in (report, errors):
        assert "1 of its lines, such as “Please bring" in told and "its sheet (→)" in told
    with ownhand.use_models(other), pytest.warns(match="another model set"):
        hand = Hand.load("a.hand")
        ownhand.drop_letter(hand, second.key, 0)
    assert np.array_equal(hand.samples[0].ink.points, first.ink.points) and hand.owns("→")
    assert len(redone) == 3


def test_a_saved_built_in_hand_says_that_it_is_another_sets(other, tmp_path):
    Hand.load("neat").save(tmp_path / "a.hand")
    for path in (tmp_path / "a.hand", FIXTURES / "format-1-built-in.hand"):
        assert not Hand.load(path).foreign_remains
        with ownhand.use_models(other), pytest.warns(match="another model set's built-in hand"):
            Hand.load(path)
