"""upraise.compile, and what it returns."""

import tempfile
from pathlib import Path
from typing import Any

import torch
from torch.utils import _pytree as pytree

from upraise._export import Constant, Signature, TensorSpec, export
from upraise._native import compile_library
from upraise._report import Report
from upraise._runtime import Library


def _check_input(spec: TensorSpec | Constant, value: object) -> None:
    if isinstance(spec, Constant):
        if type(value) is not type(spec.value) or value != spec.value:
            raise ValueError(f"{spec.name} was compiled as {spec.value!r}, but is {value!r}")
    elif not isinstance(value, torch.Tensor):
        raise TypeError(f"{spec.name} must be a tensor, but is {type(value).__name__}")
    elif value.dtype != spec.dtype:
        raise TypeError(f"{spec.name} must be {spec.dtype}, but is {value.dtype}")
    elif value.device.type != "cpu" or value.layout != torch.strided:
        raise TypeError(f"{spec.name} must be a dense tensor on the CPU")
    elif value.shape != spec.shape:
        raise ValueError(
            f"{spec.name} must have the shape {tuple(spec.shape)}, but has {tuple(value.shape)}"
        )


class CompiledModel:
    """Call it as the module is called. Its results carry no gradients."""

    def __init__(self, library: Library, signature: Signature, report: Report) -> None:
        self._library = library
        self._signature = signature
        self.report = report

    def __call__(self, *args: Any) -> Any:
        signature = self._signature
        try:
            values = signature.input_tree.flatten_up_to((args, {}))
        except ValueError as error:
            raise TypeError(f"the arguments do not nest as the example's did: {error}") from None
        for spec, value in zip(signature.inputs, values, strict=True):
            _check_input(spec, value)
        results = [
            spec.value
            if isinstance(spec, Constant)
            else torch.empty(spec.shape, dtype=spec.dtype, device="cpu")
            for spec in signature.outputs
        ]
        self._library.run(
            [value for value in values if isinstance(value, torch.Tensor)],
            [result for result in results if isinstance(result, torch.Tensor)],
        )
        return pytree.tree_unflatten(results, signature.output_tree)


def compile(
    module: torch.nn.Module, example_inputs: torch.Tensor | tuple[Any, ...] | list[Any]
) -> CompiledModel:
    """Compiles `module` for inputs of the shapes and dtypes of `example_inputs`.

    The weights and buffers are copied, so later changes to them have no effect.
    Raises `CompileError` if the module cannot be compiled.
    """
    if not isinstance(module, torch.nn.Module):
        raise TypeError(f"module must be a torch.nn.Module, but is {type(module).__name__}")
    if isinstance(example_inputs, torch.Tensor):
        example_inputs = (example_inputs,)
    if not isinstance(example_inputs, tuple | list):
        raise TypeError(
            f"example_inputs must be a tuple of arguments, but is {type(example_inputs).__name__}"
        )
    exported = export(module, tuple(example_inputs))
    with tempfile.TemporaryDirectory(prefix="upraise-") as directory:
        path = Path(directory) / "model.so"
        report = compile_library(exported.mlir, path)
        return CompiledModel(Library(path, exported.weights), exported.signature, report)
