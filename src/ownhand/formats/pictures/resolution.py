"""Whether a picture's dpi tells the size of the paper. A scanner measures it; a camera or a screen makes it up."""

import math
import re

from PIL import Image
from PIL.ExifTags import IFD, Base

_LEAST_SCANNED = 99  # dpi; screens claim 72 or 96 whatever they show
_MOST_SCANNED = 5000  # dpi
_MOST_UNEVEN = 4.5  # the ratio of the two resolutions; a fax has up to 408 by 98 dpi
_EXPOSURE = (Base.ExposureTime, Base.FNumber, Base.ISOSpeedRatings, Base.ApertureValue, Base.FocalLength)
_SCANNERS = re.compile(r"scan|fax|epson|brother|fujitsu|xerox|kyocera|lexmark|plustek|hewlett|\bhp\b", re.IGNORECASE)
_PAPERS = ((105, 148), (148, 210), (210, 297), (297, 420), (216, 279), (216, 297), (216, 356), (279, 432))  # mm
_PAPER_TOLERANCE = 0.02  # the share by which a scan's side may differ from its paper's
_SENSOR_SHAPES = (4 / 3, 3 / 2, 16 / 9)
_LONGEST_CARD = 300  # mm; a scan in a sensor's shape is of a card or a print, and so no longer than this


def true_dpi(image: Image.Image) -> tuple[float, float] | None:
    """The resolution across and down the stored pixels, before any rotation; None unless it can be believed."""
    across, down = (float(value) for value in image.info.get("dpi", (0, 0)))
    if not (0 < across < _MOST_SCANNED and 1 / _MOST_UNEVEN < down / across < _MOST_UNEVEN):
        return None
    if image.info.get("Software") == "Ownhand":
        return across, down
    if max(across, down) <= _LEAST_SCANNED or _is_photo(image, math.sqrt(across * down)):
        return None
    return across, down


def _is_photo(image: Image.Image, dpi: float) -> bool:
    """The evidence is weighed from the strongest to the weakest."""
    exif = image.getexif()
    details = {**exif, **exif.get_ifd(IFD.Exif)}
    if any(details.get(tag) for tag in _EXPOSURE):
        return True

    device = f"{exif.get(Base.Make, '')} {exif.get(Base.Model, '')}".strip("\0 ")
    shorter, longer = (25.4 * side / dpi for side in sorted(image.size))
    if image.mode == "1" or _SCANNERS.search(f"{device} {exif.get(Base.Software, '')}") or _is_paper(shorter, longer):
        return False

    only_in_exif = image.format in ("JPEG", "MPO") and not image.info.get("jfif_unit")
    if only_in_exif or (device and image.format != "TIFF"):
        return True

    has_sensor_shape = any(math.isclose(longer / shorter, shape, rel_tol=0.005) for shape in _SENSOR_SHAPES)
    return has_sensor_shape and longer > _LONGEST_CARD


def _is_paper(shorter: float, longer: float) -> bool:
    return any(
        math.isclose(shorter, width, rel_tol=_PAPER_TOLERANCE)
        and math.isclose(longer, height, rel_tol=_PAPER_TOLERANCE)
        for width, height in _PAPERS
    )
