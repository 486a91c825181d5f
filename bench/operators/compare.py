"""Whether the results of a case are eager's."""

import re
from typing import Any

import sympy
import torch
from torch import Tensor
from torch.utils import _pytree as pytree

from operators.cases import Case

# Relative to each element. A tenth of it is allowed on top, for the elements near zero.
_TOLERANCES = {torch.float16: 1e-2, torch.bfloat16: 5e-2, torch.float64: 1e-7, torch.cdouble: 1e-7}
_TOLERANCE = 1e-4
# Their elements are whatever the memory held.
_UNINITIALIZED = re.compile(r"(new_)?empty")
# PyTorch leaves open which of several equal elements their second result points at.
_ANY_OF_TIES = ("topk", "kthvalue", "mode")
# Eager gives NaNs for any matrix there, so its result in f32 is the reference.
_BROKEN_IN_16_BITS = ("matrix_exp",)
# Eager's are off by up to 1e-6 above 5, even in f64, so there SymPy is the reference.
_BESSEL = re.compile(r"special\.bessel_([jy])([01])")


def _is_close(got: Any, want: Any, exact: Any) -> bool:
    """`exact` is eager's result in f64, which settles a difference on ill-conditioned inputs."""
    if not isinstance(want, Tensor):
        return type(got) is type(want) and (got == want or (got != got and want != want))
    if not isinstance(got, Tensor) or (got.shape, got.dtype) != (want.shape, want.dtype):
        return False
    if not (want.is_floating_point() or want.is_complex()):
        return torch.equal(got, want)
    tolerance = _TOLERANCES.get(want.dtype, _TOLERANCE)
    got, want = got.to(torch.cdouble), want.to(torch.cdouble)
    finite = want[want.isfinite()].abs()
    slack = tolerance / 10 * (max(float(finite.median()), 1) if finite.numel() else 1)
    close = torch.isclose(got, want, tolerance, slack, equal_nan=True)
    if isinstance(exact, Tensor) and exact.shape == want.shape:
        close |= (got - exact).abs() <= (want - exact).abs().nan_to_num(-1, -1)
    return bool(close.all())


def _widened(x: Tensor) -> Tensor:
    return x.to(torch.cdouble) if x.is_complex() else x.double() if x.is_floating_point() else x


def _looked_up(case: Case, results: list[Any]) -> list[Any]:
    """With the elements that the positions point at, in place of the positions."""
    x, (values, positions, *rest) = case.tensors[0], results
    if not x.dim() or not x.numel():
        return results
    # Each op spells its dimension in another way, so all are tried.
    for dim in range(x.dim()):
        kept = positions if positions.dim() == x.dim() else positions.unsqueeze(dim)
        fits = all(d == dim or kept.shape[d] == x.shape[d] for d in range(x.dim()))
        if fits and bool(((kept >= 0) & (kept < x.shape[dim])).all()):
            found = x.gather(dim, kept).view_as(values)
            if torch.equal(found, values):
                return [values, found, *rest]
    return results


def _bessel(kind: str, order: str, x: Tensor, eager: Tensor) -> Tensor:
    function, exact = getattr(sympy, f"bessel{kind}"), eager.clone()
    is_large = x.isfinite() & (x.abs() > 5) & ~eager.isnan()
    values = [float(function(int(order), each)) for each in x[is_large].tolist()]
    exact[is_large] = x.new_tensor(values)
    return exact


def is_well_posed(case: Case) -> bool:
    """Whether eager keeps its answer in f64, and no sort meets equal elements."""
    if case.op.name in ("sort", "argsort"):
        return not (case.tensors[0].sort().values.diff() == 0).any()
    if _UNINITIALIZED.match(case.op.name) or case.dtype.itemsize == 2:
        return True
    try:
        exact = case([_widened(x) for x in case.inputs()])
    except Exception as error:
        # Without room for the f64 run, nothing tells eager's rounding from a fault of ours.
        return "allocate" not in str(error)
    return all(
        _is_close(want, wide.to(want.dtype), None)
        for want, wide in zip(case(case.inputs()), exact, strict=True)
        if isinstance(want, Tensor) and want.is_floating_point() and want.layout == torch.strided
    )


def difference(case: Case, got: list[Any]) -> str:
    """`got` has the results, and then the inputs. An empty text means that they are right."""
    want = case.in_eager()
    if len(got) != len(want):
        return f"{len(got)} results for {len(want)}"
    if _UNINITIALIZED.match(case.op.name):
        got, want = pytree.tree_map_only(Tensor, torch.zeros_like, (got, want))
    if case.op.name in _BROKEN_IN_16_BITS and case.dtype.itemsize == 2:
        want[0] = case([x.float() for x in case.tensors])[0].to(case.dtype)
    if (bessel := _BESSEL.match(case.op.name)) and case.dtype == torch.float64:
        want[0] = _bessel(bessel[1], bessel[2], case.tensors[0], want[0])
    if case.op.name == "linalg.cholesky_ex" and got[0].shape == want[0].shape:
        # Of a matrix that has no factor, eager gives what LAPACK had reached.
        has_failed = want[1][..., None, None] != 0
        got[0], want[0] = got[0].masked_fill(has_failed, 0), want[0].masked_fill(has_failed, 0)
    if case.op.name in _ANY_OF_TIES:
        got, want = _looked_up(case, got), _looked_up(case, want)
    if all(_is_close(*pair, None) for pair in zip(got, want, strict=True)):
        return ""
    try:
        wide = [_widened(x) for x in case.inputs()]
        exact = [*case(wide), *wide]
    except Exception:
        exact = [None] * len(want)
    for i, results in enumerate(zip(got, want, exact, strict=True)):
        if not _is_close(*results):
            return f"result {i} of {case.summary}:\n{results[0]}\nbut eager gives\n{results[1]}"
    return ""
