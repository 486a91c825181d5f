"""Ops of the linalg and tensor dialects."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from upraise._ir.scalars import Scalar, index, scalar
from upraise._ir.symbols import same, stretches
from upraise._ir.text import (
    Size,
    Value,
    braces,
    commas,
    emit,
    emit_many,
    emit_tensor,
    fresh,
    is_static,
    plain,
    region,
    tensor_type,
    terminate,
)


@dataclass(frozen=True)
class Slide:
    """The subscript `row * stride + tap * dilation`, of the loops `row` and `tap`."""

    row: int
    stride: int
    tap: int
    dilation: int


Access = tuple[Value, Sequence[int | Slide | None]]
"""A tensor, and the loop that runs along each of its dimensions. None reads element 0."""


def _subscript(at: int | Slide | None) -> str:
    if isinstance(at, Slide):
        return f"d{at.row} * {at.stride} + d{at.tap} * {at.dilation}"
    return "0" if at is None else f"d{at}"


def _mixed(sizes: Sequence[Any]) -> str:
    return f"[{commas(plain(size) if is_static([size]) else index(size) for size in sizes)}]"


def empty(shape: Sequence[Size], dtype: torch.dtype) -> Value:
    sizes = commas(index(size) for size in shape if not is_static([size]))
    return emit_tensor(f"tensor.empty({sizes}) :", shape, dtype)


def filled(shape: Sequence[Size], dtype: torch.dtype, number: Any) -> Value:
    element, out = scalar(number, dtype), empty(shape, dtype)
    operands = f"ins({element} : {element.type}) outs({out} : {out.type})"
    return emit_tensor(f"linalg.fill {operands} ->", shape, dtype)


def literal(shape: Sequence[Size], dtype: torch.dtype, data: bytes) -> Value:
    return emit_tensor(f'arith.constant dense<"0x{data.hex()}"> :', shape, dtype)


def loop_index(loop: int) -> Scalar:
    return Scalar(emit(f"linalg.index {loop} : index"), None)


def generic(
    loops: int, inputs: Sequence[Access], outputs: Sequence[Access], compute: Callable[..., Any]
) -> list[Value]:
    """`compute` gets an element of each input and output. Loops that outputs lack reduce."""
    dims = commas(f"d{i}" for i in range(loops))
    maps = commas(
        f"affine_map<({dims}) -> ({commas(map(_subscript, access))})>"
        for _, access in (*inputs, *outputs)
    )
    kinds = commas('"parallel"' if i in outputs[0][1] else '"reduction"' for i in range(loops))
    ins, outs = [value for value, _ in inputs], [value for value, _ in outputs]
    elements = [Scalar(fresh(), value.dtype) for value in (*ins, *outs)]
    with region() as lines:
        lines.append(f"^bb0({commas(f'{element}: {element.type}' for element in elements)}):")
        results = compute(*elements)
        results = results if isinstance(results, tuple | list) else [results]
        terminate("linalg.yield", [scalar(r, o.dtype) for r, o in zip(results, outs, strict=True)])
    text = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"
    for word, values in (("ins", ins), ("outs", outs)):
        if values:
            text += f" {word}({commas(values)} : {commas(value.type for value in values)})"
    names = emit_many(f"{text} {braces(lines)} -> ({commas(o.type for o in outs)})", len(outs))
    return [Value(name, out.shape, out.dtype) for name, out in zip(names, outs, strict=True)]


def broadcast_access(value: Value, shape: Sequence[Size], first_loop: int = 0) -> Access:
    skipped = len(shape) - len(value.shape)
    return value, [
        None if stretches(size, shape[i]) else first_loop + i
        for i, size in enumerate(value.shape, skipped)
    ]


def transpose(value: Value, order: Sequence[int]) -> Value:
    if list(order) == sorted(order):
        return value
    out = empty([value.shape[i] for i in order], value.dtype)
    operands = f"ins({value} : {value.type}) outs({out} : {out.type})"
    name = emit(f"linalg.transpose {operands} permutation = {list(order)}")
    return Value(name, out.shape, out.dtype)


def _groups(a: Sequence[Size], b: Sequence[Size]) -> tuple[list[list[int]], list[list[int]]]:
    """Cuts two shapes wherever both have had the same number of elements."""
    cuts = [(0, 0)]
    for i in range(1, len(a)):
        if any(not same(size, 1) for size in a[i:]) and not same(a[i - 1], 1):
            count = math.prod(a[:i])
            ends = (j for j in range(cuts[-1][1] + 1, len(b)) if same(math.prod(b[:j]), count))
            if (end := next(ends, None)) is not None:
                cuts.append((i, end))
    spans = list(zip(cuts, [*cuts[1:], (len(a), len(b))], strict=True))
    left, right = ([list(range(lo[k], hi[k])) for lo, hi in spans] for k in (0, 1))
    return left, right


def reshape(value: Value, shape: Sequence[Size]) -> Value:
    source, dtype = value.shape, value.dtype
    merged, split = _groups(source, shape) if len(source) and len(shape) else ([], [])
    if len(merged) < len(source):
        middle = [math.prod(source[i] for i in group) for group in merged]
        text = f"tensor.collapse_shape {value} {merged} : {value.type} into"
        value = emit_tensor(text, middle, dtype)
    middle = [math.prod(shape[i] for i in group) for group in split]
    if tensor_type(middle, dtype) != value.type:
        value = emit_tensor(f"tensor.cast {value} : {value.type} to", middle, dtype)
    if len(split) == len(shape):
        return Value(value.name, middle, dtype)
    text = f"tensor.expand_shape {value} {split} output_shape {_mixed(shape)} : {value.type} into"
    return emit_tensor(text, shape, dtype)


def _window(shape: Sequence[Size], dim: int, start: Size, step: Size) -> str:
    starts = [start if i == dim else 0 for i in range(len(shape))]
    steps = [step if i == dim else 1 for i in range(len(shape))]
    return f"{_mixed(starts)} {_mixed(shape)} {_mixed(steps)}"


def extract_slice(value: Value, dim: int, start: Size, count: Size, step: Size) -> Value:
    shape = [count if i == dim else size for i, size in enumerate(value.shape)]
    text = f"tensor.extract_slice {value}{_window(shape, dim, start, step)} : {value.type} to"
    is_empty = same(math.prod(shape), 0)
    return empty(shape, value.dtype) if is_empty else emit_tensor(text, shape, value.dtype)


def insert_slice(part: Value, whole: Value, dim: int, start: Size, step: Size) -> Value:
    if same(math.prod(part.shape), 0):
        return whole
    text = f"tensor.insert_slice {part} into {whole}{_window(part.shape, dim, start, step)}"
    return emit_tensor(f"{text} : {part.type} into", whole.shape, whole.dtype)


def _function_of(values: Sequence[Value]) -> str:
    return f": ({commas(value.type for value in values)}) ->"


def scatter_rows(rows: Value, positions: Value, whole: Value) -> Value:
    """All three are matrices. Of equal positions, the back end takes the last."""
    text = f"tensor.scatter {rows} into {whole}[{positions}] scatter_dims([0]) unique"
    return emit_tensor(f"{text} {_function_of([rows, whole, positions])}", whole.shape, whole.dtype)


def concat(parts: Sequence[Value], dim: int, shape: Sequence[Size]) -> Value:
    text = f"tensor.concat dim({dim}) {commas(parts)} {_function_of(parts)}"
    return emit_tensor(text, shape, parts[0].dtype)


def pad(value: Value, low: Sequence[Size], high: Sequence[Size], number: Any) -> Value:
    """No amount may be negative."""
    if all(same(amount, 0) for amount in (*low, *high)):
        return value
    shape = [a + size + b for a, size, b in zip(low, value.shape, high, strict=True)]
    element = scalar(number, value.dtype)
    with region() as lines:
        lines.append(f"^bb0({commas(f'{fresh()}: index' for _ in shape)}):")
        terminate("tensor.yield", [element])
    text = f"tensor.pad {value} low{_mixed(low)} high{_mixed(high)} {braces(lines)}"
    return emit_tensor(f"{text} : {value.type} to", shape, value.dtype)


def custom(
    name: str, operands: Sequence[Value], shape: Sequence[Size], numbers: dict[str, Sequence[Size]]
) -> Value:
    """One of the compiler's extensions of TOSA."""
    lists = (f"{key} = array<i64: {commas(map(int, each))}>" for key, each in numbers.items())
    names = f'domain_name = "upraise", operator_name = "{name}", implementation_attrs = ""'
    text = f"tosa.custom {commas(operands)} {{{names}, {commas(lists)}}} {_function_of(operands)}"
    return emit_tensor(text, shape, operands[0].dtype)
