"""Sorting, and what is read off a sorted line. NaNs sort last, and ties keep their order."""

from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import Variable, grid, loop
from upraise._ir.scalars import Scalar, call, index, minimum, scalar, select
from upraise._ir.symbols import same
from upraise._ir.text import Size
from upraise._ops.build import at_least_1d, axis, generate, load, require_all, zeros
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers
from upraise._trace.values import wrap


def _before(a: Scalar, b: Scalar) -> Scalar:
    return (a < b) | (a.eq(a) & b.isnan()) if a.is_float else a < b


def _bit_length(n: Size) -> Any:
    return n.bit_length() if isinstance(n, int) else 64 - call("ctlz", scalar(n, torch.int64))


def _order(x: Tensor, descending: bool) -> Tensor:
    """A merge sort of the positions along the last dimension."""
    n = x.shape[-1]
    passes = index(_bit_length(n - 1))
    result, runs = zeros(x.shape, torch.int64), zeros([2, n], torch.int64)
    for line in grid(x.shape[:-1]):
        for i in loop(n):
            runs[0, i] = i
        for done in loop(passes):
            width, source = index(1) << done, done % 2
            for start in loop(0, n, width * 2):
                middle, end = minimum(start + width, n), minimum(start + width * 2, n)
                left, right = Variable(start), Variable(middle)
                for k in loop(start, end):
                    i, j = (runs[source, minimum(side.value, end - 1)] for side in (left, right))
                    a, b = load(x, [*line, i]), load(x, [*line, j])
                    overtakes = _before(a, b) if descending else _before(b, a)
                    from_right = (left.value >= middle) | ((right.value < end) & overtakes)
                    runs[1 - source, k] = select(from_right, j, i)
                    left.value += ~from_right
                    right.value += from_right
        for i in loop(n):
            result[[*line, i]] = runs[passes % 2, i]
    return wrap(result.value)


def _sorted_lines(x: Tensor, dim: int, descending: bool = False) -> tuple[Tensor, Tensor]:
    """With `dim` moved to the end."""
    lines = at_least_1d(x).movedim(dim, -1)
    order = _order(lines, descending)
    return lines.gather(-1, order), order


def _moved_back(out: Any, x: Tensor, dim: int, results: Any) -> list[Tensor]:
    return [reshaped(result.movedim(-1, axis(x, dim)), out[0].shape) for result in results]


@lowers("sort.default")
def _sort(out: Any, x: Tensor, dim: int, descending: bool) -> Any:
    return _moved_back(out, x, dim, _sorted_lines(x, dim, descending))


@lowers("sort.stable")
def _stable_sort(out: Any, x: Tensor, stable: Any, dim: int, descending: bool) -> Any:
    return _sort(out, x, dim, descending)


@lowers("topk")
def _topk(out: Any, x: Tensor, k: Size, dim: int, largest: bool, is_sorted: bool) -> Any:
    return _moved_back(out, x, dim, [each[..., :k] for each in _sorted_lines(x, dim, largest)])


@lowers("kthvalue.default")
def _kth(out: Any, x: Tensor, k: Size, dim: int, keepdim: bool) -> Any:
    return _moved_back(out, x, dim, [each[..., k - 1 : k] for each in _sorted_lines(x, dim)])


def _median(out: Any, x: Tensor, dim: int, skips_nan: bool) -> Any:
    results = _sorted_lines(x, dim)
    numbers = (results[0] == results[0]).sum(-1, keepdim=True)
    middle = ((numbers - 1) >> 1).clamp(min=0)
    if not skips_nan:
        middle = torch.where(numbers < results[0].shape[-1], numbers, middle)
    return _moved_back(out, x, dim, [each.gather(-1, middle) for each in results])


def _median_of_all(out: Tensor, x: Tensor, skips_nan: bool) -> Any:
    if same(x.numel(), 0):
        return torch.full((), torch.nan)
    return _median([out], x.reshape(-1), 0, skips_nan)[0]


lowers("median.dim")(lambda out, x, dim, _: _median(out, x, dim, False))
lowers("nanmedian.dim")(lambda out, x, dim, _: _median(out, x, dim, True))
lowers("median.default")(lambda out, x: _median_of_all(out, x, False))
lowers("nanmedian.default")(lambda out, x: _median_of_all(out, x, True))


@lowers("mode.default")
def _mode(out: Any, x: Tensor, dim: int, keepdim: bool) -> Any:
    if x.dtype.is_floating_point:
        require_all(x == x, "mode has met a NaN, which leaves eager's own answer to chance")
    values, order = _sorted_lines(x, dim)
    equals_before = torch.arange(values.shape[-1]) - torch.searchsorted(values, values)
    last = equals_before.argmax(-1, keepdim=True)
    return _moved_back(out, x, dim, [values.gather(-1, last), order.gather(-1, last)])


@lowers("searchsorted")
def _search(out: Tensor, lines: Tensor, x: Any, _: bool, right: bool, side: Any, order: Any) -> Any:
    n = lines.shape[-1]
    if same(n, 0):
        return torch.zeros(out.shape)
    lines = lines if order is None else lines.gather(-1, order)
    dtype = torch.result_type(lines, x)
    x = x if isinstance(x, Tensor) else torch.full((), x, dtype=dtype)

    def element(at: list[Scalar], wanted: Scalar) -> Scalar:
        low, high, wanted = Variable(index(0)), Variable(index(n)), wanted.to(dtype)
        for _ in loop(_bit_length(n)):
            middle = (low.value + high.value) >> 1
            held = load(lines, [*at[: lines.dim() - 1], minimum(middle, n - 1)]).to(dtype)
            stays = (held > wanted if right or side == "right" else held >= wanted) | (
                middle >= high.value
            )
            low.value = select(stays, low.value, middle + 1)
            high.value = select(stays, middle, high.value)
        return low.value

    return generate(out.shape, out.dtype, element, x)


@lowers("bucketize")
def _bucketize(out: Tensor, x: Any, boundaries: Tensor, narrow: bool, right: bool) -> Any:
    if boundaries.dim() != 1:
        raise Unsupported(f"boundaries of {boundaries.dim()} dimensions", "Eager takes only one.")
    return _search(out, boundaries, x, narrow, right, None, None)
