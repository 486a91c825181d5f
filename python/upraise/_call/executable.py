"""Runs a built program on its flat list of arguments."""

import itertools
import operator
from collections.abc import Iterator, Sequence
from typing import Any

from upraise._call.arrays import Arrays
from upraise._call.runtime import ELEMENTS, Library, Role
from upraise._call.signature import Constant, Interface, NumberSpec, Output, TensorSpec


class SharedMemoryError(ValueError):
    """The program cannot write to an argument, mostly because it overlaps another."""


def find_overlap(
    arrays: Arrays, values: Sequence[Any], written: Sequence[int], others: Sequence[int]
) -> tuple[int, int] | None:
    """A written array, and another in the same stretch of memory. Some may be absent, or None."""
    present = [i for i in others if i < len(values) and values[i] is not None]
    spans = sorted([(*arrays.span(values[i]), i) for i in present])
    for place, (_, stop, i) in enumerate(spans, 1):
        for start, end, j in itertools.islice(spans, place, None):
            if start >= stop:
                break
            if start < end and (i in written or j in written):
                return (i, j) if i in written else (j, i)
    return None


class Executable:
    def __init__(self, library: Library, interface: Interface) -> None:
        self._library, self._interface = library, interface
        self._used = interface.weights + interface.inputs
        self._updated = [interface.inputs.index(i) for i in interface.updates]
        # In version 1, a library gives the new values as outputs like any others.
        first_update = len(interface.results)
        self._can_overwrite = not interface.updates or library.updated_input(first_update) >= 0
        is_narrow = [element == ELEMENTS["bfloat16"] for element, _ in library.ports(Role.INPUT)]
        self._inputs = list(zip(interface.inputs, is_narrow, strict=True))
        self._is_plain = (
            not interface.updates
            and not interface.bases
            and all(isinstance(spec, TensorSpec) for spec in interface.outputs)
        )

    def run(self, arrays: Arrays, arguments: Sequence[Any], tally: int = 0) -> list[Any]:
        interface = self._interface
        inputs = [arrays.dense(arguments[i], is_narrow) for i, is_narrow in self._inputs]
        if self._is_plain:
            return self._library.run_on(arrays, inputs, [], tally)
        if interface.updates and find_overlap(arrays, arguments, interface.updates, self._used):
            raise SharedMemoryError(
                "the model writes to a tensor that shares memory with another input; "
                "pass a clone of one of them"
            )
        written = [arguments[i] for i in interface.updates]
        for obstacle in filter(None, map(arrays.write_obstacle, written)):
            raise SharedMemoryError(f"the model writes to an input {obstacle}")
        updated = [inputs[i] for i in self._updated]
        is_in_place = self._can_overwrite and all(map(operator.is_, updated, written))
        if not is_in_place:
            updated = list(map(arrays.copy, updated))
            if self._can_overwrite:
                for i, copy in zip(self._updated, updated, strict=True):
                    inputs[i] = copy
        results = iter(self._library.run_on(arrays, inputs, updated, tally))
        arrays.write(written, None if is_in_place else updated)
        bases = [*arguments, *itertools.islice(results, interface.bases)]
        return [_take(spec, results, bases) for spec in interface.outputs]


def _take(spec: Output, results: Iterator[Any], bases: list[Any]) -> Any:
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
