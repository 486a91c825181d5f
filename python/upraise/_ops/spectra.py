"""Singular values, symmetric eigenvalues and matrix functions, of real matrices in f64.

Singular vectors and eigenvectors are left out: their signs would differ from eager's.
"""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import Variable, grid, loop, when
from upraise._ir.scalars import Scalar, call, maximum, minimum, scalar, select
from upraise._ir.symbols import same
from upraise._ops.build import elementwise, load, variable, zeros
from upraise._ops.factorizations import (
    clear_column,
    identity,
    near_one,
    plus,
    reflect,
    reflector,
    total,
    wide,
)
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
                        pp.value = plus(pp.value, first * first)
                        qq.value = plus(qq.value, second * second)
                        pq.value = plus(pq.value, first * second)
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


def _clear_row(a: Variable, dots: Variable, b: list[Scalar], k: Scalar, symmetric: bool) -> None:
    """Beyond the element next to the diagonal."""
    m, n = a.value.shape[-2:]
    tau = reflector(a, lambda j: [*b, k, j], k + 1, n)
    if symmetric:
        reflect(a, dots, b, lambda i: a[*b, k, i], k + 1, tau, k + 1)
    for i in loop(k + 1, m):
        dot = tau * (a[*b, i, k + 1] + total(a[*b, i, j] * a[*b, k, j] for j in loop(k + 2, n)))
        a[*b, i, k + 1] -= dot
        for j in loop(k + 2, n):
            a[*b, i, j] -= dot * a[*b, k, j]


def _spectrum(x: Tensor, symmetric: bool, dtype: torch.dtype) -> Tensor:
    """The eigenvalues or the singular values, rising. `x` has at least as many rows as columns.

    Reflections leave two diagonals of it. Those give a tridiagonal T with the same values on top,
    and the negative pivots of T - y I count the values below y. Bisection on the bits of y finds
    small values as exactly as large ones.
    """
    x, factor = near_one(x)
    *batches, _, n = x.shape
    a, keys = variable(x), zeros([*batches, n], torch.int64)
    dots, guesses, pivots, counts = (zeros([n], _F64) for _ in range(4))
    for b in grid(batches):
        for k in loop(n):
            if not symmetric:
                clear_column(a, dots, b, k)
            for _ in when(k + 1 < n):
                _clear_row(a, dots, b, k, symmetric)
        for step in loop(64 if dtype == _F64 else 42):
            # The first step takes the keys from the least integer to zero.
            bit = scalar(1, torch.int64) << (63 - step)
            for j in loop(n):
                guesses[j] = _number(select(step.eq(0), 0, keys[*b, j] + bit))
                pivots[j], counts[j] = 1, (0 if symmetric else -n) - j
            for i in loop(n if symmetric else 2 * n):
                before = maximum(i - 1, 0)
                side = a[*b, before, i] if symmetric else a[*b, before / 2, i / 2]
                side, middle = select(i.eq(0), 0, side), a[*b, i, i] + 0 if symmetric else 0
                for j in loop(n):
                    pivots[j] = middle - guesses[j] - select(side.eq(0), 0, side / pivots[j] * side)
                    counts[j] += pivots[j] < 0
            for j in loop(n):
                keys[*b, j] = select(step.eq(0), bit, keys[*b, j]) + select(counts[j] > 0, 0, bit)
    values = elementwise(keys.value.shape, _F64, _number, wrap(keys.value)) * factor[..., 0]
    return torch.where(x.isfinite().flatten(-2).all(-1, keepdim=True), values, math.nan)


def _number(key: Scalar) -> Scalar:
    """The floats in the order of the integers."""
    return select(key < 0, -(-key).bitcast(_F64), key.bitcast(_F64))


@lowers("_linalg_svd")
def _singular_values(out: Any, x: Tensor, full: bool, with_vectors: bool, driver: Any) -> Any:
    vectors = Unsupported("singular vectors, whose signs would differ from eager's")
    values = _spectrum(x if x.shape[-2] >= x.shape[-1] else x.mT, False, x.dtype)
    return vectors, values.flip(-1), vectors


@lowers("_linalg_eigh")
def _eigenvalues(out: Any, x: Tensor, triangle: str, with_vectors: bool) -> Any:
    values = _spectrum(_symmetric(x, triangle.upper() == "L"), True, x.dtype)
    return values, Unsupported("eigenvectors, whose signs would differ from eager's")


@lowers("linalg_matrix_sqrth")
def _square_root(out: Tensor, x: Tensor) -> Any:
    x, factor = near_one(_symmetric(x))
    # Once no eigenvalue is negative, they are the singular values.
    shift = _lengths(x.flatten(-2).unsqueeze(-1))
    w, v = _orthogonalize(x + shift.unsqueeze(-1) * identity(x, *x.shape[-2:]))
    values = (_lengths(w) - shift) * factor[..., 0]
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
                square[i, j] = total(result[*b, i, k] * result[*b, k, j] for k in loop(n))
            for i, j in grid([n, n]):
                result[*b, i, j] = square[i, j]
    return wrap(result.value)
