"""`ownhand.compare`."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass

from ownhand.api.writing import write
from ownhand.errors import OptionError, SampleError, as_path, check_callback, check_type, naming
from ownhand.formats.encodings import check_encoding
from ownhand.formats.files import PathLike
from ownhand.formats.samples import Source, name_of
from ownhand.formats.saving import is_hand
from ownhand.formats.transcripts import transcript_of
from ownhand.hand import store
from ownhand.hand.hand import Hand
from ownhand.learning.lines import label_lines, lines_in
from ownhand.letters.boxed import running_lines
from ownhand.letters.likeness import Traits, compare_traits, traits_of
from ownhand.letters.line import LabelledLine
from ownhand.progress import Progress, counted
from ownhand.vision.sheet import SENTENCES

# New writing is someone else's if it is this many times further from a hand than the hand's two halves are from each
# other. The writer's own other pages seldom reach it, and other people's seldom fall short.
_ANOTHER_WRITER = 1.12
_USUAL_DISTANCE = 0.53  # between those halves, for a hand that is too small to halve
_LEAST_LETTERS = 12  # of new writing; fewer say little about who wrote them


@dataclass(frozen=True)
class Likeness:
    """`index` is the candidate's place among those given. A smaller `distance` is more alike."""

    index: int
    name: str
    distance: float
    differences: tuple[str, ...]


def _names_a_hand(name: PathLike) -> bool:
    """Whether `name` is a hand's file, whatever its ending, or else could be the name of a hand."""
    path = as_path(name)
    with naming(name):
        if path.suffix.lower() == ".hand":
            return True
        if path.is_file():
            return is_hand(path)
        return name != "-" and (not path.suffix or store.find(str(name)) is not None)


def _traits(given: Hand | Source, encoding: str | None) -> Traits:
    if isinstance(given, str | os.PathLike) and _names_a_hand(given):
        given = Hand.load(given)
    if isinstance(given, Hand) and (lines := running_lines(given.samples)):
        return traits_of(lines)
    if isinstance(given, Hand):  # a built-in hand has no samples, so it writes some
        text: str | None = " ".join(SENTENCES)
        given = write(" ".join(SENTENCES), given, seed=0, size=2.5).pages[0].ink
    else:
        text = transcript_of(given, encoding)
    with naming(name_of(given)):
        found = lines_in(given, None).uncut
        if not found:
            raise SampleError("characters in boxes are too little to compare; give a page of running text")
        return traits_of(label_lines(found, text, None))


def compare(
    sample: Hand | Source,
    candidates: Iterable[Hand | Source],
    *,
    encoding: str | None = None,
    progress: Progress | None = None,
) -> list[Likeness]:
    """Ranks hands or samples by how alike they are to `sample`, the likest first. It is no forensic evidence.

    `encoding` is that of any transcript that is not UTF-8.
    """
    check_callback("progress", progress)
    check_encoding(encoding)
    check_type("candidates", candidates, Iterable, "a list")
    candidates = [] if isinstance(candidates, str | bytes) else list(candidates)
    if not candidates:
        raise OptionError("the candidates must be a list of one or more hands or samples")
    traits = _traits(sample, encoding)
    results = compare_traits(traits, [_traits(other, encoding) for other in counted(candidates, "Comparing", progress)])
    names = [candidate.name if isinstance(candidate, Hand) else name_of(candidate) for candidate in candidates]
    ranked = [
        Likeness(index, names[index], distance, tuple(differences))
        for index, (distance, differences) in enumerate(results)
    ]
    return sorted(ranked, key=lambda likeness: likeness.distance)


def signs_of_another_writer(known: list[LabelledLine], new: list[LabelledLine]) -> list[str]:
    """How the `new` lines differ from the `known` ones, or nothing if one person may have written both."""
    if not known or sum(len(line.confidence) for line in new) < _LEAST_LETTERS:
        return []
    ((distance, differences),) = compare_traits(traits_of(known), [traits_of(new)])
    own_distance = math.inf
    if len(known) > 1:
        ((own_distance, _),) = compare_traits(traits_of(known[::2]), [traits_of(known[1::2])])
    usual = own_distance if math.isfinite(own_distance) else _USUAL_DISTANCE
    return differences if _ANOTHER_WRITER * usual < distance < math.inf else []
