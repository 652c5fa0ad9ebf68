"""The parts of a hand that an edit changed, as they were before it. Undo and the bin both put them back.

A part is a line, named by its key, or a picked kind, named by its character. Each has a version, so a snapshot is put
back only over what the edit left, and edits of other parts are not undone with it.
"""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from ownhand import Hand
from ownhand.errors import OptionError
from ownhand.hand import file
from ownhand.letters.line import LabelledLine
from ownhand.mailing.digests import digest_of
from ownhand.studio import documents
from ownhand.studio.documents import Kind


def take(key: str, before: Hand, after: Hand) -> str:
    """Keeps what the edit of that hand changed, and returns the snapshot's id. Removed lines show in the bin."""
    old, new = _versions(before), _versions(after)
    changed = {part for part in old.keys() | new.keys() if old.get(part) != new.get(part)}
    places = [index for index, line in enumerate(before.samples) if line.key in changed]
    content = {
        "hand": key,
        "left": {part: new.get(part) for part in changed},
        "places": places,
        "picks": {char: outline.tolist() for char, outline in before.picks.items() if char in changed},
        "forgotten": sorted(before.forgotten & changed),
    }
    removed = [line for line in before.samples if line.key not in new]
    title = f"{before.name}: “{removed[0].text}{' …' * (len(removed) > 1)}”" if removed else ""
    snapshot = keep_lines("snapshot", title, content, [before.samples[index] for index in places])
    documents.set_deleted(snapshot, True)
    return snapshot


def put_back(hand: Hand, snapshot: str) -> Hand:
    """`hand` with the snapshot's parts in it. It is not fitted to them yet."""
    content = documents.load(snapshot)["content"]
    if not content or "left" not in content:
        raise OptionError("that has been put back already, or the bin was emptied")
    left, present = content["left"], _versions(hand)
    if any(present.get(part) != version for part, version in left.items()):
        raise OptionError("that part of the hand has changed since, so it cannot be put back")
    lines = [line for line in hand.samples if line.key not in left]
    for place, line in zip(content["places"], kept_lines(snapshot)):
        lines.insert(place, line)
    picks = {char: outline for char, outline in hand.picks.items() if char not in left}
    picks |= {char: np.array(outline, np.float32) for char, outline in content["picks"].items()}
    forgotten = hand.forgotten.difference(left).union(content["forgotten"])
    return replace(hand, samples=tuple(lines), picks=picks, forgotten=forgotten)


def keep_lines(kind: Kind, title: str, content: Mapping[str, object], lines: Iterable[LabelledLine]) -> str:
    """Saves a document that holds some lines of writing, and returns its id."""
    document = secrets.token_hex(8)
    if kept := tuple(lines):
        documents.attach(document, {"lines": file.encode(file.HandFile("", kept, None, ""))})
    documents.save(kind, document, title, content)
    return document


def kept_lines(document: str) -> list[LabelledLine]:
    data = documents.attachment(document, "lines")
    return list(file.decode(data).lines) if data else []


def _versions(hand: Hand) -> dict[str, str]:
    versions = {char: digest_of(outline.astype(np.float32).tobytes()).hex() for char, outline in hand.picks.items()}
    for line in hand.samples:
        cuts = np.asarray(line.ink.letters, np.int64).tobytes()
        versions[line.key] = digest_of([line.text, line.dropped, cuts]).hex()
    return versions
