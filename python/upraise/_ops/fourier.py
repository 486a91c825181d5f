"""Fourier transforms of any length, from those that the back end has a kernel for."""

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


def _is_smooth(n: Size) -> bool:
    """Whether it is static, with no prime factor above 31."""
    return is_static([n]) and pow(math.factorial(31), 64, plain(n)) == 0


def _suits_kernel(x: Tensor, dim: int, n: Any) -> bool:
    lines = plain(math.prod(replaced(x.shape, dim, 1)))
    return _is_smooth(n) and n <= (_SHORT if is_static([lines]) and lines < _LANES else _LONG)


def _roots(powers: Tensor, n: Any, inverse: bool = False) -> Tensor:
    angle = ((powers + n // 2) % n - n // 2).double() / n * (math.tau if inverse else -math.tau)
    return torch.complex(angle.cos(), angle.sin())


def _kernel(x: Tensor, dim: int, n: Size, inverse: bool, norm: int, real: bool = False) -> Tensor:
    shape = replaced(x.shape, dim, n if x.is_complex() else n // 2 + 1) + ([] if real else [2])
    roots = reinterpreted(_roots(torch.arange(n), n).to(x.dtype.to_complex()))
    how = {"axis": dim, "inverse": inverse, "scale": plain(n) ** (-norm / 2) if norm else 1.0}
    operands = [reinterpreted(x) if x.is_complex() else x, roots]
    result = cpu_op("fourier", operands, shape, roots.dtype, **how)
    return result if real else reinterpreted(result)


def _by_convolution(x: Tensor, inverse: bool, norm: int) -> Tensor:
    """Bluestein's way, along the last dimension: 2 j k = j^2 + k^2 - (k - j)^2."""
    n = plain(x.shape[-1])
    if is_static([n]):
        size, along = min(f << ((2 * n - 2) // f).bit_length() for f in (1, 3, 5, 9)), _along
    else:
        least = torch.sym_float(torch.sym_max(2 * n - 1, 1))
        size, along = 2 ** math.ceil(least.__sym_log2__()), _kernel
    dim, steps = x.dim() - 1, torch.arange(size)
    chirp = _roots(torch.arange(n) ** 2, 2 * n, inverse).to(x.dtype)
    gaps = steps.minimum(size - steps)
    taps = _roots(gaps**2, 2 * n, not inverse) * ((gaps < n).double() / size)
    taps = along(taps, 0, size, False, 0) * torch.full((), n).double() ** (-norm / 2)
    spectrum = along(torch.constant_pad_nd(x * chirp, [0, size - n]), dim, size, False, 0)
    return along(spectrum * taps.to(x.dtype), dim, size, True, 0)[..., :n] * chirp


def _along(x: Tensor, dim: int, n: Size, inverse: bool, norm: int) -> Tensor:
    if _suits_kernel(x, dim, n):
        return _kernel(x, dim, n, inverse, norm)
    if not _is_smooth(n):
        return _by_convolution(x.movedim(dim, -1), inverse, norm).movedim(-1, dim)
    # As a matrix, by one step of Cooley and Tukey.
    rows = max(f for f in range(1, math.isqrt(plain(n)) + 1) if plain(n) % f == 0)
    shape, columns = x.shape, plain(n) // rows
    x = reshaped(x, [*shape[:dim], rows, columns, *shape[dim + 1 :]])
    turns = _roots(torch.arange(columns)[:, None] * torch.arange(rows), n, inverse).to(x.dtype)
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
    x = x if onesided and _suits_kernel(x, dim, n) else x.to(out.dtype)
    x = _along(x, dim, n, False, norm).narrow(dim, 0, out.shape[dim])
    return _complex_to_complex(out, x, dims[:-1], norm, True)


@lowers("_fft_c2r")
def _complex_to_real(out: Tensor, x: Tensor, dims: Any, norm: int, n: Size) -> Tensor:
    dim = dims[-1]
    x = _complex_to_complex(out, x.narrow(dim, 0, n // 2 + 1), dims[:-1], norm, False)
    if _suits_kernel(x, dim, n):
        return _kernel(x, dim, n, True, norm, real=True)
    mirrored = x.narrow(dim, 1, (n - 1) // 2).flip(dim).conj()
    return _along(torch.cat([x, mirrored], dim), dim, n, True, norm).real
