"""Matrix products and convolutions. Those on 16-bit floats sum in f32."""

import itertools
import math
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.scalars import Scalar, check
from upraise._ir.symbols import require_positive, same, stretches
from upraise._ir.text import is_static
from upraise._ops.build import aten, elementwise, opmath, reinterpreted
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import untraced, value_of, wrap


@lowers("mm.default bmm.default _int_mm")
def _product(out: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """One generic, whatever the batch dimensions, so that no dynamic size has to be split."""
    dtype, rank = opmath(out.dtype), out.dim()
    if dtype.is_complex:
        # Each part of a times each part of b, as one product of real numbers.
        a, b = reinterpreted(a).movedim(-1, -3), reinterpreted(b).flatten(-2).unsqueeze(-3)
        by_real, by_imaginary = (a @ b).unflatten(-1, (-1, 2)).unbind(-4)
        re, im = by_real[..., 0] - by_imaginary[..., 1], by_real[..., 1] + by_imaginary[..., 0]
        return torch.complex(re, im)

    def access(x: Tensor, last: list[int]) -> tensors.Access:
        # A factor has no dimension for a loop that it is broadcast along.
        batches = zip(range(rank - x.dim(), rank - 2), x.shape[:-2], strict=True)
        own = {i: size for i, size in batches if not stretches(size, out.shape[i])}
        return value_of(reshaped(x.to(dtype), [*own.values(), *x.shape[-2:]])), [*own, *last]

    inputs = [access(a, [rank - 2, rank]), access(b, [rank, rank - 1])]
    output = tensors.filled(list(out.shape), dtype, 0), range(rank)
    return wrap(tensors.generic(rank + 1, inputs, [output], _add_product)[0])


def _add_product(x: Scalar, y: Scalar, total: Scalar) -> Scalar:
    return total + x * y


@rewrites("matmul.default")
def _matmul(a: Tensor, b: Tensor) -> Any:
    if min(a.dim(), b.dim()) < 2 or same(a.numel() * b.numel(), 0):
        return NotImplemented
    with untraced():
        out = torch.matmul(a, b)
    return _product(out, a, b).to(out.dtype)


@rewrites("linear.default")
def _linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Any:
    wide = opmath(x.dtype)
    y = torch.matmul(x.to(wide), weight.to(wide).t())
    return (y if bias is None else y + bias).to(x.dtype)


@lowers("addbmm")
def _addbmm(out: Tensor, x: Tensor, a: Tensor, b: Tensor, beta: Any, alpha: Any) -> Any:
    return torch.addmm(x, a.transpose(0, 1).flatten(1), b.flatten(0, 1), beta=beta, alpha=alpha)


@lowers("_trilinear")
def _trilinear(out: Tensor, a: Tensor, b: Tensor, c: Tensor, *dims: Any) -> Any:
    letters = "abcdefghijklmnop"[: a.dim() + len(dims[0])]
    terms = ["".join(x for i, x in enumerate(letters) if i not in each) for each in dims[:4]]
    return torch.einsum(f"{','.join(terms[:3])}->{terms[3]}", a, b, c)


def _finite_weight(weight: Scalar) -> Scalar:
    """Any other would make NaNs of the padding, which eager never multiplies."""
    check(abs(weight) < math.inf, "a weight of this transposed convolution is not finite")
    return weight


def _flipped(x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Tensor:
    """A transposed convolution with no stride is a plain one with the flipped filter."""
    strides, pads, dilation, groups = geometry
    reaches = [step * (size - 1) for step, size in zip(dilation, weight.shape[2:], strict=True)]
    amounts = [reaches[i] + pad for i in reversed(range(len(pads))) for pad in pads[i]]
    if not all(same(torch.sym_max(amount, 0), 0) for amount in amounts):
        weight = elementwise(weight.shape, weight.dtype, _finite_weight, weight)
    # Padding comes before cropping, which may take more than there is.
    x = aten.constant_pad_nd(x, [torch.sym_max(amount, 0) for amount in amounts])
    x = aten.constant_pad_nd(x, [torch.sym_min(amount, 0) for amount in amounts])
    weight = weight.unflatten(0, (groups, -1)).transpose(1, 2).flatten(0, 1)
    weight, none = weight.flip(list(range(2, x.dim()))), [0] * len(pads)
    return torch.convolution(x, weight, bias, strides, none, dilation, False, none, groups)


def _transposed(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Tensor:
    strides, pads, dilation, groups = geometry
    # The flipped filter would mostly meet the padding of an image that is smaller than itself.
    is_tiny = is_static(x.shape[2:]) and math.prod(x.shape[2:]) < math.prod(weight.shape[2:])
    if set(strides) == {1} and not is_tiny:
        return _flipped(x, weight, bias, *geometry)
    weight = weight.unflatten(0, (groups, -1)).movedim(1, -1).flatten(0, 1)
    bias = x.new_zeros(1) if bias is None else bias
    operands = [value_of(each) for each in (x.movedim(1, -1), weight, bias)]
    shape = [out.shape[0], *out.shape[2:], out.shape[1]]
    how = {"stride": strides, "dilation": dilation, "out_pad": sum(pads, ()), "groups": [groups]}
    return wrap(tensors.custom("transpose_conv", operands, shape, how)).movedim(-1, 1)


def _convolved(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Tensor:
    strides, padding, dilation, groups = geometry
    margins = [0, 0, *padding]
    image = tensors.pad(value_of(x), margins, margins, 0)
    group, filters, depth = [groups], [weight.shape[0] // groups], [weight.shape[1]]
    if groups == 1:
        group = []
    elif same(filters[0] * depth[0], 1):
        filters = depth = []
    sizes = x.shape[:1], group, filters, out.shape[2:], depth, weight.shape[2:]
    loops = itertools.count()
    n, g, f, rows, c, taps = ([next(loops) for _ in each] for each in sizes)
    slides = map(tensors.Slide, rows, map(int, strides), taps, map(int, dilation))
    image = tensors.reshape(image, [x.shape[0], *group, *depth, *image.shape[2:]])
    weight = reshaped(weight, [*group, *filters, *depth, *weight.shape[2:]])
    shape = [x.shape[0], *group, *filters, *out.shape[2:]]
    start = tensors.filled(shape, x.dtype, 0)
    if bias is not None:
        biases = value_of(reshaped(bias, [*group, *filters])), g + f
        (start,) = tensors.generic(
            len(shape), [biases], [(start, range(len(shape)))], lambda b, _: b
        )
    inputs: list[Any] = [(image, [*n, *g, *c, *slides]), (value_of(weight), g + f + c + taps)]
    (sums,) = tensors.generic(next(loops), inputs, [(start, range(len(shape)))], _add_product)
    return reshaped(wrap(sums), out.shape)


@lowers("convolution _convolution.default")
def _convolution(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Any:
    rank, groups = x.dim() - 2, int(geometry[5])
    strides, padding, dilation, extra = ((list(geometry[i]) * rank)[:rank] for i in (0, 1, 2, 4))
    x, weight = x.to(opmath(out.dtype)), weight.to(opmath(out.dtype))
    bias = None if bias is None else bias.to(x.dtype)
    if same(x.numel(), 0):
        raise Unsupported("an empty image")
    require_positive(out.shape[2:], "the image is smaller than the filter")
    if not geometry[3]:
        return _convolved(out, x, weight, bias, strides, padding, dilation, groups)
    pads = [(-crop, more - crop) for crop, more in zip(padding, extra, strict=True)]
    return _transposed(out, x, weight, bias, strides, pads, dilation, groups)
