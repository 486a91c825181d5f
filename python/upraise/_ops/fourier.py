"""Fourier transforms, as products with small matrices of roots of unity, in f64."""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._ir.scalars import Scalar, call
from upraise._ops.build import generate, static
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers

Parts = tuple[Tensor, Tensor]
# A longer transform is split, if its length has factors.
_DIRECT = 64


def _roots(rows: int, columns: int, n: int, sign: int) -> Parts:
    def element(at: list[Scalar]) -> tuple[Scalar, Scalar]:
        angle = (at[0] * at[1] % n).to(torch.float64) * (2 * math.pi / n)
        return call("cos", angle), call("sin", angle) * sign

    roots: Parts = generate([rows, columns], (torch.float64, torch.float64), element)
    return roots


def _along_last(re: Tensor, im: Tensor, sign: int) -> Parts:
    shape, n = re.shape, static(re.shape[-1])
    factor = max(f for f in range(1, math.isqrt(n) + 1) if n % f == 0)
    if n <= _DIRECT or factor == 1:
        cos, sin = _roots(n, n, n, sign)
        return re @ cos - im @ sin, re @ sin + im @ cos
    # One step of Cooley and Tukey.
    re, im = (reshaped(x, [*shape[:-1], factor, n // factor]).mT for x in (re, im))
    re, im = _along_last(re, im, sign)
    cos, sin = _roots(n // factor, factor, n, sign)
    re, im = _along_last((re * cos - im * sin).mT, (re * sin + im * cos).mT, sign)
    return reshaped(re.mT, shape), reshaped(im.mT, shape)


def _parts(x: Tensor) -> Parts:
    if not x.dtype.is_complex:
        return x.double(), torch.zeros_like(x, dtype=torch.float64)
    pairs = torch.view_as_real(x.resolve_conj()).double()
    return pairs[..., 0], pairs[..., 1]


def _transform(parts: Parts, dims: list[int], sign: int, normalization: int) -> Parts:
    re, im = parts
    for dim in dims:
        scale = static(re.shape[dim]) ** (-normalization / 2)
        re, im = _along_last(re.movedim(dim, -1), im.movedim(dim, -1), sign)
        re, im = (re * scale).movedim(-1, dim), (im * scale).movedim(-1, dim)
    return re, im


@lowers("_fft_c2c")
def _complex_to_complex(
    out: Tensor, x: Tensor, dims: Any, normalization: int, forward: bool
) -> Any:
    return torch.complex(*_transform(_parts(x), dims, -1 if forward else 1, normalization))


@lowers("_fft_r2c")
def _real_to_complex(out: Tensor, x: Tensor, dims: Any, normalization: int, onesided: bool) -> Any:
    parts = _transform(_parts(x), dims, -1, normalization)
    return torch.complex(*(part.narrow(dims[-1], 0, out.shape[dims[-1]]) for part in parts))


@lowers("_fft_c2r")
def _complex_to_real(out: Tensor, x: Tensor, dims: Any, normalization: int, n: int) -> Any:
    last = dims[-1]
    re, im = _transform(_parts(x), dims[:-1], 1, normalization)

    def whole(half: Tensor, sign: int) -> Tensor:
        mirrored = half.narrow(last, 1, (n - 1) // 2).flip(last) * sign
        return torch.cat([half.narrow(last, 0, n // 2 + 1), mirrored], last)

    return _transform((whole(re, 1), whole(im, -1)), [last], 1, normalization)[0]
