"""Gathers and scatters. An index out of range fails the run."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import sympy
import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.scalars import Scalar, index, maximum, minimum, select
from upraise._ir.symbols import expression_of, require, same
from upraise._ir.text import Size, is_static
from upraise._layout import in_example
from upraise._ops.build import (
    at_least_1d,
    axis,
    checked,
    elementwise,
    extreme,
    generate,
    load,
    replaced,
    require_all,
)
from upraise._ops.views import reshaped
from upraise._trace.in_place import can_overwrite, overwrite
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import binding_of, value_of, wrap

_COMBINE: dict[Any, Callable[[Scalar, Scalar], Scalar]] = {
    None: lambda _, new: new,
    **dict.fromkeys(("sum", "add", "mean"), operator.add),
    **dict.fromkeys(("prod", "multiply"), operator.mul),
    "amax": maximum,
    "amin": minimum,
}


def _is_mask(indices: Tensor | None) -> bool:
    return indices is not None and indices.dtype in (torch.bool, torch.uint8)


def _placed(x: Tensor, after: int) -> Tensor:
    """With unit dimensions at its end, so that it broadcasts along those."""
    return reshaped(x, [*x.shape, *[1] * after])


@lowers("gather.default")
def _gather(out: Tensor, x: Tensor, dim: int, positions: Tensor, sparse_grad: bool) -> Any:
    x, positions, dim = at_least_1d(x), at_least_1d(positions), axis(x, dim)

    def element(at: list[Scalar], i: Scalar) -> Scalar:
        return load(x, replaced(at, dim, checked(i, x.shape[dim])))

    return reshaped(generate(positions.shape, x.dtype, element, positions), out.shape)


@lowers("index_select.default")
def _index_select(out: Tensor, x: Tensor, dim: int, positions: Tensor) -> Any:
    return reshaped(_along(at_least_1d(x), axis(x, dim), positions).take(), out.shape)


@rewrites("take.default")
def _take_flat(x: Tensor, positions: Tensor) -> Any:
    return reshaped(x.reshape(-1)[positions.reshape(-1)], positions.shape)


class _Advanced:
    """Where `x[indices]` puts the dimensions of the indices, and where each element comes from."""

    def __init__(self, x: Tensor, indices: Sequence[Any], in_brackets: bool = True) -> None:
        """Only in brackets do negative positions count back, and are there masks."""
        self.x, self.in_brackets = x, in_brackets
        self.dims = [dim for dim, each in enumerate(indices) if each is not None]
        given = [each for each in indices if each is not None]
        if in_brackets and any(map(_is_mask, given)):
            raise Unsupported(
                "a mask that selects a number of elements that depends on data",
                "Use torch.where or masked_scatter, or torch.compile.",
            )
        common = torch.broadcast_shapes(*(each.shape for each in given))
        others = [size for dim, size in enumerate(x.shape) if dim not in self.dims]
        adjacent = self.dims[-1] - self.dims[0] == len(self.dims) - 1
        self.first = self.dims[0] if adjacent else 0
        self.end = self.first + len(common)
        self.shape = [*others[: self.first], *common, *others[self.first :]]
        self.indices = [_placed(each, len(others) - self.first) for each in given]

    def source(self, at: list[Scalar], positions: Sequence[Scalar]) -> list[Scalar]:
        others, given = iter(at[: self.first] + at[self.end :]), iter(positions)
        return [
            checked(next(given), size, self.in_brackets) if dim in self.dims else next(others)
            for dim, size in enumerate(self.x.shape)
        ]

    def take(self) -> Tensor:
        x, indices = self.x, self.indices
        return generate(self.shape, x.dtype, lambda at, *i: load(x, self.source(at, i)), *indices)

    def place(self, at: list[Scalar]) -> list[Scalar]:
        return self.source(at, [_broadcast_load(each, at) for each in self.indices])

    def fitted(self, new: Tensor) -> Tensor:
        """Broadcast to the indexed elements."""
        new = reshaped(new, new.shape[max(new.dim() - len(self.shape), 0) :])
        if new.dim() == len(self.shape) and all(map(same, new.shape, self.shape)):
            return new
        # Export does not compare these.
        for size, wanted in zip(reversed(new.shape), reversed(self.shape), strict=False):
            fits = (sympy.Eq(expression_of(size), expression_of(each)) for each in (1, wanted))
            require(sympy.Or(*fits), "the values do not broadcast to the indexed elements")
        return generate(self.shape, new.dtype, lambda at: _broadcast_load(new, at))

    def put(self, new: Tensor, how: str | None) -> Tensor:
        """As one scatter, along the indexed dimensions joined into one."""
        others = [dim for dim in range(self.x.dim()) if dim not in self.dims]
        order = [*others[: self.first], *self.dims, *others[self.first :]]
        x, before, after = self.x.permute(order), self.shape[: self.first], self.shape[self.end :]
        sizes, common = [self.x.shape[dim] for dim in self.dims], self.shape[self.first : self.end]

        def key(at: list[Scalar]) -> Scalar:
            place = self.place([*[index(0)] * self.first, *at])
            parts = (place[dim] * math.prod(sizes[i + 1 :]) for i, dim in enumerate(self.dims))
            return sum(parts, index(0))

        keys = generate([*common, *[1] * len(after)], torch.int64, key)
        keys = reshaped(keys, [math.prod(common), *[1] * len(after)])
        new = reshaped(self.fitted(new), [*before, math.prod(common), *after])
        joined = reshaped(x, [*before, math.prod(sizes), *after])
        result = _combine(joined, self.first, keys, new, how)
        return reshaped(result, x.shape).movedim(list(range(x.dim())), order)


def _along(x: Tensor, dim: int, positions: Tensor) -> _Advanced:
    return _Advanced(x, [*[None] * dim, positions], in_brackets=False)


lowers("index.Tensor _unsafe_index.Tensor")(lambda out, x, indices: _Advanced(x, indices).take())
lowers("embedding")(lambda out, table, positions, *_: _along(table, 0, positions).take())


def _broadcast_load(x: Tensor, at: list[Scalar]) -> Scalar:
    def place(size: Any, i: Scalar) -> Any:
        # A dynamic size may turn out to be a 1 that broadcasts.
        return 0 if same(size, 1) else i if is_static([size]) else minimum(i, size - 1)

    return load(x, list(map(place, x.shape, at[len(at) - x.dim() :])))


def _combine(x: Tensor, dim: int, keys: Tensor, new: Any, how: str | None) -> Tensor:
    """Each element takes the terms along `dim` that have its position as their key, in turn.

    The back end goes from each term to its key, and tries no other position.
    """
    new = new if isinstance(new, Tensor) else torch.full((), new, dtype=x.dtype)
    shape = replaced(x.shape, dim, keys.shape[dim - x.dim()])
    accesses = (tensors.broadcast_access(value_of(each), shape) for each in (keys, new))
    inputs = [(value, [x.dim() if i == dim else i for i in loops]) for value, loops in accesses]

    def step(key: Scalar, term: Scalar, old: Scalar) -> Scalar:
        return select(key.eq(tensors.loop_index(dim)), _COMBINE[how](old, term), old)

    return wrap(tensors.generic(x.dim() + 1, inputs, [(value_of(x), range(x.dim()))], step)[0])


def _if_carried(write: Callable[..., Any], x: Tensor, *rest: Any) -> Any:
    """A new tensor would cost a loop all of its bytes in each trip."""
    return write(copy, *rest) if binding_of(copy := x.clone()).depth else NotImplemented


@rewrites("index_put.default _unsafe_index_put")
def _index_put(x: Tensor, indices: list[Tensor | None], new: Tensor, accumulate: bool) -> Any:
    if (y := _if_carried(_index_put_in_place, x, indices, new, accumulate)) is not NotImplemented:
        return y
    given = [(dim, each) for dim, each in enumerate(indices) if each is not None]
    new = new.to(x.dtype)
    if len(given) == 1 and _is_mask(given[0][1]):
        dim, mask = given[0]
        after = x.dim() - dim - mask.dim()
        # The same values go to each selected place.
        if all(same(size, 1) for size in new.shape[: max(new.dim() - after, 0)]):
            new = reshaped(new, new.shape[max(new.dim() - after, 0) :])
            return torch.where(_placed(mask.bool(), after), x + new if accumulate else new, x)
    plan = _Advanced(x, indices)
    is_idle = same(math.prod(plan.shape), 0)
    return x.clone() if is_idle else plan.put(new, "add" if accumulate else None).contiguous()


def _put_in_place(plan: _Advanced, new: Tensor) -> Any:
    """A kernel is faster where it may make a new tensor, and much of that changes anyway."""
    x, own, count = plan.x, binding_of(plan.x), math.prod(plan.shape)
    is_mostly_new = not (own.view or own.is_argument) and in_example(count * 4 - x.numel()) >= 0
    if is_mostly_new or not can_overwrite(x):
        return NotImplemented
    if not same(count, 0):
        overwrite(x, plan.fitted(new.to(x.dtype)), plan.place, x.dim() - 1 - plan.dims[-1])
    return x


@rewrites("index_put_.default")
def _index_put_in_place(x: Tensor, indices: list[Any], new: Tensor, accumulate: bool) -> Any:
    if accumulate or any(map(_is_mask, indices)):
        return NotImplemented
    return _put_in_place(_Advanced(x, indices), new)


def _reduce(x: Tensor, dim: int, at: Tensor, new: Any, how: Any, with_self: bool = True) -> Tensor:
    keys = elementwise(at.shape, torch.int64, lambda i: checked(i, x.shape[dim]), at)
    if with_self and how != "mean":
        return _combine(x, dim, keys, new, how)
    none = torch.zeros(replaced(at.shape, dim, x.shape[dim]), dtype=torch.int64)
    counts = _combine(none, dim, keys, 1, "add")
    neutral = extreme(x.dtype, how == "amin") if how in ("amin", "amax") else int(how == "prod")
    result = _combine(x if with_self else x.masked_fill(counts > 0, neutral), dim, keys, new, how)
    if how != "mean":
        return result
    mode = None if x.dtype.is_floating_point or x.dtype.is_complex else "floor"
    return torch.div(result, (counts + with_self).clamp(min=1), rounding_mode=mode).to(x.dtype)


def _leading(x: Tensor, shape: Sequence[Size]) -> Tensor:
    value = value_of(x)
    for dim, size in enumerate(shape):
        value = value if same(size, x.shape[dim]) else tensors.extract_slice(value, dim, 0, size, 1)
    return wrap(value)


def _scatter(x: Tensor, dim: int, at: Tensor, new: Any, *how: Any) -> Tensor:
    if same(at.numel(), 0):
        return x
    shape, x, at, dim = x.shape, at_least_1d(x), at_least_1d(at), axis(x, dim)
    for i, size in enumerate(at.shape):
        if i != dim and not same(size, x.shape[i]):
            part = _scatter(_leading(x, replaced(x.shape, i, size)), dim, at, new, *how)
            return wrap(tensors.insert_slice(value_of(part), value_of(x), i, 0, 1))
    new = _leading(at_least_1d(new), at.shape) if isinstance(new, Tensor) else new
    # An expanded index moves whole rows. An input's strides may differ from call to call.
    if not any(same(step, 0) for step in binding_of(at).root().tensor.stride()):
        steps = enumerate(at.stride())
        at = _leading(at, [1 if i != dim and same(step, 0) else at.shape[i] for i, step in steps])
    return reshaped(_reduce(x, dim, at, new, *how), shape)


lowers("scatter.src scatter.value")(lambda out, *given: _scatter(*given, None))
lowers("scatter_add.default")(lambda out, *given: _scatter(*given, "add"))
lowers("scatter.reduce scatter.value_reduce scatter_reduce.two")(lambda _, *rest: _scatter(*rest))


def _check_slices(x: Tensor, dim: int, positions: Tensor, new: Tensor) -> None:
    wanted = replaced(at_least_1d(x).shape, axis(x, dim), positions.numel())
    if (given := list(at_least_1d(new).shape)) != wanted:
        raise Unsupported(f"a source of the shape {given}", f"It must be {wanted}.")


def _scatter_slices(x: Tensor, dim: int, at: Tensor, new: Any, *how: Any) -> Tensor:
    if same(at.numel(), 0):
        return x
    shape, x, dim = x.shape, at_least_1d(x), axis(x, dim)
    at = reshaped(at, replaced([1] * x.dim(), dim, at.numel()))
    return reshaped(_reduce(x, dim, at, new, *how), shape)


@lowers("index_reduce index_copy.default")
def _index_reduce(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor, *how: Any) -> Any:
    _check_slices(x, dim, at, new)
    return _scatter_slices(x, dim, at, new, *(how or [None]))


@lowers("index_add.default")
def _index_add(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor, alpha: Any) -> Any:
    return _index_reduce(out, x, dim, at, new if alpha == 1 else new * alpha, "add")


@rewrites("index_copy_.default")
def _index_copy_in_place(x: Tensor, dim: int, positions: Tensor, new: Tensor) -> Any:
    if not x.dim() or positions.dim() > 1 or same(new.numel(), 0):
        return NotImplemented
    _check_slices(x, dim, positions, new)
    return _put_in_place(_along(x, axis(x, dim), at_least_1d(positions)), at_least_1d(new))


rewrites("index_copy.default")(lambda *given: _if_carried(_index_copy_in_place, *given))


@lowers("index_fill.int_Scalar index_fill.int_Tensor")
def _index_fill(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Any) -> Any:
    at = torch.where(at < 0, at + at_least_1d(x).shape[dim], at)
    return _scatter_slices(x, dim, at, new, None)


@lowers("put")
def _put(out: Tensor, x: Tensor, at: Tensor, new: Tensor, accumulate: bool) -> Any:
    flat = x.reshape(-1).index_put((at.reshape(-1),), new.reshape(-1), accumulate)
    return reshaped(flat, out.shape)


@lowers("masked_scatter")
def _masked_scatter(out: Tensor, x: Tensor, mask: Tensor, new: Tensor) -> Any:
    mask = mask.expand(out.shape).reshape(-1)
    taken = mask.cumsum(0)
    require_all(taken[-1] <= new.numel(), "masked_scatter has fewer elements than its mask selects")
    if same(new.numel(), 0):
        return x.expand(out.shape)
    picked = new.reshape(-1)[(taken - 1).clamp(0, new.numel() - 1)]
    return torch.where(mask.view(out.shape), picked.view(out.shape), x)


@lowers("one_hot")
def _one_hot(out: Tensor, x: Tensor, classes: Size) -> Any:
    return generate(
        out.shape, out.dtype, lambda at, i: checked(i, classes).eq(at[-1]), _placed(x, 1)
    )


@lowers("repeat_interleave.Tensor")
def _repeat_interleave(out: Tensor, counts: Tensor, total: Size) -> Any:
    ends = counts.cumsum(0)
    require_all((counts >= 0) & (ends[-1] == total), "the repeats do not add up to output_size")
    return torch.searchsorted(ends, torch.arange(total), right=True)


@lowers("nonzero_static")
def _nonzero_static(out: Tensor, x: Tensor, count: Size, fill: int) -> Any:
    flat = torch.searchsorted((x != 0).reshape(-1).cumsum(0), torch.arange(count), right=True)
    steps = [max(math.prod(x.shape[dim + 1 :]), 1) for dim in range(x.dim())]
    columns = [flat // step % max(size, 1) for step, size in zip(steps, x.shape, strict=True)]
    return torch.where(_placed(flat, 1) < x.numel(), torch.stack(columns, 1), fill)


@rewrites("embedding_renorm.default")
def _renormalize(table: Tensor, positions: Tensor, limit: float, p: float) -> Any:
    is_used = torch.zeros(table.shape[0], dtype=torch.bool)
    is_used = is_used.index_fill(0, positions.reshape(-1).long(), True)
    norms = torch.linalg.vector_norm(table, p, dim=1).double()
    scales = torch.where(is_used & (norms > limit), limit / (norms + 1e-7), 1)
    return table * _placed(scales.to(table.dtype), 1)
