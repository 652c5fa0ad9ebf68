import numpy as np
import pytest
from making import likeness, picture_of
from PIL import ExifTags, Image

import ownhand
from ownhand.fixing.changes import replacement
from ownhand.formats.samples import pages_of
from ownhand.reading.lexicon import lexicon

NOTE = "Please bring teh garden chairs\nand seven plates on Friday\nwhen you visit our mother"


@pytest.fixture(scope="module")
def written():
    return ownhand.write(NOTE, "neat", seed=2, paper="130x60mm", margin=10, ruling="lined")


@pytest.mark.parametrize(
    ("word", "new"),
    [
        ("Teh,", "The,"),
        ("(TEH)", "(THE)"),
        ("recieve", "receive"),
        ("tulips", None),
        ("flavours", None),
        ("Recieve", None),
    ],
)
def test_replacements_keep_capitals_and_punctuation(word, new):
    assert replacement(word, {"teh": "the"}, lexicon("en")) == new


def test_pen_ink_keeps_every_other_strokes_shape(written, tmp_path):
    page = written.pages[0]
    fixed = ownhand.fix(page.ink, {"seven": "seventeen"}, spelling=True, seed=1)
    assert [(change.line, change.old, change.new) for change in fixed.changes] == [
        (1, "teh", "the"),
        (2, "seven", "seventeen"),
    ]
    before, after = page.lines[1].words[-1].ink.points, fixed.pages[0].lines[1].words[-1].ink.points
    assert np.ptp(after - before, axis=0).max() < 1e-3 and (after - before)[0, 0] > 5
    fixed.save(tmp_path / "a.inkml")
    assert (
        likeness(ownhand.read(tmp_path / "a.inkml").text, NOTE.replace("teh", "the").replace("seven", "seventeen"))
        > 0.99
    )


def test_a_photo_is_retouched_only_on_that_line(written, tmp_path):
    image = picture_of(written)
    image.save(tmp_path / "a.png")
    fixed = ownhand.fix(tmp_path / "a.png", {"plates": "spoons and forks"}, seed=1)
    fixed.save(tmp_path / "b.png")
    assert ownhand.read(tmp_path / "b.png").text.splitlines()[1] == "and seven spoons and forks on Friday"
    rows = np.nonzero(fixed.pages[0].pixels != np.asarray(image))[0] * 25.4 / 200
    assert np.abs(rows - written.pages[0].lines[1].baseline).max() < 7
    with pytest.raises(ownhand.OptionError, match="input"):
        fixed.save(tmp_path / "a.png")


def test_a_word_that_is_not_there_is_reported(written):
    with pytest.raises(ownhand.TextError, match="zebra"):
        ownhand.fix(written.pages[0].ink, {"zebra": "horse"})


def test_every_saved_picture_names_its_producer_and_keeps_its_size(written, tmp_path):
    fixed = ownhand.fix(written.encode("png")[0], {"plates": "cups"}, seed=1)
    for ending in ("png", "jpg", "webp", "tif"):
        (path,) = fixed.save(tmp_path / f"a.{ending}")
        with Image.open(path) as image:
            assert image.info.get("Software", image.getexif().get(ExifTags.Base.Software)) == "Ownhand"
        if ending != "webp":  # which has no field for it
            assert next(pages_of(path)).dpi == pytest.approx(200, abs=0.1)


@pytest.mark.parametrize("turn", [90, 180])
def test_a_turned_photo_is_fixed_along_its_lines(written, turn):
    fixed = ownhand.fix(picture_of(written).rotate(turn, expand=True), {"plates": "large spoons"}, seed=1)
    assert "seven large spoons on Friday" in ownhand.read(fixed.pages[0].pixels).text
