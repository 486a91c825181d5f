"""Layers, spelled so that the raising rules find them for static and dynamic sizes alike."""

import math
from typing import Any
from unittest import mock

import torch
from torch import Tensor
from torch._decomp import decomposition_table

from upraise._errors import Unsupported
from upraise._ir.loops import Variable, grid
from upraise._ir.scalars import Scalar, call, maximum, minimum, scalar, select
from upraise._ir.symbols import same
from upraise._ops.build import (
    aten,
    axes,
    generate,
    load,
    opmath,
    static,
)
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites

# Modes of grid_sample.
_NEAREST, _BICUBIC = 1, 2


def _standardize(x: Tensor, dims: list[int], eps: float) -> tuple[Tensor, Tensor, Tensor]:
    x = x.to(opmath(x.dtype))
    mean = x.mean(dims, keepdim=True)
    centred = x - mean
    scale = torch.rsqrt((centred * centred).mean(dims, keepdim=True) + eps)
    return centred * scale, mean, scale


def _affine(x: Tensor, weight: Any, bias: Any, shape: Any) -> Tensor:
    x = x if weight is None else x * reshaped(weight, shape)
    return x if bias is None else x + reshaped(bias, shape)


@lowers("native_layer_norm")
def _layer_norm(out: Any, x: Tensor, shape: Any, weight: Any, bias: Any, eps: float) -> Any:
    y, mean, scale = _standardize(x, list(range(x.dim() - len(shape), x.dim())), eps)
    return (
        _affine(y, weight, bias, shape),
        torch.zeros_like(mean) if same(x.numel(), 0) else mean,
        scale,
    )


@lowers("native_group_norm")
def _group_norm(out: Any, x: Tensor, weight: Any, bias: Any, *rest: Any) -> Any:
    batch, channels, _, groups, eps = rest
    grouped = reshaped(x, [batch, groups, channels // groups, *x.shape[2:]])
    y, mean, scale = _standardize(grouped, list(range(2, grouped.dim())), eps)
    y = _affine(reshaped(y, x.shape), weight, bias, [channels, *[1] * (x.dim() - 2)])
    return y, reshaped(mean, [batch, groups]), reshaped(scale, [batch, groups])


@lowers("_softmax.default")
def _softmax(out: Tensor, x: Tensor, dim: int, half_to_float: bool) -> Any:
    x = x.to(opmath(x.dtype))
    powers = (x - x.amax(axes(x, dim), keepdim=True)).exp()
    return powers / powers.sum(axes(x, dim), keepdim=True)


@rewrites("dropout.default")
def _dropout(x: Tensor, p: float, is_training: bool) -> Any:
    # The decomposition gives zeros for NaNs too.
    return x * 0 if is_training and p == 1 else NotImplemented


@rewrites("lstm.input")
def _lstm(*arguments: Any) -> Any:
    # Otherwise the decomposition hands each layer to oneDNN.
    with mock.patch.object(torch._C, "_get_mkldnn_enabled", lambda: False):
        return decomposition_table[aten.lstm.input](*arguments)


@lowers("_cdist_forward")
def _cdist(out: Tensor, a: Tensor, b: Tensor, p: float, mode: Any) -> Any:
    if same(a.shape[-1], 0):
        return torch.zeros(out.shape)
    return torch.linalg.vector_norm(a.unsqueeze(-2) - b.unsqueeze(-3), p, dim=-1)


@lowers("_pdist_forward")
def _pdist(out: Tensor, x: Tensor, p: float) -> Any:
    if same(x.shape[-1], 0):
        return torch.zeros(out.shape)
    n = static(x.shape[0])
    rows, columns = zip(*((i, j) for i in range(n) for j in range(i + 1, n)), strict=True)
    return torch.linalg.vector_norm(x[torch.tensor(rows)] - x[torch.tensor(columns)], p, dim=-1)


def _cubic(t: Tensor) -> Tensor:
    near, far = (1.5 * t - 2.5) * t * t + 1, ((t - 5) * t + 8) * t * -0.5 + 2
    return torch.where(t < 1, near, torch.where(t < 2, far, 0))


def _antialiased(out: Tensor, x: Tensor, cubic: bool, corners: bool, factors: Any) -> Tensor:
    """A weighted sum over a window, along the width and then the height."""
    if not x.dtype.is_floating_point:
        raise Unsupported(f"an image of {x.dtype}")
    x = x.to(opmath(x.dtype))
    for dim in (-1, -2):
        size, wanted = static(x.shape[-1]), static(out.shape[dim])
        if size != wanted:
            if corners:
                pace = (size - 1) / (wanted - 1) if wanted > 1 else 0
            else:
                pace = 1 / factors[dim] if factors[dim] else size / wanted
            reach = (2 if cubic else 1) * max(pace, 1)
            centres = (torch.arange(wanted, dtype=torch.float64).unsqueeze(1) + 0.5) * pace
            first = (centres - reach + 0.5).floor().clamp(min=0)
            taps = first + torch.arange(2 * math.ceil(reach) + 1)
            is_used = taps < (centres + reach + 0.5).floor().clamp(max=size)
            distances = (taps + 0.5 - centres).abs() / max(pace, 1)
            weights = (_cubic(distances) if cubic else (1 - distances).clamp(min=0)) * is_used
            weights = (weights / weights.sum(1, keepdim=True)).to(x.dtype)
            x = torch.where(is_used, x[..., taps.clamp(max=size - 1).long()] * weights, 0).sum(-1)
        x = x.transpose(-1, -2)
    return x


@rewrites("upsample_bilinear2d upsample_bicubic2d")
def _refuse_bytes(x: Tensor, *_: Any) -> Any:
    if x.dtype == torch.uint8:
        raise Unsupported("an image of uint8, which eager resamples in fixed point")
    return NotImplemented


@lowers("_upsample_bilinear2d_aa.default")
def _bilinear(out: Tensor, x: Tensor, size: Any, corners: bool, *factors: Any) -> Any:
    return _antialiased(out, x, False, corners, factors)


@lowers("_upsample_bicubic2d_aa.default")
def _bicubic(out: Tensor, x: Tensor, size: Any, corners: bool, *factors: Any) -> Any:
    return _antialiased(out, x, True, corners, factors)


def _coordinate(v: Scalar, size: Any, padding: int, corners: bool) -> Scalar:
    v = (v + 1) / 2 * (size - 1) if corners else ((v + 1) * size - 1) / 2
    if padding == 2:
        low, span = (0, size - 1) if corners else (-0.5, size)
        folded = abs(v - low) % (2 * span)
        v = select(scalar(span, v.dtype).eq(0), 0, minimum(folded, 2 * span - folded) + low)
    return minimum(maximum(v, 0), size - 1) if padding else v


@lowers("grid_sampler_2d grid_sampler_3d")
def _sample(out: Tensor, x: Tensor, places: Tensor, mode: int, *rest: Any) -> Any:
    if mode == _BICUBIC:
        return NotImplemented
    dtype, sizes, nearest, rank = opmath(x.dtype), x.shape[2:], mode == _NEAREST, x.dim() - 2

    def element(at: list[Scalar]) -> Scalar:
        given = [load(places, [at[0], *at[2:], rank - 1 - i]).to(dtype) for i in range(rank)]
        point = [_coordinate(v, size, *rest) for v, size in zip(given, sizes, strict=True)]
        point = [call("roundeven", v) for v in point] if nearest else point
        total = Variable(scalar(0, dtype))
        for corner in grid([1 if nearest else 2] * rank):
            weight, inside, position = scalar(1, dtype), scalar(True, torch.bool), []
            for v, step, size in zip(point, corner, sizes, strict=True):
                whole = call("floor", v) + step
                fits = (whole >= 0) & (whole < size)
                weight, inside = weight * (1 - abs(v - whole)), inside & fits
                position.append(select(fits, whole, 0))
            total.value += select(inside, weight * load(x, [*at[:2], *position]), 0)
        return total.value

    return generate(out.shape, out.dtype, element)
