"""Ops on runs of rows, whose ends are data."""

import math
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.scalars import Scalar, check, maximum, minimum, select
from upraise._ir.text import Size
from upraise._ops.build import axis, checked, fold, generate, load, opmath, replaced
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import value_of, wrap

_SUM, _MEAN, _MAX = range(3)
_STEPS = {"max": (maximum, -math.inf), "min": (minimum, math.inf), "prod": (operator.mul, 1)}


def _ranges(offsets: Tensor, size: Size, after: int, why: str, fills: bool = False) -> list[Tensor]:
    """The begins and ends of the runs between offsets, with so many unit dimensions after them."""

    def checked_end(at: list[Scalar], begin: Scalar, end: Scalar) -> Scalar:
        may_stop = (at[len(lines)] < count - 1) | end.eq(size) if fills else True
        check((begin >= 0) & (begin <= end) & (end <= size) & may_stop, why)
        return end

    *lines, count = *offsets.shape[:-1], offsets.shape[-1] - 1
    shape, value = [*lines, count, *[1] * after], value_of(offsets.long())
    parts = (tensors.extract_slice(value, len(lines), i, count, 1) for i in (0, 1))
    begins, ends = (reshaped(wrap(part), shape) for part in parts)
    return [begins, generate(shape, torch.int64, checked_end, begins, ends)]


def _fold(start: Tensor, ranges: Any, x: Tensor, loops: Any, step: Callable[..., Any]) -> Tensor:
    """`step` gets the result so far, and each element of `x` that has its last loop in range."""
    rank = start.dim()

    def gated(begin: Scalar, end: Scalar, element: Scalar, old: Scalar) -> Scalar:
        term = tensors.loop_index(rank).to(torch.int64)
        return select((begin <= term) & (term < end), step(old, element), old)

    inputs = [tensors.broadcast_access(value_of(each), start.shape) for each in ranges]
    operands = [*inputs, (value_of(x), loops)], [(value_of(start), range(rank))]
    return wrap(tensors.generic(rank + 1, *operands, gated)[0])


@rewrites("segment_reduce.default")
def _segments(x: Tensor, how: str, lengths: Any, indices: Any, offsets: Any, *rest: Any) -> Any:
    dim, is_unchecked, initial = axis(x, rest[0]), *rest[1:]
    if lengths is None and offsets is None:
        raise Unsupported("segments that are given by indices")
    if lengths is not None:
        offsets = torch.constant_pad_nd(lengths.cumsum(-1), [1, 0])
    fills = lengths is not None and not is_unchecked
    why = f"the size must {'equal' if fills else 'cover'} the sum of the lengths, none negative"
    ranges = _ranges(offsets, x.shape[dim], x.dim() - dim - 1, why, fills)
    step, neutral = _STEPS.get(how, (operator.add, 0))
    shape = replaced(x.shape, dim, offsets.shape[-1] - 1)
    start = x.new_full(shape, neutral if initial is None else initial)
    result = _fold(start, ranges, x, replaced(range(x.dim()), dim, x.dim()), step)
    sizes = ranges[1] - ranges[0]
    return result / (sizes if initial is None else sizes.clamp(min=1)) if how == "mean" else result


@lowers("_embedding_bag _embedding_bag_forward_only")
def _embedding_bag(out: Any, table: Tensor, positions: Tensor, starts: Tensor, *rest: Any) -> Any:
    _, mode, _, weights, _, padding = rest
    count, dtype = positions.numel(), opmath(table.dtype)
    message = "the offsets must rise from 0"

    def offset(at: list[Scalar]) -> Scalar:
        given = load(starts, minimum(at[0], starts.numel() - 1)).to(torch.int64)
        check((at[0] > 0) | given.eq(0), message)
        return select(at[0] < starts.numel(), given, count)

    ranges = _ranges(generate([out[0].shape[0] + 1], torch.int64, offset), count, 1, message)
    firsts, sizes = ranges[0], ranges[1] - ranges[0]

    def earliest(least: Scalar, i: Scalar) -> Scalar:
        return minimum(least, select(i.eq(padding), count, tensors.loop_index(2)))

    if padding >= 0:
        sizes = _fold(sizes, ranges, positions, [2], lambda n, i: n - i.eq(padding))
        firsts = _fold(ranges[1], ranges, positions, [2], earliest)

    def step(old: Scalar, i: Scalar) -> Scalar:
        bag, column, term = map(tensors.loop_index, range(3))
        new = load(table, [checked(i, table.shape[0]), column]).to(dtype)
        if mode == _MAX:
            # Each bag starts with its first row, so a NaN counts only there.
            new = select(term.eq(load(firsts, [bag, 0])) | (new > old), new, old)
        else:
            new = old + (new if weights is None else new * load(weights, [term]).to(dtype))
        return new if padding < 0 else select(i.eq(padding), old, new)

    result = _fold(torch.zeros(out[0].shape, dtype=dtype), ranges, positions, [2], step)
    return [result / sizes.clamp(min=1) if mode == _MEAN else result]


@lowers("_grouped_mm transformers::grouped_mm_fallback")
def _grouped(out: Tensor, a: Tensor, b: Tensor, ends: Any, bias: Any = None, *_: Any) -> Any:
    """What lies beyond the last group is zero. The back end reads each matrix where it lies."""
    if bias is not None:
        raise Unsupported("a bias", "Eager takes none.")
    if ends is None:
        return torch.bmm(a, b)
    if a.dim() == 3:
        return _grouped(out, b.t(), a.transpose(1, 2), ends).t()
    groups, size = ends.shape[0], a.shape[b.dim() == 2]

    def count_ended(end: Scalar, count: Scalar) -> Scalar:
        row, group = map(tensors.loop_index, range(2))
        begin = select(group > 0, load(ends, maximum(group - 1, 0)), 0)
        check((begin <= end) & (end <= size), "the offsets must rise, and not exceed the size")
        return count + (end <= row)

    (group,) = fold(ends.expand(size, groups), [1], [(0, torch.int64)], count_ended)
    if b.dim() == 2:
        inside = group == torch.arange(groups).unsqueeze(1)
        return torch.bmm(a.where(inside.unsqueeze(1), 0), b.where(inside.unsqueeze(2), 0))
    products = torch.bmm(a.unsqueeze(1), b[group.clamp(max=groups - 1)]).squeeze(1)
    return products.where(group.unsqueeze(1) < groups, 0)
