"""The parts of an envelope's face, and addresses to write there. Lengths are in millimetres.

The address lies where the sorting machines of the United States, Europe and Australia all look for it.
"""

import re

from ownhand.errors import OptionError
from ownhand.layout.values import Rectangle
from ownhand.scripts.text import clean

ADDRESS_ACROSS = 0.55  # of the spare width lies before the address, which looks best a little right of the middle
_RETURN_ADDRESS_SCALE = 0.6  # of the address's size, so that the two are not confused
_STAMP_HEIGHT = 40  # the strip along the top that is kept for postage and the sender
_STAMP_WIDTH = 74  # the right end of that strip, which is for stamps and postmarks
_BARCODE_HEIGHT = 16  # the strip along the bottom where sorting codes are printed: 5/8 inch
_SIDE = 15  # kept clear at the left and right
_HIGHEST_ADDRESS = 69.8  # above the bottom edge; the US Postal Service reads no higher than 2 3/4 inches
_RETURN_ADDRESS_INSET = 8  # from the top and left edges; printers cannot reach the outer 5 mm or so
_RETURN_ADDRESS_CLEARANCE = 3  # between the return address and the zones beside it
_SMALLEST = (110, 75)  # the least width and height that leave room for both addresses


def address_box(width: float, height: float, margin: float | None) -> Rectangle:
    """Where the address goes on an envelope of that size. A `margin` can only make it smaller."""
    _check_size(width, height)
    margin = margin or 0
    side = max(_SIDE, margin)
    top = max(_STAMP_HEIGHT, height - _HIGHEST_ADDRESS, margin)
    bottom = height - max(_BARCODE_HEIGHT, margin)
    return side, top, width - 2 * side, bottom - top


def return_address_box(width: float, height: float) -> Rectangle:
    """The top left corner, as far as the stamp's zone and the address's."""
    _check_size(width, height)
    right = width - _STAMP_WIDTH - _RETURN_ADDRESS_CLEARANCE
    bottom = _STAMP_HEIGHT - _RETURN_ADDRESS_CLEARANCE
    inset = _RETURN_ADDRESS_INSET
    return inset, inset, right - inset, bottom - inset


def return_address_size(address_size: float, least_size: float) -> float:
    """The x-height beside an address of `address_size`."""
    return max(_RETURN_ADDRESS_SCALE * address_size, min(address_size, least_size))


def with_line_breaks(address: str) -> str:
    r"""`address` with a line break for each `\n`, which is all that most shells let a user type."""
    return address.replace("\\n", "\n")


def tidied(address: str) -> str:
    """`address` without the blank lines, doubled spaces and stray commas that empty fields leave."""
    lines = []
    for line in clean(address).splitlines():
        single_spaced = re.sub(r"[ \t]+", " ", line)
        lines.append(re.sub(r"(?: ?,)+", ",", single_spaced).lstrip(", ").rstrip())
    return "\n".join(filter(None, lines))


def _check_size(width: float, height: float) -> None:
    least_width, least_height = _SMALLEST
    if width < least_width or height < least_height:
        raise OptionError(
            f"{width:g} x {height:g} mm is too small for an envelope; "
            f"use at least {least_width} x {least_height} mm, with the long side first"
        )
