"""Photos and scans."""

import io
import warnings
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from ownhand.errors import FileError
from ownhand.ink import Array

KINDS = ("JPEG", "PNG", "WEBP", "TIFF")
MOST_PIXELS = 120_000_000
_AMPLE = 2800  # pixels a side; a larger JPEG is decoded at a fraction of its size


def read(data: bytes) -> Iterator[Array]:
    """Each page as RGB. Only a TIFF has more than one."""
    too_large = f"the picture has over {MOST_PIXELS // 10**6} megapixels; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=KINDS)
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            if frame.width * frame.height > MOST_PIXELS:
                raise FileError(too_large)
            frame.draft(None, (_AMPLE, _AMPLE))
            yield pixels_of(frame)
    except Image.DecompressionBombError as error:
        raise FileError(too_large) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError) as error:
        raise FileError("the picture is damaged or cut short; save or copy it again") from error


def pixels_of(image: Image.Image) -> Array:
    """RGB bytes the way up that the camera meant, with transparent parts as paper."""
    image = ImageOps.exif_transpose(image)
    if image.mode in ("I", "F") or image.mode.startswith("I;16"):
        values = np.asarray(image, np.float32)
        image = Image.fromarray((values.clip(0) * (255 / max(float(values.max()), 1e-9))).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        pixels = np.asarray(image)[::3, ::3]
        shown = pixels[pixels[..., 3] > 127, :3]
        white_ink = 0 < len(shown) < pixels.size / 16 and shown.mean() > 200
        image = Image.alpha_composite(Image.new("RGBA", image.size, "black" if white_ink else "white"), image)
    return np.asarray(image.convert("RGB"))
