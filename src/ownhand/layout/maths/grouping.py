"""Finding the groups in a run of items: what stands between brackets, and the cells of a table."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from latex2mathml import walker

from ownhand.errors import TextError
from ownhand.layout.maths import vocabulary
from ownhand.layout.maths.tree import (
    Bracket,
    Column,
    Drawn,
    Fraction,
    Node,
    Role,
    Row,
    Scripts,
    Table,
    Written,
    role_of,
)

_ALIGNS = {"l": 0.0, "c": 0.5, "r": 1.0}
MOST_LINES = 60  # rows, or columns, in one table; a page holds about half as many
_MOST_OPEN_BRACKETS = 4  # that grow with their contents; each pair nests the formula one deeper


def bracketed(pair: str, items: Sequence[Node]) -> tuple[Node, ...]:
    """`items` between two brackets that are as tall as they are. A full stop in `pair` stands for no bracket."""
    opening, closing = pair[0], pair[1]
    before = [Bracket(opening, Role.OPENING)] if opening != "." else []
    after = [Bracket(closing, Role.CLOSING)] if closing != "." else []
    return (*before, *items, *after)


def with_tall_brackets(items: Sequence[Node]) -> tuple[Node, ...]:
    r"""Makes plain brackets around something tall grow with it. A person does that with no `\left` or `\right`."""
    grouped: list[Node] = []
    openings: list[tuple[int, str]] = []  # the index in `grouped` and the sign of each open bracket
    for item in items:
        base = item.base if isinstance(item, Scripts) else item
        sign = _plain_bracket(base)
        is_closing = role_of(base) is Role.CLOSING
        while sign and is_closing and openings and openings[-1][1] in vocabulary.BARS:
            openings.pop()  # a lone bar, as in P(a|b)
        closes = sign and openings and (is_closing or (sign in vocabulary.BARS and openings[-1][1] == sign))
        if closes:
            start, opening_sign = openings.pop()
            if len(openings) < _MOST_OPEN_BRACKETS and any(map(_is_tall, grouped[start:])):
                group = Row(bracketed(opening_sign + sign, grouped[start + 1 :]))
                del grouped[start:]
                item = replace(item, base=group) if isinstance(item, Scripts) else group
        elif sign and item is base and not is_closing:
            openings.append((len(grouped), sign))
        grouped.append(item)
    return tuple(grouped)


def _plain_bracket(node: Node) -> str:
    """The sign of a bracket whose size was not chosen, or else nothing."""
    match node:
        case Written(text="(" | ")" | "[" | "]"):
            return node.text
        case Bracket(height=vocabulary.PLAIN_BRACKET_HEIGHT) if node.role is not Role.RELATION:
            return node.sign
    return ""


def _is_tall(node: Node) -> bool:
    match node:
        case Row():
            return any(map(_is_tall, node.items))
        case Scripts():
            return _is_tall(node.base)
    return isinstance(node, Fraction | Table) or (isinstance(node, Drawn) and node.role is Role.FUNCTION)


def table_of(
    name: str, column_spec: str, nodes: Sequence[walker.Node], row_of: Callable[[Sequence[walker.Node]], Row]
) -> Row:
    """The environment called `name`, with its brackets. `column_spec` is an array's, such as `cc|c`."""
    environment = vocabulary.ENVIRONMENTS[name]
    cells, row_rules = _cells_of(nodes)
    count = max(map(len, cells), default=0)
    if max(len(cells), count) > MOST_LINES:
        raise TextError(f"it has over {MOST_LINES} rows or columns; write it in parts")
    aligns, column_rules = _columns_of(column_spec, count) if name == "array" else (environment.aligns, ())
    columns = tuple(
        Column(_ALIGNS[aligns[index % len(aligns)]], environment.gaps[index % len(environment.gaps)])
        for index in range(count)
    )
    rows = tuple(tuple(map(row_of, row)) for row in cells)
    table = Table(rows, columns, column_rules, row_rules)
    return Row(bracketed(environment.brackets, [table]), environment.display)


def _cells_of(nodes: Sequence[walker.Node]) -> tuple[list[list[list[walker.Node]]], tuple[int, ...]]:
    """The nodes of each cell of each row, and the rows that have a rule above them."""
    rows: list[list[list[walker.Node]]] = [[[]]]
    rules = set()
    for node in nodes:
        if node.token == "\\\\":
            rows.append([[]])
        elif node.token == "&":
            rows[-1].append([])
        elif node.token == r"\hline":
            rules.add(len(rows) - 1)
        else:
            rows[-1][-1].append(node)
    if len(rows) > 1 and rows[-1] == [[]]:
        rows.pop()  # a last line break starts no row
    return rows, tuple(sorted(rules))


def _columns_of(spec: str, count: int) -> tuple[str, tuple[int, ...]]:
    """An array's letter for each of its `count` columns, and the columns that have a rule before them."""
    spec = spec.replace(" ", "")
    aligns = spec.replace("|", "")
    if not re.fullmatch("[lcr]+", aligns):
        raise TextError("an array's columns must be l, c or r, with | for a rule")
    if count > len(aligns):
        raise TextError(f"an array has {count} cells in a row, but its columns are {{{spec[:20]}}}")
    rules = {len(spec[: bar.start()].replace("|", "")) for bar in re.finditer(r"\|", spec)}
    return aligns, tuple(sorted({min(rule, count) for rule in rules}))
