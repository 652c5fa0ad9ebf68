import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from making import PROSE, joined_share, likeness, picture_of

import ownhand
from ownhand import Hand, Ink
from ownhand.scripts import LATIN

UNSEEN = "silver moonlight trembled across distant meadows while children whispered"


def test_two_writers_stay_themselves(cursive):
    printer = ownhand.learn(picture_of(ownhand.write(PROSE, "narrow", seed=1, paper="a5")), text=PROSE)
    assert joined_share(ownhand.write(UNSEEN, cursive, seed=1)) > 0.85
    assert joined_share(ownhand.write(UNSEEN, printer, seed=1)) < 0.15
    assert printer.model.metrics.slant == pytest.approx(0.27, abs=0.1)
    assert cursive.model.metrics.slant == pytest.approx(0.03, abs=0.1)
    assert printer.model.spline.proportions.width < cursive.model.spline.proportions.width


def test_eighty_words_are_enough_to_write_unseen_words_fluently(cursive):
    assert cursive.words <= 80 and not set(UNSEEN.split()) & set(PROSE.split())
    assert all(map(cursive.owns, UNSEEN.replace(" ", "")))
    assert likeness(ownhand.read(picture_of(ownhand.write(UNSEEN, cursive, seed=1))).text, UNSEEN) > 0.96


def test_what_the_sample_lacks_is_borrowed(cursive):
    assert set("0123456789QZ@") <= set(cursive.borrowed) and not set("etaoin") & set(cursive.borrowed)
    assert all(cursive.model.spline.forms_of(char) for char in cursive.characters)
    assert set(LATIN.plain + "àáâãäåçèéêëìíîïñòóôõöùúûüýÿÀÇÉÑÖŸßæœøÆŒØðþ€£°¿¡«»‘’“”–—…") <= set(cursive.characters)


def test_a_hand_is_learned_without_a_transcript(note):
    assert all(map(ownhand.learn(note[1]).owns, "aenrs"))


def test_a_writers_own_accents_are_used_on_other_letters():
    text = "le café fermé a été réparé et décoré"
    assert ownhand.learn(ownhand.write(text, "neat", seed=1).pages[0].ink, text=text).owns("á")


def test_adding_keeps_the_old_samples_and_never_doubles_them(cursive):
    text = "Order 2468 or 13579 now"
    ink = ownhand.write(text, "school", seed=1).pages[0].ink
    more = ownhand.learn(ink, text=text, add_to=ownhand.learn(ink, text=text, add_to=cursive))
    assert len(more.samples) == len(cursive.samples) + 1 and sum(map(more.owns, "123456789")) > 6 and more.owns("w")


def test_a_drawing_is_refused():
    with pytest.raises(ownhand.SampleError):
        ownhand.learn(Ink.of([[(0, 0), (9, 0), (9, 9)]]))


def changed(path, **manifest):
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            new.writestr(name, json.dumps(json.loads(content) | manifest) if name == "manifest.json" else content)


def test_a_hand_is_saved_whole_and_refitted_for_another_release(cursive, tmp_path):
    cursive.save(path := tmp_path / "me.hand")
    wanted = ownhand.write(UNSEEN, cursive, seed=1).pages[0].ink.points
    assert np.abs(ownhand.write(UNSEEN, path, seed=1).pages[0].ink.points[:50] - wanted[:50]).max() < 0.02
    changed(path, fitted_with="other models")
    assert np.array_equal(ownhand.write(UNSEEN, path, seed=1).pages[0].ink.points, wanted)
    changed(path, format=99)
    with pytest.raises(ownhand.FileError, match="newer"):
        Hand.load(path)


def test_damage_anywhere_in_a_hand_is_refused_or_harmless(cursive, tmp_path):
    cursive.save(path := tmp_path / "me.hand")
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for at in rng.integers(len(whole), size=30):
        path.write_bytes(whole[:at] + bytes(9) + whole[at + 9 :] if at % 2 else whole[:at])
        try:
            assert Hand.load(path).words == cursive.words
        except ownhand.FileError as error:
            assert "me.hand" in str(error)


@pytest.mark.parametrize(
    ("member", "at", "patch"),
    [
        ("model/neural/codes", 18, b"er'er"),  # a header that does not parse
        ("model/spline/forms/char", 130, b"\x7f\x7f"),
        ("model/spline/forms/exit", 128, b"\x7f"),
        ("model/neural/codes", 128, b"\xff"),
        ("model/spline/joins/covariance", 135, b"\xbf"),
        ("lines/0/confidence", 128, b"\xb9" * 4),
        ("lines/0/points", 130, b"\x7f\x7f"),
    ],
)
def test_a_hand_whose_arrays_make_no_sense_is_refitted_or_refused(cursive, tmp_path, member, at, patch):
    cursive.save(path := tmp_path / "me.hand")
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            own = old.read(name)
            new.writestr(name, own[:at] + patch + own[at + len(patch) :] if name == f"{member}.npy" else own)
    if member.startswith("model") and at >= 128:
        assert len(Hand.load(path).model.spline.forms) == len(cursive.model.spline.forms)
    else:
        with pytest.raises(ownhand.FileError, match="damaged"):
            Hand.load(path)


def test_a_hand_of_format_1_opens_whole():
    hand = Hand.load(Path(__file__).parents[1] / "fixtures" / "format-1.hand")
    assert [sample.text for sample in hand.samples] == ["Ownhand wrote these words", "to test its own hand files"]
    assert hand.name == "Format 1" and hand.samples[0].crop is not None and all(map(hand.owns, "aednot"))


def test_a_real_scan_gives_a_legible_hand(data):
    page = data / "pages" / "iam" / "a06-000.webp"
    text = " ".join(line["text"] for line in json.loads(page.with_suffix(".json").read_text())["lines"])
    written = ownhand.write(UNSEEN, ownhand.learn(page, text=text), seed=1)
    assert likeness(ownhand.read(picture_of(written)).text, UNSEEN) > 0.92
