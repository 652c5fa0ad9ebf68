"""How much one input may hold. Each limit lies far above real use, and is checked before the work that it bounds."""

from ownhand.errors import FileError

MOST_BYTES = 500_000_000
MOST_PAGES = 1000
MOST_PIXELS = 120_000_000
MOST_KEPT_PIXELS = 50_000_000  # a larger picture or PDF page is worked on at a lower resolution, to bound memory
MOST_POINTS = 2_000_000  # on one page
MOST_CHARACTERS = 500_000  # a novel
MOST_ROWS = 200_000


def at_most(count: float, most: int, things: str) -> None:
    if count > most:
        raise FileError(f"it has over {most:,} {things}; split it")


def few_points(count: float) -> None:
    at_most(count, MOST_POINTS, "points on a page")
