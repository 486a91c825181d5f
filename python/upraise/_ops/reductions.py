"""Reductions."""

import math
import operator
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from upraise._ir.scalars import Scalar, maximum, minimum, select
from upraise._ir.symbols import same
from upraise._ir.tensors import loop_index
from upraise._ops.build import axes, axis, extreme, fold, opmath, real_only, reinterpreted, widest
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers

Combine = Callable[[Scalar, Scalar], Scalar]


def _reduce(out: Tensor, x: Tensor, dims: Any, start: Any, combine: Combine) -> Tensor:
    if out.is_complex() and combine is operator.add and x.dim():
        pairs = reinterpreted(x.to(out.dtype))
        return reshaped(torch.complex(*(part.sum(dims) for part in pairs.unbind(-1))), out.shape)

    def step(v: Scalar, so_far: Scalar) -> Scalar:
        return combine(v.to(out.dtype).to(so_far.dtype), so_far)

    return reshaped(fold(x, axes(x, dims), [(start, opmath(out.dtype))], step)[0], out.shape)


def _register(
    all_of: str, along: str, start: Callable[[torch.dtype], Any], combine: Combine
) -> None:
    lowers(all_of)(lambda out, x, *_: _reduce(out, x, None, start(out.dtype), combine))
    lowers(along)(lambda out, x, dims, *_: _reduce(out, x, dims, start(out.dtype), combine))


_register("sum.default", "sum.dim_IntList", lambda _: 0, operator.add)
_register("prod.default", "prod.dim_int", lambda _: 1, operator.mul)
_register("max.default", "amax", lambda dtype: extreme(dtype, False), maximum)
_register("min.default", "amin", lambda dtype: extreme(dtype, True), minimum)


def _logical(out: Tensor, x: Tensor, dims: Any, start: bool) -> Tensor:
    # Here, no dimensions means none.
    along = [] if dims in ([], ()) else axes(x, dims)
    combine = operator.and_ if start else operator.or_
    (result,) = fold(x, along, [(start, torch.bool)], lambda v, r: combine(v.to(torch.bool), r))
    return reshaped(result, out.shape)


lowers("all.default all.dim all.dims")(lambda out, x, dims=None, *_: _logical(out, x, dims, True))
lowers("any.default any.dim any.dims")(lambda out, x, dims=None, *_: _logical(out, x, dims, False))


@lowers("hash_tensor")
def _hash(out: Tensor, x: Tensor, dims: Any, keepdim: bool, mode: int) -> Any:
    def step(v: Scalar, so_far: Scalar) -> Scalar:
        bits = v.to(torch.float64).bitcast(out.dtype) if v.is_float else v.to(torch.int64)
        return so_far ^ bits

    real_only(x)
    return reshaped(fold(x, axes(x, dims), [(0, out.dtype)], step)[0], out.shape)


def _count(x: Tensor, dims: Any) -> Any:
    return math.prod(x.shape[dim] for dim in axes(x, dims))


@lowers("mean.dim")
def _mean(out: Tensor, x: Tensor, dims: Any, keepdim: bool, dtype: Any) -> Any:
    return x.to(opmath(out.dtype)).sum(axes(x, dims), keepdim) / _count(x, dims)


lowers("mean.default")(lambda out, x, dtype: _mean(out, x, None, False, dtype))


def _moments(x: Tensor, dims: Any, correction: Any, keepdim: bool) -> tuple[Tensor, Tensor]:
    """In a wider dtype. Equal elements have a variance of exactly 0, whatever their size."""
    dims, first = axes(x, dims), None
    if x.dtype == torch.float32:
        # In f64 a sum of equal elements is exact, and no square overflows.
        x = x.double()
    elif not same(x.numel(), 0):
        x = x.to(widest(x.dtype) if x.dtype.is_complex else opmath(x.dtype))
        first = x[tuple(slice(1 if dim in dims else None) for dim in range(x.dim()))]
        x = x - first
    mean = x.mean(dims, keepdim=True)
    centred = (x - mean).abs() if x.dtype.is_complex else x - mean
    freedom = torch.sym_max(_count(x, dims) - (1 if correction is None else correction), 0)
    variance = (centred * centred).sum(dims, keepdim) / freedom
    return variance, reshaped(mean if first is None else mean + first, variance.shape)


lowers("var.correction")(lambda out, *arguments: _moments(*arguments)[0])
lowers("std.correction")(lambda out, *arguments: _moments(*arguments)[0].sqrt())
lowers("var_mean.correction")(lambda out, *arguments: _moments(*arguments))


@lowers("std_mean.correction")
def _std_mean(out: Any, *arguments: Any) -> Any:
    variance, mean = _moments(*arguments)
    return variance.sqrt(), mean


def _first_extreme(out: Tensor, x: Tensor, dim: int | None, largest: bool) -> Tensor:
    """Its position. A NaN is both the largest and the least."""
    x = reshaped(x, [x.numel()]) if dim is None or not x.dim() else x
    dim = axis(x, dim or 0)

    def step(v: Scalar, best: Scalar, where: Scalar) -> tuple[Scalar, Scalar]:
        wins = v > best if largest else v < best
        wins = wins | (v.isnan() & best.eq(best)) if v.is_float else wins
        return select(wins, v, best), select(wins, loop_index(dim).to(torch.int64), where)

    starts = [(extreme(x.dtype, not largest), x.dtype), (0, torch.int64)]
    return reshaped(fold(x, [dim], starts, step)[1], out.shape)


def _with_position(out: Any, x: Tensor, dim: int, keepdim: bool, largest: bool) -> Any:
    # The plain reduction is the faster, and most callers drop the position.
    value = (torch.amax if largest else torch.amin)(x, dim, keepdim)
    return value, _first_extreme(out[1], x, dim, largest)


lowers("argmax")(lambda out, x, dim, _: _first_extreme(out, x, dim, True))
lowers("argmin")(lambda out, x, dim, _: _first_extreme(out, x, dim, False))
lowers("max.dim")(lambda out, x, dim, keepdim: _with_position(out, x, dim, keepdim, True))
lowers("min.dim")(lambda out, x, dim, keepdim: _with_position(out, x, dim, keepdim, False))
