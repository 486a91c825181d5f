"""Matrix products and convolutions. Those on 16-bit floats sum in f32."""

import math
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.scalars import Scalar, check, index, maximum, scalar, select
from upraise._ir.symbols import expression_of, require, same
from upraise._ir.text import Size, is_static
from upraise._ops.build import aten, elementwise, load, opmath, static
from upraise._ops.delegated import delegate, takes_images
from upraise._ops.views import reshaped
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import untraced, value_of, wrap


def _product(out: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """One generic, whatever the batch dimensions, so that no dynamic size has to be split."""
    dtype, rank = opmath(out.dtype), out.dim()
    batch = list(out.shape[:-2])

    def access(x: Tensor, last: list[int]) -> tensors.Access:
        value = value_of(x.to(dtype))
        leading = tensors.Value(value.name, value.shape[:-2], dtype)
        return value, [*tensors.broadcast_access(leading, batch)[1], *last]

    inputs = [access(a, [rank - 2, rank]), access(b, [rank, rank - 1])]
    output = tensors.filled(list(out.shape), dtype, 0), range(rank)
    return wrap(tensors.generic(rank + 1, inputs, [output], lambda x, y, sum_: sum_ + x * y)[0])


@lowers("mm.default bmm.default _int_mm")
def _matrix_product(out: Tensor, a: Tensor, b: Tensor) -> Any:
    if opmath(out.dtype) != out.dtype:
        return (torch.mm if a.dim() == 2 else torch.bmm)(a.float(), b.float())
    return _product(out, a, b)


@rewrites("matmul.default")
def _matmul(a: Tensor, b: Tensor) -> Any:
    if is_static([*a.shape, *b.shape]) and a.dim() > b.dim() == 2 and a.numel():
        # Unless `a` is contiguous, the decomposition would repeat `b` for each of its matrices.
        rows = torch.mm(reshaped(a, [math.prod(a.shape[:-1]), a.shape[-1]]), b)
        return reshaped(rows, [*a.shape[:-1], b.shape[1]])
    if is_static([*a.shape, *b.shape]) or min(a.dim(), b.dim()) < 2:
        return NotImplemented
    with untraced():
        out = torch.matmul(a, b)
    return _product(out, a, b).to(out.dtype)


@rewrites("linear.default")
def _linear(x: Tensor, weight: Tensor, bias: Tensor | None) -> Any:
    if is_static(x.shape) or torch.is_autocast_enabled("cpu"):
        return NotImplemented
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


def _flipped(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Tensor:
    """A transposed convolution with no stride is a plain one with the flipped filter."""
    padding, dilation, groups = geometry
    rank = x.dim() - 2
    amounts: list[Size] = []
    for i in reversed(range(rank)):
        reach = dilation[i] * (weight.shape[2 + i] - 1)
        amounts += [reach - padding[i], out.shape[2 + i] + padding[i] - x.shape[2 + i]]
    if not all(same(torch.sym_max(amount, 0), 0) for amount in amounts):
        weight = elementwise(weight.shape, weight.dtype, _finite_weight, weight)
    # Padding comes before cropping, which may take more than there is.
    x = aten.constant_pad_nd(x, [torch.sym_max(amount, 0) for amount in amounts])
    x = aten.constant_pad_nd(x, [torch.sym_min(amount, 0) for amount in amounts])
    weight = weight.unflatten(0, (groups, -1)).transpose(1, 2).flatten(0, 1)
    weight = weight.flip(list(range(2, 2 + rank)))
    none = [0] * rank
    return torch.convolution(x, weight, bias, [1] * rank, none, dilation, False, none, groups)


def _transposed(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Tensor:
    """One matmul of all pixels with all taps. Each output adds up the products that land on it."""
    strides, padding, dilation, groups = geometry
    # The flipped filter would mostly meet the padding of an image that is smaller than itself.
    is_tiny = is_static(x.shape[2:]) and math.prod(x.shape[2:]) < math.prod(weight.shape[2:])
    if set(strides) == {1} and not is_tiny:
        return _flipped(out, x, weight, bias, padding, dilation, groups)
    rank, depth, filters = x.dim() - 2, x.shape[1] // groups, weight.shape[1]
    image, kernel = x.shape[2:], [static(size) for size in weight.shape[2:]]
    pixels = reshaped(x.movedim(1, -1), [x.shape[0] * math.prod(image), groups, depth])
    taps = reshaped(weight.movedim(1, -1), [groups, depth, math.prod(kernel) * filters])
    products = torch.bmm(pixels.transpose(0, 1), taps)

    def add_term(_: Scalar, total: Scalar) -> Scalar:
        row, group, channel, *at = map(tensors.loop_index, range(3 + 2 * rank))
        tap, inside = index(0), scalar(True, torch.bool)
        for i, stride in enumerate(strides):
            position, k = at[i] + padding[i], at[rank + i]
            # Without dilation, only every so many taps can land here.
            k = position % stride + k * stride if dilation[i] == 1 else k
            start = position - k * dilation[i]
            source = maximum(start, 0) / stride
            inside &= (k < kernel[i]) & (source * stride).eq(start) & (source < image[i])
            row, tap = row * image[i] + source, tap * kernel[i] + k
        place = [group, select(inside, row, 0), select(inside, tap * filters, 0) + channel]
        return total + select(inside, load(products, place), 0)

    steps = zip(kernel, strides, dilation, strict=True)
    window = tensors.empty([-(-k // s) if d == 1 else k for k, s, d in steps], x.dtype)
    sums = tensors.filled([x.shape[0], groups, filters, *out.shape[2:]], x.dtype, 0)
    loops = range(3 + 2 * rank)
    operands = [(window, loops[-rank:])], [(sums, loops[:-rank])]
    y = reshaped(wrap(tensors.generic(len(loops), *operands, add_term)[0]), out.shape)
    return y if bias is None else y + reshaped(bias, [out.shape[1], *[1] * rank])


@lowers("convolution _convolution.default")
def _convolution(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Any:
    rank, transposed, groups = x.dim() - 2, geometry[3], geometry[5]
    strides, padding, dilation = ((list(each) * rank)[:rank] for each in geometry[:3])
    x, weight = x.to(opmath(out.dtype)), weight.to(opmath(out.dtype))
    bias = None if bias is None else bias.to(x.dtype)
    if same(x.numel(), 0) or not takes_images(x):
        raise Unsupported("an empty image" if same(x.numel(), 0) else f"an image of {x.dtype}")
    for size in out.shape[2:]:
        require(expression_of(size) >= 1, "the image is smaller than the filter")
    if transposed:
        return _transposed(out, x, weight, bias, strides, padding, dilation, groups)
    if groups > 1 and rank == 1:
        return torch.conv2d(
            x.unsqueeze(2),
            weight.unsqueeze(2),
            bias,
            [1, *strides],
            [0, *padding],
            [1, *dilation],
            groups,
        ).squeeze(2)
    if groups > 1 and rank == 3:
        biases = [None] * groups if bias is None else bias.chunk(groups)
        parts = zip(x.chunk(groups, 1), weight.chunk(groups), biases, strict=True)
        return torch.cat([torch.conv3d(*part, strides, padding, dilation) for part in parts], 1)
    with untraced():
        wide = out.to(x.dtype)
    geometry = strides, padding, dilation, False, [0] * rank, groups
    return delegate(aten.convolution.default, wide, x, weight, bias, *geometry)
