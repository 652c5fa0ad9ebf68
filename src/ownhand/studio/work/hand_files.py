"""A hand from a file, and a font from a hand."""

from typing import Any

import ownhand
from ownhand import Hand
from ownhand.studio import keeping
from ownhand.studio.jobs import report
from ownhand.studio.uploads import Upload, as_files


def import_hand(upload: Upload) -> dict[str, str]:
    with as_files([upload]) as (path,):
        hand = Hand.load(path)
    report("Saving", 0, 0)
    return {"hand": keeping.add(hand)}


def font(key: str, format: str) -> dict[str, Any]:
    hand = keeping.hand_of(key)
    file = ownhand.make_font(hand).encode(format)
    report("Saving", 0, 0)
    return {"file": file, "name": f"{hand.name}.{format}"}
