"""The ways to run a model: ours, and each peer in its fastest f32 form on the CPU."""

import multiprocessing
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from models.zoo import Inputs

Run = Callable[[], Any]
Load = Callable[[int], Run]
"""Loads what was compiled, to run on that many threads."""


def _on_torch_threads(module: Callable[..., Any], inputs: Inputs, threads: int) -> Run:
    def run() -> Any:
        torch.set_num_threads(threads)
        return module(*inputs)

    return run


def _upraise(module: torch.nn.Module, inputs: Inputs, _directory: Path) -> Load:
    import upraise

    compiled = upraise.compile(module, inputs)
    return lambda threads: _on_torch_threads(compiled, inputs, threads)


def _eager(module: torch.nn.Module, inputs: Inputs, _directory: Path) -> Load:
    return lambda threads: _on_torch_threads(module, inputs, threads)


def _inductor(module: torch.nn.Module, inputs: Inputs, _directory: Path) -> Load:
    from torch._inductor import config

    # As an option of torch.compile it comes too late: Dynamo has made the weights inputs.
    config.freezing = True

    def load(threads: int) -> Run:
        # It compiles in the first call, for the number of threads at that time.
        compiled = torch.compile(module)
        return _on_torch_threads(compiled, inputs, threads)

    return load


def _to_onnx(module: torch.nn.Module, inputs: Inputs, directory: Path) -> str:
    path = directory / "model.onnx"
    # The exporter keeps a copy of the weights, which would count as the engine's memory.
    exporter = multiprocessing.get_context("fork").Process(
        target=torch.onnx.export, args=(module, inputs, path), kwargs={"verbose": False}
    )
    exporter.start()
    exporter.join()
    if exporter.exitcode:
        raise RuntimeError("the export to ONNX failed")
    return str(path)


def _onnx_runtime(module: torch.nn.Module, inputs: Inputs, directory: Path) -> Load:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    path = _to_onnx(module, inputs, directory)

    def load(threads: int) -> Run:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        feeds = {i.name: x.numpy() for i, x in zip(session.get_inputs(), inputs, strict=True)}
        return lambda: session.run(None, feeds)[0]

    return load


def _openvino(module: torch.nn.Module, inputs: Inputs, directory: Path) -> Load:
    # Without this module OpenVINO reports no usage.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    path = _to_onnx(module, inputs, directory)

    def load(threads: int) -> Run:
        options = {
            "INFERENCE_NUM_THREADS": threads,
            "INFERENCE_PRECISION_HINT": "f32",
            "PERFORMANCE_HINT": "LATENCY",
        }
        request = openvino.Core().compile_model(path, "CPU", options).create_infer_request()
        arrays = [x.numpy() for x in inputs]
        return lambda: request.infer(arrays, share_inputs=True, share_outputs=True)[0]

    return load


OURS = "upraise"
ENGINES: dict[str, Callable[[torch.nn.Module, Inputs, Path], Load]] = {
    OURS: _upraise,
    "eager": _eager,
    "inductor": _inductor,
    "onnxruntime": _onnx_runtime,
    "openvino": _openvino,
}
