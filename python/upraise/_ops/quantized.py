"""The ops of quantized models, spelled so that the raising rules find them."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._ir.scalars import Scalar, call, maximum, minimum, scalar
from upraise._ir.text import Size
from upraise._ops.build import elementwise, require_all, static
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers
from upraise._trace.values import binding_of, elements_of

_BYTES = (torch.int8, torch.uint8)


def _zero_points(zeros: Tensor | None, like: Tensor) -> Tensor | None:
    """In the type of the levels, in which the integer kernels take them, or None for zeros."""
    if zeros is None or zeros.is_floating_point() or like.dtype not in _BYTES:
        return zeros
    known, limits = elements_of(zeros), torch.iinfo(like.dtype)
    if known is not None and not known.any():
        return None
    if known is not None and not limits.min <= known.min() <= known.max() <= limits.max:
        return zeros
    if known is None and zeros.dtype != like.dtype:
        require_all(zeros.to(like.dtype) == zeros, f"a zero point is no {like.dtype}")
    return zeros.to(like.dtype)


def _nibbles(q: Tensor) -> Tensor:
    """The low four bits of each byte. The rules keep no more of a weight that is read so."""
    return elementwise(q.shape, q.dtype, lambda x: x << 4 >> 4 if x.is_signed else x & 15, q)


def _levels(q: Tensor, low: Any, high: Any, shape: Sequence[Size]) -> Tensor:
    """`q` in `shape`, as nibbles if it has no others."""
    least, most = (-8, 7) if q.dtype == torch.int8 else (0, 15)
    is_declared = q.dtype in _BYTES and None not in (low, high) and least <= low <= high <= most
    if not is_declared or not binding_of(q).is_weight:
        return reshaped(q, shape)
    known = elements_of(q)
    if known is None:
        require_all(_nibbles(q) == q, f"a level is outside its range of {low} to {high}")
    elif not least <= known.min() <= known.max() <= most:
        return reshaped(q, shape)
    return _nibbles(reshaped(q, shape))


def _dequantized(q: Tensor, scale: Any, zero: Any, dtype: torch.dtype) -> Tensor:
    """The scale and the zero point are numbers, or tensors that broadcast."""

    def compute(level: Scalar, factor: Any, shift: Any) -> Scalar:
        real = level.to(dtype)
        return (real if shift is None else real - scalar(shift, dtype)) * scalar(factor, dtype)

    return elementwise(q.shape, dtype, compute, q, scale, zero)


def _along(x: Tensor, dim: int, values: Tensor | None) -> Any:
    shape: list[Size] = [x.shape[dim], *[1] * (x.dim() - 1 - dim % x.dim())]
    return None if values is None else reshaped(values, shape)


def _quantized(out: Tensor, x: Tensor, inverse: Any, zero: Any, low: Any, high: Any) -> Any:
    """Each of the last four is a number, or a tensor that broadcasts."""

    def compute(real: Scalar, *parameters: Any) -> Scalar:
        factor, shift, least, most = (scalar(each, torch.float32) for each in parameters)
        level = call("roundeven", real.to(torch.float32) * factor) + shift
        return minimum(maximum(level, least), most)

    return elementwise(out.shape, out.dtype, compute, x, inverse, zero, low, high)


def _single(x: Any) -> Any:
    return reshaped(x, []) if torch.is_tensor(x) else x


@lowers("quantized_decomposed::quantize_per_tensor")
def _quantize_per_tensor(out: Tensor, x: Tensor, scale: Any, *rest: Any) -> Any:
    inverse = (1 / _single(scale).double()).float() if torch.is_tensor(scale) else 1 / scale
    return _quantized(out, x, inverse, *map(_single, rest[:3]))


@lowers("quantized_decomposed::quantize_per_channel")
def _quantize_per_channel(out: Tensor, x: Tensor, scales: Tensor, zeros: Tensor, *rest: Any) -> Any:
    dim, low, high, _ = rest
    if scales.dtype == torch.float64:
        levels = (x.float() * _along(x, dim, 1 / scales)).round() + _along(x, dim, zeros)
        return levels.clamp(low, high)
    return _quantized(out, x, _along(x, dim, 1 / scales), _along(x, dim, zeros), low, high)


@lowers("quantized_decomposed::dequantize_per_tensor")
def _dequantize_per_tensor(out: Tensor, q: Tensor, scale: Any, zero: Any, *_: Any) -> Any:
    zero = _zero_points(zero, q) if torch.is_tensor(zero) else zero
    if out.dtype != torch.float32:
        return (q.to(out.dtype) - (0 if zero is None else _single(zero))) * _single(scale)
    scale = _single(scale).float() if torch.is_tensor(scale) else scale
    return _dequantized(q, scale, _single(zero), out.dtype)


@lowers("quantized_decomposed::dequantize_per_channel")
def _dequantize_per_channel(out: Tensor, q: Tensor, scales: Tensor, zeros: Any, *rest: Any) -> Any:
    dim, low, high = rest[:3]
    zeros = _along(q, dim, _zero_points(zeros, q))
    levels = _levels(q, low, high, q.shape)
    return _dequantized(levels, _along(q, dim, scales.float()), zeros, torch.float32)


@lowers("quantized_decomposed::choose_qparams")
def _choose(out: Any, x: Tensor, low: int, high: int, eps: float, dtype: torch.dtype) -> Any:
    least, largest = x.amin().clamp(max=0), x.amax().clamp(min=0)
    scale = ((largest - least) / (high - low)).float().clamp(min=eps).view(1)
    return scale, (low - (least / scale).round().int()).clamp(low, high)


@lowers("quantized_decomposed::choose_qparams_symmetric")
def _choose_symmetric(out: Any, x: Tensor, low: int, high: int, eps: float, dtype: Any) -> Any:
    scale = (x.abs().amax() / ((high - low) / 2)).float().clamp(min=eps).view(1)
    return scale, torch.full([1], 128 if dtype == torch.uint8 else 0)


@lowers("torchao::dequantize_affine")
def _dequantize_affine(out: Tensor, q: Tensor, blocks: Any, scales: Tensor, *rest: Any) -> Any:
    """Each block of those sizes has a scale and a zero point."""
    zeros, _, low, high, _ = rest
    if scales.dtype != out.dtype:
        return NotImplemented
    whole: list[Size] = []
    shared: list[Size] = []
    for size, block in zip(q.shape, blocks, strict=True):
        if block == 1 or block == size:
            whole, shared = [*whole, size], [*shared, size if block == 1 else 1]
        else:
            whole, shared = [*whole, size // block, block], [*shared, size // block, 1]
    zeros = _zero_points(zeros, q)
    zeros = None if zeros is None else reshaped(zeros, shared)
    real = _dequantized(_levels(q, low, high, whole), reshaped(scales, shared), zeros, out.dtype)
    return reshaped(real, out.shape)


@lowers("_weight_int8pack_mm")
def _int8_product(out: Tensor, x: Tensor, weight: Tensor, scales: Tensor) -> Any:
    return torch.mm(x.float(), weight.to(x.dtype).float().t()) * scales.float()


def _unpacked(packed: Tensor) -> Tensor:
    """Undoes `_convert_weight_to_int4pack_for_cpu`, whose order depends on the host's vectors.

    Each level is in the low half of a byte."""
    columns, depth = static(packed.shape[0]), 2 * static(packed.shape[1])
    vectors = torch.backends.cpu.get_cpu_capability()
    width = 64 if vectors == "AVX512" else 32
    whole, flat = columns - columns % width, packed.flatten()

    def blocks(start: int, end: int, width: int, has_halves: bool) -> Tensor:
        both = flat[start * depth // 2 : end * depth // 2].view(-1, depth, width // 2)
        apart = torch.stack([both, both >> 4], -2 if has_halves else -1)
        return apart.flatten(2).transpose(1, 2).flatten(0, 1)

    parts = [blocks(0, whole, width, vectors in ("AVX512", "AVX2"))] if whole else []
    parts += [blocks(whole, columns, columns - whole, False)] if whole < columns else []
    return torch.cat(parts)


@lowers("_weight_int4pack_mm_for_cpu")
def _int4_product(out: Tensor, x: Tensor, packed: Tensor, group: int, table: Tensor) -> Any:
    """A weight is (level - 8) * scale + offset. The offsets meet only the sums of the groups."""
    levels, x = _unpacked(packed), x.float()
    scales, offsets = table.unbind(-1)
    grouped = _nibbles(reshaped(levels, [levels.shape[0], scales.shape[0], group]))
    weight = _dequantized(grouped, scales.t().unsqueeze(-1).float(), 8, torch.float32)
    sums = reshaped(x, [x.shape[0], scales.shape[0], group]).sum(-1)
    return torch.mm(x, reshaped(weight, levels.shape).t()) + torch.mm(sums, offsets.float())
