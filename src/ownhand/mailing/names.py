"""The names of the files in a folder of letters."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from ownhand.formats.page_sets import numbered

_NOT_IN_NAMES = re.compile(r'[\x00-\x1f\x7f/\\:*?"<>|\ud800-\udfff]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?", re.IGNORECASE)  # Windows keeps these
_LONGEST_NAME = 150  # bytes
_PAGE = " page "
_LATER_PAGE = re.compile(rf"(.+){_PAGE}\d+")


def numbered_stem(number: int, count: int) -> str:
    """`0001` and so on, with more digits where `count` letters need them."""
    return str(number).zfill(max(4, len(str(count))))


def file_stems(names: Iterable[str]) -> list[str]:
    """Names that stay in their folder on any system, with ` (2)` and so on after any that is taken.

    `Ada page 2` is taken wherever there is an `Ada`, whose second page would have that name.
    """
    stems = [_safe(name) for name in names]
    repeats: dict[str, int] = {}
    pages_last = sorted(range(len(stems)), key=lambda index: folded(stems[index]).count(_PAGE))
    for index in pages_last:
        stem = plain = stems[index]
        while folded(stem) in repeats or letter_of_page(folded(stem)) in repeats:
            repeats[folded(plain)] = repeats.get(folded(plain), 1) + 1
            stem = f"{plain} ({repeats[folded(plain)]})"
        repeats[folded(stem)] = 1
        stems[index] = stem
    return stems


def page_paths(first: Path, count: int) -> list[Path]:
    """The files of a letter of `count` pages: `Ada.png`, `Ada page 2.png` and so on."""
    return [first, *numbered(first, count, _PAGE)[1:]]


def letter_of_page(stem: str) -> str | None:
    """`Ada` for `Ada page 2`, and None for a stem that is not named as a later page."""
    match = _LATER_PAGE.fullmatch(stem)
    return match[1] if match else None


def folded(name: str) -> str:
    """What two names share if some disk would take them for one."""
    return unicodedata.normalize("NFC", name).casefold()


def _safe(name: str) -> str:
    visible = "".join(char for char in name if unicodedata.category(char) != "Cf")
    allowed = _NOT_IN_NAMES.sub("_", " ".join(unicodedata.normalize("NFC", visible).split()))
    short = allowed.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(" .")
    return f"_{short}" if not short or _DEVICE.fullmatch(short) else short
