"""The shipped weights, and the one way to load a network."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

FOLDER = Path(__file__).parent
_FROM_RAPIDOCR = {"detector": "PP-OCRv6_det_small.onnx", "published recogniser": "PP-OCRv6_rec_small.onnx"}


def path_of(name: str) -> Path:
    """The ONNX file of one of our networks, or of one that comes inside the rapidocr package."""
    if name in _FROM_RAPIDOCR:
        package = find_spec("rapidocr")  # found, not imported: its own pipeline is slow to load and is not used
        assert package and package.origin
        return Path(package.origin).parent / "models" / _FROM_RAPIDOCR[name]
    return FOLDER / f"{name}.onnx"


@cache
def session(name: str) -> InferenceSession:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # these networks are small: more threads cost more CPU than they save
    options.enable_mem_pattern = False  # every input has another size
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path_of(name), options, providers=["CPUExecutionProvider"])
