"""Matrix products and convolutions. Those on 16-bit floats compute in f32."""

from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.symbols import expression_of, require, same
from upraise._ir.text import Size, is_static
from upraise._ops.build import aten, opmath, replaced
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


def _spread(x: Tensor, strides: list[int]) -> Tensor:
    """Puts stride - 1 zeros after each element of the image."""
    for dim, stride in enumerate(strides, 2):
        if stride > 1:
            amounts = [0, 0] * (x.dim() - dim - 1) + [0, stride - 1]
            spaced = aten.constant_pad_nd(x.unsqueeze(dim + 1), amounts)
            x = reshaped(spaced, replaced(x.shape, dim, x.shape[dim] * stride))
    return x


def _transposed(out: Tensor, x: Tensor, weight: Tensor, bias: Any, *geometry: Any) -> Tensor:
    """As a plain convolution of the spread image with the flipped filter."""
    strides, padding, dilation, groups = geometry
    rank = x.dim() - 2
    x = _spread(x, strides)
    amounts: list[Size] = []
    for i in reversed(range(rank)):
        reach = dilation[i] * (weight.shape[2 + i] - 1)
        amounts += [reach - padding[i], out.shape[2 + i] + padding[i] - x.shape[2 + i]]
    # Padding comes before cropping, which may take more than there is.
    x = aten.constant_pad_nd(x, [torch.sym_max(amount, 0) for amount in amounts])
    x = aten.constant_pad_nd(x, [torch.sym_min(amount, 0) for amount in amounts])
    weight = weight.unflatten(0, (groups, -1)).transpose(1, 2).flatten(0, 1)
    weight = weight.flip(list(range(2, 2 + rank)))
    none = [0] * rank
    return torch.convolution(x, weight, bias, [1] * rank, none, dilation, False, none, groups)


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
