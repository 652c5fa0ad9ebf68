import gzip
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from making import likeness, picture_of
from PIL import Image
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ownhand
from ownhand.papers.classic import features, mnist
from ownhand.papers.classic.transformers import HybridFeatures


def blank():
    return np.zeros((1, 40, 30), np.float32)


def test_the_diagonal_feature_is_the_mean_of_nine_diagonals():
    image = blank()
    image[0, :5, :5], image[0, 6, 12] = 1, 1
    wanted = np.zeros(48)
    wanted[[0, 8]] = 25 / 9, 1 / 9
    assert features.diagonal(image)[0] == pytest.approx(wanted)


def test_direction_counts_neighbours_anticlockwise_from_the_east():
    image = blank()
    image[0, 2, 1:5] = 1
    image[0, [18, 17, 16], [21, 22, 23]] = 1
    zones = features.direction(image).reshape(12, 8)
    assert zones[0].tolist() == [3, 0, 0, 0, 3, 0, 0, 0] and zones[5].tolist() == [0, 2, 0, 0, 0, 2, 0, 0]
    assert zones.sum() == 10


def test_endpoints_are_shares():
    images = np.vstack([blank(), blank()])
    images[0, 5:20, 9], images[1, 5:30, 9] = 1, 1
    ends = features.endpoints(images)
    assert {tuple(at): ends[tuple(at)] for at in np.argwhere(ends).tolist()} == {(5, 9): 1, (19, 9): 0.5, (29, 9): 0.5}


def test_the_transformers_fit_a_pipeline():
    images = np.random.default_rng(0).random((4, 1200))
    assert make_pipeline(HybridFeatures(), StandardScaler()).fit_transform(images).shape == (4, 144)


@pytest.fixture
def digits(command):
    """A small stand-in for MNIST, as .npz and as IDX."""
    rng, labels = np.random.default_rng(0), np.arange(400, dtype=np.uint8) % 10
    images = np.zeros((400, 28, 28), np.uint8)
    for image, label in zip(images, labels):
        cv2.putText(image, str(label), (int(rng.integers(5, 7)), 22), 0, rng.uniform(0.75, 0.85), (255,), 2)
    np.savez("digits.npz", x_train=images[:300], y_train=labels[:300], x_test=images[300:], y_test=labels[300:])
    Path("idx").mkdir()
    for part, own in (("train", slice(300)), ("t10k", slice(300, 400))):
        for kind, array in (("images-idx3", images[own]), ("labels-idx1", labels[own])):
            head = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
            Path(f"idx/{part}-{kind}-ubyte.gz").write_bytes(gzip.compress(head + array.tobytes()))


def test_evaluate_and_the_cnn(command, digits):
    assert all(map(np.array_equal, mnist.read(Path("idx")), mnist.read(Path("digits.npz"))))
    scores = json.loads(command("classic", "evaluate", "idx", "--json", "--chart", "chart.png")[1])
    assert len({(score["classifier"], score["features"]) for score in scores}) == 16
    assert min(score["accuracy"] for score in scores) > 80 and Image.open("chart.png").width > 500
    assert command("classic", "endpoints", "digits.npz", "-o", "ends.png")[0] == 0
    assert "right on 160 digits" in command("train", "digits", "--data", "idx", "--minutes", 0.01, "-o", "cnn.onnx")[1]


def test_fit_segment_and_read(command):
    for seed, (name, text) in enumerate(
        [("alphabet", "ABCDEFGHIJKLM\nNOPQRSTUVWXYZ\n" * 4), ("page", "BUY MORE JAM\nAND FIX THE VAN")]
    ):
        apart = {"size": 4, "letter_spacing": 1.4, "word_spacing": 3}
        picture_of(ownhand.write(text, "neat", seed=seed, pen="gel", **apart)).save(f"{name}.png")  # it never skips
        Path(f"{name}.txt").write_text(text)
    assert command("classic", "fit", "alphabet.png", "-o", "mine.npz")[0] == 0
    out = command("classic", "read", "page.png", "--classifier", "mine.npz", "--boxes", "boxes.png")[1]
    assert [len(line.split()) for line in out.splitlines()] == [3, 4] and likeness(out, text) > 0.9
    command("classic", "segment", "page.png", "--out-dir", "out")
    assert [Image.open(path).size for path in Path("out").iterdir()] == [(30, 40)] * 22
    assert command("classic", "read", "page.png", "--classifier", "page.txt")[0] == 1
