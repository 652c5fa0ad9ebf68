"""Pen ink as a camera would see it on real paper. Images here are darkness: 0 is paper and 1 is full ink."""

import cv2
import numpy as np

from ownhand.ink import Array

Shape = tuple[int, ...]


def clouds(shape: Shape, size: float, rng: np.random.Generator) -> Array:
    """Smooth noise of about unit strength, in patches of `size` pixels."""
    coarse = rng.standard_normal((int(shape[0] / size) + 2, int(shape[1] / size) + 2), np.float32)
    return cv2.resize(coarse, shape[::-1], interpolation=cv2.INTER_CUBIC)


def inked(distance: Array, width: float, rng: np.random.Generator) -> Array:
    """A pen about `width` pixels wide, which swells, fades and catches the grain as it goes."""
    shape = distance.shape[0], distance.shape[1]
    radius = width / 2 * np.exp(rng.uniform(0.03, 0.25) * clouds(shape, 9, rng))
    flow = 1 - rng.uniform(0, 0.3) * np.abs(clouds(shape, rng.uniform(4, 25), rng))
    grain = 1 + rng.choice([0.03, 0.08, 0.22]) * clouds(shape, 1.4, rng)
    return np.clip(radius + 0.7 - distance, 0, 1) * np.clip(flow, 0.25, 1) * grain


def ruled(shape: Shape, baseline: float, pitch: float, rng: np.random.Generator) -> Array:
    """Rules `pitch` apart, most often under the writing; sometimes dotted, a grid or a margin."""
    y, x = np.ogrid[: shape[0], : shape[1]]
    grid = rng.random() < 0.3
    pitch = pitch / rng.choice([1, 2]) if grid else pitch
    first = baseline + rng.normal(0, pitch * rng.choice([0.03, 0.08, 0.4]))
    tilt, half = rng.normal(0, 0.012), rng.uniform(0.7, 1.7)
    across = np.abs((y - first - tilt * x + pitch / 2) % pitch - pitch / 2)
    rules = np.clip(half - across, 0, 1)
    if rng.random() < 0.25:
        rules = rules * np.clip(2 * np.sin(x * rng.uniform(0.5, 1.9)) + rng.uniform(0, 1.5), 0, 1)
    if grid or rng.random() < 0.12:
        apart = pitch if grid else 2.0 * shape[1]
        down = np.abs((x + rng.normal(0, 0.04) * y - rng.uniform(0, apart)) % apart - apart / 2)
        rules = np.maximum(rules, np.clip(half - down, 0, 1))
    strength = rng.uniform(0.1, 0.6) if grid or rng.random() < 0.5 else rng.uniform(0.5, 2.2)
    return (rules * strength * (1 + 0.12 * clouds(shape, 12, rng))).astype(np.float32)


def photographed(darkness: Array, rng: np.random.Generator, softness: float = 1.0) -> Array:
    """Stains, blur, few pixels, noise and JPEG. `softness` scales the blur, for writing that is small already."""
    shape = darkness.shape[0], darkness.shape[1]
    grey = np.exp(-rng.uniform(0.35, 2.2) * np.maximum(darkness, 0))
    contrast = 1 - float(grey.min())
    grey *= 0.95 - 0.04 * contrast * rng.random() * clouds(shape, rng.uniform(10, 50), rng)
    if rng.random() < 0.15:  # a patch of another paper
        top, left = rng.integers(0, shape[0] // 2), rng.integers(0, shape[1])
        grey[top : top + rng.integers(20, 70), left : left + rng.integers(30, 150)] *= (
            1 - 0.12 * contrast * rng.random()
        )
    grey = cv2.GaussianBlur(grey, (0, 0), softness * rng.uniform(0.3, 1.1))
    scale = min(rng.uniform(0.45, 1.4) / softness, 1)
    small = cv2.resize(grey, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    small = small + rng.standard_normal(small.shape, np.float32) * (contrast * rng.uniform(0, 0.22) ** 2)
    pixels = np.clip(small * 255, 0, 255).astype(np.uint8)
    jpeg = cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 98))])[1]
    seen = cv2.resize(np.asarray(cv2.imdecode(jpeg, 0)), shape[::-1], interpolation=cv2.INTER_CUBIC)
    return np.clip(1 - seen.astype(np.float32) / max(float(np.percentile(seen[::3, ::3], 70)), 1), 0, 1)
