"""Ops that move elements, and how a write to a view reaches its base."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import sympy
import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.scalars import Scalar, index, select
from upraise._ir.symbols import expression_of, require, same
from upraise._ir.text import Size, is_static
from upraise._ops.build import aten, axis, elementwise, generate, load, reinterpreted, replaced
from upraise._torch import guard_or_false, hint_of, statically_known_true
from upraise._trace.registry import inverts, lowers, rewrites
from upraise._trace.values import View, bind, binding_of, untraced, value_of, wrap

_RESHAPES = (
    "view.default _unsafe_view _reshape_alias squeeze unsqueeze alias detach lift_fresh "
    "lift_fresh_copy clone"
)


def reshaped(x: Tensor, shape: Sequence[Size]) -> Tensor:
    """Whatever the strides."""
    return wrap(tensors.reshape(value_of(x), list(shape)))


lowers(_RESHAPES)(lambda out, x, *_: reshaped(x, out.shape))
inverts(_RESHAPES)(lambda new, base, *_: reshaped(new, base.shape))


@rewrites("squeeze")
def _squeeze(x: Tensor, dims: Any = None) -> Any:
    """Only asks for the dynamic sizes, which PyTorch takes for more than 1 without a record."""
    for dim in range(x.dim()) if dims is None else [dims] if isinstance(dims, int) else dims:
        if x.dim():
            guard_or_false(x.shape[dim] == 1)
    return NotImplemented


@lowers("view.dtype")
def _bitcast(out: Tensor, x: Tensor, dtype: torch.dtype) -> Any:
    if dtype.itemsize != x.dtype.itemsize or dtype.is_complex or x.dtype.is_complex:
        raise Unsupported(f"a view of {x.dtype} as {dtype}")
    root = binding_of(x).root()
    if x.dtype == torch.bool and root.tensor.dtype in (torch.int8, torch.uint8):
        # A bool has lost the byte that it stands for.
        start = root.offset + x.storage_offset()
        return root.tensor.as_strided(x.shape, x.stride(), start).view(dtype)
    if torch.bool in (dtype, x.dtype):
        return x.to(dtype)
    return elementwise(out.shape, dtype, lambda v: v.bitcast(dtype), x)


@inverts("view.dtype")
def _bitcast_back(new: Tensor, base: Tensor, dtype: torch.dtype) -> Any:
    if dtype == torch.bool:
        return torch.where(new == base.bool(), base, new.to(base.dtype))
    return new.view(base.dtype)


@lowers("permute")
def _permute(out: Tensor, x: Tensor, order: list[int]) -> Any:
    return wrap(tensors.transpose(value_of(x), [axis(x, dim) for dim in order]))


@inverts("permute")
def _permute_back(new: Tensor, base: Tensor, order: list[int]) -> Any:
    return new.permute(sorted(range(len(order)), key=lambda i: axis(base, order[i])))


@rewrites("transpose.int t")
def _transpose(x: Tensor, a: int = 0, b: int = -1) -> Any:
    a, b = axis(x, a), axis(x, b)
    return x.permute([b if i == a else a if i == b else i for i in range(x.dim())])


@lowers("expand")
def _expand(out: Tensor, x: Tensor, *_: Any) -> Any:
    if same(x.numel(), out.numel()):
        return reshaped(x, out.shape)
    return elementwise(out.shape, out.dtype, lambda v: v, x)


def _slice_start(start: Any, size: Size, count: Size, step: Size) -> Any:
    start = 0 if start is None else start
    if isinstance(start, torch.SymInt) and hint_of(start) is None:
        start += size * torch.sym_min(torch.sym_max(-start, 0), 1)
    elif start < 0:
        start = torch.sym_max(start + size, 0)
    if not is_static([start, size, count]):
        # PyTorch traces as if each dynamic size were at least 2.
        first, last = expression_of(start), expression_of(start + (count - 1) * step)
        require(sympy.Ge(first, 0), "a slice starts before its tensor")
        require(sympy.Le(last + 1 - expression_of(size), 0), "a slice ends after its tensor")
    return start


@lowers("slice.Tensor")
def _slice(out: Tensor, x: Tensor, dim: int, start: Any, end: Any, step: Size) -> Any:
    dim = axis(x, dim)
    # Where PyTorch has found that a bound lies inside, a size of 1 may cut the slice short.
    for bound in (start, end):
        if bound is not None:
            statically_known_true(bound <= x.shape[dim])
            statically_known_true(-bound <= x.shape[dim])
    statically_known_true(out.shape[dim] >= 0)
    if same(out.shape[dim], x.shape[dim]):
        return x
    start = _slice_start(start, x.shape[dim], out.shape[dim], step)
    return wrap(tensors.extract_slice(value_of(x), dim, start, out.shape[dim], step))


def _require_shape(part: Tensor, view: Callable[[], Tensor]) -> None:
    """Export does not compare them."""
    with untraced():
        wanted = view().shape
    for size, other in zip(part.shape, wanted, strict=True):
        if not same(size, other):
            agree = sympy.Eq(expression_of(size), expression_of(other))
            require(agree, "the source must have the shape of the slice")


@lowers("slice_scatter")
def _slice_scatter(out: Tensor, x: Tensor, part: Tensor, dim: int, start: Any, *rest: Any) -> Any:
    _require_shape(part, lambda: aten.slice(x, dim, start, *rest))
    return _inserted(x, part, axis(x, dim), start, rest[1])


def _inserted(x: Tensor, part: Tensor, dim: int, start: Any, step: Any) -> Any:
    if same(part.numel(), 0):
        return x
    if same(part.shape[dim], x.shape[dim]):
        return part
    start = _slice_start(start, x.shape[dim], part.shape[dim], step)
    return wrap(tensors.insert_slice(value_of(part.to(x.dtype)), value_of(x), dim, start, step))


@lowers("select.int select_copy.int")
def _select(out: Tensor, x: Tensor, dim: int, position: Any) -> Any:
    dim = axis(x, dim)
    start = _slice_start(position, x.shape[dim], 1, 1)
    return reshaped(wrap(tensors.extract_slice(value_of(x), dim, start, 1, 1)), out.shape)


@lowers("select_scatter")
def _select_scatter(out: Tensor, x: Tensor, part: Tensor, dim: int, position: Any) -> Any:
    _require_shape(part, lambda: x.select(dim, position))
    return _inserted(x, part.unsqueeze(axis(x, dim)), axis(x, dim), position, 1)


@rewrites("split_with_sizes unsafe_split_with_sizes")
def _split_with_sizes(x: Tensor, sizes: list[Size], dim: int) -> Any:
    starts = [sum(sizes[:i]) for i in range(len(sizes))]
    return [aten.slice(x, dim, a, a + n) for a, n in zip(starts, sizes, strict=True)]


@rewrites("split.Tensor unsafe_split.Tensor")
def _split(x: Tensor, size: Size, dim: int) -> Any:
    with untraced():
        sizes = [part.shape[dim] for part in aten.split(x, size, dim)]
    return _split_with_sizes(x, sizes, dim)


@rewrites("unbind.int")
def _unbind(x: Tensor, dim: int) -> Any:
    return [x.select(dim, i) for i in range(x.shape[dim])]


@lowers("cat.default")
def _cat(out: Tensor, parts: list[Tensor], dim: int) -> Any:
    filled = [value_of(part.to(out.dtype)) for part in parts if not same(part.numel(), 0)]
    if len(filled) == 1:
        return wrap(filled[0])
    return wrap(tensors.concat(filled, axis(out, dim), list(out.shape)))


@lowers("constant_pad_nd")
def _pad(out: Tensor, x: Tensor, amounts: list[Size], number: Any) -> Any:
    low: list[Size] = [0] * x.dim()
    high: list[Size] = [0] * x.dim()
    # MLIR drops a pad whose amounts add up to nothing, so crop first.
    for i, (before, after) in enumerate(zip(amounts[::2], amounts[1::2], strict=True)):
        dim = x.dim() - 1 - i
        low[dim], high[dim] = torch.sym_max(before, 0), torch.sym_max(after, 0)
        x = aten.slice(x, dim, low[dim] - before, x.shape[dim] - (high[dim] - after))
    if same(x.numel(), 0):
        return torch.full(out.shape, number, dtype=out.dtype)
    return wrap(tensors.pad(value_of(x), low, high, number))


@lowers("flip")
def _flip(out: Tensor, x: Tensor, dims: list[int]) -> Any:
    flipped = {axis(x, dim) for dim in dims}

    def element(at: list[Scalar]) -> Scalar:
        return load(x, [index(x.shape[d] - 1) - i if d in flipped else i for d, i in enumerate(at)])

    return generate(out.shape, out.dtype, element)


@lowers("repeat")
def _repeat(out: Tensor, x: Tensor, counts: list[Size]) -> Any:
    shape = [1] * (len(counts) - x.dim()) + list(x.shape)
    spaced = reshaped(x, [size for each in shape for size in (1, each)])
    copies = spaced.expand([size for pair in zip(counts, shape, strict=True) for size in pair])
    return reshaped(copies, out.shape)


@lowers("diagonal.default")
def _diagonal(out: Tensor, x: Tensor, offset: int, first: int, second: int) -> Any:
    def element(at: list[Scalar]) -> Scalar:
        along = {axis(x, first): at[-1] + max(-offset, 0), axis(x, second): at[-1] + max(offset, 0)}
        rest = iter(at)
        return load(x, [along[d] if d in along else next(rest) for d in range(x.dim())])

    return generate(out.shape, out.dtype, element)


@lowers("diagonal_scatter")
def _diagonal_scatter(out: Tensor, x: Tensor, part: Tensor, *where: int) -> Any:
    copy = x.clone()
    copy.diagonal(*where).copy_(part)
    return copy


@lowers("unfold.default")
def _unfold(out: Tensor, x: Tensor, dim: int, size: int, step: int) -> Any:
    if not x.dim():
        return reshaped(x, out.shape)
    dim = axis(x, dim)
    return generate(
        out.shape, out.dtype, lambda at: load(x, replaced(at[:-1], dim, at[dim] * step + at[-1]))
    )


def _triangle(out: Tensor, x: Tensor, diagonal: int, upper: bool) -> Any:
    def element(at: list[Scalar], v: Scalar) -> Scalar:
        lead = at[-1] - at[-2]
        return select(lead >= diagonal if upper else lead <= diagonal, v, 0)

    return generate(out.shape, out.dtype, element, x)


lowers("triu")(lambda out, x, diagonal: _triangle(out, x, diagonal, True))
lowers("tril")(lambda out, x, diagonal: _triangle(out, x, diagonal, False))


lowers("view_as_real view_as_complex")(lambda out, x: reinterpreted(x))
inverts("view_as_real view_as_complex")(lambda new, base: reinterpreted(new))
inverts("slice.Tensor")(lambda new, base, *where: aten.slice_scatter(base, new, *where))
inverts("select.int")(lambda new, base, *where: aten.select_scatter(base, new, *where))
inverts("_conj")(lambda new, base: aten._conj_physical(new))
inverts("_neg_view")(lambda new, base: -new)


def memory_order(root: Tensor) -> list[int]:
    order = sorted(range(root.dim()), key=lambda dim: -root.stride()[dim])
    for i, dim in enumerate(order):
        inner = math.prod(root.shape[later] for later in order[i + 1 :])
        if root.shape[dim] != 1 and root.stride(dim) != inner:
            raise Unsupported("a tensor with gaps in its memory", "Call .contiguous() first.")
    return order


@rewrites("as_strided")
def _as_strided(x: Tensor, shape: list[Size], strides: list[Size], offset: Any) -> Any:
    """A view of the memory under `x`, and not of `x`."""
    root = binding_of(x).root()
    if offset is not None and (offset := offset - root.offset) < 0:
        raise Unsupported("a view that reaches outside its tensor", "Pass the whole tensor.")
    with untraced():
        out = aten.as_strided(x, shape, strides, offset)
    if root.tensor.dtype != x.dtype or x.is_conj() or x.is_neg():
        raise Unsupported("a view that changes the meaning of its memory")
    order, start = memory_order(root.tensor), out.storage_offset()
    last = start + sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))
    if out.numel() > 0 and last >= root.tensor.numel():
        raise Unsupported("a view that reaches outside its tensor", "Pass the whole tensor.")

    def position(at: list[Scalar]) -> Scalar:
        return sum((i * stride for i, stride in zip(at, strides, strict=True)), index(start))

    def take(base: Tensor) -> Any:
        memory = reshaped(base.permute(order), [base.numel()])
        return generate(shape, base.dtype, lambda at: load(memory, position(at)))

    def put(base: Tensor, new: Tensor) -> Any:
        laid = base.permute(order)
        positions = generate(shape, torch.int64, position).flatten()
        memory = reshaped(laid, [base.numel()]).scatter(0, positions, new.flatten())
        return memory.view(laid.shape).permute(sorted(range(len(order)), key=order.__getitem__))

    bind(out, value_of(take(root.tensor)), View(root, value_of(root.tensor), take, put))
    return out


@lowers("as_strided_scatter")
def _as_strided_scatter(out: Tensor, x: Tensor, part: Tensor, *where: Any) -> Any:
    if binding_of(x).view or binding_of(x).offset:
        raise Unsupported("a scatter into the memory under a view", "Call .clone() first.")
    copy = x.clone()
    copy.as_strided(*where).copy_(part)
    return copy
