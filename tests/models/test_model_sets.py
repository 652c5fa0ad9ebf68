import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand import ModelSet, models
from ownhand.models.choice import save_choice
from ownhand.models.manifest import Manifest, ModelRecord

SHIPPED = ModelSet.load("research")
OPEN = ModelSet.load("open")
MADE_UP = "Made-up writing, from Ownhand's copybook and any single-line fonts"
OPEN_SOURCES = {
    MADE_UP,
    "Copiste d'un jour",
    "CSAFE",
    "Detexify",
    "DHSD",
    "EMS single-line fonts",
    "GNHK",
    "Handwriting fonts from Fontsource",
    "Memorials for Jane Lathrop Stanford",
    "Omniglot",
    "PP-OCRv6, through RapidOCR",
    "Testaments de Poilus",
    "wordfreq",
}


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED.folder, tmp_path / "models")


def with_ancestors(model_set):
    return [record for name in model_set.manifest.models for record in model_set.manifest.lineage(name)]


def sources_of(model_set):
    return {credit.title for record in with_ancestors(model_set) for credit in record.data}


@pytest.mark.parametrize("shipped", [SHIPPED, OPEN], ids=["research", "open"])
def test_a_shipped_manifest_names_every_file_and_all_terms(shipped):
    named = set(shipped.manifest.file_hashes)
    present = {path.relative_to(shipped.folder).as_posix() for path in shipped.folder.rglob("*.*")}
    assert present == named | {"manifest.json"} and all(map(shipped.read, named))
    records = with_ancestors(shipped)
    assert all(record.data or record.parents for record in records)
    assert all(credit.terms != "not stated" for record in records for credit in record.data)


def test_the_open_set_is_whole():
    assert OPEN.manifest.file_hashes.keys() == SHIPPED.manifest.file_hashes.keys()


def test_the_open_set_descends_only_from_open_data():
    assert sources_of(OPEN) <= OPEN_SOURCES
    assert {"IAM", "IAM-OnDB", "DigiLeTs"} <= sources_of(SHIPPED) - OPEN_SOURCES
    of_research = set(SHIPPED.manifest.file_hashes.values())
    assert {record.name for record in with_ancestors(OPEN) if of_research & set(record.files.values())} <= {"lexicon"}


def test_the_notice_credits_every_source():
    notice = (Path(__file__).parents[2] / "NOTICE").read_text("utf-8")
    assert [title for title in (sources_of(OPEN) | sources_of(SHIPPED)) - {MADE_UP} if title not in notice] == []


def test_a_saved_choice_holds_until_a_set_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path))
    save_choice("open")
    assert models.current() == OPEN
    monkeypatch.setenv("OWNHAND_MODELS", "research")
    assert models.current() == SHIPPED


def test_a_damaged_choice_is_not_taken_for_the_default(monkeypatch, tmp_path):
    (tmp_path / "models.txt").write_text("opem")
    monkeypatch.setenv("OWNHAND_HOME", str(tmp_path))
    with pytest.raises(ownhand.FileError, match=r"models\.txt.*one of open, research"):
        models.current()


def test_a_set_is_known_by_its_contents(copy):
    assert ModelSet.load(copy) == SHIPPED and ModelSet.load(copy).folder != SHIPPED.folder


def test_the_innermost_choice_wins_over_the_environment(copy, monkeypatch):
    monkeypatch.setenv("OWNHAND_MODELS", str(copy))
    with ownhand.use_models("research"):
        assert models.current().folder == SHIPPED.folder
    assert models.current().folder == copy


def test_a_changed_file_is_refused(copy):
    (copy / "bank.npz").write_bytes(b"other")
    with pytest.raises(ownhand.FileError, match="not the file that the set's manifest names"):
        ModelSet.load(copy).arrays("bank.npz")


@pytest.mark.parametrize("manifest", ["", "[]", '{"format": 9}', '{"format": 1, "models": {"a": 3}, "ancestors": {}}'])
def test_a_damaged_manifest_is_refused(tmp_path, manifest):
    (tmp_path / "manifest.json").write_text(manifest)
    with pytest.raises(ownhand.FileError, match="damaged"):
        ModelSet.load(tmp_path)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sets(st.sampled_from("abc"))), max_size=8))
def test_a_manifest_keeps_every_ancestor_and_no_other_model(trainings):
    manifest, ancestry = Manifest(), {}
    for number, (name, needs) in enumerate(trainings):
        parents = [manifest.lineage(need) for need in sorted(needs) if need in manifest.models]
        record = ModelRecord(name, {name: str(number)}, parents=tuple(lineage[0].id for lineage in parents))
        ancestry[record.id] = {record.id}.union(*(ancestry[parent] for parent in record.parents))
        manifest = manifest.with_model([record, *(ancestor for lineage in parents for ancestor in lineage)])
    assert Manifest.decode(manifest.encode()) == manifest
    current = {record.id for record in manifest.models.values()}
    assert current | manifest.ancestors.keys() == set().union(*map(ancestry.get, current))
