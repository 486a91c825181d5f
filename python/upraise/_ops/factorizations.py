"""LU, Cholesky and QR of real matrices, with LAPACK's conventions, and what is solved by them.

They are plain loops in f64: meant for the small matrices inside a model.
"""

from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

from upraise._ir.loops import Variable, grid, loop, when
from upraise._ir.scalars import Scalar, call, index, scalar, select
from upraise._ir.symbols import same
from upraise._ir.text import emit
from upraise._ops.build import checked, load, real_only, require_all, variable, zeros
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import wrap

_F64 = torch.float64


def wide(x: Tensor) -> Tensor:
    real_only(x)
    return x.double()


def near_one(x: Tensor) -> tuple[Tensor, Tensor]:
    """Matrices whose squares neither overflow nor vanish, and the factors that restore them."""
    # Those of an f32 fit an f64.
    if x.dtype != _F64 or same(x.numel(), 0):
        return wide(x), torch.ones(1, 1, dtype=_F64)
    largest = x.abs().amax((-2, -1), keepdim=True)
    factor = largest.log2().floor().clamp(-1000, 1000).exp2()
    factor = torch.where(largest.isfinite(), factor, 1)
    return x / factor, factor


def identity(like: Tensor, rows: Any, columns: Any) -> Tensor:
    return torch.eye(rows, columns, dtype=_F64).expand(*like.shape[:-2], rows, columns)


def plus(so_far: Scalar, term: Scalar) -> Scalar:
    """A step of a sum whose terms may be grouped otherwise, so that its loop runs on vectors."""
    return Scalar(emit(f"arith.addf {so_far}, {term} fastmath<reassoc> : f64"), _F64)


def total(terms: Iterable[Scalar]) -> Scalar:
    """Of a generator over a `loop`."""
    so_far = Variable(scalar(0, _F64))
    for term in terms:
        so_far.value = plus(so_far.value, term)
    return scalar(so_far.value, _F64)


def _swap_rows(matrix: Variable, batch: list[Scalar], a: Scalar, b: Scalar) -> None:
    for j in loop(matrix.value.shape[-1]):
        first, second = matrix[*batch, a, j], matrix[*batch, b, j]
        matrix[*batch, a, j], matrix[*batch, b, j] = second, first


def _lu(x: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Both factors in one matrix, the pivots from 1, and the first zero pivot from 1."""
    *batches, m, n = x.shape
    steps = torch.sym_min(m, n)
    a = variable(wide(x))
    pivots, info = zeros([*batches, steps], torch.int32), zeros(batches, torch.int32)
    for *b, k in grid([*batches, steps]):
        pivot = Variable(k)
        for i in loop(k + 1, m):
            pivot.value = select(abs(a[*b, i, k]) > abs(a[*b, pivot.value, k]), i, pivot.value)
        pivots[*b, k] = pivot.value + 1
        _swap_rows(a, b, k, pivot.value)
        head = a[*b, k, k]
        info[b] = select(head.eq(0) & info[b].eq(0), k + 1, info[b])
        for i in loop(k + 1, m):
            factor = a[*b, i, k] = a[*b, i, k] / select(head.eq(0), 1, head)
            for j in loop(k + 1, n):
                a[*b, i, j] -= factor * a[*b, k, j]
    return wrap(a.value), wrap(pivots.value), wrap(info.value)


def _substitute(a: Tensor, b: Tensor, upper: bool, unit: bool = False) -> Tensor:
    """Solves a x = b, and reads one triangle of `a` only."""
    batches, n = torch.broadcast_shapes(a.shape[:-2], b.shape[:-2]), a.shape[-1]
    a = wide(a).expand(*batches, n, n)
    x = variable(wide(b).expand(*batches, *b.shape[-2:]))
    for *batch, step in grid([*batches, n]):
        i = index(n - 1) - step if upper else step
        for k in loop(i + 1, n) if upper else loop(i):
            for j in loop(b.shape[-1]):
                x[*batch, i, j] -= load(a, [*batch, i, k]) * x[*batch, k, j]
        for j in loop(0 if unit else b.shape[-1]):
            x[*batch, i, j] /= load(a, [*batch, i, i])
    return wrap(x.value)


def _permutation(pivots: Tensor, m: Any) -> Tensor:
    """P, such that the matrix is P L U."""
    p = variable(torch.eye(m, dtype=_F64).expand(*pivots.shape[:-1], m, m))
    for *b, k in grid(pivots.shape):
        _swap_rows(p, b, k, checked(load(pivots, [*b, k]) - 1, m))
    return wrap(p.value).mT


def _solve_with(
    lu: Tensor, pivots: Tensor, b: Tensor, left: bool = True, adjoint: bool = False
) -> Tensor:
    if not left:
        return _solve_with(lu, pivots, b.mT, True, not adjoint).mT
    p = _permutation(pivots, lu.shape[-1])
    if adjoint:
        return p @ _substitute(lu.mT, _substitute(lu.mT, b, False), True, unit=True)
    return _substitute(lu, _substitute(lu, p.mT @ wide(b), False, unit=True), True)


def _succeeded(info: Tensor, name: str) -> None:
    kind = "not positive-definite" if "cholesky" in name else "singular"
    require_all(info == 0, f"{name}: the matrix is {kind}")


rewrites("_linalg_check_errors")(lambda info, name, _: _succeeded(info, name))


@lowers("linalg_lu_factor_ex")
def _lu_factor(out: Any, x: Tensor, pivot: bool, checks: bool) -> Any:
    factors = _lu(x)
    if checks:
        _succeeded(factors[2], "linalg.lu_factor_ex")
    return factors


@lowers("lu_unpack")
def _lu_unpack(out: Any, lu: Tensor, pivots: Tensor, *_: Any) -> Any:
    m, k = lu.shape[-2], torch.sym_min(*lu.shape[-2:])
    lower = lu[..., :k].tril(-1) + identity(lu, m, k)
    permutation = None if same(out[0].numel(), 0) else _permutation(pivots, m)
    return permutation, lower, lu[..., :k, :].triu()


lowers("linalg_lu")(lambda out, x, _: _lu_unpack(out, *_lu(x)))
lowers("linalg_lu_solve")(lambda out, *arguments: _solve_with(*arguments))


@lowers("_linalg_solve_ex")
def _solve(out: Any, a: Tensor, b: Tensor, left: bool, checks: bool) -> Any:
    lu, pivots, info = _lu_factor(None, a, True, checks)
    is_vector = b.dim() == 1 or (b.dim() == a.dim() - 1 and b.shape == a.shape[:-1])
    x = _solve_with(lu, pivots, b.unsqueeze(-1) if is_vector else b, left)
    return reshaped(x, out[0].shape), lu, pivots, info


@lowers("linalg_inv_ex")
def _inverse(out: Any, a: Tensor, checks: bool) -> Any:
    lu, pivots, info = _lu_factor(None, a, True, checks)
    return _solve_with(lu, pivots, identity(a, *a.shape[-2:])), info


def _determinant_factors(a: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    lu, pivots, _ = _lu(a)
    diagonal = lu.diagonal(0, -2, -1)
    return torch.where(pivots == torch.arange(1, a.shape[-1] + 1), diagonal, -diagonal), lu, pivots


@lowers("_linalg_det")
def _determinant(out: Any, a: Tensor) -> Any:
    factors, lu, pivots = _determinant_factors(a)
    return factors.prod(-1), lu, pivots


@lowers("_linalg_slogdet")
def _log_determinant(out: Any, a: Tensor) -> Any:
    factors, lu, pivots = _determinant_factors(a)
    return factors.sign().prod(-1), factors.abs().log().sum(-1), lu, pivots


@lowers("linalg_solve_triangular")
def _solve_triangular(
    out: Tensor, a: Tensor, b: Tensor, upper: bool, left: bool, unit: bool
) -> Any:
    return _substitute(a, b, upper, unit) if left else _substitute(a.mT, b.mT, not upper, unit).mT


@lowers("triangular_solve")
def _triangular_solve(
    out: Any, b: Tensor, a: Tensor, upper: bool, transpose: bool, unit: bool
) -> Any:
    x = _substitute(a.mT if transpose else a, b, upper != transpose, unit)
    return x, a.expand(out[1].shape)


@lowers("linalg_cholesky_ex")
def _cholesky(out: Any, x: Tensor, upper: bool, checks: bool) -> Any:
    *batches, _, n = x.shape
    a, info = variable(wide(x.mT if upper else x).tril()), zeros(batches, torch.int32)
    for *b, j in grid([*batches, n]):
        for _ in when(info[b].eq(0)):
            for i in loop(j, n):
                a[*b, i, j] -= total(a[*b, i, k] * a[*b, j, k] for k in loop(j))
            info[b], root = select(a[*b, j, j] > 0, 0, j + 1), call("sqrt", a[*b, j, j])
            for i in loop(j, n):
                a[*b, i, j] /= root
    if checks:
        _succeeded(wrap(info.value), "linalg.cholesky_ex")
    return wrap(a.value).mT if upper else wrap(a.value), wrap(info.value)


@lowers("cholesky_solve")
def _cholesky_solve(out: Tensor, b: Tensor, factor: Tensor, upper: bool) -> Any:
    lower = factor.mT if upper else factor
    return _substitute(lower.mT, _substitute(lower, b, False), True)


@lowers("cholesky_inverse")
def _cholesky_inverse(out: Tensor, factor: Tensor, upper: bool) -> Any:
    return _cholesky_solve(out, identity(factor, *factor.shape[-2:]), factor, upper)


def reflector(a: Variable, at: Callable[[Scalar], Any], k: Scalar, stop: Any) -> Scalar:
    """Gives tau, so that I - tau v v' clears a line of `a` after place k. v takes those places."""
    head, squares = a[at(k)], total(a[at(i)] * a[at(i)] for i in loop(k + 1, stop))
    new = -call("copysign", call("sqrt", head * head + squares), head)
    for _ in when(squares.ne(0)):
        a[at(k)] = new
        for i in loop(k + 1, stop):
            a[at(i)] /= head - new
    return select(squares.ne(0), (new - head) / new, 0)


def reflect(
    c: Variable, dots: Variable, b: list[Scalar], v: Any, k: Scalar, tau: Scalar, first: Any
) -> None:
    """Applies I - tau v v' to the columns of `c` from `first`. v is 1 in row k, and then `v(i)`."""
    m, n = c.value.shape[-2:]
    # Row by row, which lets the inner loops run on vectors.
    for j in loop(first, n):
        dots[j] = c[*b, k, j]
    for i in loop(k + 1, m):
        factor = v(i)
        for j in loop(first, n):
            dots[j] += factor * c[*b, i, j]
    for i in loop(k, m):
        factor = tau * select(i.eq(k), 1, v(i))
        for j in loop(first, n):
            c[*b, i, j] -= factor * dots[j]


def clear_column(a: Variable, dots: Variable, b: list[Scalar], k: Scalar) -> Scalar:
    tau = reflector(a, lambda i: [*b, i, k], k, a.value.shape[-2])
    for _ in when(tau.ne(0)):
        reflect(a, dots, b, lambda i: a[*b, i, k], k, tau, k + 1)
    return tau


def _householder(x: Tensor) -> tuple[Tensor, Tensor]:
    *batches, m, n = x.shape
    steps = torch.sym_min(m, n)
    x, factor = near_one(x)
    a, taus, dots = variable(x), zeros([*batches, steps], _F64), zeros([n], _F64)
    for *b, k in grid([*batches, steps]):
        taus[*b, k] = clear_column(a, dots, b, k)
    packed = wrap(a.value)
    return packed.triu() * factor + packed.tril(-1), wrap(taus.value)


rewrites("geqrf.default")(lambda x: tuple(each.to(x.dtype) for each in _householder(x)))


def _times_q(vectors: Tensor, taus: Tensor, x: Tensor, transpose: bool) -> Tensor:
    c, held, count = variable(wide(x)), wide(vectors), taus.shape[-1]
    dots = zeros(x.shape[-1:], _F64)

    def apply(b: list[Scalar], k: Scalar) -> None:
        reflect(c, dots, b, lambda i: load(held, [*b, i, k]), k, load(taus, [*b, k]).to(_F64), 0)

    for *b, step in grid([*x.shape[:-2], count]):
        apply(b, step if transpose else index(count - 1) - step)
    return wrap(c.value)


@lowers("linalg_householder_product")
def _q_of(out: Tensor, vectors: Tensor, taus: Tensor) -> Any:
    return _times_q(vectors, taus, identity(vectors, *out.shape[-2:]), False)


@lowers("ormqr")
def _ormqr(
    out: Tensor, vectors: Tensor, taus: Tensor, x: Tensor, left: bool, transpose: bool
) -> Any:
    if left:
        return _times_q(vectors, taus, x, transpose)
    return _times_q(vectors, taus, x.mT, not transpose).mT


@lowers("linalg_qr")
def _qr(out: Any, x: Tensor, mode: str) -> Any:
    packed, taus = _householder(x)
    q = None if mode == "r" else _q_of(out[0], packed, taus)
    return q, packed[..., : out[1].shape[-2], :].triu()
