"""`ownhand train`, on lines that Ownhand wrote."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from making import PROSE, likeness

import ownhand
from ownhand import ModelSet, models
from ownhand.cli import run
from ownhand.engines.spline.fitting.bank import bank_of
from ownhand.scripts import LATIN
from ownhand.training.hands import recipe as hands
from ownhand.training.pipeline import Pipeline, Settings
from ownhand.training.recipes import RECIPES

STEPS = "--steps 2 --steps labeller=40".split()
UNSEEN = "silver moon over distant meadows"


def with_two_hands(patch):
    patch.setattr(hands, "DESIGNS", {name: hands.DESIGNS[name] for name in ("neat", "everyday")})


@pytest.fixture(scope="module")
def scratch(corpora, tmp_path_factory):
    """A whole set from nothing, with two of the built-in hands."""
    folder = tmp_path_factory.mktemp("training") / "models"
    with pytest.MonkeyPatch.context() as patch:
        with_two_hands(patch)
        assert run(["train", "all", "--data", str(corpora), "-o", str(folder), *STEPS]) == 0
    return ModelSet.load(folder)


def test_a_set_from_scratch_learns_and_writes(scratch, command):
    ownhand.write(PROSE[:200], "neat", seed=1).save("sample.inkml")
    Path("sample.txt").write_text(PROSE[:200])
    with ownhand.use_models(scratch):
        hand = ownhand.learn("sample.inkml")
        ink = ownhand.write(UNSEEN, hand, engine="spline", seed=1).pages[0].ink
        by_both = ownhand.write("Quiz 47, café!", hand, seed=1)
    assert all(map(hand.owns, "aeont"))
    assert likeness(ownhand.read(ink).text, UNSEEN) > 0.7
    assert by_both.text == "Quiz 47, café!" and np.isfinite(by_both.pages[0].ink.points).all()


def test_a_set_from_scratch_owes_nothing_to_the_shipped_one(scratch):
    shipped = models.current().manifest
    shipped_ids = {record.id for name in shipped.models for record in shipped.lineage(name)}
    ours = [record for name in RECIPES for record in scratch.manifest.lineage(name)]
    assert {record.name for record in ours if record.id in shipped_ids} <= {"PP-OCRv6 small", "lexicon"}


def test_the_manifest_records_data_terms_parents_and_reports(scratch):
    records = scratch.manifest.models
    assert list(records) == list(RECIPES) and all(record.report for record in records.values())
    assert [(credit.title, credit.terms) for credit in records["tracer"].data] == [("Prose", "MIT")]
    assert ("ink/singles", "not stated") in [(credit.title, credit.terms) for credit in records["writer"].data]
    assert records["tracer"].parents == () and records["labeller"].id in records["bank"].parents
    assert {record.name for record in scratch.manifest.lineage("recogniser")} == {
        "recogniser",
        "lexicon",
        "PP-OCRv6 small",
    }
    assert records["labeller"].training["steps"] == 40 and "ink/prose" in records["writer"].report


def test_a_second_run_redoes_only_what_is_out_of_date(scratch, corpora, command, monkeypatch):
    with_two_hands(monkeypatch)
    shutil.copytree(scratch.folder, "models")
    Path("models/bank.npz").unlink()
    cache = f"{scratch.folder}-cache"
    status, _, progress = command("train", "all", "--data", corpora, "-o", "models", "--cache", cache, *STEPS)
    assert status == 0 and [line for line in progress.splitlines() if line.endswith(": training")] == ["bank: training"]
    assert "cutting" not in progress and ModelSet.load("models") == scratch


def test_photos_alone_give_a_whole_bank_that_owes_nothing_to_a_shipped_set(corpora, command):
    shutil.copytree(corpora / "lines", "photos/lines")
    pipeline = Pipeline(Path("photos"), Path("cache"), Settings({"tracer": 2, "labeller": 5, "judge": 2}), base=None)
    *_, record = pipeline.train([RECIPES[name] for name in ("tracer", "labeller", "judge", "bank")], Path("models"))
    ours = ModelSet.load("models")
    assert sorted(record.name for record in ours.manifest.lineage("bank")) == ["bank", "judge", "labeller", "tracer"]
    assert "Ownhand" in {credit.makers for credit in record.data}
    assert {form.char for form in bank_of(ours).forms if not form.is_joined} == set(LATIN.plain)


def test_one_model_is_retrained_among_the_current_ones(corpora, command):
    def tracer_of(name, *options):
        assert command("train", "tracer", "--data", corpora, "-o", name, "--steps", 2, *options)[0] == 0
        return ModelSet.load(name).manifest.models["tracer"]

    first, again, other = tracer_of("a", "--seed", 1), tracer_of("b", "--seed", 1), tracer_of("c", "--seed", 2)
    assert first.id == again.id != other.id
    shipped = models.current().manifest.models
    assert {name for name, record in ModelSet.load("a").manifest.models.items() if record != shipped[name]} == {
        "tracer"
    }


@pytest.mark.parametrize(
    ("recipe", "network"),
    [("tracer", "tracer"), ("labeller", "labeller"), ("recogniser", "recogniser"), ("writer", "writer-decoder")],
)
def test_a_network_goes_on_from_the_shipped_weights(corpora, command, recipe, network):
    assert command("train", recipe, "--data", corpora, "--steps", 1, "--resume", "shipped", "-o", "models")[0] == 0
    shipped = models.session(network)
    rng = np.random.default_rng(0)
    inputs = {
        port.name: rng.random([size if isinstance(size, int) else 64 for size in port.shape], np.float32) / 9
        for port in shipped.get_inputs()
    }
    with ownhand.use_models("models") as ours:
        after = models.session(network).run(None, inputs)[0].ravel()
    before = shipped.run(None, inputs)[0].ravel()
    assert not np.array_equal(before, after) and np.corrcoef(before, after)[0, 1] > 0.8
    assert models.current().manifest.models[recipe].id in ours.manifest.models[recipe].parents


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tracer -o old.onnx", "name a folder"),
        ("tracer -o taken", "holds other files"),
        ("tracer -o models --steps bank=3", "no network"),
        ("tracer -o models --steps many", "no number of steps"),
        ("tracer -o models --steps 3 --minutes 1", "not both"),
        ("tracer -o models --resume taken", "no model set"),
        ("tracer -o models --data taken", "no samples with transcripts"),
        ("tracer -o models --data missing", "no such file"),
    ],
)
def test_a_wrong_call_is_refused_before_any_work(corpora, command, words, cause):
    Path("taken").mkdir()
    Path("taken/notes.txt").write_text("mine")
    status, _, errors = command("train", "--data", corpora, *words.split())
    assert status and cause in errors and errors.count("\n") == 1
    assert sorted(map(str, Path().rglob("*"))) == ["taken", "taken/notes.txt"]
