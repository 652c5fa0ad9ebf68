"""How each Latin character beyond ASCII is built. To add a character, add it to one of these tables."""

import unicodedata

from ownhand.scripts.constructions import (
    Barred,
    Box,
    Construction,
    Crossed,
    Dotless,
    Doubled,
    Enclosed,
    Fraction,
    Lowered,
    Path,
    Penned,
    Raised,
    Reshaped,
    RunTogether,
    Same,
    Strokes,
)
from ownhand.scripts.latin_accents import ACCENTED_LETTERS

_TALL_SHAPES: dict[str, Path] = {
    "ß": "0,-.55 .02,.51 .07,1.5 .41,1.95 .73,1.68 .59,1.27 .32,1.1! .77,.92 .97,.45 .7,.03 .3,.06",
    "£": "1.1,1.55 .81,1.85 .45,1.64 .4,.94 .3,.35 0,0! .37,.08 .79,0 1.2,.1 | 0,.88 .44,.92 .85,.93",
    "þ": "0,2 .01,.52 0,-.9 | .02,.75 .46,.97 .8,.57 .53,.06 .02,.1",
    "Þ": "0,1.9 .01,.98 0,0 | 0,1.48 .67,1.45 1.03,.99 .67,.53 0,.48",
    "ð": ".15,1.95 .66,1.46 .88,.64 .56,.05 .07,.2 .12,.79 .56,.95 .9,.7 | .2,1.38 .55,1.59 .92,1.78",
    "Ŋ": "0,1.9 .01,.98 0,0 | .02,1.4 .61,1.83 1.13,1.45 1.19,.39 1.03,-.33 .6,-.45",
    "§": ".8,1.85 .4,1.95 .15,1.65 .5,1.24 .84,.81 .55,.42 | .35,1.32 .06,.94 .4,.51 .75,.1 .49,-.21 .05,-.1",
    "⁄": ".8,1.95 .41,.9 0,-.15",
    "‘": ".16,2 .04,1.77 .06,1.48",
    "¤": ".55,1.3 .2,1.1 .22,.65 .6,.5 .95,.75 .88,1.18 .5,1.29 | 0,1.48 .25,1.2 | 1.15,1.5 .9,1.2"
    " | 0,.32 .24,.62 | 1.15,.32 .9,.62",
    "¦": ".02,2 .01,1.1 | .01,.55 0,-.35",
    "¨": "0,1.9 .02,1.76 | .42,1.92 .43,1.78",
    "¯": "0,1.9 .9,1.92",
    "¸": ".16,0 .08,-.2! .3,-.32 .2,-.53 -.08,-.56",
}
_SHORT_SHAPES: dict[str, Path] = {
    "ŋ": "0,1 .01,.5 0,0 | .02,.6 .45,.98 .8,.67 .83,-.22 .65,-.78 .25,-.8",
    "ĸ": "0,1 .01,.5 0,0 | .7,1 .04,.48! .78,0",
    "×": "0,1.1 .4,.68 .82,.25 | .82,1.12 .4,.67 0,.25",
    "÷": "0,.65 1.05,.68 | .45,1.14 .57,1.26 | .45,.08 .57,.2",
    "±": "0,.98 .5,1 1,1 | .5,1.48 .51,1 .5,.52 | 0,.03 .5,.05 1,.05",
    "‹": ".38,.95 0,.53! .38,.1",
    "›": "0,.95 .38,.53! 0,.1",
}
_SLASH: Strokes = [[(0.8, -1.95), (0.42, -0.9), (0, 0.15)]]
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
    return Fraction(numerator, denominator, slash=_SLASH)


CONSTRUCTIONS: dict[str, Construction] = {
    **{char: Penned(path, tall=True) for char, path in _TALL_SHAPES.items()},
    **{char: Penned(path) for char, path in _SHORT_SHAPES.items()},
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
