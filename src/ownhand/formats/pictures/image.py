"""Photos and scans."""

import io
import math
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image, ImageOps

from ownhand.errors import FileError, OptionError, needing
from ownhand.formats.limits import MOST_KEPT_PIXELS, MOST_PIXELS, at_most
from ownhand.formats.pictures.resolution import true_dpi
from ownhand.ink import Array
from ownhand.ink.page import PdfPage
from ownhand.models.published import detector

KINDS = ("JPEG", "PNG", "WEBP", "TIFF")
_AMPLE = 2800  # pixels a side; a camera's larger JPEG is decoded at a fraction of its size
_SIDEWAYS = (5, 6, 7, 8)  # the EXIF orientations that swap width and height
_THUMBNAIL = 1  # the bit by which a TIFF marks a frame as a smaller copy of another
_SQUARE = 0.01  # the share by which the two resolutions of square pixels may differ, through rounding
_BAND = 64  # rows of a reduced picture that are made at a time
JPEG_SIDE = 65_000  # pixels; the format holds little more
_OVERSHOOT = 0.25  # the share by which resampling or sharpening may push an array's values past black or white
_MOST_INK = 0.25  # the share of a transparent picture that writing may cover
_LIGHT = 200  # of 255: lighter ink would hardly show on white
_TOO_LARGE = f"the picture has over {MOST_PIXELS // 10**6} megapixels; scale it down"


@dataclass(frozen=True, eq=False)
class Picture:
    """Square RGB `pixels`. Multiplied by `scale` they are the picture's full size, whose `dpi` may be known.

    `stretch` is the factor, across and down, by which the file's pixels were stretched to make them square.
    `pdf_page` is what was rendered, if that was a PDF's page and no scan.
    """

    pixels: Array
    scale: float = 1.0
    dpi: float | None = None
    stretch: tuple[float, float] = (1.0, 1.0)
    pdf_page: PdfPage | None = None


def read_heic(data: bytes, most: int) -> Iterator[Picture]:
    with needing("heic"):
        import pillow_heif
    pillow_heif.register_heif_opener()
    return read(data, most, ("HEIF",))


def read(data: bytes, most: int, kinds: tuple[str, ...] = KINDS) -> Iterator[Picture]:
    """Each page. Only a TIFF has more than one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=kinds)
        count = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        at_most(count, most, "pages")
        for index in range(count):
            if index:
                image.seek(index)
                if image.getexif().get(ExifTags.Base.NewSubfileType, 0) & _THUMBNAIL:
                    continue
            if image.width * image.height > MOST_PIXELS:
                raise FileError(_TOO_LARGE)
            yield _picture_of(image, is_last=index == count - 1)
    except Image.DecompressionBombError as error:
        raise FileError(_TOO_LARGE) from error
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, RuntimeError) as error:
        raise FileError("the picture is damaged or cut short; save or copy it again") from error


def _picture_of(frame: Image.Image, is_last: bool) -> Picture:
    """A frame that is not decoded yet, the right way up and in its true shape."""
    with warnings.catch_warnings(action="ignore"):  # Pillow warns of damaged EXIF, and goes on without it
        resolution = true_dpi(frame)
        from_camera = resolution is None and ExifTags.Base.Make in frame.getexif()
        if resolution and frame.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS:
            resolution = resolution[1], resolution[0]
    full_length = max(frame.size)
    if from_camera:
        frame.draft(None, (_AMPLE, _AMPLE))
    elif frame.width * frame.height > MOST_KEPT_PIXELS:
        frame.draft(None, (max(frame.width // 2, 1), max(frame.height // 2, 1)))
    pixels = _decoded(frame, is_last)
    scale = full_length / max(pixels.shape[:2])
    if resolution is None or math.isclose(*resolution, rel_tol=_SQUARE):
        return Picture(pixels, scale, resolution[0] if resolution else None)
    return _with_square_pixels(pixels, scale, resolution)


def _with_square_pixels(pixels: Array, scale: float, resolution: tuple[float, float]) -> Picture:
    """A picture with two resolutions, such as a fax, stretched to the higher one."""
    dpi = max(resolution)
    stretch = dpi / resolution[0], dpi / resolution[1]
    height, width = pixels.shape[:2]
    shrink = min(math.sqrt(MOST_KEPT_PIXELS / (width * height * max(stretch))), 1)
    size = max(round(width * stretch[0] * shrink), 1), max(round(height * stretch[1] * shrink), 1)
    square = Image.fromarray(pixels).resize(size, Image.Resampling.BICUBIC)
    return Picture(np.asarray(square), scale / shrink, dpi, stretch)


def _decoded(frame: Image.Image, is_last: bool) -> Array:
    """The frame's pixels. Pillow's own copy is freed as early as it can be."""
    kept = _halved(frame) if frame.width * frame.height > MOST_KEPT_PIXELS else frame
    if is_last and kept is not frame:
        frame.close()
    pixels = pixels_of(kept)
    if is_last:
        kept.close()
    return pixels


def _halved(image: Image.Image) -> Image.Image:
    """It goes band by band, so as to need no second copy at the full size."""
    detector.cache_clear()  # it holds on to its working memory, and is quick to open again
    image.load()
    colour_mode = "RGBA" if image.has_transparency_data else "RGB"
    mode = "F" if _is_deep(image) else colour_mode
    half = Image.new(mode, ((image.width + 1) // 2, (image.height + 1) // 2))
    for top in range(0, half.height, _BAND):
        band = image.crop((0, 2 * top, image.width, min(2 * (top + _BAND), image.height)))
        half.paste(band.convert(mode).reduce(2), (0, top))
    half.getexif()[ExifTags.Base.Orientation] = image.getexif().get(ExifTags.Base.Orientation, 1)
    return half


def _is_deep(image: Image.Image) -> bool:
    """Whether it has more than 8 bits of grey."""
    return image.mode in ("I", "F") or image.mode.startswith("I;16")


def picture_of_array(array: Array) -> Picture:
    """A grey, RGB or RGBA array, with its rows first and its channels last.

    Zero is black. White is True, 1.0 or 255, whichever is the least that holds the values, or else the largest value.
    """
    if array.ndim == 3 and array.shape[2] == 1:
        array = array[..., 0]
    is_image = array.ndim == 2 or (array.ndim == 3 and array.shape[2] in (3, 4))
    if not is_image or not array.size:
        raise OptionError(
            f"an array of shape {array.shape} is no picture; give (height, width), or (height, width, 3 or 4)"
        )
    if array.dtype.kind not in "buif":
        raise OptionError(f"an array of {array.dtype} is no picture; give one of numbers")
    if array.shape[0] * array.shape[1] > MOST_PIXELS:
        raise FileError(_TOO_LARGE)
    if not np.isfinite([array.min(), array.max()]).all():
        raise OptionError("the array holds NaN or infinity; give finite pixel values")
    return Picture(pixels_of(Image.fromarray(_as_bytes(array))))


def _as_bytes(array: Array) -> Array:
    """Finite pixel values of any type, from 0 to 255."""
    lowest, highest = float(array.min()), float(array.max())
    if array.dtype == np.uint8 and highest > 1:
        return array
    if lowest < -_OVERSHOOT * highest:  # standardised, or scaled from -1 to 1
        black, white = lowest, max(highest, lowest + 1e-9)
    elif highest <= 1 + _OVERSHOOT:
        black, white = 0.0, 1.0
    else:
        black, white = 0.0, 255.0 if highest <= 255 * (1 + _OVERSHOOT) else highest
    values = array.astype(np.float32)
    values -= black
    values *= 255 / (white - black)
    return values.clip(0, 255, out=values).round(out=values).astype(np.uint8)


def pixels_of(image: Image.Image) -> Array:
    """RGB bytes the way up that the camera meant, with transparent parts as paper."""
    image.load()  # which turns a TIFF
    if image.getexif().get(ExifTags.Base.Orientation, 1) != 1:
        image = ImageOps.exif_transpose(image)
    if _is_deep(image):
        values = np.asarray(image, np.float32)
        image = Image.fromarray((values.clip(0) * (255 / max(float(values.max()), 1e-9))).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        paper = Image.new("RGBA", image.size, "black" if _has_white_ink(image) else "white")
        image = Image.alpha_composite(paper, image)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def _has_white_ink(image: Image.Image) -> bool:
    """Whether an RGBA picture is mostly transparent and the rest is light, as an export from a dark theme is."""
    pixels = np.asarray(image)[::3, ::3].reshape(-1, 4)  # a sample is enough
    opaque_colours = pixels[pixels[:, 3] > 127, :3]
    return bool(0 < len(opaque_colours) < _MOST_INK * len(pixels) and opaque_colours.mean() > _LIGHT)


def png_of(pixels: Array) -> bytes:
    """Grey or RGB bytes as a PNG."""
    out = io.BytesIO()
    Image.fromarray(pixels).save(out, "PNG")
    return out.getvalue()
