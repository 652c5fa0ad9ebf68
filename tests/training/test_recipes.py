"""A tiny run of each recipe, on lines that Ownhand wrote."""

from pathlib import Path

import numpy as np
import onnxruntime
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch
from making import PROSE, picture_of, saved
from scipy.stats import multivariate_normal
from torch.nn import functional

import ownhand
from ownhand import Ink
from ownhand.engines.neural.tokens import CODES
from ownhand.models import session
from ownhand.training import baseline, baseline_writing, corpus, hands, mixture

TEXT = "the harbour every morning"


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    folder, pen, scans = tmp_path_factory.mktemp("tables"), [], []
    for writer in range(10):
        row = {"writer": str(writer), "split": "train" if writer else "dev"}
        for line in ownhand.write(PROSE[:170], "neat", seed=writer, paper="a5").pages[0].lines:
            ink = Ink.chain([word.ink for word in line.words])
            pen.append(row | {"text": line.text, "x": ink.points[:, 0], "y": ink.points[:, 1], "stroke_ends": ink.ends})
        image = picture_of(ownhand.write(TEXT, seed=writer, paper="110x12mm", margin=0))
        scans.append(row | {"text": TEXT, "image": saved(image, "WEBP")})
    for kind, rows in (("ink", pen), ("lines", scans)):
        (folder / kind).mkdir()
        pq.write_table(pa.Table.from_pylist(rows), folder / kind / "own.parquet")
    return folder


def test_dev_writers_are_never_trained_on(tables):
    assert {line.writer for line in [*corpus.pen_lines(tables), *corpus.scans(tables)]} == set("123456789")


@pytest.mark.parametrize("recipe", ["tracer", "labeller", "recogniser"])
def test_a_network_resumes_from_the_shipped_weights(command, tables, recipe):
    assert (
        command("train", recipe, "--data", tables, "--minutes", 0.01, "--resume", "shipped", "-o", "net.onnx")[0] == 0
    )
    rng = np.random.default_rng(0)
    inputs = {
        i.name: rng.random([n if isinstance(n, int) else 64 for n in i.shape], np.float32) / 9
        for i in session(recipe).get_inputs()
    }
    ours, shipped = (
        net.run(None, inputs)[0].ravel() for net in (onnxruntime.InferenceSession("net.onnx"), session(recipe))
    )
    assert not np.array_equal(ours, shipped) and np.corrcoef(ours, shipped)[0, 1] > 0.8


def test_the_writer_resumes_from_the_shipped_weights(command, tables):
    assert (
        command("train", "writer", "--data", tables, "--minutes", 0.01, "--resume", "shipped", "-o", "w.onnx")[0] == 0
    )
    shown = ownhand.Hand.load("neat").model.references
    inputs = {"rows": shown.rows[None].astype(np.float32), "codes": shown.codes[None].astype(np.int64)}
    ours, shipped = (
        net.run(None, inputs)[0] for net in (onnxruntime.InferenceSession("w-study.onnx"), session("writer-study"))
    )
    assert 0 < np.abs(ours - shipped).mean() < 0.1 and Path("w-pen.onnx").exists()


def test_the_baseline_trains_and_writes_primed(command, tables):
    assert command("train", "baseline", "--data", tables, "--minutes", 0.02, "-o", "net.onnx")[0] == 0
    primer = baseline.line_of(ownhand.learn(ownhand.write(TEXT, seed=1).pages[0].ink, text=TEXT).samples[0])
    network, rng = onnxruntime.InferenceSession("net.onnx"), np.random.default_rng(0)
    short, long = baseline_writing.write(network, ["a", "a longer line"], rng, primer=primer)
    assert len(short.points) < len(long.points) and np.isfinite(long.points).all()


def test_the_baselines_one_step_agrees_with_its_training_pass():
    torch.manual_seed(0)
    net, pens, text = baseline.Baseline(), torch.randn(5, 2, 3), torch.tensor([[3, 4, 0], [5, 0, -1]])
    state = [functional.one_hot(text[:, 0], CODES).float(), torch.zeros(2, 10), torch.zeros(2, 6, 400)]
    for pen, wanted in zip(pens, net.whole(pens, text)[0]):
        mixture, *state, _ = net(pen, text, *state)
        assert torch.allclose(mixture, wanted, atol=1e-5)


def test_the_loss_is_that_of_a_bivariate_gaussian():
    outputs = torch.tensor([0, 1, 2, np.log(0.5 - 0.008), np.log(2 - 0.008), np.arctanh(0.5 / 0.97), 0, 0])
    nats = mixture.surprise(outputs.repeat_interleave(20)[None], torch.tensor([[1.3, 0.5]]), torch.tensor([1]))
    assert nats.item() == pytest.approx(
        np.log(2) - multivariate_normal([1, 2], [[0.25, 0.5], [0.5, 4]]).logpdf([1.3, 0.5])
    )


def test_a_built_in_hand_blends_several_writers(tmp_path, monkeypatch):
    writers = [ownhand.Hand.load(name).model.references for name in ownhand.built_in_hands()]
    monkeypatch.setattr(hands, "RECIPES", {"one": hands.RECIPES["neat"]})
    hands.invent(writers, tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"one.npz", "anyone.npz"}
    with pytest.raises(ownhand.FileError, match="fewer than 6"):
        hands.invent(writers[:5], tmp_path)


def test_the_bank_holds_only_forms_that_many_writers_share(command, tables):
    assert command("train", "bank", "--data", tables, "-o", "bank.npz")[0] == 0
    assert set("etaon") <= set(np.load("bank.npz")["char"]) <= set(PROSE)


def test_the_lexicon(command):
    assert command("train", "lexicon", "-o", "words")[0] == 0
    assert "chaise" in np.load("words/words-fr.npz")["words"].tobytes().decode().split()


def test_a_folder_of_samples_and_the_iam_ondb_layout(tmp_path, note):
    note[1].save(tmp_path / "page.png")
    (tmp_path / "page.txt").write_text(note[0].replace("\n", " "))
    strokes = ownhand.write(TEXT, seed=1).pages[0].ink.strokes
    xml = "".join(
        "<Stroke>" + "".join(f'<Point x="{x}" y="{y}"/>' for x, y in stroke) + "</Stroke>" for stroke in strokes
    )
    (tmp_path / "lineStrokes").mkdir()
    (tmp_path / "lineStrokes" / "a01-000u-02.xml").write_text(
        f"<WhiteboardCaptureSession>{xml}</WhiteboardCaptureSession>"
    )
    (tmp_path / "a01-000u.txt").write_text(f"OCR:\n\nprinted\n\nCSR:\n\nfirst line\n{TEXT}\n")
    assert [scan.text for scan in corpus.scans(tmp_path)] == note[0].splitlines()
    assert [line.text for line in corpus.pen_lines(tmp_path)] == [TEXT]
