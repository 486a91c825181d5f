"""Runs a built program on its flat list of arguments."""

from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._build import Built
from upraise._layout import repeats_elements
from upraise._runtime import Library, dense
from upraise._signature import Constant, NumberSpec, Output, TensorSpec, find_overlap
from upraise._torch import copy_each


class SharedMemoryError(ValueError):
    """The program writes to an argument that overlaps another."""


class Executable:
    def __init__(
        self, built: Built, arguments: Sequence[Any], donors: Sequence["Executable"] = ()
    ) -> None:
        """Packs the weights among `arguments`, unless one of `donors` has, and keeps none."""
        interface = self._interface = built.interface
        self._used = interface.weights + interface.inputs
        self._updated = [interface.inputs.index(i) for i in interface.updates]
        self._library = Library(built.library, interface.results, built.callbacks)
        weights = [arguments[i] for i in interface.weights]
        self._library.prepare(weights, [each._library for each in donors])
        self._is_plain = (
            not interface.updates
            and not interface.bases
            and all(isinstance(spec, TensorSpec) for spec in interface.outputs)
        )

    def __call__(self, arguments: Sequence[Any], tally: int = 0) -> list[Any]:
        interface = self._interface
        inputs = [dense(arguments[i]) for i in interface.inputs]
        if self._is_plain:
            return self._library.run_on(inputs, [], tally)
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
        is_in_place = all(inputs[i] is x for i, x in zip(self._updated, written, strict=True))
        if not is_in_place:
            for i in self._updated:
                inputs[i] = inputs[i].detach().clone()
        updated = [inputs[i] for i in self._updated]
        results = iter(self._library.run_on(inputs, updated, tally))
        if is_in_place:
            torch.autograd.graph.increment_version(written)
        else:
            # In one call, so that Ctrl-C cannot come between two writes.
            with torch.inference_mode():
                copy_each(written, updated)
        bases = [*arguments, *(next(results) for _ in range(interface.bases))]
        return [_take(spec, results, bases) for spec in interface.outputs]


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
