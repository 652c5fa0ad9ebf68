"""Pen ink as a camera would see it on real paper. Pictures here are darkness: 0 is paper and 1 is full ink.

The ranges of the random values are wider than real pens, papers and cameras need, so that real ones lie inside them.
Lengths are in pixels.
"""

import cv2
import numpy as np

from ownhand.ink import Array

Shape = tuple[int, ...]


def smooth_noise(shape: Shape, patch: float, rng: np.random.Generator) -> Array:
    """Noise with a deviation of about 1, in patches `patch` across."""
    coarse = rng.standard_normal((int(shape[0] / patch) + 2, int(shape[1] / patch) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def pen_stroke(distance: Array, width: float, rng: np.random.Generator) -> Array:
    """A pen about `width` wide, which swells, fades and catches the grain. `distance` is from its centre line."""
    shape = distance.shape
    radius = width / 2 * np.exp(rng.uniform(0.03, 0.25) * smooth_noise(shape, 9, rng))
    coverage = np.clip(radius + 0.7 - distance, 0, 1)
    flow = 1 - rng.uniform(0, 0.3) * np.abs(smooth_noise(shape, rng.uniform(4, 25), rng))
    grain = 1 + rng.choice([0.03, 0.08, 0.22]) * smooth_noise(shape, 1.4, rng)
    return coverage * np.clip(flow, 0.25, 1) * grain


def pencil_stroke(distance: Array, width: float, rng: np.random.Generator) -> Array:
    """A soft pencil, which has no sharp edge and marks only the peaks of the paper's grain."""
    shape = distance.shape
    radius = width / 2 * np.exp(0.2 * smooth_noise(shape, 12, rng))
    pressure = np.exp(rng.uniform(0.1, 0.4) * smooth_noise(shape, 14, rng))
    profile = np.exp(-(np.minimum(distance / (radius + 0.4), 4) ** 3))
    grain = np.clip(1 + rng.uniform(0.2, 0.6) * smooth_noise(shape, rng.uniform(1, 2), rng), 0, 2)
    return 0.7 * profile * pressure * grain


def dry_ink(shape: Shape, rng: np.random.Generator) -> Array:
    """A factor on the ink of a pen that nearly skips, as a ballpoint does on its upstrokes."""
    skips = np.clip(smooth_noise(shape, rng.uniform(4, 9), rng) - rng.uniform(0, 0.8), 0, 1)
    return 1 - rng.uniform(0.5, 0.85) * skips


def paper_rules(shape: Shape, baseline: float, pitch: float, rng: np.random.Generator) -> Array:
    """Rules `pitch` apart, most often under the writing. Some are dotted, heavy, a grid or a margin."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    is_grid = rng.random() < 0.3
    if is_grid:
        pitch /= rng.choice([1, 2])
    first = baseline + rng.normal(0, pitch * rng.choice([0.03, 0.08, 0.4]))
    tilt = rng.normal(0, 0.012)
    half_width = rng.uniform(0.7, 1.7) if rng.random() < 0.85 else rng.uniform(1.7, 2.4)
    from_rule = np.abs((y - first - tilt * x + pitch / 2) % pitch - pitch / 2)
    rules = np.clip(half_width - from_rule, 0, 1)
    if rng.random() < 0.25:
        dashes = 2 * np.sin(x * rng.uniform(0.5, 1.9)) + rng.uniform(0, 1.5)
        rules = rules * np.clip(dashes, 0, 1)
    if is_grid or rng.random() < 0.12:
        spacing = pitch if is_grid else 2.0 * shape[1]
        from_upright = np.abs((x + rng.normal(0, 0.04) * y - rng.uniform(0, spacing)) % spacing - spacing / 2)
        rules = np.maximum(rules, np.clip(half_width - from_upright, 0, 1))
    strength = rng.uniform(0.1, 0.6) if is_grid or rng.random() < 0.5 else rng.uniform(0.5, 2.2)
    return (rules * strength * (1 + 0.12 * smooth_noise(shape, 12, rng))).astype(np.float32)


def photograph(darkness: Array, rng: np.random.Generator, blur: float = 1.0) -> Array:
    """Stains, blur, few pixels, noise and JPEG. A `blur` under 1 suits writing that is small already."""
    shape = darkness.shape[0], darkness.shape[1]
    grey = np.exp(-rng.uniform(0.35, 2.2) * np.maximum(darkness, 0))
    contrast = 1 - float(grey.min())

    stains = contrast * rng.random() * smooth_noise(shape, rng.uniform(10, 50), rng)
    grey *= 0.95 - 0.04 * stains
    if rng.random() < 0.15:  # a patch of another paper, as where words were pasted together
        top, left = rng.integers(0, shape[0] // 2), rng.integers(0, shape[1])
        patch = np.s_[top : top + rng.integers(20, 70), left : left + rng.integers(30, 150)]
        grey[patch] *= 1 - 0.12 * contrast * rng.random()

    grey = cv2.GaussianBlur(grey, (0, 0), blur * rng.uniform(0.3, 1.1))
    scale = min(rng.uniform(0.45, 1.4) / blur, 1)
    sensor = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    sensor = sensor + rng.standard_normal(sensor.shape, np.float32) * (contrast * rng.uniform(0, 0.22) ** 2)

    pixels = np.clip(sensor * 255, 0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 98))])[1]
    decoded = cv2.resize(np.asarray(cv2.imdecode(jpeg, 0)), shape[::-1], interpolation=cv2.INTER_CUBIC)
    paper = max(float(np.percentile(decoded[::3, ::3], 70)), 1)
    return np.clip(1 - decoded.astype(np.float32) / paper, 0, 1)
