"""Writes to a part of a tensor, in the form that the back end does in place.

The strides of a view say where each of its elements lies in its base. The elements go there
in rows, as long as the strides allow.
"""

import math
from collections.abc import Callable
from typing import Any

import sympy
import torch
from torch import Tensor

from upraise._ir import tensors
from upraise._ir.scalars import Scalar, index
from upraise._ir.symbols import expression_of, same
from upraise._layout import repeats_elements
from upraise._trace.values import binding_of, value_of, wrap, write


def _contiguous_dims(x: Tensor) -> int:
    """How many of the last dimensions lie in memory as one run."""
    for count, dim in enumerate(reversed(range(x.dim()))):
        if not same(x.shape[dim], 1) and not same(x.stride(dim), math.prod(x.shape[dim + 1 :])):
            return count
    return x.dim()


def _constant_factor(size: Any) -> int:
    return 0 if same(size, 0) else int(sympy.expand(expression_of(size)).as_content_primitive()[0])


def can_overwrite(target: Tensor) -> bool:
    root = binding_of(target).root().tensor
    return (
        root.dtype == target.dtype
        and _contiguous_dims(root) == root.dim()
        and same(root.storage_offset(), 0)
        and not (target.is_conj() or target.is_neg())
        and not (same(target.numel(), 0) or repeats_elements(target))
    )


def is_part_of_argument(target: Tensor) -> bool:
    """Other slices are better off as values, which fuse with their readers."""
    root = binding_of(target).root()
    is_whole = same(target.numel(), root.tensor.numel())
    return root.is_argument and not is_whole and can_overwrite(target)


def overwrite(
    target: Tensor,
    new: Tensor,
    place: Callable[[list[Scalar]], list[Scalar]] = list,
    kept: int | None = None,
) -> None:
    """Writes each element of `new` to its `place` in `target`, if `can_overwrite`.

    Only the last `kept` subscripts are sure to stay as they are.
    """
    root = binding_of(target).root().tensor
    inner = min(_contiguous_dims(target), target.dim() if kept is None else kept)
    outer, run = new.shape[: new.dim() - inner], math.prod(new.shape[new.dim() - inner :])
    pairs = list(zip(target.shape, target.stride(), strict=True))[: target.dim() - inner]
    steps = [target.storage_offset(), *(0 if same(size, 1) else step for size, step in pairs)]
    length = math.gcd(*map(_constant_factor, (run, root.numel(), *steps)))

    def position(_: Scalar) -> Scalar:
        *at, in_run = map(tensors.loop_index, range(len(outer) + 1))
        subscripts = [index(1), *place([*at, *[index(0)] * inner])]
        return sum(
            (i * (step // length) for i, step in zip(subscripts, steps, strict=False)), in_run
        )

    grid = [*outer, run // length]
    rows = tensors.reshape(value_of(new), [math.prod(grid), length])
    whole = tensors.reshape(value_of(root), [root.numel() // length, length])
    room = tensors.empty(grid, torch.int64), range(len(grid))
    (positions,) = tensors.generic(len(grid), [], [room], position)
    whole = tensors.scatter_rows(rows, tensors.reshape(positions, [rows.shape[0], 1]), whole)
    write(root, wrap(tensors.reshape(whole, list(root.shape))))
