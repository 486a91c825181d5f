"""Layer, group and batch norm, spelled so that the raising rules find them for any sizes."""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._ir.scalars import Scalar, scalar
from upraise._ir.symbols import same
from upraise._ops.build import aten, elementwise, opmath, require_all
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites


def _mean(x: Tensor, dims: list[int]) -> Tensor:
    # PyTorch would multiply the count out, and the rules look for its factors.
    def divide(total: Scalar) -> Scalar:
        return total / math.prod(scalar(x.shape[dim], torch.int64) for dim in dims)

    totals = x.sum(dims, keepdim=True)
    return elementwise(totals.shape, x.dtype, divide, totals)


class _Standardized:
    def __init__(self, x: Tensor, dims: list[int], eps: float) -> None:
        x = x.to(opmath(x.dtype))
        self.mean = _mean(x, dims)
        # The second mean is what rounding took from the first.
        centred = x - self.mean
        centred = centred - _mean(centred, dims)
        self.scale = torch.rsqrt(_mean(centred * centred, dims) + eps)
        self.result = centred * self.scale


def _affine(x: Tensor, weight: Any, bias: Any, shape: Any) -> Tensor:
    x = x if weight is None else x * reshaped(weight, shape)
    return x if bias is None else x + reshaped(bias, shape)


def _channels(x: Tensor) -> list[Any]:
    return [x.shape[1], *[1] * (x.dim() - 2)]


def _affine_by_channel(x: Tensor, weight: Any, bias: Any) -> Tensor:
    # Eager multiplies the input and its mean by the weight, and subtracts the two.
    if weight is not None:
        require_all(weight.abs() != math.inf, "a weight of this norm is infinite")
    return _affine(x, weight, bias, _channels(x))


@lowers("native_layer_norm")
def _layer_norm(out: Any, x: Tensor, shape: Any, weight: Any, bias: Any, eps: float) -> Any:
    norm = _Standardized(x, list(range(x.dim() - len(shape), x.dim())), eps)
    mean = torch.zeros_like(norm.mean) if same(x.numel(), 0) else norm.mean
    return _affine(norm.result, weight, bias, shape), mean, norm.scale


@lowers("native_group_norm")
def _group_norm(out: Any, x: Tensor, weight: Any, bias: Any, *rest: Any) -> Any:
    batch, channels, _, groups, eps = rest
    grouped = reshaped(x, [batch, groups, channels // groups, *x.shape[2:]])
    norm = _Standardized(grouped, list(range(2, grouped.dim())), eps)
    y = _affine_by_channel(reshaped(norm.result, x.shape), weight, bias)
    return y, reshaped(norm.mean, [batch, groups]), reshaped(norm.scale, [batch, groups])


@lowers("_native_batch_norm_legit.no_stats")
def _by_own_statistics(out: Any, x: Tensor, weight: Any, bias: Any, *rest: Any) -> Any:
    norm = _Standardized(x, [0, *range(2, x.dim())], rest[-1])
    return _affine_by_channel(norm.result, weight, bias), norm.mean.flatten(), norm.scale.flatten()


@lowers("_native_batch_norm_legit_no_training")
def _by_running_statistics(out: Any, x: Tensor, weight: Any, bias: Any, *rest: Any) -> Any:
    mean, variance, _, eps = rest
    dtype = opmath(x.dtype)
    mean, factor = mean.to(dtype), torch.rsqrt(variance.to(dtype) + eps)
    factor = factor if weight is None else factor * weight
    # Eager computes x * factor + (bias - mean * factor). That loses the digits of a large mean, and
    # differs otherwise only where the factor is infinite.
    is_infinite = factor.abs() == math.inf
    shift = torch.where(is_infinite, -mean * factor, -0.0)
    centred = x.to(dtype) - reshaped(torch.where(is_infinite, 0, mean), _channels(x))
    return [_affine(centred, factor, shift if bias is None else shift + bias, _channels(x))]


@rewrites("_native_batch_norm_legit.default")
def _batch_norm(x: Tensor, weight: Any, bias: Any, mean: Any, variance: Any, *rest: Any) -> Any:
    is_training, momentum, _ = rest
    if not is_training:
        return aten._native_batch_norm_legit_no_training(x, weight, bias, mean, variance, *rest[1:])
    results = aten._native_batch_norm_legit.no_stats(x, weight, bias, *rest)
    news = torch.var_mean(x.to(opmath(x.dtype)), [0, *range(2, x.dim())])
    for running, new in zip((variance, mean), news, strict=True):
        running.copy_(momentum * new + (1 - momentum) * running)
    return results


@rewrites("_native_batch_norm_legit_functional")
def _functional(x: Tensor, weight: Any, bias: Any, mean: Any, variance: Any, *rest: Any) -> Any:
    mean, variance = mean.clone(), variance.clone()
    return *_batch_norm(x, weight, bias, mean, variance, *rest), mean, variance


@rewrites("_batch_norm_with_update.default")
def _with_update(*arguments: Any) -> Any:
    return *_batch_norm(*arguments[:5], True, *arguments[5:]), torch.empty(0, dtype=torch.uint8)


@rewrites("_batch_norm_no_update")
def _no_update(*arguments: Any) -> Any:
    return *_batch_norm(*arguments[:5], False, *arguments[5:]), torch.empty(0, dtype=torch.uint8)
