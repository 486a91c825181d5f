"""Fourier transforms."""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._ir.text import Size, is_static, plain
from upraise._ops.build import cpu_op, reinterpreted, replaced
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers

# The kernel holds a line in each lane of its vectors, and wants them all in the cache.
_LANES, _SHORT, _LONG = 8, 256, 4096


def _rows(x: Tensor, dim: int, n: Size) -> int:
    """Of the matrix that a line is better taken as."""
    lines = plain(math.prod(replaced(x.shape, dim, 1)))
    most = _SHORT if is_static([lines]) and lines < _LANES else _LONG
    if not is_static([n]) or n <= most:
        return 1
    return max(f for f in range(1, math.isqrt(plain(n)) + 1) if plain(n) % f == 0)


def _kernel(x: Tensor, dim: int, n: Size, inverse: bool, norm: int, real: bool = False) -> Tensor:
    shape = replaced(x.shape, dim, n if x.is_complex() else n // 2 + 1) + ([] if real else [2])
    x = reinterpreted(x) if x.is_complex() else x
    result = cpu_op("fourier", [x], shape, x.dtype, axis=dim, inverse=inverse, norm=norm)
    return result if real else reinterpreted(result)


def _along(x: Tensor, dim: int, n: Any, inverse: bool, norm: int) -> Tensor:
    if (rows := _rows(x, dim, n)) == 1:
        return _kernel(x, dim, n, inverse, norm)
    # One step of Cooley and Tukey.
    shape, columns = x.shape, plain(n) // rows
    x = reshaped(x, [*shape[:dim], rows, columns, *shape[dim + 1 :]])
    powers = (torch.arange(columns)[:, None] * torch.arange(rows) + n // 2) % n - n // 2
    angle = powers.double() / n * (math.tau if inverse else -math.tau)
    turns = torch.complex(angle.cos(), angle.sin()).to(x.dtype)
    x = _along(x, dim, rows, inverse, norm).transpose(dim, dim + 1)
    x = x * turns.view(columns, rows, *[1] * (len(shape) - dim - 1))
    return reshaped(_along(x, dim, columns, inverse, norm), shape)


@lowers("_fft_c2c")
def _complex_to_complex(out: Tensor, x: Tensor, dims: Any, norm: int, forward: bool) -> Tensor:
    for dim in dims:
        x = _along(x, dim, x.shape[dim], not forward, norm)
    return x


@lowers("_fft_r2c")
def _real_to_complex(out: Tensor, x: Tensor, dims: Any, norm: int, onesided: bool) -> Tensor:
    dim, n = dims[-1], x.shape[dims[-1]]
    x = x if onesided and _rows(x, dim, n) == 1 else x.to(out.dtype)
    x = _along(x, dim, n, False, norm).narrow(dim, 0, out.shape[dim])
    return _complex_to_complex(out, x, dims[:-1], norm, True)


@lowers("_fft_c2r")
def _complex_to_real(out: Tensor, x: Tensor, dims: Any, norm: int, n: Size) -> Tensor:
    dim = dims[-1]
    x = _complex_to_complex(out, x.narrow(dim, 0, n // 2 + 1), dims[:-1], norm, False)
    if _rows(x, dim, n) == 1:
        return _kernel(x, dim, n, True, norm, real=True)
    mirrored = x.narrow(dim, 1, (n - 1) // 2).flip(dim).conj()
    return _along(torch.cat([x, mirrored], dim), dim, n, True, norm).real
