"""Singular values, symmetric eigenvalues and matrix functions, of real matrices in f64.

Singular vectors and eigenvectors are left out: their signs would differ from eager's.
"""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import Variable, grid, loop, when
from upraise._ir.scalars import call, minimum, scalar, select
from upraise._ir.symbols import same
from upraise._ops.build import load, variable, zeros
from upraise._ops.factorizations import identity, near_one, wide
from upraise._trace.registry import lowers
from upraise._trace.values import wrap

_F64 = torch.float64
# Jacobi's method converges quadratically, and stops as soon as a sweep turns nothing.
_SWEEPS = 60


def _orthogonalize(x: Tensor) -> tuple[Tensor, Tensor]:
    """W with orthogonal columns and an orthogonal V, such that x = W V'."""
    *batches, m, n = x.shape
    # Both are held transposed, so that a column is contiguous.
    w, v = variable(wide(x).mT), variable(identity(x, n, n))
    for b in grid(batches):
        turned = Variable(scalar(True, torch.bool))
        for _ in loop(_SWEEPS):
            columns, turned.value = turned.value.to(None) * n, scalar(False, torch.bool)
            for q in loop(columns):
                for p in loop(q):
                    pp, qq, pq = (Variable(scalar(0, _F64)) for _ in range(3))
                    for i in loop(m):
                        first, second = w[*b, p, i], w[*b, q, i]
                        pp.value += first * first
                        qq.value += second * second
                        pq.value += first * second
                    lengths = call("sqrt", pp.value) * call("sqrt", qq.value)
                    for _ in when(abs(pq.value) > 1e-15 * lengths):
                        turned.value = scalar(True, torch.bool)
                        slope = (qq.value - pp.value) / (2 * pq.value)
                        secant = call("sqrt", 1 + slope * slope)
                        tan = call("copysign", 1 / (abs(slope) + secant), slope)
                        cos = 1 / call("sqrt", 1 + tan * tan)
                        for matrix, rows in ((w, m), (v, n)):
                            for i in loop(rows):
                                first, second = matrix[*b, p, i], matrix[*b, q, i]
                                matrix[*b, p, i] = cos * (first - tan * second)
                                matrix[*b, q, i] = cos * (second + tan * first)
    return wrap(w.value).mT, wrap(v.value).mT


def _lengths(w: Tensor) -> Tensor:
    return (w * w).sum(-2).sqrt()


def _symmetric(x: Tensor, lower: bool = True) -> Tensor:
    x = wide(x if lower else x.mT)
    return x.tril() + x.tril(-1).mT


@lowers("_linalg_svd")
def _singular_values(out: Any, x: Tensor, full: bool, with_vectors: bool, driver: Any) -> Any:
    vectors = Unsupported("singular vectors, whose signs would differ from eager's")
    x, factor = near_one(x)
    w, _ = _orthogonalize(x if x.shape[-2] >= x.shape[-1] else x.mT)
    return vectors, _lengths(w).sort(descending=True)[0] * factor[..., 0], vectors


def _eigensystem(x: Tensor) -> tuple[Tensor, Tensor]:
    """Of a symmetric matrix, in no order."""
    x, factor = near_one(x)
    # Once no eigenvalue is negative, they are the singular values.
    shift = _lengths(x.flatten(-2).unsqueeze(-1))
    w, v = _orthogonalize(x + shift.unsqueeze(-1) * identity(x, *x.shape[-2:]))
    return (_lengths(w) - shift) * factor[..., 0], v


@lowers("_linalg_eigh")
def _eigenvalues(out: Any, x: Tensor, triangle: str, with_vectors: bool) -> Any:
    values, _ = _eigensystem(_symmetric(x, triangle.upper() == "L"))
    return values.sort()[0], Unsupported("eigenvectors, whose signs would differ from eager's")


@lowers("linalg_matrix_sqrth")
def _square_root(out: Tensor, x: Tensor) -> Any:
    values, v = _eigensystem(_symmetric(x))
    return (v * values.clamp(min=0).sqrt().unsqueeze(-2)) @ v.mT


@lowers("linalg_pinv.atol_rtol_tensor")
def _pseudoinverse(out: Tensor, x: Tensor, atol: Any, rtol: Any, hermitian: bool) -> Any:
    if x.shape[-2] < x.shape[-1]:
        return _pseudoinverse(out, x.mT, atol, rtol, hermitian).mT
    x, factor = near_one(_symmetric(x) if hermitian else x)
    w, v = _orthogonalize(x)
    values = _lengths(w)
    atol = torch.zeros((), dtype=_F64) if atol is None else atol.double()
    if rtol is None:
        rtol = (atol <= 0).double() * (torch.finfo(out.dtype).eps * x.shape[-2])
    limit = torch.maximum(atol / factor[..., 0, 0], rtol * values.amax(-1)).unsqueeze(-1)
    inverses = torch.where(values > limit, 1 / (values * values), 0)
    return (v * inverses.unsqueeze(-2)) @ w.mT / factor


@lowers("linalg_matrix_exp")
def _exponential(out: Tensor, x: Tensor) -> Any:
    """Taylor's series of a matrix that is halved until it is small, squared as often."""
    *batches, _, n = x.shape
    if same(n, 1):
        return x.exp()
    x = wide(x)
    halvings = (x.abs().sum(-2).amax(-1).log2().ceil() + 1).clamp(min=0)
    small, ones = x / halvings.exp2()[..., None, None], identity(x, n, n)
    series = ones
    for term in range(14, 0, -1):
        series = ones + small @ series / term
    result, square = variable(series), zeros([n, n], _F64)
    for b in grid(batches):
        count = load(halvings, b)
        for _ in loop(select(count < math.inf, minimum(count, 1100), 0)):
            for i, j in grid([n, n]):
                square[i, j] = 0
                for k in loop(n):
                    square[i, j] += result[*b, i, k] * result[*b, k, j]
            for i, j in grid([n, n]):
                result[*b, i, j] = square[i, j]
    return wrap(result.value)
