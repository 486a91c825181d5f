"""The example's arguments, with other sizes where a size of 1 needs them."""

import contextlib
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor
from torch.export import AdditionalInputs, Dim, ShapesCollection

from upraise._layout import dense_order
from upraise._signature import Position
from upraise._tensors import spec_of
from upraise._torch import DerivedDim, DimHint, combine_args, map_dynamic_shapes, pytree


def _dims(module: Any, args: Any, kwargs: Any, dynamic_shapes: Any) -> dict[Position, Any]:
    numbers = {id(leaf): i for i, leaf in enumerate(pytree.tree_leaves((args, kwargs)))}
    dims = {}

    def note(_: Any, x: Any, shape: Any) -> None:
        if isinstance(x, Tensor) and isinstance(shape, dict | list | tuple):
            for dim, each in shape.items() if isinstance(shape, dict) else enumerate(shape):
                if isinstance(each, Dim | DimHint) and each != Dim.STATIC and 0 <= dim < x.dim():
                    dims[numbers[id(x)], dim] = each

    named: Any = combine_args(module, args, kwargs)
    if isinstance(dynamic_shapes, dict):
        map_dynamic_shapes(note, named, {name: dynamic_shapes.get(name) for name in named})
    elif isinstance(dynamic_shapes, tuple | list):
        map_dynamic_shapes(note, list(named.values()), list(dynamic_shapes))
    return dims


@dataclass(frozen=True)
class Example:
    leaves: list[Any]
    """With the sizes that the user gave."""
    tree: pytree.TreeSpec
    dynamic_shapes: Any = None
    dims: dict[Position, Any] = field(default_factory=dict)
    """The entries of `dynamic_shapes`."""
    sizes: dict[Position, int] = field(default_factory=dict)
    """What export gets in place of the user's."""
    fixed: Collection[Position] = ()
    """The dimensions that are static, whatever `dynamic_shapes` says."""

    @staticmethod
    def of(module: Any, args: Any, kwargs: Any, dynamic_shapes: Any) -> "Example":
        leaves, tree = pytree.tree_flatten((args, kwargs))
        for i, leaf in enumerate(leaves):
            if isinstance(leaf, Tensor):
                spec_of(f"input {i}", leaf)
                # Export would take one tensor, given twice, for one argument.
                leaves[i] = leaf.detach().clone()
        dims = {}
        # Export itself explains what is wrong with a malformed one.
        with contextlib.suppress(Exception):
            if isinstance(dynamic_shapes, ShapesCollection | AdditionalInputs):
                dynamic_shapes = dynamic_shapes.dynamic_shapes(module, args, kwargs)
            args, kwargs = tree.unflatten(leaves)
            dims = _dims(module, args, kwargs, dynamic_shapes)
        return Example(leaves, tree, dynamic_shapes, dims)

    def size(self, position: Position) -> int:
        return int(self.leaves[position[0]].shape[position[1]])

    def automatic_ones(self) -> set[Position]:
        return {
            position
            for position, dim in self.dims.items()
            if isinstance(dim, DimHint) and dim.type == Dim.AUTO.type and self.size(position) == 1
        }

    def grown(self, but: Collection[Position]) -> "Example":
        """Export takes a size of 1 for a fixed one, though a batch of one is the usual example."""
        sizes = {}
        for position, dim in self.dims.items():
            size_for = dim.fn if isinstance(dim, DerivedDim) else int
            if position not in but and self.size(position) == size_for(1):
                sizes[position] = size_for(2)
        return replace(self, sizes=sizes)

    def fixing(self, sizes: dict[Position, int]) -> "Example":
        return replace(self, sizes=self.sizes | sizes, fixed={*self.fixed, *sizes})

    def for_export(self) -> tuple[Any, Any, Any]:
        """The arguments, the keyword arguments and the dynamic shapes."""
        leaves, shapes = list(self.leaves), ShapesCollection()
        for i, x in enumerate(self.leaves):
            if isinstance(x, Tensor):
                sizes = [self.sizes.get((i, dim), size) for dim, size in enumerate(x.shape)]
                order = range(x.dim()) if x.is_contiguous() else dense_order(x) or ()
                is_same = sizes == [*x.shape]
                leaves[i] = (
                    x.clone() if is_same else torch.empty_permuted(sizes, [*order], dtype=x.dtype)
                )
        for (i, dim), each in self.dims.items():
            if (i, dim) not in self.fixed:
                shapes[leaves[i]][dim] = each
        args, kwargs = self.tree.unflatten(leaves)
        return args, kwargs, shapes if self.fixed else self.dynamic_shapes
