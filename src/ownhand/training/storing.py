"""Putting models into a set's folder."""

import hashlib
from dataclasses import replace
from pathlib import Path

from ownhand.models import ModelSet
from ownhand.models.manifest import Manifest, ModelRecord
from ownhand.models.model_set import MANIFEST
from ownhand.training.cache import write_whole
from ownhand.training.recipe import Trained


def open_or_start(folder: Path) -> ModelSet:
    """The set in `folder`, or an empty one."""
    return ModelSet.load(folder) if (folder / MANIFEST).exists() else ModelSet(folder.absolute(), Manifest())


def lineage_of(name: str, trained: Trained) -> list[ModelRecord]:
    """The record of a newly trained model, and then those of its ancestors."""
    record = ModelRecord(
        name,
        files={file: hashlib.sha256(data).hexdigest() for file, data in trained.files.items()},
        settings=trained.settings,
        data=tuple(dict.fromkeys(trained.data)),
    )
    parents = tuple(sorted({lineage[0].id for lineage in trained.parents} - {record.id}))
    ancestors = [ancestor for lineage in trained.parents for ancestor in lineage if ancestor.id != record.id]
    return [replace(record, parents=parents), *ancestors]


def with_model(models: ModelSet, lineage: list[ModelRecord], files: dict[str, bytes]) -> ModelSet:
    """Saves the first of `lineage` in the set's folder, in place of any model of its name."""
    for file, data in files.items():
        write_whole(models.folder / file, data)
    manifest = models.manifest.with_model(lineage)
    write_whole(models.folder / MANIFEST, manifest.encode())
    return ModelSet(models.folder, manifest)


def with_copy(models: ModelSet, source: ModelSet, name: str) -> ModelSet:
    """Copies one model, with its history, from the set `source`."""
    lineage = source.manifest.lineage(name)
    return with_model(models, lineage, {file: source.read(file) for file in lineage[0].files})
