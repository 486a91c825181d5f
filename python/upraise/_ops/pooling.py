"""Pools of every kind and rank, as reductions over a window for each output."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._ir import tensors
from upraise._ir.scalars import Scalar, index, maximum, minimum, scalar, select
from upraise._ir.symbols import require_positive, same
from upraise._ir.text import Size, is_static
from upraise._ops.build import apply, extreme, generate, load, opmath, replaced
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers
from upraise._trace.values import value_of, wrap

Span = Callable[[list[Scalar], int], tuple[Scalar, Scalar]]
"""From an output's subscripts and a dimension, counted from the end, to where its window starts
and stops in the image."""


def _each(values: Any, rank: int) -> list[int]:
    return (([values] if isinstance(values, int) else list(values)) * rank)[:rank]


def _over_taps(
    start: tensors.Value, lengths: Sequence[Size], inputs: list[tensors.Access], step: Any
) -> Tensor:
    """`step` gets the subscripts, the taps, an element of each input and the result so far."""
    rank, loops = len(start.shape), range(len(start.shape) + len(lengths))

    def compute(*elements: Scalar) -> Any:
        at = [tensors.loop_index(i) for i in loops]
        return step(at[:rank], at[rank:], *elements[:-2], elements[-1])

    window = tensors.empty(lengths, start.dtype), loops[rank:]
    return wrap(tensors.generic(len(loops), [*inputs, window], [(start, loops[:rank])], compute)[0])


class _Sliding:
    """Windows of one size at even steps. They have a kernel of their own."""

    def __init__(self, out: Tensor, rank: int, kernel: Any, strides: Any, *rest: Any) -> None:
        self.shape = out.shape
        self.lengths, self.strides, self.padding, self.dilation = (
            _each(each, rank) for each in (kernel, strides or kernel, *rest[:2])
        )
        self.ceil_mode = rest[2]
        require_positive(out.shape[-rank:], "the image is smaller than the window")

    def start(self, at: list[Scalar], dim: int) -> Scalar:
        return at[dim] * self.strides[dim] - self.padding[dim]

    def position(self, at: list[Scalar], dim: int, tap: Scalar) -> Scalar:
        """For a tap in the padding before the image, that of the first one within it."""
        start, step = self.start(at, dim), self.dilation[dim]
        return start + maximum(tap, (maximum(-start, 0) + (step - 1)) / step) * step

    def access(self, x: Tensor, fill: Any) -> tensors.Access:
        rank, planes = x.dim(), x.dim() - len(self.lengths)
        # With ceil_mode the last windows may reach further than the padding.
        high = [
            p + (s - 1) * self.ceil_mode for p, s in zip(self.padding, self.strides, strict=True)
        ]
        image = tensors.pad(value_of(x), [0] * planes + self.padding, [0] * planes + high, fill)
        rows, taps = range(planes, rank), range(rank, rank + len(high))
        return image, [*range(planes), *map(tensors.Slide, rows, self.strides, taps, self.dilation)]

    def reduce(self, x: Tensor, start: Any, combine: Callable[..., Scalar]) -> Tensor:
        results, image = tensors.filled(self.shape, x.dtype, start), self.access(x, start)
        return _over_taps(results, self.lengths, [image], lambda _, __, v, r: combine(r, v))

    def search(self, x: Tensor, best: Tensor, start: tensors.Value, step: Any) -> Tensor:
        inputs = [self.access(x, extreme(x.dtype, False)), (value_of(best), range(x.dim()))]
        return _over_taps(start, self.lengths, inputs, lambda _, *rest: step(*rest))


class _Uneven:
    """Windows that lie anywhere. None is longer than `lengths`."""

    def __init__(self, out: Tensor, lengths: Sequence[Size], span: Span) -> None:
        self.shape, self.lengths, self.span = out.shape, lengths, span

    def position(self, at: list[Scalar], dim: int, tap: Scalar) -> Scalar:
        """For a tap beyond the window, that of the last one within it."""
        start, stop = self.span(at, dim)
        return minimum(start + tap, stop - 1)

    def _along(self, x: Tensor, dim: int, start: Any, combine: Callable[..., Scalar]) -> Tensor:
        def step(at: list[Scalar], taps: list[Scalar], so_far: Scalar) -> Scalar:
            first, stop = self.span(at, dim)
            v = load(x, replaced(at, x.dim() + dim, self.position(at, dim, taps[0])))
            return combine(so_far, select(first + taps[0] < stop, v, start))

        results = tensors.filled(replaced(x.shape, x.dim() + dim, self.shape[dim]), x.dtype, start)
        return _over_taps(results, [self.lengths[dim]], [], step)

    def reduce(self, x: Tensor, start: Any, combine: Callable[..., Scalar]) -> Tensor:
        # Only the pass along the width has to gather, so it runs when the image is small.
        for dim in range(-len(self.lengths), 0):
            x = x if same(x.shape[dim], self.shape[dim]) else self._along(x, dim, start, combine)
        return x

    def search(self, x: Tensor, best: Tensor, start: tensors.Value, step: Any) -> Tensor:
        def read(at: list[Scalar], taps: list[Scalar], *rest: Scalar) -> Any:
            place = [self.position(at, dim, taps[dim]) for dim in range(-len(taps), 0)]
            return step(taps, load(x, [*at[: -len(taps)], *place]), *rest)

        return _over_taps(start, self.lengths, [(value_of(best), range(x.dim()))], read)


def _flat(subscripts: Sequence[Scalar], sizes: Sequence[Size]) -> Scalar:
    flat = index(0)
    for i, size in zip(subscripts, sizes, strict=True):
        flat = flat * size + i
    return flat


def _largest(x: Tensor, windows: _Sliding | _Uneven) -> tuple[Tensor, Tensor]:
    """The maxima, and where each is: at the last NaN of its window, or else at its first tap."""
    x, lengths = x.to(opmath(x.dtype)), windows.lengths
    values, never = windows.reduce(x, extreme(x.dtype, False), maximum), extreme(torch.int32, True)

    def earliest(taps: list[Scalar], v: Scalar, best: Scalar, so_far: Scalar) -> Scalar:
        tap = _flat(taps, lengths).to(torch.int32)
        return minimum(so_far, select(v.isnan(), ~tap, select(v.eq(best), tap, never)))

    def position(at: list[Scalar], found: Scalar) -> Scalar:
        tap, place = maximum(found, ~found), list[Scalar]()
        for dim in range(-1, -1 - len(lengths), -1):
            place.insert(0, windows.position(at, dim, (tap % lengths[dim]).to(None)))
            tap /= lengths[dim]
        return _flat(place, x.shape[-len(lengths) :])

    taps = windows.search(x, values, tensors.filled(values.shape, torch.int32, never), earliest)
    return values, generate(values.shape, torch.int64, position, taps)


def _average(x: Tensor, windows: _Sliding | _Uneven, count: Any) -> Tensor:
    """`count` is the divisor, or gives its factor for an output's subscripts and a dimension."""
    sums = windows.reduce(x.to(opmath(x.dtype)), 0, operator.add)
    dims = range(-len(windows.lengths), 0)
    if callable(count):
        sizes, along = sums.shape[dims.start :], count
        count = generate(sizes, sums.dtype, lambda at: math.prod(along(at, dim) for dim in dims))
    return apply(sums, operator.truediv, sums, count)


def _average_pool(out: Tensor, x: Tensor, rank: int, kernel: Any, strides: Any, *rest: Any) -> Any:
    padding, ceil_mode, counts_padding, override = rest
    windows = _Sliding(out, rank, kernel, strides, padding, 1, ceil_mode)

    def count(at: list[Scalar], dim: int) -> Scalar:
        start, margin = windows.start(at, dim), windows.padding[dim] * counts_padding
        stop = minimum(start + windows.lengths[dim], x.shape[dim] + margin)
        return maximum(stop - maximum(start, -margin), 1)

    is_even = not ceil_mode and (counts_padding or not any(windows.padding))
    return _average(x, windows, override or (math.prod(windows.lengths) if is_even else count))


def _adaptive(out: Tensor, x: Tensor, rank: int) -> _Sliding | _Uneven:
    def span(at: list[Scalar], dim: int) -> tuple[Scalar, Scalar]:
        size, parts = x.shape[dim], out.shape[dim]
        return at[dim] * size / parts, ((at[dim] + 1) * size + (parts - 1)) / parts

    pairs = list(zip(x.shape[-rank:], out.shape[-rank:], strict=True))
    if all(is_static(pair) and pair[0] % pair[1] == 0 for pair in pairs):
        return _Sliding(out, rank, [int(size // parts) for size, parts in pairs], None, 0, 1, False)
    return _Uneven(out, [(size + 2 * parts - 2) // parts for size, parts in pairs], span)


def _adaptive_average(out: Tensor, x: Tensor, rank: int) -> Any:
    windows = _adaptive(out, x, rank)
    if isinstance(windows, _Sliding):
        return _average(x, windows, math.prod(windows.lengths))
    return _average(x, windows, lambda at, dim: -operator.sub(*windows.span(at, dim)))


def _fractional(out: Any, x: Tensor, rank: int, kernel: Any, _: Any, samples: Tensor) -> Any:
    kernel = _each(kernel, rank)

    def span(at: list[Scalar], dim: int) -> tuple[Scalar, Scalar]:
        room, parts = x.shape[dim] - kernel[dim], out[0].shape[dim]
        batch = at[0] if x.dim() == rank + 2 else 0
        # In two dimensions the sample for the width comes first.
        sample = load(samples, [batch, at[-rank - 1], ~dim if rank == 2 else dim + rank])
        pace = scalar(room, sample.dtype) / max(parts - 1, 1)
        start = ((sample + at[dim]) * pace).to(None) - (sample * pace).to(None)
        start = select(at[dim].eq(parts - 1), room, minimum(maximum(start, 0), room))
        return start, start + kernel[dim]

    return _largest(x, _Uneven(out[0], kernel, span))


def _unpool(out: Tensor, x: Tensor, positions: Tensor, rank: int) -> Any:
    """PyTorch's decomposition lets a position that is out of range reach the next channel."""
    planes = x.new_zeros(out.shape).flatten(-rank)
    return reshaped(planes.scatter(-1, positions.flatten(-rank), x.flatten(-rank)), out.shape)


def _register(rank: int) -> None:
    lowers(f"max_pool{rank}d_with_indices")(
        lambda out, x, *rest: _largest(x, _Sliding(out[0], rank, *rest))
    )
    lowers(f"avg_pool{rank}d")(lambda out, x, *rest: _average_pool(out, x, rank, *rest))
    lowers(f"_adaptive_avg_pool{rank}d")(lambda out, x, _: _adaptive_average(out, x, rank))
    lowers(f"adaptive_max_pool{rank}d")(lambda out, x, _: _largest(x, _adaptive(out[0], x, rank)))
    lowers(f"fractional_max_pool{rank}d")(lambda out, x, *rest: _fractional(out, x, rank, *rest))
    lowers(f"max_unpool{rank}d")(lambda out, x, positions, *_: _unpool(out, x, positions, rank))


_register(2)
_register(3)
