"""Sorting, and what is read off a sorted line. NaNs sort last, and ties keep their order."""

from functools import partial
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import Variable, loop
from upraise._ir.scalars import Scalar, call, index, minimum, scalar, select
from upraise._ir.symbols import same
from upraise._ir.text import Size
from upraise._ops.build import at_least_1d, axis, cpu_op, generate, load, replaced, require_all
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers


def _pick(out: Any, op: str, operands: list[Tensor], dim: int, count: Size, down: bool) -> Any:
    """The elements at the `count` positions that `op` finds in each line, and those."""
    x, dim = at_least_1d(operands[0]), axis(operands[0], dim)
    how = {"axis": dim, "descending": down, "is_unsigned": not x.dtype.is_signed}
    at = cpu_op(op, [x, *operands[1:]], replaced(x.shape, dim, count), torch.int64, **how)
    return [reshaped(result, out[0].shape) for result in (x.gather(dim, at), at)]


@lowers("sort.default")
def _sort(out: Any, x: Tensor, dim: int, descending: bool) -> Any:
    return _pick(out, "sort", [x], dim, out[0].shape[dim] if x.dim() else 1, descending)


lowers("sort.stable")(lambda out, x, stable, dim, descending: _sort(out, x, dim, descending))
lowers("topk")(lambda out, x, k, dim, largest, is_sorted: _sort(out, x, dim, largest))


def _select(out: Any, x: Tensor, dim: int, rank: Any) -> Any:
    ranks = torch.zeros(replaced(at_least_1d(x).shape, axis(x, dim), 1), dtype=torch.int64) + rank
    return _pick(out, "select", [x, ranks], dim, 1, False)


lowers("kthvalue.default")(lambda out, x, k, dim, _: _select(out, x, dim, k - 1))


def _median(skips_nan: bool, out: Any, x: Tensor, dim: Any = None, keepdim: bool = False) -> Any:
    if dim is None:
        is_empty = same(x.numel(), 0)
        return torch.full((), torch.nan) if is_empty else _median(skips_nan, [out], x.ravel(), 0)[0]
    n = at_least_1d(x).shape[dim]
    numbers = (x == x).sum(dim, keepdim=True) if x.is_floating_point() else torch.full((), n)
    middle = (numbers - 1) >> 1
    return _select(out, x, dim, middle if skips_nan else middle.where(numbers == n, numbers))


lowers("median")(partial(_median, False))
lowers("nanmedian")(partial(_median, True))


@lowers("mode.default")
def _mode(out: Any, x: Tensor, dim: int, keepdim: bool) -> Any:
    if x.dtype.is_floating_point:
        require_all(x == x, "mode has met a NaN, which leaves eager's own answer to chance")
    values, order = at_least_1d(x).movedim(dim, -1).sort()
    places = torch.arange(values.shape[-1])
    starts = places.where(values != values.roll(1, -1), 0).cummax(-1).values
    last = (places - starts).argmax(-1, keepdim=True)
    return [reshaped(each.gather(-1, last), out[0].shape) for each in (values, order)]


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
        for _ in loop(64 - call("ctlz", scalar(n, torch.int64))):
            middle = (low.value + high.value) >> 1
            held = load(lines, [*at[: lines.dim() - 1], minimum(middle, n - 1)]).to(dtype)
            is_after = held > wanted if right or side == "right" else held >= wanted
            stays = is_after | (middle >= high.value)
            low.value = select(stays, low.value, middle + 1)
            high.value = select(stays, middle, high.value)
        return low.value

    return generate(out.shape, out.dtype, element, x)


@lowers("bucketize")
def _bucketize(out: Tensor, x: Any, boundaries: Tensor, narrow: bool, right: bool) -> Any:
    if boundaries.dim() != 1:
        raise Unsupported(f"boundaries of {boundaries.dim()} dimensions", "Eager takes only one.")
    return _search(out, boundaries, x, narrow, right, None, None)
