"""Branches and loops on whole tensors. Each body is traced once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.loops import load
from upraise._ir.scalars import Scalar, index, scalar
from upraise._ir.symbols import same
from upraise._ir.text import Value, braces, commas, emit_many, fresh, region, terminate
from upraise._trace.values import inner_scope, value_of, wrap

Step = Callable[..., Sequence[Any]]


def _run(step: Step, arguments: Sequence[Value] = ()) -> list[Value]:
    given = [wrap(value) for value in arguments]
    with inner_scope():
        results = step(*given)
        if not all(isinstance(each, Tensor) for each in results):
            raise Unsupported("a branch on data that gives no tensor", "Yield tensors only.")
        return [value_of(tensor) for tensor in results]


def _require_alike(what: str, ours: Sequence[Value], theirs: Sequence[Value]) -> None:
    for a, b in zip(ours, theirs, strict=True):
        if a.type != b.type or not all(map(same, a.shape, b.shape)):
            raise Unsupported(f"{what} that give {a.type} and {b.type}", "Give both one shape.")


def _condition(test: Any) -> Scalar:
    is_tensor = isinstance(test, Tensor)
    return scalar(load(value_of(test), [0] * test.dim()) if is_tensor else test, torch.bool)


def _renamed(values: Sequence[Value]) -> list[Value]:
    return [replace(value, name=fresh()) for value in values]


def _types(values: Sequence[Value]) -> str:
    return f"({commas(value.type for value in values)})"


def _starts(inner: Sequence[Value], initial: Sequence[Value]) -> str:
    return f"({commas(f'{a} = {b}' for a, b in zip(inner, initial, strict=True))})"


def _emit(text: str, like: Sequence[Value]) -> list[Tensor]:
    names = emit_many(text, len(like))
    return [wrap(replace(value, name=name)) for name, value in zip(names, like, strict=True)]


def branch(test: Any, then: Step, otherwise: Step) -> Sequence[Any]:
    if isinstance(test, bool | int):
        return then() if test else otherwise()
    condition, regions, results = _condition(test), [], []
    for side in (then, otherwise):
        with region() as lines:
            results.append(_run(side))
            terminate("scf.yield", results[-1])
        regions.append(braces(lines))
    _require_alike("branches", *results)
    return _emit(f"scf.if {condition} -> {_types(results[0])} {' else '.join(regions)}", results[0])


def repeat_while(test: Callable[..., Any], step: Step, start: Sequence[Tensor]) -> list[Tensor]:
    initial = [value_of(tensor) for tensor in start]
    tested, carried, types = _renamed(initial), _renamed(initial), _types(initial)
    with region() as before, inner_scope():
        terminate(f"scf.condition({_condition(test(*map(wrap, tested)))})", tested)
    with region() as after:
        after.append(f"^bb0({commas(f'{value}: {value.type}' for value in carried)}):")
        results = _run(step, carried)
        terminate("scf.yield", results)
    _require_alike("trips", initial, results)
    header = f"scf.while {_starts(tested, initial)} : {types} -> {types}"
    return _emit(f"{header} {braces(before)} do {braces(after)}", initial)


def scan(
    step: Step, start: Sequence[Tensor], sequences: Sequence[Tensor], backwards: bool = False
) -> list[Tensor]:
    """`step` takes the state and an item of each sequence, and gives the next state and more items.

    Returns the last state, and then the sequences of those items.
    """
    initial, sources = [value_of(x) for x in start], [value_of(x) for x in sequences]
    state, trip, length = _renamed(initial), Scalar(fresh(), None), sources[0].shape[0]
    with region() as lines:
        at: Any = index(length - 1) - trip if backwards else trip
        items = [
            tensors.reshape(tensors.extract_slice(x, 0, at, 1, 1), x.shape[1:]) for x in sources
        ]
        results = _run(step, [*state, *items])
        rows = [tensors.reshape(item, [1, *item.shape]) for item in results[len(state) :]]
        stacks = [Value(fresh(), [length, *row.shape[1:]], row.dtype) for row in rows]
        filled = [tensors.insert_slice(*pair, 0, at, 1) for pair in zip(rows, stacks, strict=True)]
        terminate("scf.yield", results[: len(state)] + filled)
    _require_alike("trips", initial, results[: len(state)])
    initial += [tensors.empty(stack.shape, stack.dtype) for stack in stacks]
    header = f"scf.for {trip} = {index(0)} to {index(length)} step {index(1)}"
    carried = f"iter_args{_starts(state + stacks, initial)} -> {_types(initial)}"
    return _emit(f"{header} {carried} {braces(lines)}", initial)
