"""LaTeX into a `Formula`, by way of latex2mathml's tree. Whatever cannot be written as it is meant is refused."""

import string
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from latex2mathml import exceptions, walker

from ownhand.errors import TextError, naming
from ownhand.layout.maths import source, vocabulary
from ownhand.layout.maths.grouping import bracketed, table_of, with_tall_brackets
from ownhand.layout.maths.tree import (
    Bracket,
    Drawn,
    Face,
    Formula,
    Fraction,
    Marked,
    Node,
    Role,
    Root,
    Row,
    Scripts,
    Space,
    Written,
)
from ownhand.scripts.text import clean

_MOST_QUOTED = 40  # characters of a formula in a message
_BRACKETS = vocabulary.OPENING_BRACKETS + vocabulary.CLOSING_BRACKETS + vocabulary.BARS
_DOUBLE_SCRIPT = "a symbol has two powers or two indices; group them with braces"
_PARSER_FAULTS: dict[type[Exception], str] = {
    exceptions.DoubleSubscriptsError: _DOUBLE_SCRIPT,
    exceptions.DoubleSuperscriptsError: _DOUBLE_SCRIPT,
    exceptions.ExtraLeftOrMissingRightError: r"\left, \middle and \right do not match",
    exceptions.LimitsMustFollowMathOperatorError: r"\limits must follow an operator",
    exceptions.MissingEndError: source.MISSING_ARGUMENT,
    exceptions.MissingSuperScriptOrSubscriptError: source.MISSING_ARGUMENT,
    exceptions.NoAvailableTokensError: source.MISSING_ARGUMENT,
    StopIteration: source.MISSING_ARGUMENT,
}


def parse_formula(latex: str, display: bool, characters: str) -> Formula:
    """The formula for a hand that writes `characters`. `latex` has no dollar signs around it.

    Raises a TextError that quotes the formula and names the fault.
    """
    with naming(f"the formula “{_shown(latex)}”"):
        if len(latex) > source.MOST_CHARACTERS:
            raise TextError(f"it has over {source.MOST_CHARACTERS:,} characters; write it in parts")
        spelt, quoted = source.checked(clean(latex))
        has_times_sign = any(vocabulary.character_of(token) == "×" for token in spelt.split())
        builder = _TreeBuilder(quoted, characters, has_times_sign)
        row = builder.whole(_walked(spelt) if spelt else [])
        if not builder.has_ink:
            raise TextError("there is nothing in it to write")
        return Formula(latex, display, row, tuple(builder.texts))


def _shown(latex: str) -> str:
    """The start of a formula, safe to print on one line."""
    start = "".join(char if char.isprintable() else " " for char in latex.strip()[:_MOST_QUOTED])
    return start + "…" if len(latex.strip()) > _MOST_QUOTED else start


def _walked(spelt: str) -> list[walker.Node]:
    try:
        return walker.walk(spelt)
    except RecursionError as error:
        raise source.too_deep() from error
    except tuple(_PARSER_FAULTS) as error:
        raise TextError(_PARSER_FAULTS[type(error)]) from error


class _TreeBuilder:
    """Converts latex2mathml's nodes, and collects the texts that the hand must write."""

    def __init__(self, quoted: list[source.Quoted], characters: str, has_times_sign: bool) -> None:
        self.texts: list[str] = []
        self.has_ink = False
        self._quoted = quoted
        self._characters = characters
        self._face = Face.PLAIN
        self._depth = 0
        # A plain l would pass for a 1, a hyphen for a dot, and the writer's x for a times sign.
        self._distinct_forms = {"l": "ℓ", "-": "−"} | ({"x": vocabulary.CURLY_X} if has_times_sign else {})

    def whole(self, nodes: Sequence[walker.Node]) -> Row:
        """A formula with line breaks but no environment is set as aligned or gathered lines."""
        tokens = {node.token for node in nodes}
        if "\\\\" not in tokens:
            return self._row(nodes)
        return Row((table_of("aligned" if "&" in tokens else "gathered", "", nodes, self._row),))

    def _row(self, nodes: Sequence[walker.Node]) -> Row:
        items: list[Node] = []
        for is_word, run in groupby(sorted(nodes, key=self._is_tag), self._is_letter_of_word):
            members = list(run)
            if is_word and len(members) > 1:
                items.append(self._written("".join(node.token for node in members)))
            else:
                items += map(self._node, members)
        return Row(with_tall_brackets(items))

    def _is_tag(self, node: walker.Node) -> bool:
        """An equation's number goes last, wherever it was typed."""
        return node.token == r"\text" and self._argument_of(node).command == r"\tag"

    def _argument_of(self, text_node: walker.Node) -> source.Quoted:
        return self._quoted[int(text_node.text or 0)]

    def _is_letter_of_word(self, node: walker.Node) -> bool:
        return self._face is Face.UPRIGHT and len(node.token) == 1 and node.token in string.ascii_letters

    def _node(self, node: walker.Node) -> Node:
        if not node.children:
            return self._leaf(node)
        is_level = node.token != "{}"  # the depth of braces is checked already
        self._depth += is_level
        if self._depth > source.MOST_DEPTH:
            raise source.too_deep()
        converted = self._branch(node, node.children)
        self._depth -= is_level
        return converted

    def _branch(self, node: walker.Node, children: tuple[walker.Node, ...]) -> Node:
        token = node.token
        if token == "{}":
            return self._row(children)
        if token in ("_", "^", "_^"):
            return self._scripts(node, children)
        if token in vocabulary.FRACTIONS:
            numerator, denominator = self._arguments(node, 2)
            return Row((Fraction(numerator, denominator),), vocabulary.FRACTIONS[token])
        if token in vocabulary.BINOMIALS:
            upper, lower = self._arguments(node, 2)
            return Row(bracketed("()", [Fraction(upper, lower, has_bar=False)]), vocabulary.BINOMIALS[token])
        if token in (r"\sqrt", r"\root"):
            return Root(*map(self._node, children))
        if token in vocabulary.MARKS:
            return Marked(self._arguments(node, 1)[0], token)
        if token in vocabulary.FACES:
            return self._in_face(node)
        if token in vocabulary.ALPHABETS:
            return self._in_alphabet(token, children[0])
        if token in (r"\overset", r"\stackrel", r"\underset"):
            base, script = self._arguments(node, 2)
            below, above = (script, None) if token == r"\underset" else (None, script)
            return Scripts(base, below, above, stacked=True)
        if token == r"\pmod":
            inner = (self._written("mod", Role.FUNCTION), *self._arguments(node, 1))
            return Row((Space(vocabulary.WORD_SPACE), self._sign("("), *inner, self._sign(")")))
        if token == r"\left":
            *inside, right = children
            pair = self._bracket_sign(node.delimiter) + self._bracket_sign(right.delimiter)
            return Row(bracketed(pair, self._row(inside).items))
        if token == r"\matrix" and children[0].token == r"\text":
            environment = self._argument_of(children[0])
            return table_of(environment.command, environment.text, children[1:], self._row)
        raise source.unknown(token)

    def _arguments(self, node: walker.Node, count: int) -> list[Node]:
        children = node.children or ()
        if len(children) != count:
            raise TextError(f"{node.token} lacks an argument")
        return [self._node(child) for child in children]

    def _in_face(self, node: walker.Node) -> Node:
        outer_face = self._face
        self._face = vocabulary.FACES[node.token]
        [body] = self._arguments(node, 1)
        self._face = outer_face
        return body

    def _scripts(self, node: walker.Node, children: tuple[walker.Node, ...]) -> Node:
        if children[0].token == "_^":
            raise TextError(_DOUBLE_SCRIPT)
        if len(children) != len(node.token) + 1:
            raise TextError(source.MISSING_ARGUMENT)
        base = self._node(children[0])
        scripts = dict(zip(node.token, children[1:]))
        below = self._node(scripts["_"]) if "_" in scripts else None
        above = self._node(scripts["^"]) if "^" in scripts else None
        stacked = {r"\limits": True, r"\nolimits": False}.get(node.modifier or "")
        return Scripts(base, below, above, stacked)

    def _leaf(self, node: walker.Node) -> Node:
        token = node.token
        if token in ("", "{}"):
            return Row(())
        if token == r"\text":
            return self._text(self._argument_of(node))
        if token in vocabulary.SPACES:
            return Space(vocabulary.SPACES[token])
        if token in vocabulary.STYLES:
            return Row((), vocabulary.STYLES[token])
        if token in (r"\limits", r"\nolimits"):
            return Space(0)  # with no scripts, it has nothing to place
        if token == r"\ln":
            return Row((self._sign("l"), self._sign("n")), role=Role.FUNCTION)  # as one word, it may pass for an h
        if token in vocabulary.FUNCTIONS:
            name = self._written(token[1:], Role.FUNCTION)
            return replace(name, takes_limits=token in vocabulary.FUNCTIONS_WITH_LIMITS)
        if token == r"\bmod":
            return self._written("mod", Role.RELATION)
        if token == r"\mid":
            return self._bracket("|", Role.RELATION, vocabulary.PLAIN_BRACKET_HEIGHT)
        if token == r"\middle":
            return self._bracket(self._bracket_sign(node.text), Role.RELATION, None)
        if token in vocabulary.BRACKET_HEIGHTS:
            sign = self._bracket_sign(node.text)
            return self._bracket(sign, vocabulary.role_of_sign(sign), vocabulary.BRACKET_HEIGHTS[token])
        if token in ("&", "\\\\", r"\hline"):
            raise TextError(f"{token} stands outside the rows of a matrix, cases or aligned equations")
        if token in ("}", r"\right", r"\end{matrix}") or token in vocabulary.STRUCTURES:
            raise TextError(source.MISSING_ARGUMENT)
        return self._sign(token)

    def _sign(self, token: str) -> Node:
        """A token that stands for one character."""
        char = clean(vocabulary.character_of(token) or "")
        char = self._distinct_forms.get(char, char)
        if not char or unicodedata.category(char[0]).startswith("M"):
            raise source.unknown(token)
        role = vocabulary.role_of_sign(char)
        if char in vocabulary.DRAWN_SIGNS + vocabulary.CURLY_X:
            self.has_ink = True
            return Drawn(char, role, self._face)
        if char in _BRACKETS and char not in "()[]":
            return self._bracket(char, role, vocabulary.PLAIN_BRACKET_HEIGHT)
        if char in self._characters:
            return self._written(char, role)
        if vocabulary.without_negation(char) in self._characters:
            return Marked(self._written(vocabulary.without_negation(char), role), r"\cancel")
        raise source.unknown(token)

    def _in_alphabet(self, command: str, argument: walker.Node) -> Node:
        """Such a letter as `\\mathbb{R}`, if the hand has it."""
        nodes = argument.children if argument.token == "{}" else (argument,)
        letters = "".join(node.token for node in nodes or ())
        return self._sign(f"{command}{{{letters}}}")

    def _text(self, quoted: source.Quoted) -> Node:
        text = f"({quoted.text})" if quoted.command == r"\tag" else quoted.text
        if quoted.command.startswith(r"\operatorname") and text.strip():
            name = self._written(text.replace(" ", ""), Role.FUNCTION)
            return replace(name, takes_limits=quoted.command.endswith("*"))
        items: list[Node] = [Space(vocabulary.SPACES[r"\qquad"])] if quoted.command == r"\tag" else []
        face = Face.BOLD if quoted.command == r"\textbf" else Face.UPRIGHT
        for is_space, run in groupby(text, str.isspace):
            items.append(Space(vocabulary.WORD_SPACE) if is_space else replace(self._written("".join(run)), face=face))
        return Row(tuple(items))

    def _written(self, text: str, role: Role = Role.ORDINARY) -> Written:
        for char in text:
            if char not in self._characters:
                raise source.unknown(char)
        self.texts.append(text)
        self.has_ink = True
        return Written(text, len(self.texts) - 1, role, self._face)

    def _bracket(self, sign: str, role: Role, height: float | None) -> Node:
        if sign == ".":
            return Space(0)
        self.has_ink = True
        return Bracket(sign, role, height)

    def _bracket_sign(self, token: str | None) -> str:
        """The bracket after such a command as `\\left`. A full stop stands for none."""
        sign = {"<": "⟨", ">": "⟩"}.get(token or "") or vocabulary.character_of(token or "")
        if token in ("{", "}") or sign is None or sign not in _BRACKETS + "./":
            raise TextError(r"a bracket must follow \left, \middle, \right and \big; type a brace as \{ or \}")
        return sign
