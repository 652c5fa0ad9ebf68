"""A model set's `manifest.json`: each model's files, the data that it learned from, and its parents."""

from __future__ import annotations

import hashlib
import json
from dataclasses import asdict, dataclass, field
from typing import Any

FORMAT = 1


def digest(value: Any) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


@dataclass(frozen=True)
class Credit:
    """Who made a corpus or a published model, and on what terms it may be used."""

    title: str
    makers: str
    terms: str


@dataclass(frozen=True)
class ModelRecord:
    """One trained model.

    `files` maps each file's path inside the set to its SHA-256. `settings` is what the product must know to run the
    model, such as its vocabulary. `parents` are the ids of the models that it started from, or that traced, cut or
    wrote its training data. `training` says how it was made, and `report` how it did on held-out writers.
    """

    name: str
    files: dict[str, str]
    settings: dict[str, Any] = field(default_factory=dict)
    data: tuple[Credit, ...] = ()
    parents: tuple[str, ...] = ()
    training: dict[str, Any] = field(default_factory=dict)
    report: dict[str, Any] = field(default_factory=dict)

    @property
    def id(self) -> str:
        """The name, and a hash of all that affects the model's results."""
        return f"{self.name}@{digest([self.files, self.settings])}"

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> ModelRecord:
        credits = tuple(Credit(**credit) for credit in fields["data"])
        typed: dict[str, Any] = {"files": dict(fields["files"]), "data": credits, "parents": tuple(fields["parents"])}
        return cls(**(fields | typed))


@dataclass(frozen=True)
class Manifest:
    """`models` are in the set, by name. `ancestors` are the earlier models that they descend from, by id."""

    models: dict[str, ModelRecord] = field(default_factory=dict)
    ancestors: dict[str, ModelRecord] = field(default_factory=dict)

    @property
    def file_hashes(self) -> dict[str, str]:
        """The SHA-256 of every file in the set, by its path there."""
        return {file: sha for record in self.models.values() for file, sha in record.files.items()}

    def lineage(self, name: str) -> list[ModelRecord]:
        """A model and all its ancestors. Their terms all apply to it."""
        known = self.ancestors | {record.id: record for record in self.models.values()}
        found: dict[str, ModelRecord] = {}
        waiting = [self.models[name].id]
        while waiting:
            record = known[waiting.pop()]
            if record.id not in found:
                found[record.id] = record
                waiting += record.parents
        return list(found.values())

    def with_model(self, lineage: list[ModelRecord]) -> Manifest:
        """The manifest with the first of `lineage` in place of the model of that name."""
        models = self.models | {lineage[0].name: lineage[0]}
        known = self.ancestors | {record.id: record for record in [*self.models.values(), *lineage]}
        everything = Manifest(models, known)
        needed = {record.id for name in models for record in everything.lineage(name)}
        needed -= {record.id for record in models.values()}
        return Manifest(models, {record_id: known[record_id] for record_id in sorted(needed)})

    def encode(self) -> bytes:
        content = {
            "format": FORMAT,
            "producer": "Ownhand",
            "models": {record.id: asdict(record) for record in self.models.values()},
            "ancestors": {record.id: asdict(record) for record in self.ancestors.values()},
        }
        return (json.dumps(content, indent=1, ensure_ascii=False) + "\n").encode()

    @classmethod
    def decode(cls, data: bytes) -> Manifest:
        """Raises ValueError, LookupError, TypeError or AttributeError for anything that is no manifest."""
        content = json.loads(data)
        if content["format"] != FORMAT:
            raise ValueError("the manifest has another format")
        models = [ModelRecord.from_json(fields) for fields in content["models"].values()]
        ancestors = [ModelRecord.from_json(fields) for fields in content["ancestors"].values()]
        manifest = cls({record.name: record for record in models}, {record.id: record for record in ancestors})
        for name in manifest.models:
            manifest.lineage(name)  # fails if a parent is missing
        return manifest
