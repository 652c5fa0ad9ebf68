import io
import json
import zipfile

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
    reopened = ownhand.write(UNSEEN, path, seed=1).pages[0].ink.points
    assert np.array_equal(reopened, wanted)
    changed(path, fitted_with="other models")
    assert np.array_equal(ownhand.write(UNSEEN, path, seed=1).pages[0].ink.points, wanted)
    changed(path, format=99)
    with pytest.raises(ownhand.FileError, match="newer"):
        Hand.load(path)


def test_damage_anywhere_in_a_hand_is_refused_or_harmless(cursive, tmp_path):
    cursive.save(path := tmp_path / "me.hand")
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for offset in rng.integers(len(whole), size=30):
        overwritten = whole[:offset] + bytes(9) + whole[offset + 9 :]
        path.write_bytes(overwritten if offset % 2 else whole[:offset])
        try:
            assert Hand.load(path).words == cursive.words
        except ownhand.FileError as error:
            assert "me.hand" in str(error)


@pytest.mark.parametrize(
    ("member", "offset", "patch"),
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
def test_a_hand_whose_arrays_make_no_sense_is_refitted_or_refused(cursive, tmp_path, member, offset, patch):
    cursive.save(path := tmp_path / "me.hand")
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == f"{member}.npy":
                content = content[:offset] + patch + content[offset + len(patch) :]
            new.writestr(name, content)
    if member.startswith("model") and offset >= 128:
        assert len(Hand.load(path).model.spline.forms) == len(cursive.model.spline.forms)
    else:
        with pytest.raises(ownhand.FileError, match="damaged"):
            Hand.load(path)
