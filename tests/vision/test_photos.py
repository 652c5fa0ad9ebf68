import cv2
import numpy as np
import pytest
from making import likeness, picture_of
from PIL import Image
from scipy.spatial import KDTree

import ownhand
from ownhand.formats.pictures.image import Picture
from ownhand.ink import Ink
from ownhand.ink.geometry import resample
from ownhand.reading.page import recognise_page
from ownhand.vision.tracing.skeleton import graph_of
from ownhand.vision.tracing.walk import walk


def on_a_desk(image):
    pixels = np.asarray(image, np.float32)
    height, width = pixels.shape[:2]
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    seen = cv2.getPerspectiveTransform(corners, corners + np.float32([[150, 110], [60, 150], [130, 130], [90, 90]]))
    pixels = cv2.warpPerspective(pixels, seen, (width + 240, height + 240), borderValue=(110, 75, 50))
    pixels[:, : width // 2] *= 0.5
    noise = np.random.default_rng(0).normal(0, 4, pixels.shape)
    return Image.fromarray((cv2.GaussianBlur(pixels, (0, 0), 0.8) + noise).clip(0, 255).astype(np.uint8))


def test_a_desk_perspective_and_a_shadow_change_nothing(note):
    assert ownhand.read(on_a_desk(note[1])).text == note[0]


def test_a_photo_on_a_desk_and_upside_down_gives_the_hand_that_a_scan_does(note):
    scanned, photographed = ownhand.learn(note[1]), ownhand.learn(on_a_desk(note[1]).rotate(180))
    assert [sample.text for sample in photographed.samples] == [sample.text for sample in scanned.samples]
    assert ownhand.compare(photographed, ["narrow", "casual", scanned, "school"])[0].index == 2


@pytest.mark.parametrize("angle", [90, 180, 270, 12])
def test_a_page_may_lie_any_way_up(note, angle):
    assert ownhand.read(note[1].rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")).text == note[0]


@pytest.mark.parametrize(("ruling", "pen"), [("lined", "pencil"), ("grid", "ballpoint"), ("none", "marker")])
def test_tracing_recovers_the_centre_line_and_leaves_the_rules(note, ruling, pen):
    document = ownhand.write(note[0], "school", seed=1, paper="110x60mm", ruling=ruling, pen=pen)
    lines = recognise_page(Picture(np.asarray(picture_of(document))))
    traced = Ink.chain([line.ink_on_page()[0] for line in lines]).points * 25.4 / 200
    truth = resample(document.pages[0].ink, 0.05).points
    assert np.percentile(KDTree(truth).query(traced)[0], 97) < 0.25
    assert np.percentile(KDTree(traced).query(truth)[0], 95) < 0.3


def test_a_single_word_in_a_tight_crop():
    image = picture_of(ownhand.write("minimum", "neat", seed=1))
    rows, columns = np.nonzero(np.asarray(image.convert("L")) < 200)
    crop = np.asarray(image)[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    assert ownhand.read(crop).text == "minimum"


def test_two_columns():
    texts = [
        "the first column tells about\na garden with many flowers\nthat grow in the summer\nand sleep in the winter"
    ]
    texts.append(
        "the second column describes\na river with seven bridges\nwhich people cross daily\non their way to market"
    )
    page = np.hstack(
        [np.asarray(picture_of(ownhand.write(text, "neat", seed=1, paper="110x60mm", margin=6))) for text in texts]
    )
    assert likeness(ownhand.read(Image.fromarray(page)).text, " ".join(texts)) > 0.98


def test_short_uneven_lines_keep_their_order():
    words = "apples bread cheese dates eggs flour grapes honey jam lemons milk nuts onions "
    words += "pears rice salt tea water yeast wine"
    lines = [" " * (index * 7 % 5) + "some " + word for index, word in enumerate(words.split())]
    lines[6] += " " * 9 + "today"
    text = ownhand.read(picture_of(ownhand.write("\n".join(lines), "neat", seed=1, paper="148x260mm"))).text
    assert len(text.splitlines()) == 20 and likeness(text, " ".join(lines)) > 0.97


def test_the_pen_goes_straight_through_a_crossing():
    confidence = np.zeros((60, 60), np.uint8)
    cv2.line(confidence, (10, 10), (50, 50), 1, 3)
    cv2.line(confidence, (10, 50), (50, 10), 1, 3)
    strokes = walk(graph_of(confidence.astype(np.float32), 0.3, 1), np.zeros((2, 60, 60)), np.zeros((60, 60)))
    assert len(strokes) == 2 and all(np.abs(stroke[-1] - stroke[0]).min() > 35 for stroke in strokes)


def test_a_crop_of_one_line_ignores_the_edges_of_its_neighbours(note):
    page = ownhand.write(note[0], "neat", seed=1, paper="110x60mm", line_spacing=5.5)
    baseline = float(page.pages[0].lines[1].baseline * 200 / 25.4)
    text = ownhand.read(picture_of(page).crop((0, baseline - 52, 860, baseline + 26))).text
    assert text.lower() == note[0].splitlines()[1].lower()
