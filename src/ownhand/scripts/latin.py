"""The Latin script."""

import string
from typing import TypeVar

from ownhand.scripts.latin_accents import ACCENTS
from ownhand.scripts.latin_composed import CONSTRUCTIONS
from ownhand.scripts.script import Prompts, Script, Zone

Value = TypeVar("Value")

_SHORT = "acemnorsuvwxz"
_RISING = "bdhkl"
_FALLING = "gpqy"


def _for_each_character(groups: dict[str, Value]) -> dict[str, Value]:
    return {char: value for chars, value in groups.items() for char in chars}


_ZONES = {
    _SHORT: Zone(0, 1),
    _RISING + "!?": Zone(0, 2),
    _FALLING: Zone(-1, 1),
    string.ascii_uppercase + "&%#": Zone(0, 1.9),
    string.digits: Zone(0, 1.7),
    "t": Zone(0, 1.8),
    "f": Zone(-0.3, 2),
    "i": Zone(0, 1.6),
    "j": Zone(-1, 1.6),
    "()[]{}|": Zone(-0.45, 2.05),
    "/\\$": Zone(-0.2, 2),
    "@": Zone(-0.2, 1.5),
    ".": Zone(0, 0.1, 0.1),
    ",": Zone(-0.45, 0.2, 0.4),
    ":": Zone(0.05, 0.95, 0.4),
    ";": Zone(-0.45, 0.95, 0.5),
    "'`": Zone(1.45, 2, 0.4),
    '"': Zone(1.45, 2, 0.7),
    "^": Zone(1.3, 2, 0.9),
    "*": Zone(0.9, 1.9, 1),
    "-": Zone(0.45, 0.7, 0.75),
    "_": Zone(-0.25, -0.05, 1.2),
    "~": Zone(0.45, 0.95, 1.2),
    "=": Zone(0.35, 0.95, 1.1),
    "+<>": Zone(0.1, 1.2, 1.2),
}
_PATH_LENGTHS = {".": 0.08, ",'`": 0.22, ':;-"': 0.3, "i!1|/\\_": 0.55, "cr()lI": 0.75, "bdfghkpqwy": 1.3, "m": 1.6}
_PLACES = (
    "Athens Berlin Cairo Dublin Egypt France Ghana Hanoi India Japan Kenya Lima Malta Norway Oslo Peru Qatar Rome "
    "Spain Tokyo Utah Venice Wales Xiamen York Zurich"
)
_PROMPTS = Prompts(
    sentences=(
        "Six lazy foxes just quit.",
        "We expect a very big crowd.",
        "Keep the jam for my quiz.",
        "Five dozen boxes came by.",
        "I would like to thank her.",
        "A vague joke might do.",
    ),
    places=tuple(_PLACES.split()),
    list_of_places="We saw {}.",
    with_digits="Add 10, 24, 35, 68 and 79.",
    marks="!?'-()",
    with_marks="Yes! Isn't it well-made (or not)?",
)

LATIN = Script(
    plain="".join(map(chr, range(33, 127))),
    small_letters=string.ascii_lowercase,
    common=string.ascii_letters + string.digits + ".,'\"-!?()",
    readable="ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿŒœŠšŽžŸ€£°¿¡«»",
    lookalikes=dict(zip("’‘‚“”„–—−‐‑×·", '\'\',"""-----x.')),
    learned_as_plain="’”",
    twins=("oO0", "lI1|", "cC", "sS", "uU", "vV", "wW", "xX", "zZ", "kK", "pP", "yY", "'`"),
    last_western="ÿ",
    last_european="ț",
    prose_signs="‘’“”–—",
    prompts=_PROMPTS,
    accents=ACCENTS,
    constructions=CONSTRUCTIONS,
    zones=_for_each_character(_ZONES),
    short=_SHORT,
    rising=_RISING,
    falling=_FALLING,
    rising_loops=_RISING + "f",
    falling_loops=_FALLING + "j",
    dotted="ij",
    crossed="ft",
    delayed="ijtfx",
    dotted_below="!?",
    uneven_height="ijf",
    off_baseline="fgjpqyJQ",
    even_width="acemnorsuvwbdhpq",
    bare_stems="1I",
    openers="([{#$£€",
    stops=".,:;!?",
    tailed_stops=",;",
    unscaled_signs=".:-_=+<>~",
    path_lengths=_for_each_character(_PATH_LENGTHS),
    exit_classes=("bovw", "r", "gjqyz", "ft"),
    entry_classes=("acdgoq", "bfhklt", "e"),
    high_exits="bfortvw",
    joined_as=dict(zip("ıđħŧ", "idht")),
)
