"""The commands that can be written, and what each sign does in a formula. Lengths are in x-heights."""

import unicodedata
from typing import NamedTuple

from latex2mathml.symbols_parser import convert_symbol

from ownhand.layout.maths.tree import Face, Role


def _commands(names: str) -> list[str]:
    return ["\\" + name for name in names.split()]


FUNCTIONS_WITH_LIMITS = _commands("lim liminf limsup max min sup inf det gcd Pr")
FUNCTIONS = FUNCTIONS_WITH_LIMITS + _commands(
    "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp ln log lg arg deg dim hom ker Re Im"
)
INTEGRALS = "∫∬∭∮"
SUMS = "∑∏⋃⋂"
DRAWN_SIGNS = INTEGRALS + SUMS + "′"
CURLY_X = "𝑥"

MARKS_ABOVE = _commands(
    "vec hat dot ddot dddot bar tilde check widehat widetilde overline overrightarrow overleftarrow overbrace"
)
MARKS_BELOW = _commands("underline underbrace")
MARKS = MARKS_ABOVE + MARKS_BELOW + _commands("boxed cancel")

# For each kind of fraction, whether it is set as display maths. None leaves that as it is.
FRACTIONS = {r"\frac": None, r"\dfrac": True, r"\cfrac": True, r"\tfrac": False}
BINOMIALS = {r"\binom": None, r"\dbinom": True, r"\tbinom": False}
STYLES = {r"\displaystyle": True, r"\textstyle": False}
FACES = (
    dict.fromkeys(_commands("mathit mathnormal"), Face.PLAIN)
    | dict.fromkeys(_commands("mathrm mathsf mathtt"), Face.UPRIGHT)
    | dict.fromkeys(_commands("mathbf boldsymbol bm"), Face.BOLD)
)
ALPHABETS = _commands("mathbb mathcal")
"""These turn one letter into another character, such as ℝ."""
TEXTS = _commands("text textrm textnormal textit textbf mbox operatorname operatorname* tag")
WORD_SPACE = 1.0
# A negative space is none here, since handwriting has no slack to take up.
SPACES = {r"\!": 0, r"\,": 0.35, r"\:": 0.5, r"\;": 0.6, "\\ ": WORD_SPACE, "~": WORD_SPACE, r"\quad": 2, r"\qquad": 4}

OPENING_BRACKETS = "([{⟨⌊⌈"
CLOSING_BRACKETS = ")]}⟩⌋⌉"
BARS = "|‖"
PLAIN_BRACKET_HEIGHT = 2.4
BRACKET_HEIGHTS = {
    rf"\{size}{side}": height
    for size, height in {"big": 2.9, "Big": 3.7, "bigg": 4.6, "Bigg": 5.5}.items()
    for side in ("", "l", "m", "r")
}


class Environment(NamedTuple):
    """`aligns` has l, c or r for each column and `gaps` has the space before each. Both repeat."""

    aligns: str
    gaps: tuple[float, ...]
    display: bool = False
    brackets: str = ".."


_MATRIX_BRACKETS = {"": "..", "small": "..", "p": "()", "b": "[]", "B": "{}", "v": "||", "V": "‖‖"}
ENVIRONMENTS = (
    {f"{kind}matrix": Environment("c", (2.1,), brackets=pair) for kind, pair in _MATRIX_BRACKETS.items()}
    | dict.fromkeys(("aligned", "align", "align*", "split"), Environment("rl", (3, 0), display=True))
    | dict.fromkeys(("gathered", "gather", "gather*", "equation", "equation*"), Environment("c", (2,), display=True))
    | {
        "array": Environment("c", (2.1,)),
        "cases": Environment("l", (2,), brackets="{."),
        "dcases": Environment("l", (2,), display=True, brackets="{."),
    }
)

_OTHERS = _commands("sqrt left middle right limits nolimits overset underset stackrel pmod bmod mid hline \\")
STRUCTURES = frozenset(
    [*FUNCTIONS, *MARKS, *FRACTIONS, *BINOMIALS, *STYLES, *FACES, *ALPHABETS, *SPACES, *BRACKET_HEIGHTS, *_OTHERS]
)
"""The commands that do more than name a character."""

ESCAPES = {"\\" + char: char for char in "{}%&#$_"}
# Where latex2mathml's table has no character for a command, or not the usual one.
_CHARACTERS = {
    r"\|": "‖",
    r"\lbrace": "{",
    r"\rbrace": "}",
    r"\sim": "∼",
    r"\jmath": "j",
    r"\hbar": "ℏ",
    r"\colon": ":",
    r"\setminus": "∖",
    r"\backslash": "\\",
    r"\bullet": "•",
    r"\AA": "Å",
} | ESCAPES

_ARROWS = "→←↔⇒⇐⇔⟶⟵⟹⟸⟺↦⇌↑↓↕↗↘↖↙"
_ROLES = {
    char: role
    for role, chars in {
        Role.BINARY: "+-−±∓×÷·*∗∘•⋆∪∩∧∨∖⊕⊖⊗⊙",
        Role.RELATION: "=<>≤≥⩽⩾≪≫≲≳≺≻≈≃≅≡≐∼∝∈∋⊂⊃⊆⊇⊥⟂∥∣⊢⊣⊨:∴∵" + _ARROWS,
        Role.OPENING: OPENING_BRACKETS,
        Role.CLOSING: CLOSING_BRACKETS,
        Role.PUNCTUATION: ",;",
        Role.FUNCTION: INTEGRALS + SUMS,
    }.items()
    for char in chars
}


def role_of_sign(char: str) -> Role:
    return _ROLES.get(without_negation(char), Role.ORDINARY)


def without_negation(char: str) -> str:
    """The sign that `char` is with a stroke through it, as = is for ≠, or else `char` itself."""
    parts = unicodedata.normalize("NFD", char)
    return parts[0] if parts[1:] == "\N{COMBINING LONG SOLIDUS OVERLAY}" else char


def character_of(token: str) -> str | None:
    """The character that a token is or names, or None if it does neither."""
    if not token.startswith("\\"):
        return token if len(token) == 1 else None
    if token in _CHARACTERS:
        return _CHARACTERS[token]
    code = convert_symbol(token)
    return chr(int(code, 16)) if code else None
