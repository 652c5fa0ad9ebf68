import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ownhand
from ownhand import ModelSet, models
from ownhand.models.manifest import Manifest, ModelRecord

SHIPPED = ModelSet.load("research")


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED.folder, tmp_path / "models")


def test_the_shipped_manifest_names_every_file_and_all_terms():
    named = {file for record in SHIPPED.manifest.models.values() for file in record.files}
    present = {path.relative_to(SHIPPED.folder).as_posix() for path in SHIPPED.folder.rglob("*.*")}
    assert present == named | {"manifest.json"} and all(map(SHIPPED.read, named))
    records = [record for name in SHIPPED.manifest.models for record in SHIPPED.manifest.lineage(name)]
    assert all(record.data for record in records)
    assert all(credit.terms != "not stated" for record in records for credit in record.data)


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
