"""Another model set holds everywhere. The one used here is the shipped set with `neat` and `flowing` swapped."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from test_workers import cluster  # noqa: F401 (a fixture)

import ownhand
from ownhand import FileError, ModelSet, clusters, models, workers
from ownhand.studio.server import application

SMALL = {"seed": 1, "engine": "spline", "paper": "60x30mm"}
WRITE = ["write", "Dear Ada", "--hand", "neat", "--seed", 1, "--engine", "spline", "--paper", "60x30mm", "-o", "a.svg"]
ROWS = [{"Name": "Ada"}] * 9  # two jobs


@pytest.fixture(scope="module")
def swapped(tmp_path_factory):
    shipped = ModelSet.load("research")
    folder = shutil.copytree(shipped.folder, tmp_path_factory.mktemp("models") / "swapped")
    swaps = {"hands/neat.npz": "hands/flowing.npz", "hands/flowing.npz": "hands/neat.npz"}
    for file, other in swaps.items():
        (folder / file).write_bytes(shipped.read(other))
    (hands,) = (record for record in shipped.manifest.models.values() if "hands/neat.npz" in record.files)
    files = {file: hands.files[swaps.get(file, file)] for file in hands.files}
    _, *ancestors = shipped.manifest.lineage(hands.name)
    manifest = shipped.manifest.with_model([replace(hands, files=files), *ancestors])
    (folder / "manifest.json").write_bytes(manifest.encode())
    return folder


def written(hand, **options):
    return ownhand.write("Dear Ada", hand, **SMALL, **options).encode("svg")[0]


def merged(folder, hand, **options):
    paths = ownhand.merge("Dear {Name}", ROWS, hand, out_dir=folder, format="svg", **SMALL, **options)
    return [path.read_bytes() for path in paths]


def test_the_sets_differ(swapped):
    usual = {name: written(name) for name in ("neat", "flowing")}
    with ownhand.use_models(swapped):
        assert written("neat") == usual["flowing"] != usual["neat"]


@pytest.mark.parametrize("place", ["before", "after", "environment"])
def test_a_command_uses_the_set(command, swapped, monkeypatch, place):
    expected = written("flowing")
    monkeypatch.setenv("OWNHAND_MODELS", str(swapped) if place == "environment" else "overruled")
    words = {"before": ["--models", swapped, *WRITE], "after": [*WRITE, "--models", swapped], "environment": WRITE}
    assert command(*words[place]) == (0, "", "")
    assert Path("a.svg").read_bytes() == expected
    monkeypatch.delenv("OWNHAND_MODELS")
    assert written("flowing") == expected


@pytest.mark.parametrize("words", ["learn", "read", "studio", "train", "evaluate", "classic", "classic fit"])
def test_every_command_has_the_option(command, words):
    assert "--models" in command(*words.split(), "--help")[1]


@pytest.mark.parametrize("file", ["manifest.json", "tracer.onnx"])
@pytest.mark.parametrize("damage", [Path.unlink, partial(Path.write_bytes, data=b"{}")])
def test_a_damaged_set_is_one_line_before_any_work(command, swapped, file, damage):
    damage(shutil.copytree(swapped, Path("damaged")) / file)
    status, _, errors = command(*WRITE, "--models", "damaged")
    assert status == 1 and errors.count("\n") == 1 and "damaged" in errors
    assert not Path("a.svg").exists()


def test_a_wrong_variable_is_named_and_stops_only_what_needs_models(command, monkeypatch):
    monkeypatch.setenv("OWNHAND_MODELS", "nowhere")
    assert command(*WRITE)[2].startswith("ownhand: OWNHAND_MODELS: nowhere: it is no model set")
    assert command("sheet", "-o", "sheet.pdf")[0] == 0


def test_a_draft_is_written_anew_under_other_models(swapped):
    hand, draft = ownhand.Hand.load("school"), ownhand.Draft()
    write = partial(ownhand.write, "Dear Ada", hand, draft=draft, engine="spline")
    first = write().encode("svg")
    assert write().encode("svg") == first
    with ownhand.use_models(swapped):
        assert write().encode("svg") != first


def test_a_hand_object_is_refitted_wherever_it_is_given(swapped, monkeypatch):
    hand = ownhand.Hand.load(Path(__file__).parent / "fixtures" / "format-1.hand")
    fitted_under = []

    def fit(name, lines, progress, picks):
        fitted_under.append(models.current())
        return hand

    monkeypatch.setattr(ownhand.Hand, "fit", fit)
    with ownhand.use_models(swapped) as model_set:
        for use in (written, ownhand.measure, ownhand.describe):
            fitted_under.clear()
            use(replace(hand))
            assert fitted_under == [model_set]


def test_resume_redoes_letters_under_other_models(swapped, tmp_path):
    assert merged(tmp_path, "school") and not merged(tmp_path, "school", resume=True)
    with ownhand.use_models(swapped):
        assert len(merged(tmp_path, "school", resume=True)) == len(ROWS)


@pytest.mark.parametrize("count", [1, 2])
def test_workers_use_the_set_of_the_call(swapped, count):
    with ownhand.use_models(swapped):
        results = workers.parallel_map(partial(ownhand.write, "Dear Ada", **SMALL), ["neat"], count)
    assert next(results).encode("svg")[0] == written("flowing")


def test_a_cluster_is_sent_the_set_once(cluster, swapped, tmp_path, monkeypatch):  # noqa: F811
    address, _ = cluster()
    private = shutil.copytree(swapped, tmp_path / "private")
    work = partial(ownhand.write, "Dear Ada", **SMALL)
    with ownhand.use_models(private):
        hand_out = clusters._Cluster.hand_out_models
        turns = iter([lambda _: None, hand_out, hand_out])  # at first the worker is missed, as if it joined late
        monkeypatch.setattr(clusters._Cluster, "hand_out_models", lambda self: next(turns)(self))
        (first,) = workers.parallel_map(work, ["neat"], cluster=address)
        shutil.rmtree(private)  # now nobody can read the set, or send it again
        (second,) = workers.parallel_map(work, ["flowing"], cluster=address)
    assert first.encode("svg")[0] == written("flowing") and second.encode("svg")[0] == written("neat")


def test_a_worker_refuses_a_set_that_is_not_what_its_hash_says(swapped):
    model_set = ModelSet.load(swapped)
    contents = {file: model_set.read(file) for file in model_set.manifest.file_hashes}
    for set_hash, sent in [(model_set.hash, contents | {"bank.npz": b""}), (models.current().hash, contents)]:
        with pytest.raises(FileError, match="damaged on its way"):
            clusters._receive_models(set_hash, model_set.manifest, sent)


def test_the_studio_keeps_its_set_in_requests_and_jobs(swapped, tmp_path, monkeypatch):
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path))
    with TestClient(application(), "http://127.0.0.1:8471") as client:
        previews = {name: client.get(f"/api/hands/{name}/preview.svg").content for name in ("neat", "flowing")}
    with ownhand.use_models(swapped):
        app = application()

    @app.post("/test/job")
    def job():
        return app.state.jobs.submit(models.current)

    with TestClient(app, "http://127.0.0.1:8471") as client:
        assert client.get("/api/hands/neat/preview.svg").content == previews["flowing"] != previews["neat"]
        future = app.state.jobs._futures[client.post("/test/job").json()["job"]]
        assert future.result() == ModelSet.load(swapped)
