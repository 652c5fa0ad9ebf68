import io
from pathlib import Path

import cv2
import docx
import numpy as np
import pypdfium2
import pytest
from making import picture_of
from PIL import Image, ImageOps

import ownhand
from ownhand.vision.rules import rules_in
from ownhand.vision.scanner.whitening import whitened

BLUE, RED = (30, 50, 170), (190, 30, 40)


def photographed(image, pitch=0.45, yaw=-0.2, roll=0.1, desk=(110, 75, 50)):
    """A sheet seen askew through a phone's lens, in warm light that fades to one side."""
    width, height = image.size
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    in_space = np.c_[corners - corners.mean(0), np.zeros(4)]
    camera = np.array([[1120, 0, 700], [0, 1120, 525], [0, 0, 1.0]])
    away = np.array([0, 0, 1.35 * max(width, 1.33 * height)])
    seen = cv2.projectPoints(in_space, np.array([pitch, yaw, roll]), away, camera, None)[0].astype(np.float32)
    pixels = cv2.warpPerspective(
        np.asarray(image), cv2.getPerspectiveTransform(corners, seen), (1400, 1050), borderValue=desk
    )
    lit = pixels * np.linspace(0.5, 0.9, 1400)[:, None] * [1, 0.92, 0.8]
    return Image.fromarray((lit + np.random.default_rng(0).normal(0, 2, lit.shape)).clip(0, 255).astype(np.uint8))


def scan_of(source):
    reading = ownhand.read(source, clean=True)
    (picture,) = reading.pictures()
    return reading, np.asarray(picture)


@pytest.mark.parametrize("way", ["upright", "sideways", "mirrored"])
def test_a_photo_becomes_the_sheet_itself(note, way):
    photo = photographed(note[1])
    photo = {"upright": photo, "sideways": photo.rotate(90, expand=True), "mirrored": ImageOps.mirror(photo)}[way]
    reading, scan = scan_of(photo)
    (page,), (truth,) = reading.pages, ownhand.read(note[1]).pages
    assert page.text == note[0] and (page.turns, page.mirrored) == (0, False)
    assert scan.shape[1] / scan.shape[0] == pytest.approx(110 / 60, rel=0.03)
    assert (scan == 255).all(2).mean() > 0.9
    for line, true_line in zip(page.lines, truth.lines):
        assert np.abs(np.divide(line.box, page.box[2]) - np.divide(true_line.box, truth.box[2])).max() < 0.025


def test_ink_keeps_its_colour_and_a_highlight_and_a_picture_stay():
    sheet = np.full((900, 700, 3), 255, np.uint8)
    sheet[300:325, 100:600] = 255, 240, 90
    sheet[500:700, 200:500] = 90, 120, 60
    cv2.line(sheet, (100, 100), (600, 100), BLUE, 4)
    cv2.line(sheet, (100, 200), (600, 200), RED, 4)
    lit = sheet * np.array([0.9, 0.8, 0.6])
    lit[:, :250] *= 0.55  # a hard shadow
    scan = whitened(lit.astype(np.uint8)).astype(int)
    for x in (150, 400):
        assert np.abs(scan[[100, 200, 312], x] - sheet[[100, 200, 312], x]).max() < 50
    assert np.abs(scan[600, 400] - sheet[600, 400]).max() < 60
    assert scan[750:].min() == 255


def test_chalk_becomes_ink_on_white(note):
    reading, scan = scan_of(ImageOps.invert(note[1]))
    assert reading.text == note[0] and np.median(scan) == 255


def test_the_rules_of_a_curled_page_come_out_straight(note):
    sheet = np.asarray(picture_of(ownhand.write(note[0], "neat", seed=2, paper="a6", ruling="lined", margin=8)))
    y, x = np.indices(sheet.shape[:2], np.float32)
    curled = cv2.remap(sheet, x, y + 90 * (x / x.max() - 0.5) ** 2, cv2.INTER_LINEAR, borderValue=(255, 255, 255))
    before, after = (np.ptp(rules_in(page).points[..., 1], axis=1).mean() for page in (curled, scan_of(curled)[1]))
    assert before > 12 and after < 4


def test_several_photos_become_one_document(note, command):
    other = picture_of(ownhand.write("the second page", "neat", seed=1, paper="110x60mm", margin=10))
    for name, sheet in {"a.jpg": note[1], "b.jpg": other, "blank.jpg": Image.new("RGB", (800, 600), "white")}.items():
        photographed(sheet).save(name)
    assert command("read", "a.jpg", "blank.jpg", "b.jpg", "--clean", "-o", "all.pdf")[0] == 0
    texts = [page.get_textpage().get_text_range().split() for page in pypdfium2.PdfDocument("all.pdf")]
    assert texts == [note[0].split(), [], ["the", "second", "page"]]

    assert command("read", "a.jpg", "blank.jpg", "b.jpg", "-o", "all.docx")[0] == 1
    assert docx.Document("all.docx").paragraphs[-1].text == "the second page"
    assert command("read", "a.jpg", "b.jpg", "-o", "all.md")[0] == 0
    assert Path("all.md").read_bytes() == ownhand.read(["a.jpg", "b.jpg"]).encode("md")


def test_a_cleaned_reading_comes_back_from_its_json(note):
    reading, scan = scan_of(photo := photographed(note[1]))
    again = ownhand.Reading.from_json(reading.encode("json"), photo)
    assert np.array_equal(Image.open(io.BytesIO(again.encode("png"))), scan)
    with pytest.raises(ownhand.OptionError, match="needs the source"):
        ownhand.Reading.from_json(reading.encode("json")).encode("pdf")


@pytest.mark.parametrize("angle", [0, 90, 180])
def test_a_mirrored_picture_is_read_and_its_boxes_lie_in_the_file(note, angle):
    picture = note[1].rotate(angle, expand=True)
    reading, (truth,) = ownhand.read(ImageOps.mirror(picture)), ownhand.read(picture).pages
    left, top, right, bottom = truth.lines[0].box
    assert reading.text == note[0] and reading.pages[0].mirrored
    assert reading.pages[0].lines[0].box == pytest.approx(
        (picture.width - right, top, picture.width - left, bottom), abs=1
    )
    (shown,) = ownhand.read(reading.encode("pdf")).pages
    assert (shown.text, shown.turns, shown.mirrored) == (note[0], 0, False)


def test_a_sheet_seen_askew_teaches_the_writers_own_slant(note):
    photo = photographed(note[1], pitch=-0.6, yaw=0.3, roll=0)
    scanned, seen = (ownhand.measure(ownhand.learn(source))["slant"] for source in (note[1], photo))
    assert seen == pytest.approx(scanned, abs=3)


def test_a_mirrored_picture_is_learned_and_fix_names_the_cause(note):
    mirrored = ImageOps.mirror(note[1])
    assert [line.text for line in ownhand.learn(mirrored).samples] == note[0].splitlines()
    with pytest.raises(ownhand.SampleError, match="mirrored"):
        ownhand.fix(mirrored, {"garden": "kitchen"})
