"""The space between the items of a row, after TeX's rules. Lengths are in x-heights, and were chosen by trial."""

from collections.abc import Sequence

from ownhand.layout.maths.tree import Fraction, Node, Role, Row, Space, Written, role_of

_BETWEEN_DIGITS = 0.24
_BETWEEN_SYMBOLS = 0.32
_AROUND_FRACTION = 0.45
_AROUND_FUNCTION = 0.62
_AROUND_BINARY = 0.62
_AROUND_RELATION = 0.9
_AFTER_PUNCTUATION = 0.8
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


def gap_between(left: Node | None, left_role: Role, right: Node, right_role: Role, is_script: bool) -> float:
    """At a size of 1. Powers, indices and limits are written without wide spaces."""
    roles = (left_role, right_role)
    if _is_digit(left) and _is_digit(right):
        return _BETWEEN_DIGITS
    if is_script or left_role is Role.OPENING or right_role in (Role.CLOSING, Role.PUNCTUATION):
        return _BETWEEN_SYMBOLS
    if Role.RELATION in roles:
        return _BETWEEN_SYMBOLS if left_role is right_role else _AROUND_RELATION
    if left_role is Role.PUNCTUATION:
        return _AFTER_PUNCTUATION
    if Role.BINARY in roles:
        return _AROUND_BINARY
    if Role.FUNCTION in roles and right_role is not Role.OPENING:
        return _AROUND_FUNCTION
    if _is_fraction(left) or _is_fraction(right):
        return _AROUND_FRACTION  # or a minus sign would run into the bar
    return _BETWEEN_SYMBOLS


def _is_digit(node: Node | None) -> bool:
    return isinstance(node, Written) and (node.text.isdigit() or node.text == ".")


def _is_fraction(node: Node | None) -> bool:
    return isinstance(node, Row) and len(node.items) == 1 and isinstance(node.items[0], Fraction)
