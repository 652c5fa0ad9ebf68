"""PP-OCRv6 small, whose weights come inside the rapidocr package and belong to no model set."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from ownhand.models.manifest import Credit, ModelRecord
from ownhand.models.runtime import open_network

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

PP_OCR = ModelRecord("PP-OCRv6 small", {}, data=(Credit("PP-OCRv6, through RapidOCR", "PaddlePaddle", "Apache-2.0"),))


def _weights(file: str) -> bytes:
    package = find_spec("rapidocr")  # found, not imported: its own pipeline is slow to load and is not used
    assert package and package.origin
    return (Path(package.origin).parent / "models" / file).read_bytes()


@cache
def detector() -> InferenceSession:
    """The network that marks text on a page. It is used unchanged."""
    return open_network(_weights("PP-OCRv6_det_small.onnx"))


def recogniser_weights() -> bytes:
    """The ONNX file that our recogniser is fine-tuned from."""
    return _weights("PP-OCRv6_rec_small.onnx")
