"""The files that ONNX Runtime and OpenVINO read."""

import logging
import multiprocessing
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from models.zoo import Inputs, Transformer


def _in_child(what: str, function: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
    """These tools keep a copy of the weights, which would count as the engine's memory."""
    child = multiprocessing.get_context("fork").Process(target=function, args=args, kwargs=kwargs)
    child.start()
    child.join()
    if child.exitcode:
        raise RuntimeError(f"{what} failed")


def exported(module: torch.nn.Module, inputs: Inputs, directory: Path) -> Path:
    path = directory / "f32.onnx"
    _in_child("the export to ONNX", torch.onnx.export, module, inputs, path, verbose=False)
    return path


class _Calibration:
    def __init__(self, names: list[str], samples: list[Inputs]) -> None:
        self._feeds = (dict(zip(names, (x.numpy() for x in s), strict=True)) for s in samples)

    def get_next(self) -> Any:
        return next(self._feeds, None)


def _quantize(
    source: Path, static: Path, dynamic: Path, samples: list[Inputs], only_linears: bool
) -> None:
    import onnx
    from onnxruntime.quantization import QuantType, quantize_dynamic, quantize_static

    logging.disable(logging.WARNING)
    model = onnx.load(source)
    # The quantizer transposes the weights of a Gemm, and then trips over their old shapes.
    del model.graph.value_info[:]
    onnx.save(model, source)
    weights = {each.name for each in model.graph.initializer}
    linears = [
        node.name
        for node in model.graph.node
        if node.op_type in ("MatMul", "Gemm") and node.input[1] in weights
    ]
    quantize_static(
        source,
        static,
        _Calibration([each.name for each in model.graph.input], samples),
        per_channel=True,
        activation_type=QuantType.QUInt8,
        weight_type=QuantType.QInt8,
        nodes_to_quantize=linears if only_linears else None,
    )
    quantize_dynamic(source, dynamic, weight_type=QuantType.QInt8)


def quantized(module: torch.nn.Module, samples: list[Inputs], directory: Path) -> list[Path]:
    """By each of ONNX Runtime's two quantizers."""
    source = exported(module, samples[0], directory)
    paths = [directory / "static.onnx", directory / "dynamic.onnx"]
    _in_child("quantizing", _quantize, source, *paths, samples, isinstance(module, Transformer))
    return paths
