import json
from pathlib import Path

import numpy as np
import pytest
from lxml import etree
from making import likeness, picture_of, words_of
from PIL import Image
from shapely import Point, Polygon

import ownhand


def test_json_boxes_hold_their_words(note):
    document = ownhand.write(note[0], "neat", seed=2, paper="110x60mm")
    (page,) = json.loads(ownhand.read(picture_of(document)).encode("json"))["pages"]
    found = [word for line in page["lines"] for word in line["words"]]
    for word, truth in zip(found, words_of(document), strict=True):
        points = truth.ink.points * 200 / 25.4
        assert word["text"] == truth.text and word["confidence"] > 0.8
        assert np.abs(np.array(word["box"])[::2] - [points[:, 0].min(), points[:, 0].max()]).max() < 18
        assert word["box"][1] < points[:, 1].mean() < word["box"][3]


ARRAYS = {
    "grey": lambda image: np.asarray(image.convert("L")),
    "one channel": lambda image: np.asarray(image.convert("L"))[..., None],
    "RGB, not contiguous": lambda image: np.asarray(image)[..., ::-1],
    "RGBA": lambda image: np.asarray(image.convert("RGBA")),
    "floats to 1": lambda image: np.asarray(image) / 255,
    "floats to 255": lambda image: np.asarray(image, np.float32),
    "floats about 0": lambda image: np.asarray(image) / 127.5 - 1,
    "16 bits": lambda image: np.asarray(image, np.uint16) * 257,
    "Python's integers": lambda image: np.asarray(image, int),
    "true for paper": lambda image: np.asarray(image.convert("L")) > 170,
    "true for ink": lambda image: np.asarray(image.convert("L")) < 170,
}


@pytest.mark.parametrize("kind", ARRAYS)
def test_an_array_of_pixels_is_read(note, kind):
    reading = ownhand.read(ARRAYS[kind](note[1]))
    assert reading.text == note[0] and reading.encode("pdf").startswith(b"%PDF")


def test_a_document_is_read(note, tmp_path):
    reading = ownhand.read(ownhand.write(note[0], "neat", seed=2))
    reading.save(tmp_path / "a.pdf")
    assert reading.text == note[0] == ownhand.read(tmp_path / "a.pdf").text


@pytest.mark.parametrize(
    "source",
    [np.zeros(9), np.zeros((0, 9)), np.zeros((3, 9, 9)), np.full((9, 9), np.nan), np.full((9, 9), "a"), None, 5, [1]],
)
def test_any_other_source_is_an_option_error(source):
    with pytest.raises(ownhand.OptionError):
        ownhand.read(source)


def test_a_smudged_word_has_low_confidence(note):
    pixels = np.array(note[1])
    left, top, right, bottom = map(int, ownhand.read(note[1]).pages[0].lines[1].words[2].box)
    patch = pixels[top:bottom, left + 20 : right - 20]
    patch[:] = np.minimum(patch[::-1], patch[:, ::-1])
    words = ownhand.read(Image.fromarray(pixels)).pages[0].lines[1].words
    assert min(word.confidence for word in words) < 0.7 < words[0].confidence


@pytest.mark.parametrize("pen", [False, True])
def test_alto_is_valid(note, data, pen):
    class Beside(etree.Resolver):
        def resolve(self, url, _, context):
            return self.resolve_filename(str(data / "schemas" / url.rpartition("/")[2]), context)

    parser = etree.XMLParser()
    parser.resolvers.add(Beside())
    ink = ownhand.write(note[0], "neat", seed=1).pages[0].ink
    alto = etree.fromstring(ownhand.read(ink.at(ink.points - 99) if pen else note[1]).encode("alto"))
    etree.XMLSchema(etree.parse(data / "schemas" / "alto-4-3.xsd", parser)).assertValid(alto)
    assert [word.get("CONTENT") for word in alto.iter("{*}String")] == note[0].split()


@pytest.mark.parametrize("angle", [0, 180])
def test_alto_has_the_name_baselines_and_outlines_that_kraken_needs(note, command, angle):
    document = ownhand.write(note[0], "neat", seed=2, paper="110x60mm")
    image = picture_of(document).rotate(angle)
    Path("private").mkdir()
    image.save("private/a & b.png")
    assert command("read", "private/a & b.png", "-o", "a.xml")[0] == 0
    assert Path("a.xml").read_bytes() == ownhand.read(Path("private/a & b.png")).encode("alto")
    alto = etree.parse("a.xml")
    assert alto.findtext(".//{*}fileName") == "a & b.png"
    for line, truth in zip(alto.iter("{*}TextLine"), document.pages[0].lines, strict=True):
        listed = line.get("BASELINE"), line.find("{*}Shape/{*}Polygon").get("POINTS")
        baseline, polygon = (np.array(points.split(), int).reshape(-1, 2) for points in listed)
        if angle:
            baseline, polygon = image.size - baseline, image.size - polygon
        assert baseline[0, 0] < baseline[-1, 0] and abs(baseline[:, 1].mean() * 25.4 / 200 - truth.baseline) < 1
        assert Polygon(polygon).is_valid and Polygon(polygon).contains(Point(baseline.mean(0)))


@pytest.mark.parametrize("kind", ["pdf", "inkml"])
def test_a_source_that_has_changed_or_gone_is_refused(note, tmp_path, kind):
    note[1].save(path := tmp_path / "a.png")
    reading = ownhand.read(path)
    note[1].rotate(180).save(path)
    with pytest.raises(ownhand.FileError, match="png: it has changed"):
        reading.encode(kind)
    path.unlink()
    with pytest.raises(ownhand.FileError, match="png: no such"):
        reading.encode(kind)
    assert reading.encode("txt").decode() == note[0] + "\n"


def test_an_image_drawn_on_after_reading_is_refused(note):
    reading = ownhand.read(image := note[1].copy())
    image.paste("red", (0, 0, 9, 9))
    with pytest.raises(ownhand.FileError, match="changed"):
        reading.encode("pdf")


def test_a_reading_finds_its_source_from_another_folder_and_replaces_nothing_precious(note, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    note[1].save("a.png")
    Path("me.hand").write_text("a hand")
    Path("a.txt").write_text("a transcript")
    reading = ownhand.read("a.png")
    monkeypatch.chdir(tmp_path.parent)
    reading.save(tmp_path / "a.pdf")
    for name, cause in {"a.png": "input", "me.hand": "hand", "a.txt": "transcript"}.items():
        with pytest.raises(ownhand.OptionError, match=cause):
            reading.save(tmp_path / name, "txt")
    reading.save(tmp_path / "a.txt", force=True)
    assert Path(tmp_path / "a.txt").read_text() == note[0] + "\n"


def test_a_photo_becomes_strokes_with_their_text(note):
    inkml = ownhand.read(note[1].rotate(90, expand=True)).encode("inkml")
    assert etree.fromstring(inkml).findtext(".//{*}annotation[@type='truth']") == note[0]
    assert likeness(ownhand.read(inkml).text, note[0]) > 0.97


def test_a_real_page(data):
    page = data / "pages" / "copiste" / "wikitexte_0010_1.webp"
    truth = " ".join(line["text"] for line in json.loads(page.with_suffix(".json").read_text())["lines"])
    assert likeness(ownhand.read(page).text, truth) > 0.95
