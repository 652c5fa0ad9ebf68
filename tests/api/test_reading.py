import json
import shutil
import subprocess

import numpy as np
import pytest
from lxml import etree
from making import likeness, picture_of, words_of
from PIL import Image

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


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
@pytest.mark.parametrize("angle", [0, 90, 180, None])
def test_pdftotext_reads_the_pdf_back_word_for_word(note, tmp_path, angle):
    source = (
        ownhand.write(note[0], seed=1, word_spacing=3).pages[0].ink
        if angle is None
        else note[1].rotate(angle, expand=True)
    )
    reading = ownhand.read(source)
    reading.save(tmp_path / "a.pdf")
    assert subprocess.check_output(["pdftotext", tmp_path / "a.pdf", "-"], text=True).split() == reading.text.split()


def test_a_photo_becomes_strokes_with_their_text(note):
    inkml = ownhand.read(note[1].rotate(90, expand=True)).encode("inkml")
    assert etree.fromstring(inkml).findtext(".//{*}annotation[@type='truth']") == note[0]
    assert likeness(ownhand.read(inkml).text, note[0]) > 0.97


def test_a_real_page(data):
    page = data / "pages" / "copiste" / "wikitexte_0010_1.webp"
    truth = " ".join(line["text"] for line in json.loads(page.with_suffix(".json").read_text())["lines"])
    assert likeness(ownhand.read(page).text, truth) > 0.95
