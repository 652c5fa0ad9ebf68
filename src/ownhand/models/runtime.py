"""Running a network with ONNX Runtime."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from onnxruntime import InferenceSession


def open_network(onnx: bytes) -> InferenceSession:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # these networks are small: more threads cost more CPU than they save
    options.enable_mem_pattern = False  # every input has another size
    options.log_severity_level = 3  # errors only
    return onnxruntime.InferenceSession(onnx, options, providers=["CPUExecutionProvider"])
