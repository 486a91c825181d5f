"""Pools of every kind and rank, as reductions over a window for each output."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._ir.loops import Variable, grid
from upraise._ir.scalars import Scalar, index, maximum, minimum, scalar, select
from upraise._ir.symbols import require_positive
from upraise._ir.text import is_static
from upraise._ops.build import aten, extreme, generate, load, opmath
from upraise._ops.delegated import delegate
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers
from upraise._trace.values import untraced

_TOO_SMALL = "the image is smaller than the window"

Window = Callable[[list[Scalar], int], tuple[Any, Any, Any]]
"""From an output's subscripts and a dimension, counted from the end, to start, stop and step."""


def _each(values: Any, rank: int) -> list[int]:
    return (([values] if isinstance(values, int) else list(values)) * rank)[:rank]


def _largest(out: Any, x: Tensor, rank: int, window: Window) -> Any:
    def element(at: list[Scalar]) -> tuple[Scalar, Scalar]:
        def flat(position: Sequence[Scalar]) -> Scalar:
            result = index(0)
            for i, size in zip(position, x.shape[-rank:], strict=True):
                result = result * size + i
            return result

        ranges = [window(at, dim) for dim in range(-rank, 0)]
        best = Variable(scalar(extreme(x.dtype, False), x.dtype))
        where = Variable(flat([start for start, _, _ in ranges]))
        for position in grid(ranges):
            v = load(x, [*at[:-rank], *position])
            wins = (v > best.value) | v.isnan()
            best.value, where.value = (
                select(wins, v, best.value),
                select(wins, flat(position), where.value),
            )
        return best.value, where.value

    return generate(out[0].shape, (x.dtype, torch.int64), element)


def _average(out: Tensor, x: Tensor, rank: int, window: Window, divisor: Any = None) -> Any:
    """`divisor` gets an output's subscripts. By default it is the size of the window."""

    def element(at: list[Scalar]) -> Scalar:
        ranges = [window(at, dim) for dim in range(-rank, 0)]
        total, count = Variable(scalar(0, opmath(x.dtype))), index(1)
        for position in grid(ranges):
            total.value += load(x, [*at[:-rank], *position])
        for start, stop, _ in ranges:
            count *= stop - start
        return total.value / maximum(count, 1) if divisor is None else total.value / divisor(at)

    return generate(out.shape, out.dtype, element)


def _sliding(x: Tensor, kernel: Any, strides: Any, padding: Any, dilation: Any) -> Window:
    def window(at: list[Scalar], dim: int) -> tuple[Any, Any, Any]:
        start, step = at[dim] * strides[dim] - padding[dim], dilation[dim]
        stop = minimum(start + ((kernel[dim] - 1) * step + 1), x.shape[dim])
        return start + (maximum(-start, 0) + (step - 1)) / step * step, stop, step

    return window


def _adaptive(out: Tensor, x: Tensor) -> Window:
    def window(at: list[Scalar], dim: int) -> tuple[Any, Any, Any]:
        size, parts = x.shape[dim], out.shape[dim]
        return at[dim] * size / parts, ((at[dim] + 1) * size + (parts - 1)) / parts, 1

    return window


def _is_plain(x: Tensor, rank: int) -> bool:
    """Whether the pool can become a named linalg op, which has a fast kernel."""
    return rank == 2 and x.dim() == 4 and x.dtype.is_floating_point and is_static(x.shape[1:])


def _delegated(op: Any, out: Tensor, x: Tensor, *geometry: Any) -> Tensor:
    x = x.to(opmath(x.dtype))
    with untraced():
        wide = out.to(x.dtype)
    return delegate(op, wide, x, *geometry)


def _max_pool(out: Any, x: Tensor, rank: int, kernel: Any, strides: Any, *rest: Any) -> Any:
    kernel, strides, padding, dilation = (
        _each(v, rank) for v in (kernel, strides or kernel, *rest[:2])
    )
    require_positive(out[0].shape[-rank:], _TOO_SMALL)
    values, positions = _largest(out, x, rank, _sliding(x, kernel, strides, padding, dilation))
    if _is_plain(x, rank):
        # With ceil_mode the last windows reach further than the padding.
        extra = [
            (out[0].shape[i] - 1) * strides[i]
            + (kernel[i] - 1) * dilation[i]
            + 1
            - x.shape[i]
            - 2 * padding[i]
            for i in (-1, -2)
        ]
        if max(extra) > 0:
            amounts = [a for i, more in enumerate(extra) for a in (padding[~i], padding[~i] + more)]
            x, padding = aten.constant_pad_nd(x, amounts, -torch.inf), [0, 0]
        values = _delegated(aten.max_pool2d.default, out[0], x, kernel, strides, padding, dilation)
    return values, positions


def _average_pool(out: Tensor, x: Tensor, rank: int, kernel: Any, strides: Any, *rest: Any) -> Any:
    padding, ceil_mode, counts_padding, override = rest
    kernel, strides, padding = (_each(v, rank) for v in (kernel, strides or kernel, padding))
    require_positive(out.shape[-rank:], _TOO_SMALL)
    if (
        _is_plain(x, rank)
        and not ceil_mode
        and not override
        and (counts_padding or not any(padding))
    ):
        x = aten.constant_pad_nd(x, [padding[1], padding[1], padding[0], padding[0]])
        return _delegated(aten.avg_pool2d.default, out, x, kernel, strides, [0, 0])

    def padded_size(at: list[Scalar]) -> Any:
        count = index(1)
        for dim in range(-rank, 0):
            count *= minimum(
                kernel[dim], index(x.shape[dim] + 2 * padding[dim]) - at[dim] * strides[dim]
            )
        return override or count

    window = _sliding(x, kernel, strides, padding, [1] * rank)
    return _average(out, x, rank, window, padded_size if override or counts_padding else None)


def _adaptive_average(out: Tensor, x: Tensor, rank: int) -> Any:
    pairs = list(zip(x.shape[-rank:], out.shape[-rank:], strict=True))
    if _is_plain(x, rank) and all(size % parts == 0 for size, parts in pairs):
        return aten.avg_pool2d(x, [size // parts for size, parts in pairs])
    return _average(out, x, rank, _adaptive(out, x))


def _fractional(out: Any, x: Tensor, rank: int, kernel: Any, _: Any, samples: Tensor) -> Any:
    kernel = _each(kernel, rank)

    def window(at: list[Scalar], dim: int) -> tuple[Any, Any, Any]:
        room, parts = x.shape[dim] - kernel[dim], out[0].shape[dim]
        batch = at[0] if x.dim() == rank + 2 else 0
        # In two dimensions the sample for the width comes first.
        sample = load(samples, [batch, at[-rank - 1], ~dim if rank == 2 else dim + rank])
        pace = scalar(room, sample.dtype) / max(parts - 1, 1)
        start = ((sample + at[dim]) * pace).to(None) - (sample * pace).to(None)
        start = select(at[dim].eq(parts - 1), room, minimum(maximum(start, 0), room))
        return start, start + kernel[dim], 1

    return _largest(out, x, rank, window)


def _unpool(out: Tensor, x: Tensor, positions: Tensor, rank: int) -> Any:
    """PyTorch's decomposition lets a position that is out of range reach the next channel."""
    planes = x.new_zeros(out.shape).flatten(-rank)
    return reshaped(planes.scatter(-1, positions.flatten(-rank), x.flatten(-rank)), out.shape)


def _register(rank: int) -> None:
    lowers(f"max_pool{rank}d_with_indices")(lambda out, x, *rest: _max_pool(out, x, rank, *rest))
    lowers(f"avg_pool{rank}d")(lambda out, x, *rest: _average_pool(out, x, rank, *rest))
    lowers(f"_adaptive_avg_pool{rank}d")(lambda out, x, _: _adaptive_average(out, x, rank))
    lowers(f"adaptive_max_pool{rank}d")(
        lambda out, x, _: _largest(out, x, rank, _adaptive(out[0], x))
    )
    lowers(f"fractional_max_pool{rank}d")(lambda out, x, *rest: _fractional(out, x, rank, *rest))
    lowers(f"max_unpool{rank}d")(lambda out, x, positions, *_: _unpool(out, x, positions, rank))


_register(2)
_register(3)
