"""Tensors from numbers, numbers from tensors, and checks."""

from typing import Any

import torch
from torch import Tensor

from upraise._ir import tensors
from upraise._ir.scalars import Scalar, check, scalar, select
from upraise._ir.text import body
from upraise._ops.build import aten, generate, load, widest
from upraise._torch import check_number, formula_of
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import untraced, wrap


def _filled(out: Tensor, number: Any, *_: Any) -> Tensor:
    return wrap(tensors.filled(list(out.shape), out.dtype, number))


_EMPTY = "empty empty_like empty_strided empty_permuted new_empty new_empty_strided"
_ZEROS = "zeros zeros_like new_zeros zero _efficientzerotensor"
lowers(f"{_EMPTY} {_ZEROS}")(lambda out, *_: _filled(out, 0))
lowers("ones ones_like new_ones")(lambda out, *_: _filled(out, 1))
lowers("full full_like fill.Scalar")(lambda out, like, number, *_: _filled(out, number))
lowers("new_full")(lambda out, like, shape, number, *_: _filled(out, number))
lowers("scalar_tensor")(_filled)
lowers("fill.Tensor")(lambda out, like, element: element.expand(out.shape))


@lowers("arange.start_step")
def _arange(out: Tensor, start: Any, end: Any, step: Any, *_: Any) -> Any:
    def element(at: list[Any]) -> Any:
        position = at[0].to(widest(out.dtype))
        position = position if type(step) is int and step == 1 else position * step
        return position if type(start) is int and start == 0 else position + start

    return generate(out.shape, out.dtype, element)


lowers("arange.start")(lambda out, start, end, *_: _arange(out, start, end, 1))
lowers("arange.default")(lambda out, end, *_: _arange(out, 0, end, 1))


@lowers("linspace")
def _integer_linspace(out: Tensor, start: Any, end: Any, steps: Any, *_: Any) -> Any:
    """Eager cuts the ends to integers first, and counts the second half back from the end."""
    if out.dtype.is_floating_point or out.dtype.is_complex:
        return NotImplemented

    def element(at: list[Any], *given: Any) -> Any:
        ends = (x if isinstance(x, Scalar) else scalar(x, torch.float64) for x in given)
        first, last = (x.to(out.dtype).to(torch.float64) for x in ends)
        step, rest = (last - first) / (steps - 1), (steps - 1) - at[0]
        inner = select(at[0] < steps // 2, first + step * at[0], last - step * rest)
        return select(at[0].eq(0), first, inner)

    return generate(out.shape, out.dtype, element, start, end)


@rewrites("_local_scalar_dense")
def _item(x: Tensor) -> Any:
    with untraced():
        number = aten._local_scalar_dense(x)
    if isinstance(number, torch.SymInt | torch.SymFloat | torch.SymBool):
        (symbol,) = formula_of(number).free_symbols
        dtype = torch.float64 if x.dtype.is_floating_point else None
        body().symbols[symbol] = load(x, [0] * x.dim()).to(dtype)
    return number


@rewrites("equal.default")
def _equal(a: Tensor, b: Tensor) -> Any:
    return a.shape == b.shape and (a == b).all().item()


@rewrites("allclose")
def _allclose(*arguments: Any) -> Any:
    return torch.isclose(*arguments).all().item()


@rewrites("_assert_scalar")
def _assert_scalar(test: Any, message: str) -> None:
    if test is not True:
        check(scalar(test, torch.bool), message)
    if isinstance(test, torch.SymBool):
        check_number(test)


@rewrites("_assert_async")
def _assert_async(test: Tensor, message: str = "an assertion of the model") -> None:
    check(load(test, [0] * test.dim()).to(torch.bool), message)


@rewrites("_assert_tensor_metadata sym_constrain_range sym_constrain_range_for_size")
def _known_already(*_: Any) -> None:
    """Export has checked these, or has added a scalar assertion for them."""
