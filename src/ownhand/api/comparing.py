"""`ownhand.compare`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ownhand.api.writing import write
from ownhand.errors import naming
from ownhand.formats.samples import Source, name_of, transcript_of
from ownhand.hand.hand import Hand
from ownhand.hand.learn import lines_in, samples_of
from ownhand.hand.likeness import Traits, compared, traits_of
from ownhand.progress import Progress, counted
from ownhand.vision.sheet import SENTENCES


@dataclass(frozen=True)
class Likeness:
    """`index` is the candidate's place among those given. A smaller `distance` is more alike."""

    index: int
    name: str
    distance: float
    differences: tuple[str, ...]


def _traits(given: Hand | Source) -> Traits:
    if isinstance(given, str | Path) and given != "-" and Path(given).suffix.lower() in ("", ".hand"):
        given = given if Path(given).is_file() and not Path(given).suffix else Hand.load(given)
    if isinstance(given, Hand) and given.samples:
        return traits_of(list(given.samples))
    if isinstance(given, Hand):  # a built-in hand has no samples, so it writes some
        text: str | None = " ".join(SENTENCES)
        given = write(" ".join(SENTENCES), given, seed=0, size=2.5).pages[0].ink
    else:
        text = transcript_of(given)
    with naming(name_of(given)):
        return traits_of(samples_of(lines_in(given, None), text, None))


def compare(
    sample: Hand | Source, candidates: Sequence[Hand | Source], *, progress: Progress | None = None
) -> list[Likeness]:
    """Ranks hands or samples by how alike they are to `sample`, the likest first. It is no forensic evidence."""
    results = compared(
        _traits(sample), [_traits(candidate) for candidate in counted(candidates, "Comparing", progress)]
    )
    names = [candidate.name if isinstance(candidate, Hand) else name_of(candidate) for candidate in candidates]
    ranked = (
        Likeness(at, name, distance, tuple(notes)) for at, (name, (distance, notes)) in enumerate(zip(names, results))
    )
    return sorted(ranked, key=lambda likeness: likeness.distance)
