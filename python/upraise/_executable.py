"""Runs a built program on its flat list of arguments."""

from array import array
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._build import Built
from upraise._layout import repeats_elements
from upraise._runtime import Library
from upraise._signature import Constant, NumberSpec, Output, TensorSpec, find_overlap


class SharedMemoryError(ValueError):
    """The program writes to an argument that overlaps another."""


class Executable:
    def __init__(self, built: Built, arguments: Sequence[Any]) -> None:
        """Packs the weights among `arguments`, and keeps none of them."""
        interface = self._interface = built.interface
        self._used = interface.weights + interface.inputs
        weights = [arguments[i] for i in interface.weights]
        self._library = Library(built.library, weights, interface.results, built.callbacks)
        self._is_plain = (
            not interface.updates
            and not interface.bases
            and all(isinstance(spec, TensorSpec) for spec in interface.outputs)
        )

    def __call__(
        self, arguments: Sequence[Any], seconds: "array[float] | None" = None
    ) -> list[Any]:
        interface = self._interface
        inputs = [arguments[i] for i in interface.inputs]
        if self._is_plain:
            return self._library.run(inputs, seconds)
        if interface.updates and find_overlap(arguments, interface.updates, self._used):
            raise SharedMemoryError(
                "the model writes to a tensor that shares memory with another input; "
                "pass a clone of one of them"
            )
        written = [arguments[i] for i in interface.updates]
        if any(not x.is_contiguous() and repeats_elements(x) for x in written):
            raise SharedMemoryError(
                "the model writes to an input whose elements share memory; pass a clone of it"
            )
        results = iter(self._library.run(inputs, seconds))
        bases = [*arguments, *(next(results) for _ in range(interface.bases))]
        outputs = [_take(spec, results, bases) for spec in interface.outputs]
        if written:
            # In one call, so that Ctrl-C cannot come between two writes.
            with torch.inference_mode():
                torch._foreach_copy_(written, list(results))
        return outputs


def _take(spec: Output, results: Iterator[Tensor], bases: list[Tensor]) -> Any:
    if isinstance(spec, Constant):
        return spec.value
    if isinstance(spec, TensorSpec):
        return next(results)
    if isinstance(spec, NumberSpec):
        return next(results).item()
    base = bases[spec.base]
    if spec.geometry is None:
        return base
    offset, *rest = (_take(number, results, bases) for number in spec.geometry)
    rank = len(rest) // 2
    return base.as_strided(rest[:rank], rest[rank:], base.storage_offset() + offset)
