"""Photos and scans."""

import io
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageOps, ImageSequence

from ownhand.errors import FileError, needing
from ownhand.formats.limits import MOST_PIXELS, at_most
from ownhand.ink import Array

KINDS = ("JPEG", "PNG", "WEBP", "TIFF")
_SCANNED = 99  # dpi; cameras and screens claim 72 or 96 whatever they show
_AMPLE = 2800  # pixels a side; a larger JPEG is decoded at a fraction of its size


@dataclass(frozen=True, eq=False)
class Picture:
    """RGB `pixels`, `scale` times fewer across than the file's, whose `dpi` may be known."""

    pixels: Array
    scale: float = 1.0
    dpi: float | None = None


def read_heic(data: bytes, most: int) -> Iterator[Picture]:
    with needing("heic"):
        import pillow_heif
    pillow_heif.register_heif_opener()
    return read(data, most, ("HEIF",))


def read(data: bytes, most: int, kinds: tuple[str, ...] = KINDS) -> Iterator[Picture]:
    """Each page. Only a TIFF has more than one."""
    too_large = f"the picture has over {MOST_PIXELS // 10**6} megapixels; scale it down"
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=kinds)
        at_most(getattr(image, "n_frames", 1) if image.format == "TIFF" else 1, most, "pages")
        for frame in ImageSequence.Iterator(image) if image.format == "TIFF" else [image]:
            if frame.width * frame.height > MOST_PIXELS:
                raise FileError(too_large)
            width, dpi = frame.width, float(frame.info.get("dpi", [0])[0])
            frame.draft(None, (_AMPLE, _AMPLE))
            yield Picture(pixels_of(frame), width / frame.width, dpi if _SCANNED < dpi < 5000 else None)
    except Image.DecompressionBombError as error:
        raise FileError(too_large) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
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


def png_of(pixels: Array) -> bytes:
    """Grey or RGB bytes as a PNG."""
    Image.fromarray(pixels).save(out := io.BytesIO(), "PNG")
    return out.getvalue()
