"""A parsed formula. It says what stands where, and nothing of the hand."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto


class Role(Enum):
    """What an item does in its row, which decides the space around it. These are TeX's classes of atom."""

    ORDINARY = auto()
    FUNCTION = auto()
    BINARY = auto()
    RELATION = auto()
    OPENING = auto()
    CLOSING = auto()
    PUNCTUATION = auto()


class Face(Enum):
    PLAIN = auto()
    UPRIGHT = auto()  # letters form words, such as units
    BOLD = auto()


@dataclass(frozen=True)
class Written:
    """A character or a word that the hand writes. `number` is its index in `Formula.texts`."""

    text: str
    number: int
    role: Role = Role.ORDINARY
    face: Face = Face.PLAIN
    takes_limits: bool = False


@dataclass(frozen=True)
class Drawn:
    """A sign of fixed size that is drawn and not written, such as a tall integral or a prime."""

    sign: str
    role: Role = Role.ORDINARY
    face: Face = Face.PLAIN


@dataclass(frozen=True)
class Bracket:
    """A drawn bracket. `height` is in x-heights, or None for as tall as the rest of its row."""

    sign: str
    role: Role
    height: float | None = None


@dataclass(frozen=True)
class Space:
    width: float  # x-heights


@dataclass(frozen=True)
class Row:
    """Items side by side. `display` overrides whether they are set as display maths."""

    items: tuple[Node, ...]
    display: bool | None = None
    role: Role = Role.ORDINARY


@dataclass(frozen=True)
class Fraction:
    numerator: Node
    denominator: Node
    has_bar: bool = True


@dataclass(frozen=True)
class Root:
    body: Node
    index: Node | None = None


@dataclass(frozen=True)
class Scripts:
    """`stacked` puts the scripts under and over the base, and not beside it. None leaves that to the base."""

    base: Node
    below: Node | None = None
    above: Node | None = None
    stacked: bool | None = None


@dataclass(frozen=True)
class Marked:
    """A body with an accent, a brace, a frame or a stroke through it. `mark` is the command, such as `\\vec`."""

    body: Node
    mark: str


@dataclass(frozen=True)
class Column:
    """`align` runs from 0 for left to 1 for right. `gap` is the x-heights before the column."""

    align: float
    gap: float


@dataclass(frozen=True)
class Table:
    """A row may have fewer cells than there are columns. Rules are given by the column or row that they precede."""

    rows: tuple[tuple[Row, ...], ...]
    columns: tuple[Column, ...]
    column_rules: tuple[int, ...] = ()
    row_rules: tuple[int, ...] = ()


Node = Written | Drawn | Bracket | Space | Row | Fraction | Root | Scripts | Marked | Table


@dataclass(frozen=True)
class Formula:
    """`texts` are the characters and words that the hand must write for it. None is empty or holds a space."""

    latex: str
    display: bool
    row: Row
    texts: tuple[str, ...]


def role_of(node: Node) -> Role:
    match node:
        case Scripts(base=inner) | Marked(body=inner) | Row(items=(Written(role=Role.RELATION) as inner,)):
            return role_of(inner)
        case Written() | Drawn() | Bracket() | Row():
            return node.role
    return Role.ORDINARY
