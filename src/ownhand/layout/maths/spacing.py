"""The space between the items of a row, after TeX's rules. Lengths are in x-heights, and were chosen by trial."""

from collections.abc import Sequence

from ownhand.layout.maths.tree import Fraction, Node, Role, Row, Space, Table, Written, role_of

_BETWEEN_DIGITS = 0.33
_BETWEEN_SYMBOLS = 0.38
_BESIDE_TALL = 0.52  # or a minus sign would run into a fraction's bar
_AROUND_FUNCTION = 0.8
_AROUND_BINARY = 0.72
_AROUND_RELATION = 0.95
_AFTER_PUNCTUATION = 0.85
_GAP_SHRINKAGE = 0.5  # gaps go by this power of the size, since the pen stays as wide when the writing is small
_BEFORE_OPERAND = (None, Role.BINARY, Role.RELATION, Role.OPENING, Role.PUNCTUATION, Role.FUNCTION)


def roles_in(items: Sequence[Node], follows_operand: bool) -> list[Role | None]:
    """Each item's role, or None for a space. An operator with nothing to its left is a sign, as in `-1`."""
    roles: list[Role | None] = []
    previous = Role.ORDINARY if follows_operand else None
    for item in items:
        if isinstance(item, Space):
            roles.append(None)
            continue
        role = role_of(item)
        if role is Role.BINARY and previous in _BEFORE_OPERAND:
            role = Role.ORDINARY
        roles.append(role)
        previous = role
    return roles


def at_size(gap: float, size: float) -> float:
    return float(gap * size**_GAP_SHRINKAGE)


def gap_between(left: Node | None, left_role: Role, right: Node, right_role: Role, is_script: bool) -> float:
    """At a size of 1. Powers, indices and limits are written without wide spaces."""
    roles = (left_role, right_role)
    if _is_digit(left) and _is_digit(right):
        return _BETWEEN_DIGITS
    if isinstance(left, Table) or isinstance(right, Table):
        return _BESIDE_TALL
    if is_script or left_role is Role.OPENING or right_role in (Role.CLOSING, Role.PUNCTUATION):
        return _BETWEEN_SYMBOLS
    if Role.RELATION in roles:
        return _BETWEEN_SYMBOLS if left_role is right_role else _AROUND_RELATION
    if left_role is Role.PUNCTUATION:
        return _AFTER_PUNCTUATION
    if Role.BINARY in roles:
        return _AROUND_BINARY
    follows_sign = left is not None and role_of(left) is Role.BINARY  # with nothing to its left, as in -sin x
    if Role.FUNCTION in roles and right_role is not Role.OPENING and not follows_sign:
        return _AROUND_FUNCTION
    if _is_fraction(left) or _is_fraction(right):
        return _BESIDE_TALL
    return _BETWEEN_SYMBOLS


def may_tuck(left: Node | None, right: Node) -> bool:
    """A decimal point or a comma that stood under its neighbour would be missed."""
    return not any(isinstance(node, Written) and node.text in (".", ",") for node in (left, right))


def _is_digit(node: Node | None) -> bool:
    return isinstance(node, Written) and (node.text.isdigit() or node.text == ".")


def _is_fraction(node: Node | None) -> bool:
    return isinstance(node, Row) and len(node.items) == 1 and isinstance(node.items[0], Fraction)
