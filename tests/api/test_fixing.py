import gzip
import io
import zipfile
from itertools import chain

import numpy as np
import pytest
from lxml import etree
from making import likeness, picture_of
from PIL import ExifTags, Image

import ownhand
from ownhand.fixing.changes import PlannedWord, replacement
from ownhand.fixing.phrases import with_phrases
from ownhand.formats.samples import pages_of
from ownhand.reading.lexicon import lexicon
from ownhand.reading.transcript import TranscribedWord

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


@pytest.mark.parametrize(
    ("language", "previous", "word", "new"),
    [
        ("en", "", "happend", "happened"),
        ("de", "", "vieleicht", "vielleicht"),
        ("de", "", "grose", "große"),
        ("de", "", "grosse", None),  # as the Swiss write it
        ("de", "die", "Maschiene", "Maschine"),
        ("de", "Frau", "Maschiene", None),
        ("es", "", "ablar", "hablar"),
        ("es", "", "cancion", "canción"),
        ("es", "", "maridos", None),  # the dictionary lacks these two
        ("es", "", "llevé", None),
        ("it", "", "accellerare", "accelerare"),
        ("it", "", "vincete", None),
        ("pt", "", "previlégio", "privilégio"),
        ("nl", "", "mischien", "misschien"),
        ("cs", "", "zahrrada", None),
    ],
)
def test_slips_are_corrected_and_inflections_are_not(language, previous, word, new):
    assert replacement(word, {}, lexicon(language), previous) == new


def test_spelling_is_corrected_in_the_language_of_the_note():
    note = ownhand.write("wir kommen vieleicht am Freitag\nund bringen den Kuchen mit", "neat", seed=2)
    fixed = ownhand.fix(note.pages[0].ink, spelling=True, seed=1)
    assert [(change.old, change.new) for change in fixed.changes] == [("vieleicht", "vielleicht")]


def test_a_note_in_another_language_is_not_called_correct():
    note = ownhand.write(
        "kaikki ihmiset ovat vapaita\nheille annettu omatunto\nhuomenna menemme kotiin", "neat", seed=2
    )
    with pytest.raises(ownhand.SampleError, match="--language"):
        ownhand.fix(note.pages[0].ink, spelling=True)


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


def planned(note, wanted):
    """The note's text with the phrases in `wanted` replaced, and how many words changed."""
    plans = [[PlannedWord(TranscribedWord(word, True), None, (word,)) for word in line.split()] for line in note]
    result = with_phrases(plans, wanted)
    texts = [[word.old.text if word.new is None else word.new for word in plan] for plan in result]
    return [" ".join(filter(None, line)) for line in texts], sum(word.new is not None for word in chain(*result))


@pytest.mark.parametrize(
    ("wanted", "lines", "changed"),
    [
        ({"the#2": "a"}, ["The cat saw a", "dog (on Friday), the end"], 1),
        ({"the cat": "one big dog"}, ["One big dog saw the", "dog (on Friday), the end"], 2),
        ({"on friday": "on Monday"}, ["The cat saw the", "dog (on Monday), the end"], 1),
        ({"on friday": "today"}, ["The cat saw the", "dog (today), the end"], 2),
        ({"saw the dog": "saw us"}, ["The cat saw us", "(on Friday), the end"], 2),
        ({"the end#1": ""}, ["The cat saw the", "dog (on Friday),"], 2),
    ],
)
def test_phrases_and_single_occurrences(wanted, lines, changed):
    assert planned(["The cat saw the", "dog (on Friday), the end"], wanted) == (lines, changed)


@pytest.mark.parametrize(
    ("wanted", "message"),
    [({"fryday": "x"}, "did you mean “friday”"), ({"on#2": "x"}, "only 1"), ({"on#1": "", "on friday": ""}, "overlap")],
)
def test_a_phrase_that_cannot_be_replaced_says_why(wanted, message):
    with pytest.raises(ownhand.OwnhandError, match=message):
        planned(["come on Friday"], wanted)


def test_new_words_stay_on_a_sticky_note(written):
    pixels = np.array(picture_of(written), float)
    edge = int((written.pages[0].ink.points[:, 0].max() + 4) * 200 / 25.4)
    pixels[:, :edge] *= 1, 0.95, 0.55
    with pytest.raises(ownhand.TextError, match="run off"):
        ownhand.fix(pixels.astype(np.uint8), {"chairs": "chairs and tables"}, seed=1)


def test_a_zipped_notebook_keeps_its_attachments(written):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", gzip.decompress(written.encode("xopp")[0]))
        archive.writestr("attachments/bg.pdf", "paper")
    _, saved = ownhand.fix(data.getvalue(), {"plates": "cups"}, seed=1).edited_file
    assert zipfile.ZipFile(io.BytesIO(saved)).read("attachments/bg.pdf") == b"paper"
    assert "seven cups on" in ownhand.read(saved).text


def test_a_notebook_keeps_all_that_is_not_changed(written, tmp_path):
    root = etree.fromstring(gzip.decompress(written.encode("xopp")[0]))
    for stroke in root.iter("stroke"):
        is_second_line = abs(float(stroke.text.split()[1]) * 25.4 / 72 - written.pages[0].lines[1].baseline + 1.5) < 4
        stroke.set("color", "#ff0000ff" if is_second_line else "#000000ff")
    extras = '<layer><text x="5" y="5">typed</text><stroke tool="highlighter" width="9">30 40 90 40</stroke></layer>'
    root[0].append(etree.fromstring(extras))
    fixed = ownhand.fix(gzip.compress(etree.tostring(root)), {"seven plates": "twenty large cups"}, seed=1)
    (path,) = fixed.save(tmp_path / "a.xopp")

    after = etree.fromstring(gzip.decompress(path.read_bytes()))
    old, new = ({etree.tostring(stroke) for stroke in tree.iter("stroke")} for tree in (root, after))
    assert etree.tostring(after[0][-1]).decode() == extras
    assert old ^ new and all(b"#ff0000ff" in stroke for stroke in old ^ new)
    assert all(
        len(stroke.get("width").split()) == len(stroke.text.split()) / 2 for stroke in after[0][-2].iter("stroke")
    )
    assert ownhand.read(path).text.splitlines()[1] == "and twenty large cups on Friday"


def test_an_apps_inkml_keeps_its_brushes_units_and_channels(written, tmp_path):
    traces = []
    for stroke in written.pages[0].ink.strokes:
        rows = np.c_[np.rint(stroke * 100), 900 + 9 * np.arange(len(stroke))].astype(int)
        differences = "".join(f", '{x} '{y} '{force}" for x, y, force in np.diff(rows, axis=0))
        traces.append(f'<i:trace brushRef="#red">{" ".join(map(str, rows[0]))}{differences}</i:trace>')
    channels = "".join(f'<i:channel name="{name}" type="integer" units="himetric"/>' for name in "XYF")
    head = f'<i:ink xmlns:i="http://www.w3.org/2003/InkML"><i:traceFormat>{channels}</i:traceFormat><i:brush id="red"/>'
    fixed = ownhand.fix(f"{head}{''.join(traces)}</i:ink>".encode(), {"seven": "seventeen"}, seed=1)
    (path,) = fixed.save(tmp_path / "a.inkml")

    saved = path.read_text()
    assert head in saved and traces[0] in saved and traces[-1] in saved
    assert saved.count("<i:trace ") == saved.count("#red") and "." not in saved.partition(head)[2]
    assert 0.01 < np.nanstd(next(pages_of(path)).width) < 0.1
    assert ownhand.read(path).text.splitlines()[1] == "and seventeen plates on Friday"
