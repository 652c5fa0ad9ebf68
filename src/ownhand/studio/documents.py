"""The letters, mailings, readings and pad sentences that the studio keeps, in one SQLite file beside the hands.

A document is a JSON object with a version. Its attachments are named blobs, such as the pictures of a reading.
"""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any, Literal

from ownhand.errors import FileError, OptionError, naming
from ownhand.home import home
from ownhand.studio.uploads import Upload

Kind = Literal["letter", "mailing", "reading", "pad", "sentence", "question", "snapshot"]
"""A sentence was removed from the pad. A question holds writing that may be someone else's. A snapshot holds parts of
a hand as they were before an edit."""

_SCHEMA = """
PRAGMA journal_mode = WAL;
PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS documents (
    id TEXT PRIMARY KEY, kind TEXT, title TEXT, content TEXT, version INTEGER, changed REAL, deleted REAL
);
CREATE TABLE IF NOT EXISTS attachments (document TEXT, name TEXT, data BLOB, PRIMARY KEY (document, name));
"""
_lock = Lock()  # the server's threads share one connection


@lru_cache(1)
def _connection(path: Path) -> sqlite3.Connection:
    with naming(path):
        path.parent.mkdir(0o700, parents=True, exist_ok=True)
        path.touch(0o600)
    connection = sqlite3.connect(path, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.executescript(_SCHEMA)
    return connection


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    path = home() / "studio.sqlite"
    try:
        with _lock, _connection(path) as connection:
            yield connection
    except sqlite3.DatabaseError as error:
        raise FileError(f"{path}: {error}") from error


def listed(kind: Kind) -> list[dict[str, Any]]:
    """The id and title of each document, and when it was deleted, if it was. The last to change comes first."""
    with _transaction() as database:
        rows = database.execute("SELECT id, title, deleted FROM documents WHERE kind = ? ORDER BY changed DESC", [kind])
        return [dict(row) for row in rows]


def binned() -> list[dict[str, Any]]:
    """The deleted documents. Those without a title are only kept for undoing, and are not shown."""
    with _transaction() as database:
        rows = database.execute("SELECT id, kind, title, deleted FROM documents WHERE deleted AND title != ''")
        return [dict(row) for row in rows]


def load(document: str) -> dict[str, Any]:
    """A document's content and version. One that was never saved has version 0."""
    with _transaction() as database:
        row = database.execute("SELECT content, version FROM documents WHERE id = ?", [document]).fetchone()
    if row is None:
        return {"content": None, "version": 0}
    return {"content": json.loads(row["content"]), "version": row["version"]}


def save(kind: Kind, document: str, title: str, content: Mapping[str, Any], seen: int = 0) -> bool:
    """Saves the version after `seen`, and takes it out of the bin. Returns False if there is already a later one."""
    statement = """
        INSERT INTO documents VALUES (:id, :kind, :title, :content, :seen + 1, :now, NULL)
        ON CONFLICT (id) DO UPDATE
        SET title = :title, content = :content, version = :seen + 1, changed = :now, deleted = NULL
        WHERE version = :seen
    """
    values = {"id": document, "kind": kind, "content": json.dumps(content), "seen": seen, "now": time.time()}
    values["title"] = title.encode(errors="replace").decode()  # a title may have been cut inside a surrogate pair
    with _transaction() as database:
        return database.execute(statement, values).rowcount == 1


def set_deleted(document: str, is_deleted: bool) -> None:
    """Moves a document into the bin, or out of it."""
    with _transaction() as database:
        database.execute(
            "UPDATE documents SET deleted = ? WHERE id = ?", [time.time() if is_deleted else None, document]
        )


def empty_bin(before: float) -> None:
    """Removes what was deleted before that time, in seconds since the epoch."""
    with _transaction() as database:
        expired = "SELECT id FROM documents WHERE deleted < ?"
        database.execute(f"DELETE FROM attachments WHERE document IN ({expired})", [before])
        database.execute("DELETE FROM documents WHERE deleted < ?", [before])


def erase(document: str) -> None:
    with _transaction() as database:
        database.execute("DELETE FROM attachments WHERE document = ?", [document])
        database.execute("DELETE FROM documents WHERE id = ?", [document])


def remove_strays() -> None:
    """Removes the attachments of documents that were never saved, such as a letter that was only looked at."""
    with _transaction() as database:
        database.execute("DELETE FROM attachments WHERE document NOT IN (SELECT id FROM documents)")


def attachment(document: str, name: str) -> bytes | None:
    with _transaction() as database:
        query = "SELECT data FROM attachments WHERE document = ? AND name = ?"
        row = database.execute(query, [document, name]).fetchone()
    return row["data"] if row else None


def required(document: str, name: str) -> bytes:
    data = attachment(document, name)
    if data is None:
        raise OptionError("that file is no longer here; choose it again")
    return data


def upload(document: str, name: str) -> Upload:
    """An uploaded file. The attachment's `name` is a hash, a space and the file's own name."""
    return Upload(name.partition(" ")[2], required(document, name))


def attach(document: str, attachments: Mapping[str, bytes], remove: Iterable[str] = ()) -> None:
    """Adds or replaces `attachments`, and removes those named in `remove`, all or none."""
    added = [(document, name, data) for name, data in attachments.items()]
    removed = [(document, name) for name in remove]
    with _transaction() as database:
        database.executemany("INSERT OR REPLACE INTO attachments VALUES (?, ?, ?)", added)
        database.executemany("DELETE FROM attachments WHERE document = ? AND name = ?", removed)


def copy_attachments(source: str, target: str) -> None:
    with _transaction() as database:
        database.execute(
            "INSERT INTO attachments SELECT ?, name, data FROM attachments WHERE document = ?", [target, source]
        )
