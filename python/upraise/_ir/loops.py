"""Python `for` loops that emit scf.for, for what no linalg op can say.

    total = Variable(scalar(0, dtype))
    for i in loop(n):
        total.value += load(x, [i])

The Python body runs once. It must not `break` or `return`.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from upraise._ir.scalars import Scalar, index, scalar
from upraise._ir.text import Value, body, braces, commas, emit, emit_many, fresh, terminate


def _subscripts(at: Any) -> str:
    return commas(index(i) for i in (at if isinstance(at, tuple | list) else [at]))


def load(tensor: Value, at: Any) -> Scalar:
    return Scalar(emit(f"tensor.extract {tensor}[{_subscripts(at)}] : {tensor.type}"), tensor.dtype)


class Variable:
    """A scalar or tensor that loops may change. It lives until its own loop or op ends."""

    def __init__(self, value: Any) -> None:
        self.value = value
        body().variables.append(self)

    def __getitem__(self, at: Any) -> Scalar:
        return load(self.value, at)

    def __setitem__(self, at: Any, element: Any) -> None:
        old = self.value
        stored = scalar(element, old.dtype)
        name = emit(f"tensor.insert {stored} into {old}[{_subscripts(at)}] : {old.type}")
        self.value = replace(old, name=name)


def loop(*bounds: Any) -> Iterator[Scalar]:
    """Takes the arguments of `range`, but no step."""
    start, stop, step = map(index, (0, *bounds, 1)[-3:])
    current = body()
    carried, first = list(current.variables), len(current.lines)
    initial = [variable.value for variable in carried]
    inner = [replace(value, name=fresh()) for value in initial]
    for variable, value in zip(carried, inner, strict=True):
        variable.value = value
    counter = Scalar(fresh(), None)
    yield counter
    terminate("scf.yield", [variable.value for variable in carried])
    lines, current.lines[first:] = current.lines[first:], []
    current.variables[:] = carried
    header = f"scf.for {counter} = {start} to {stop} step {step}"
    if carried:
        pairs = commas(f"{a} = {b}" for a, b in zip(inner, initial, strict=True))
        header += f" iter_args({pairs}) -> ({commas(value.type for value in initial)})"
    names = emit_many(f"{header} {braces(lines)}", len(carried))
    for variable, name in zip(carried, names, strict=True):
        variable.value = replace(variable.value, name=name)


def grid(ranges: Sequence[Any]) -> Iterator[list[Scalar]]:
    """Nested loops, each over a size or over a tuple of arguments for `loop`."""
    if not ranges:
        yield []
        return
    for i in loop(*ranges[0]) if isinstance(ranges[0], tuple) else loop(ranges[0]):
        for rest in grid(ranges[1:]):
            yield [i, *rest]


def when(test: Scalar) -> Iterator[Scalar]:
    """A loop that runs once if `test` holds."""
    return loop(test.to(None))
