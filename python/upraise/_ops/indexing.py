"""Gathers and scatters. An index out of range fails the run."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import sympy
import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.loops import grid
from upraise._ir.scalars import Scalar, maximum, minimum, select
from upraise._ir.symbols import expression_of, require, same
from upraise._ir.text import Size, is_static
from upraise._ops.build import (
    at_least_1d,
    axis,
    checked,
    extreme,
    generate,
    load,
    replaced,
    require_all,
    variable,
)
from upraise._ops.views import reshaped
from upraise._trace.in_place import can_overwrite, overwrite
from upraise._trace.registry import lowers, rewrites
from upraise._trace.values import wrap

_COMBINE: dict[Any, Callable[[Scalar, Scalar], Scalar]] = {
    None: lambda _, new: new,
    **dict.fromkeys(("sum", "add", "mean"), operator.add),
    **dict.fromkeys(("prod", "multiply"), operator.mul),
    "amax": maximum,
    "amin": minimum,
    "larger": lambda old, new: select(new > old, new, old),
}


def _placed(x: Tensor, after: int) -> Tensor:
    """With unit dimensions at its end, so that it broadcasts along those."""
    return reshaped(x, [*x.shape, *[1] * after])


@lowers("gather.default")
def _gather(out: Tensor, x: Tensor, dim: int, positions: Tensor, sparse_grad: bool) -> Any:
    x, positions, dim = at_least_1d(x), at_least_1d(positions), axis(x, dim)

    def element(at: list[Scalar], i: Scalar) -> Scalar:
        return load(x, replaced(at, dim, checked(i, x.shape[dim])))

    return reshaped(generate(positions.shape, x.dtype, element, positions), out.shape)


def _take(x: Tensor, dim: int, positions: Tensor) -> Any:
    end = dim + positions.dim()

    def element(at: list[Scalar], i: Scalar) -> Scalar:
        return load(x, [*at[:dim], checked(i, x.shape[dim]), *at[end:]])

    shape = [*x.shape[:dim], *positions.shape, *x.shape[dim + 1 :]]
    return generate(shape, x.dtype, element, _placed(positions, x.dim() - dim - 1))


@lowers("index_select.default")
def _index_select(out: Tensor, x: Tensor, dim: int, positions: Tensor) -> Any:
    return reshaped(_take(at_least_1d(x), axis(x, dim), positions), out.shape)


@rewrites("take.default")
def _take_flat(x: Tensor, positions: Tensor) -> Any:
    return reshaped(x.reshape(-1)[positions.reshape(-1)], positions.shape)


@lowers("embedding")
def _embedding(out: Tensor, table: Tensor, positions: Tensor, *_: Any) -> Any:
    return _take(table, 0, positions)


class _Advanced:
    """Where `x[indices]` puts the dimensions of the indices, and where each element comes from."""

    def __init__(self, x: Tensor, indices: Sequence[Tensor | None]) -> None:
        self.x = x
        self.dims = [dim for dim, each in enumerate(indices) if each is not None]
        given = [each for each in indices if each is not None]
        if any(each.dtype in (torch.bool, torch.uint8) for each in given):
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
            checked(next(given), size, from_end=True) if dim in self.dims else next(others)
            for dim, size in enumerate(self.x.shape)
        ]

    def place(self, at: list[Scalar]) -> list[Scalar]:
        return self.source(at, [_broadcast_load(each, at) for each in self.indices])

    def fitted(self, new: Tensor) -> Tensor:
        """With no more dimensions than the indexed elements, to which it must broadcast."""
        new = reshaped(new, new.shape[max(new.dim() - len(self.shape), 0) :])
        # Export does not compare these.
        for size, wanted in zip(reversed(new.shape), reversed(self.shape), strict=False):
            fits = (sympy.Eq(expression_of(size), expression_of(each)) for each in (1, wanted))
            require(sympy.Or(*fits), "the values do not broadcast to the indexed elements")
        return new


@lowers("index.Tensor _unsafe_index.Tensor")
def _index(out: Tensor, x: Tensor, indices: list[Tensor | None]) -> Any:
    plan = _Advanced(x, indices)
    return generate(out.shape, x.dtype, lambda at, *i: load(x, plan.source(at, i)), *plan.indices)


def _broadcast_load(x: Tensor, at: list[Scalar]) -> Scalar:
    def place(size: Any, i: Scalar) -> Any:
        # A dynamic size may turn out to be a 1 that broadcasts.
        return 0 if same(size, 1) else i if is_static([size]) else minimum(i, size - 1)

    return load(x, list(map(place, x.shape, at[len(at) - x.dim() :])))


def _scatter_each(
    x: Tensor, shape: Sequence[Size], target: Callable[..., Any], new: Tensor, how: str | None
) -> Tensor:
    """In row-major order, so that the last of equal targets wins."""
    result = variable(x)
    for at in grid(list(shape)):
        where = target(at)
        result[where] = _COMBINE[how](result[where], _broadcast_load(new, at))
    return wrap(result.value)


@rewrites("index_put.default _unsafe_index_put")
def _index_put(x: Tensor, indices: list[Tensor | None], new: Tensor, accumulate: bool) -> Any:
    given = [(dim, each) for dim, each in enumerate(indices) if each is not None]
    new = new.to(x.dtype)
    if len(given) == 1 and given[0][1].dtype in (torch.bool, torch.uint8):
        dim, mask = given[0]
        after = x.dim() - dim - mask.dim()
        # The same values go to each selected place.
        if all(same(size, 1) for size in new.shape[: max(new.dim() - after, 0)]):
            new = reshaped(new, new.shape[max(new.dim() - after, 0) :])
            return torch.where(_placed(mask.bool(), after), x + new if accumulate else new, x)
    plan = _Advanced(x, indices)
    if same(math.prod(plan.shape), 0):
        return x.clone()
    return _scatter_each(x, plan.shape, plan.place, plan.fitted(new), "add" if accumulate else None)


@rewrites("index_put_.default")
def _index_put_in_place(x: Tensor, indices: list[Any], new: Tensor, accumulate: bool) -> Any:
    has_mask = any(each is not None and each.dtype in (torch.bool, torch.uint8) for each in indices)
    if accumulate or has_mask or not can_overwrite(x):
        return NotImplemented
    plan = _Advanced(x, indices)
    if not same(math.prod(plan.shape), 0):
        new = plan.fitted(new.to(x.dtype))
        if new.dim() != len(plan.shape) or not all(map(same, new.shape, plan.shape)):
            new = generate(plan.shape, x.dtype, lambda at: _broadcast_load(new, at))
        overwrite(x, new, plan.place, x.dim() - 1 - plan.dims[-1])
    return x


def _scatter(x: Tensor, dim: int, positions: Tensor, new: Any, how: str | None) -> Tensor:
    if same(positions.numel(), 0):
        return x
    shape, x, positions = x.shape, at_least_1d(x), at_least_1d(positions)
    dim = axis(x, dim)
    new = new if isinstance(new, Tensor) else torch.full((), new, dtype=x.dtype)

    def target(at: list[Scalar]) -> list[Scalar]:
        return replaced(at, dim, checked(_broadcast_load(positions, at), x.shape[dim]))

    return reshaped(_scatter_each(x, positions.shape, target, new, how), shape)


@lowers("scatter.src scatter.value scatter.reduce scatter.value_reduce")
def _scatter_op(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Any, how: Any = None) -> Any:
    return _scatter(x, dim, at, new, how)


@lowers("scatter_add.default")
def _scatter_add(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor) -> Any:
    return _scatter(x, dim, at, new, "add")


@lowers("scatter_reduce.two")
def _scatter_reduce(
    out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor, how: str, include_self: bool
) -> Any:
    if not include_self:
        neutral = extreme(x.dtype, how == "amin") if how in ("amin", "amax") else int(how == "prod")
        x = _scatter(x, dim, at, neutral, None)
    result = _scatter(x, dim, at, new, how)
    if how != "mean":
        return result
    counts = _scatter(torch.full_like(x, int(include_self), dtype=torch.int64), dim, at, 1, "add")
    mode = None if x.dtype.is_floating_point or x.dtype.is_complex else "floor"
    return torch.div(result, counts.clamp(min=1), rounding_mode=mode)


def _along(x: Tensor, dim: int, positions: Tensor) -> Tensor:
    """One list of positions as the index of a scatter."""
    x, dim = at_least_1d(x), axis(x, dim)
    lined = _placed(positions.reshape(-1), x.dim() - dim - 1)
    return lined.expand(replaced(x.shape, dim, positions.numel()))


def _along_with(x: Tensor, dim: int, positions: Tensor, new: Tensor) -> Tensor:
    """As `_along`, for a source with one slice for each position."""
    positions = _along(x, dim, positions)
    given, wanted = at_least_1d(new).shape, positions.shape
    if given != wanted:
        raise Unsupported(f"a source of the shape {list(given)}", f"It must be {list(wanted)}.")
    return positions


@lowers("index_add.default")
def _index_add(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor, alpha: Any) -> Any:
    at = _along_with(x, dim, at, new)
    return _scatter(x, dim, at, new if alpha == 1 else new * alpha, "add")


@lowers("index_copy.default")
def _index_copy(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor) -> Any:
    return _scatter(x, dim, _along_with(x, dim, at, new), new, None)


@rewrites("index_copy_.default")
def _index_copy_in_place(x: Tensor, dim: int, positions: Tensor, new: Tensor) -> Any:
    if not x.dim() or positions.dim() > 1 or same(new.numel(), 0) or not can_overwrite(x):
        return NotImplemented
    dim, positions = axis(x, dim), reshaped(positions, [positions.numel()])
    _along_with(x, dim, positions, new)

    def place(at: list[Scalar]) -> list[Scalar]:
        return replaced(at, dim, checked(load(positions, at[dim]), x.shape[dim]))

    overwrite(x, reshaped(new, at_least_1d(new).shape), place, x.dim() - 1 - dim)
    return x


@lowers("index_fill.int_Scalar index_fill.int_Tensor")
def _index_fill(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Any) -> Any:
    at = torch.where(at < 0, at + at_least_1d(x).shape[dim], at)
    return _scatter(x, dim, _along(x, dim, at), new, None)


@lowers("index_reduce")
def _index_reduce(out: Tensor, x: Tensor, dim: int, at: Tensor, new: Tensor, *rest: Any) -> Any:
    return _scatter_reduce(out, x, dim, _along_with(x, dim, at, new), new, *rest)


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


@lowers("_embedding_bag _embedding_bag_forward_only")
def _embedding_bag(out: Any, table: Tensor, positions: Tensor, starts: Tensor, *rest: Any) -> Any:
    _, mode, _, weights, _, padding = rest
    bags, width = out[0].shape
    ordered = (starts[:1] == 0).all() & (starts[1:] >= starts[:-1]).all()
    require_all(ordered & (starts <= positions.numel()).all(), "the offsets must rise from 0")
    bag = torch.searchsorted(starts.long(), torch.arange(positions.numel()), right=True) - 1
    # What no bag takes goes to a spare one.
    bag = torch.where(positions == padding, bags, bag)
    rows = _take(table, 0, positions).to(torch.promote_types(table.dtype, torch.float32))
    rows = rows if weights is None else rows * _placed(weights, 1)
    result = rows.new_zeros(bags + 1, width)
    how, at = ("sum", "mean", "larger")[mode], _along(result, 0, bag)
    if how != "larger":
        return [_scatter_reduce(result, result, 0, at, rows, how, False)[:bags]]
    # Each bag starts with its first row, so a NaN counts only there.
    firsts = _scatter(result, 0, at.flip(0), rows.flip(0), None)
    return [_scatter(firsts, 0, at, rows, how)[:bags]]


@rewrites("embedding_renorm.default")
def _renormalize(table: Tensor, positions: Tensor, limit: float, p: float) -> Any:
    is_used = torch.zeros(table.shape[0], dtype=torch.bool).index_fill(
        0, positions.reshape(-1).long(), True
    )
    norms = torch.linalg.vector_norm(table, p, dim=1).double()
    scales = torch.where(is_used & (norms > limit), limit / (norms + 1e-7), 1)
    return table * _placed(scales.to(table.dtype), 1)
