"""The ways to run a model: ours, and each peer in its fastest form of a precision on the CPU."""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch

from models import onnx_files
from models.precisions import calibration
from models.zoo import Inputs, Model

Run = Callable[[Inputs], Any]
Load = Callable[[int], Run]
"""Loads what was compiled, to run on that many threads."""

_TRIALS = 8


@dataclass(frozen=True)
class Job:
    model: Model
    precision: str
    module: torch.nn.Module
    """Narrowed already, unless the engine reads ONNX."""
    inputs: Inputs
    directory: Path


def _on_torch_threads(module: Callable[..., Any], threads: int) -> Run:
    def run(inputs: Inputs) -> Any:
        torch.set_num_threads(threads)
        return module(*inputs)

    return run


def _upraise(job: Job) -> Load:
    import upraise

    compiled = upraise.compile(job.module, job.inputs)
    return lambda threads: _on_torch_threads(compiled, threads)


def _eager(job: Job) -> Load:
    return lambda threads: _on_torch_threads(job.module, threads)


def _inductor(job: Job) -> Load:
    from torch._inductor import config

    # As an option of torch.compile it comes too late: Dynamo has made the weights inputs.
    config.freezing = True
    # It compiles in the first call, for the number of threads at that time.
    return lambda threads: _on_torch_threads(torch.compile(job.module), threads)


def _fastest(runs: dict[Path, Run], inputs: Inputs) -> Run:
    best = dict.fromkeys(runs, float("inf"))
    for _ in range(_TRIALS):
        for path, run in runs.items():
            # The other's idle threads still spin, and have the caches.
            time.sleep(0.05)
            run(inputs)
            start = time.perf_counter()
            run(inputs)
            best[path] = min(best[path], time.perf_counter() - start)
    times = ", ".join(f"{path.stem} {seconds * 1e3:.1f} ms" for path, seconds in best.items())
    print(f"  taking the faster of {times}", file=sys.stderr, flush=True)
    return runs[min(best, key=best.__getitem__)]


def _from_onnx(job: Job, load: Callable[[Path, int], Run]) -> Load:
    if job.precision != "int8":
        path = onnx_files.exported(job.module, job.inputs, job.directory)
        return lambda threads: load(path, threads)
    paths = onnx_files.quantized(job.module, calibration(job.model), job.directory)
    inputs = job.inputs
    return lambda threads: _fastest({path: load(path, threads) for path in paths}, inputs)


def _onnx_runtime(job: Job) -> Load:
    import onnxruntime

    onnxruntime.disable_telemetry_events()

    def load(path: Path, threads: int) -> Run:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        names = [each.name for each in session.get_inputs()]
        return lambda inputs: session.run(
            None, {name: x.numpy() for name, x in zip(names, inputs, strict=True)}
        )[0]

    return _from_onnx(job, load)


def _openvino(job: Job) -> Load:
    # Without this module OpenVINO reports no usage.
    sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]
    import openvino

    # Around the int8 ops it computes in what it thinks fastest.
    hint = {} if job.precision == "int8" else {"INFERENCE_PRECISION_HINT": job.precision}

    def load(path: Path, threads: int) -> Run:
        options = {"INFERENCE_NUM_THREADS": threads, "PERFORMANCE_HINT": "LATENCY", **hint}
        request = openvino.Core().compile_model(path, "CPU", options).create_infer_request()
        return lambda inputs: request.infer(
            [x.numpy() for x in inputs], share_inputs=True, share_outputs=True
        )[0]

    return _from_onnx(job, load)


@dataclass(frozen=True)
class Engine:
    compile: Callable[[Job], Load]
    reads_onnx: bool = False
    """Then it starts from the f32 model, in any precision."""
    lacks: str = ""
    """A precision that it does not have."""
    may_fail: str = ""
    """A precision in which it takes only some models."""


OURS = "upraise"
ENGINES = {
    OURS: Engine(_upraise),
    "eager": Engine(_eager),
    "inductor": Engine(_inductor, may_fail="int8"),
    "onnxruntime": Engine(_onnx_runtime, reads_onnx=True, lacks="bf16"),
    "openvino": Engine(_openvino, reads_onnx=True),
}
