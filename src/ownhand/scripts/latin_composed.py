"""How each Latin character beyond ASCII is built. To add a character, add it to one of these tables."""

import unicodedata

from ownhand.scripts.constructions import (
    Barred,
    Box,
    Construction,
    Crossed,
    Dotless,
    Doubled,
    Drawn,
    Enclosed,
    Fraction,
    Lowered,
    Raised,
    Reshaped,
    RunTogether,
    Same,
    Strokes,
)
from ownhand.scripts.latin_accents import ACCENTED_LETTERS

_TALL_SHAPES: dict[str, Strokes] = {
    "ß": [[(0, 0.55), (0.03, -0.5), (0, -1.6), (0.4, -2.1), (0.85, -1.7), (0.6, -1.2), (0.32, -1.1), (0.32, -1.1),
           (0.8, -1.0), (1.08, -0.45), (0.7, 0.08), (0.3, -0.06)]],
    "£": [[(1.1, -1.55), (0.85, -1.95), (0.35, -1.75), (0.42, -0.9), (0.35, -0.3), (0, 0), (0, 0), (0.35, -0.14),
           (0.8, 0.06), (1.2, -0.1)], [(0, -0.88), (0.45, -0.92), (0.85, -0.93)]],
    "þ": [[(0, -2), (0.02, -0.5), (0, 0.9)], [(0.02, -0.75), (0.45, -1.12), (0.95, -0.6), (0.55, 0.08), (0.02, -0.1)]],
    "Þ": [[(0, -1.9), (0.02, -1), (0, 0)], [(0, -1.48), (0.7, -1.55), (1.2, -1.0), (0.7, -0.42), (0, -0.48)]],
    "ð": [[(0.15, -1.95), (0.7, -1.55), (1.0, -0.6), (0.6, 0.1), (-0.05, -0.1), (0.05, -0.9), (0.6, -1.02),
           (0.9, -0.7)], [(0.2, -1.38), (0.55, -1.6), (0.92, -1.78)]],
    "Ŋ": [[(0, -1.9), (0.02, -1), (0, 0)], [(0.02, -1.4), (0.6, -2), (1.25, -1.6), (1.2, -0.3), (1.1, 0.45),
           (0.6, 0.45)]],
    "§": [[(0.8, -1.85), (0.4, -2.05), (0, -1.65), (0.5, -1.25), (1, -0.8), (0.55, -0.42)],
          [(0.35, -1.32), (-0.1, -0.95), (0.4, -0.5), (0.9, -0.1), (0.5, 0.32), (0.05, 0.1)]],
    "⁄": [[(0.8, -1.95), (0.42, -0.9), (0, 0.15)]],
    "‘": [[(0.16, -2), (0, -1.78), (0.06, -1.48)]],
}  # fmt: skip
_SHORT_SHAPES: dict[str, Strokes] = {
    "ŋ": [[(0, -1), (0.02, -0.5), (0, 0)], [(0.02, -0.6), (0.45, -1.12), (0.88, -0.8), (0.85, 0.3), (0.7, 0.9),
           (0.25, 0.8)]],
    "ĸ": [[(0, -1), (0.02, -0.5), (0, 0)], [(0.7, -1), (0.04, -0.48), (0.04, -0.48), (0.04, -0.48), (0.78, 0)]],
    "×": [[(0, -1.1), (0.4, -0.68), (0.82, -0.25)], [(0.82, -1.12), (0.4, -0.66), (0, -0.25)]],
    "÷": [[(0, -0.68), (0.5, -0.7), (1.05, -0.7)], [(0.5, -1.2), (0.55, -1.24)], [(0.5, -0.16), (0.55, -0.2)]],
    "±": [[(0, -0.98), (0.5, -1), (1, -1)], [(0.5, -1.48), (0.51, -1), (0.5, -0.52)],
          [(0, -0.03), (0.5, -0.05), (1, -0.05)]],
    "‹": [[(0.38, -0.95), (0, -0.53), (0, -0.53), (0, -0.53), (0.38, -0.1)]],
    "›": [[(0, -0.95), (0.38, -0.53), (0.38, -0.53), (0.38, -0.53), (0, -0.1)]],
}  # fmt: skip
_CIRCLE = [[(0.3, -1.95), (-0.55, -1.9), (-1.08, -0.9), (-0.55, 0.08), (0.55, 0.08), (1.08, -0.9), (0.6, -1.85),
            (0, -1.92)]]  # fmt: skip

# docs/text.md lists these for users.
_SAME = {
    "’": "'", "”": '"', "‚": ",", "‐": "-", "‑": "-", "´": "'", "′": "'", "″": '"', "ʹ": "'", "ʺ": '"',
    "Đ": "Ð",
}  # fmt: skip
_RESHAPED = {
    "–": Reshaped("-", widening=1.6),
    "—": Reshaped("-", widening=2.8),
    "°": Reshaped("o", widening=0.5, box=Box(bottom=1.4, top=1.9)),
    "·": Reshaped(".", widening=1, box=Box(bottom=0.55, top=0.62)),
    "•": Reshaped("o", widening=0.2, box=Box(bottom=0.45, top=0.68)),
    "¿": Reshaped("?", widening=-1, box=Box(bottom=1.15, top=-0.8)),
    "¡": Reshaped("!", widening=-1, box=Box(bottom=1.15, top=-0.8)),
}
_RUN_TOGETHER = {
    "æ": RunTogether("a", "e", gap=-0.2),
    "œ": RunTogether("o", "e", gap=-0.08),
    "Æ": RunTogether("A", "E", gap=-0.28),
    "Œ": RunTogether("O", "E", gap=-0.2),
    "ŀ": RunTogether("l", "·", gap=0.25),
    "Ŀ": RunTogether("L", "·", gap=-0.3),
    "™": RunTogether("ᵀ", "ᴹ", gap=0.2),
    "№": RunTogether("N", "º", gap=0.25),
    "‴": RunTogether('"', "'", gap=0.3),
    "‥": RunTogether(".", ".", gap=0.36),
    "…": RunTogether("‥", ".", gap=0.36),
}
_DOUBLED = {"«": Doubled("‹"), "»": Doubled("›"), "„": Doubled(","), "“": Doubled("‘")}
_ENCLOSED = {"©": Enclosed("C", frame=_CIRCLE), "®": Enclosed("R", frame=_CIRCLE)}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ªºᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ"
_SUBSCRIPTS = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ"
_CROSSED = {
    "ø": Crossed("o", lines=[[(1.05, -0.2), (-0.05, 1.22)]]),
    "Ø": Crossed("O", lines=[[(1.02, -0.1), (-0.02, 1.12)]]),
    "€": Crossed("C", lines=[[(-0.25, 0.42), (0.7, 0.39)], [(-0.25, 0.61), (0.62, 0.59)]]),
    "¢": Crossed("c", lines=[[(0.6, -0.35), (0.48, 1.35)]]),
    "¥": Crossed("Y", lines=[[(0.1, 0.6), (0.95, 0.58)], [(0.1, 0.77), (0.95, 0.76)]]),
    "₫": Crossed("đ", lines=[[(0, 1.2), (0.9, 1.19)]]),
    "Ð": Crossed("D", lines=[[(-0.2, 0.52), (0.5, 0.5)]]),
    "ł": Crossed("l", lines=[[(-0.3, 0.62), (1.3, 0.38)]]),
    "Ł": Crossed("L", lines=[[(-0.25, 0.65), (0.55, 0.38)]]),
    "Ħ": Crossed("H", lines=[[(-0.15, 0.24), (1.15, 0.22)]]),
    "Ŧ": Crossed("T", lines=[[(0.2, 0.55), (0.8, 0.53)]]),
}
_BARRED = {"đ": Barred("d", depth=0.17), "ħ": Barred("h", depth=0.17), "ŧ": Barred("t", depth=0.68)}
_FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞⅟↉"


def _full_size(char: str) -> str:
    """The plain character in a superscript or a subscript."""
    return unicodedata.normalize("NFKC", char).replace("−", "-")


def _fraction(char: str) -> Fraction:
    numerator, denominator = unicodedata.normalize("NFKC", char).split("⁄")
    return Fraction(numerator, denominator, slash=_TALL_SHAPES["⁄"])


CONSTRUCTIONS: dict[str, Construction] = {
    **{char: Drawn(strokes, tall=True) for char, strokes in _TALL_SHAPES.items()},
    **{char: Drawn(strokes, tall=False) for char, strokes in _SHORT_SHAPES.items()},
    **{char: Same(other) for char, other in _SAME.items()},
    **_RESHAPED,
    **_RUN_TOGETHER,
    **_DOUBLED,
    **_ENCLOSED,
    **{char: Raised(_full_size(char)) for char in _SUPERSCRIPTS},
    **{char: Lowered(_full_size(char)) for char in _SUBSCRIPTS},
    **_CROSSED,
    **_BARRED,
    "ı": Dotless("i"),
    **{char: _fraction(char) for char in _FRACTIONS},
    **ACCENTED_LETTERS,
}
