"""What lowerings are made of: loops over the elements of traced tensors."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import loops, tensors
from upraise._ir.scalars import Scalar, check, scalar, select
from upraise._ir.text import Size, commas, emit_tensor, is_static, plain
from upraise._trace.values import value_of, wrap

aten = torch.ops.aten
Compute = Callable[..., Any]


def opmath(dtype: torch.dtype) -> torch.dtype:
    """Eager PyTorch computes on 16-bit floats in f32."""
    return torch.float32 if dtype in (torch.float16, torch.bfloat16) else dtype


def widest(dtype: torch.dtype) -> torch.dtype:
    if dtype.is_complex:
        return torch.complex128
    return torch.float64 if dtype.is_floating_point else dtype


def extreme(dtype: torch.dtype, largest: bool) -> Any:
    if dtype.is_floating_point:
        return torch.inf if largest else -torch.inf
    if dtype == torch.bool:
        return largest
    return torch.iinfo(dtype).max if largest else torch.iinfo(dtype).min


def axis(x: Tensor, dim: int) -> int:
    return dim % max(x.dim(), 1)


def axes(x: Tensor, dims: Any) -> list[int]:
    """None, and no dimensions, mean all of them."""
    dims = [dims] if isinstance(dims, int) else dims
    return sorted({axis(x, dim) for dim in dims}) if dims and x.dim() else list(range(x.dim()))


def at_least_1d(x: Tensor) -> Tensor:
    return x if x.dim() else x.view(1)


def replaced(items: Sequence[Any], position: int, item: Any) -> list[Any]:
    return [item if i == position else each for i, each in enumerate(items)]


def static(size: Size) -> int:
    if not is_static([size]):
        raise Unsupported("a dynamic size", "Take that dimension out of dynamic_shapes.")
    return int(plain(size))


def real_only(x: Tensor) -> None:
    if x.dtype.is_complex:
        raise Unsupported("complex numbers")


def load(x: Tensor, at: Any) -> Scalar:
    return loops.load(value_of(x), at)


def variable(x: Tensor) -> loops.Variable:
    """A copy of `x` that loops may write to."""
    return loops.Variable(value_of(x))


def zeros(shape: Sequence[Size], dtype: torch.dtype) -> loops.Variable:
    return loops.Variable(tensors.filled(list(shape), dtype, 0))


def checked(position: Scalar, size: Size, from_end: bool = False) -> Scalar:
    """An index below `size`, or a failed run. With `from_end`, negative ones count back."""
    position = position.to(None)
    if from_end:
        position = select(position < 0, position + size, position)
    inside = (position >= 0) & (position < size)
    limit = f" for a dimension of size {plain(size)}" if is_static([size]) else ""
    check(inside, f"index out of range{limit}")
    return select(inside, position, 0)


def elementwise(shape: Sequence[Size], dtypes: Any, compute: Compute, *operands: Any) -> Any:
    """`compute` gets an element for each tensor. A tuple of dtypes gives as many results."""
    shape, several = list(shape), isinstance(dtypes, tuple)
    inputs = [tensors.broadcast_access(value_of(x), shape) for x in operands if torch.is_tensor(x)]
    every = list(range(len(shape)))
    outputs = [(tensors.empty(shape, dtype), every) for dtype in (dtypes if several else [dtypes])]

    def at_each(*elements: Scalar) -> Any:
        rest = iter(elements)
        return compute(*(next(rest) if torch.is_tensor(x) else x for x in operands))

    results = tensors.generic(len(shape), inputs, outputs, at_each)
    return tuple(map(wrap, results)) if several else wrap(results[0])


def generate(shape: Sequence[Size], dtypes: Any, compute: Compute, *operands: Any) -> Any:
    """As `elementwise`, but `compute` first gets the list of subscripts."""

    def at_each(*elements: Scalar) -> Any:
        return compute([tensors.loop_index(i) for i in range(len(shape))], *elements)

    return elementwise(shape, dtypes, at_each, *operands)


def apply(out: Tensor, compute: Compute, *operands: Any, dtype: Any = None) -> Any:
    """Rounds tensors and numbers to `dtype`, by default that of `out`, as eager does."""
    dtype = dtype or out.dtype

    def promoted(*given: Any) -> Any:
        return compute(*(None if x is None else scalar(x, dtype).to(opmath(dtype)) for x in given))

    return elementwise(out.shape, out.dtype, promoted, *operands)


def fold(
    x: Tensor, dims: list[int], starts: Sequence[tuple[Any, torch.dtype]], step: Compute
) -> list[Tensor]:
    """Reduces over `dims`. `step` gets an element and the results so far."""
    kept = [i for i in range(x.dim()) if i not in dims]
    shape = [x.shape[i] for i in kept]
    outputs = [(tensors.filled(shape, dtype, start), kept) for start, dtype in starts]
    results = tensors.generic(x.dim(), [(value_of(x), range(x.dim()))], outputs, step)
    return [wrap(result) for result in results]


def cpu_op(name: str, operands: Sequence[Tensor], shape: Any, dtype: Any, **how: Any) -> Tensor:
    """One of the back end's own ops, from lib/Compiler/IR/Lines.td."""
    values = [*map(value_of, operands), tensors.empty(list(shape), dtype)]
    attributes = commas(f"{key} = {json.dumps(value)}" for key, value in how.items())
    text = f'"cpu.{name}"({commas(values)}) {{{attributes}}} : ({commas(v.type for v in values)})'
    return wrap(emit_tensor(f"{text} ->", list(shape), dtype))


def reinterpreted(x: Tensor) -> Tensor:
    """Complex numbers as pairs along a further dimension, or the reverse."""
    if x.is_complex():
        return cpu_op("reinterpret", [x], [*x.shape, 2], x.dtype.to_real())
    return cpu_op("reinterpret", [x], x.shape[:-1], x.dtype.to_complex())


def require_all(test: Tensor, message: str) -> None:
    """Fails the run unless each element is true."""
    check(load(test.all(), []), message)
