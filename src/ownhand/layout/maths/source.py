r"""Checking LaTeX, and spelling it so that latex2mathml reads it as TeX does.

Left alone, latex2mathml passes unknown commands and unclosed groups, drops what follows a `%`, takes `2mm` for one
symbol and `\sqrt23` for the root of 23, ends a `\text` at the first brace, and may take a matrix's first cell for its
alignment. So it is given only known tokens, one at a time, and never sees free text.
"""

import re
from collections import deque
from dataclasses import dataclass

from ownhand.errors import TextError
from ownhand.layout.maths import vocabulary
from ownhand.scripts.text import named

MOST_CHARACTERS = 4000  # in one formula, which is more than a page of them
MOST_DEPTH = 20  # of groups and commands inside one another; real formulas stay under 10
MISSING_ARGUMENT = "a command or a script lacks its argument"

_TOKEN = re.compile(
    r"""\\begin\s*\{(?:aligned|gathered|array)\}\[[tbc]\]  # with its place on the line
    | \\(?:begin|end)\s*\{[A-Za-z]+\*?\}
    | \\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])?  # a line break, which may ask for extra space
    | \\operatorname\*
    | \\[A-Za-z]+
    | \\.
    | .""",
    re.VERBOSE,
)
_WITHOUT_INK = (" ", r"\nonumber", r"\notag")
_ESCAPES_IN_TEXT = vocabulary.ESCAPES | dict.fromkeys(vocabulary.SPACES, " ")
_PRIMES = ("'", "’", "′")
_MOST_SHOWN = 30  # characters of a command's name in a message


@dataclass(frozen=True)
class Quoted:
    """An argument that is not maths: the words of a `\\text`, or the columns of an array."""

    command: str
    text: str


def too_deep() -> TextError:
    return TextError(f"it nests over {MOST_DEPTH} deep; write it in parts")


def unknown(token: str) -> TextError:
    """The refusal of a command or a character."""
    if len(token) == 1:
        return TextError(f"cannot write {named(token)}; remove it")
    name = token[:_MOST_SHOWN] if token.isprintable() else f"\\ before {named(token[1:])}"
    return TextError(f"cannot write the command {name}; check its spelling, or use another")


def checked(latex: str) -> tuple[str, list[Quoted]]:
    r"""The formula for latex2mathml, and its quoted arguments. Each of those is replaced by `\text{index}`.

    Every environment starts with such an argument.
    """
    tokens = deque(_TOKEN.findall(" ".join(latex.split())))
    spelt: list[str] = []
    quoted: list[Quoted] = []
    closers: list[str] = []  # what must end each open group, with the innermost last

    def quote(command: str, text: str) -> str:
        quoted.append(Quoted(command, text))
        return rf"\text{{{len(quoted) - 1}}}"

    while tokens:
        token = _normalised(tokens.popleft())
        if token in _WITHOUT_INK:
            continue
        if token in _PRIMES:
            _spell_primes(tokens)
            continue
        _follow_groups(token, closers)
        if token in vocabulary.TEXTS:
            spelt.append(quote(token, _text_argument(token, tokens)))
        elif token.startswith(r"\begin{"):
            name = _environment_name(token)
            columns = _text_argument(token, tokens) if name == "array" else ""
            spelt += [r"\begin{matrix}", quote(name, columns)]
        elif token.startswith(r"\end{"):
            spelt.append(r"\end{matrix}")
        elif token == r"\not":
            spelt.append(r"\cancel")
        else:
            _check_known(token)
            if token in ("^", "_") and spelt and _starts_a_cell(spelt):
                spelt.append("{ }")  # or the script would take the cell's edge for its base
            spelt.append(token)
    if closers:
        raise TextError(f"a {closers[-1]} is missing")
    return " ".join(spelt), quoted


def _normalised(token: str) -> str:
    if token.startswith("\\\\"):
        return "\\\\"  # rows are spaced by their contents
    if token.startswith((r"\begin", r"\end")):
        return token.replace(" ", "").partition("[")[0]
    return token


def _spell_primes(tokens: deque[str]) -> None:
    r"""Does as TeX does after a prime: `''^2` becomes `^{\prime\prime 2}` at the front of `tokens`."""
    power = ["^", "{", r"\prime"]
    while _next_is(tokens, *_PRIMES):
        power.append(r"\prime")
    if not _next_is(tokens, "^"):
        power.append("}")
    elif not _next_is(tokens, "{"):
        if not tokens:
            raise TextError(MISSING_ARGUMENT)
        power += [tokens.popleft(), "}"]
    tokens.extendleft(reversed(power))


def _next_is(tokens: deque[str], *wanted: str) -> bool:
    """Skips a space, and takes the next token if it is one of `wanted`."""
    if tokens and tokens[0] == " ":
        tokens.popleft()
    is_wanted = bool(tokens) and tokens[0] in wanted
    if is_wanted:
        tokens.popleft()
    return is_wanted


def _starts_a_cell(spelt: list[str]) -> bool:
    return spelt[-1] in ("&", "\\\\") or spelt[-2:-1] == [r"\begin{matrix}"]


def _environment_name(token: str) -> str:
    name = token[token.index("{") + 1 : -1]
    if name not in vocabulary.ENVIRONMENTS:
        raise TextError(f"cannot write the environment {name[:_MOST_SHOWN]}; check its spelling, or use another")
    return name


def _follow_groups(token: str, closers: list[str]) -> None:
    """Opens or closes a group in `closers`, if `token` does."""
    if token in ("{", r"\left"):
        closers.append("}" if token == "{" else r"\right")
    elif token.startswith(r"\begin{"):
        closers.append(rf"\end{{{_environment_name(token)}}}")
    elif token in ("}", r"\right") or token.startswith(r"\end{"):
        if not closers:
            raise TextError(f"{token[:_MOST_SHOWN]} closes nothing")
        if (expected := closers.pop()) != token:
            raise TextError(f"a {expected} is missing before {token[:_MOST_SHOWN]}")
    if len(closers) > MOST_DEPTH:
        raise too_deep()


def _check_known(token: str) -> None:
    if token in ("%", "#", "$"):
        raise TextError(f"{token} has another meaning in LaTeX; type \\{token} to write it")
    if token not in vocabulary.STRUCTURES and vocabulary.character_of(token) is None:
        raise unknown(token)


def _text_argument(command: str, tokens: deque[str]) -> str:
    """Takes the text in braces from the front of `tokens`."""
    if not _next_is(tokens, "{"):
        raise TextError(f"{command} needs its argument in braces")
    depth = 1
    text = ""
    while tokens:
        token = tokens.popleft()
        depth += (token == "{") - (token == "}")
        if depth == 0:
            return text
        if token in _ESCAPES_IN_TEXT:
            text += _ESCAPES_IN_TEXT[token]
        elif token == "$" or token.startswith("\\"):
            inner = token[:_MOST_SHOWN] if token.isprintable() else "\\"
            raise TextError(f"cannot write {inner} inside {command}; move it out of the braces")
        elif token not in "{}":
            text += token
    raise TextError("a } is missing")
