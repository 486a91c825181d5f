"""The example's arguments, with other sizes where a size of 1 needs them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor
from torch.export import AdditionalInputs, Dim, ShapesCollection

from upraise._call.arguments import Arguments, Parameters
from upraise._call.signature import Position
from upraise._dynamic_shapes import read_dynamic_shapes, root_of
from upraise._errors import CompileError, error_at, first_line
from upraise._given import bind, plain
from upraise._layout import dense_order
from upraise._tensors import spec_of
from upraise._torch import DimHint, IntWrapper, is_shapes_spec, pytree


def _spelled_out(shapes: Any, module: Any, args: Any, kwargs: Any) -> Any:
    if not isinstance(shapes, ShapesCollection | AdditionalInputs):
        return shapes
    try:
        return shapes.dynamic_shapes(module, args, kwargs)
    except (TypeError, ValueError) as error:
        what = f"the {type(shapes).__name__} does not fit the example: {first_line(error)}"
        raise error_at(None, what) from None


def _own_copy(name: str, leaf: Any) -> Any:
    if not isinstance(leaf, Tensor):
        return leaf
    try:
        spec_of(f"input '{name}'", leaf)
    except CompileError as error:
        raise error_at(None, str(error)) from None
    # Export would take one tensor, given twice, for one argument.
    return leaf.detach().clone()


@dataclass(frozen=True)
class Example:
    module: torch.nn.Module
    given: Any
    """The arguments and the keywords, as the user gave them."""
    names: list[str]
    leaves: list[Any]
    """With the sizes that the user gave."""
    tree: pytree.TreeSpec
    dims: dict[Position, Any] = field(default_factory=dict)
    """The entries of `dynamic_shapes` that vary."""
    shapes_spec: Any = None
    """A `dynamic_shapes` in PyTorch's newer form, which export gets as it is."""
    sizes: dict[Position, int] = field(default_factory=dict)
    """What export gets in place of the user's."""
    fixed: Collection[Position] = ()
    """The dimensions that are static, whatever `dynamic_shapes` says."""

    @staticmethod
    def of(module: Any, args: Any, kwargs: Any, dynamic_shapes: Any) -> "Example":
        given = pytree.tree_map_only(IntWrapper, lambda each: each.val, (args, kwargs))
        leaves, tree = pytree.tree_flatten(plain(given))
        arguments = Arguments.of(Parameters.of(module.forward), tree)
        nests, names = list(arguments.nests.values()), arguments.names()
        bound = bind(module, nests[: len(args)], dict(zip(kwargs, nests[len(args) :], strict=True)))
        copies = list(map(_own_copy, names, leaves))
        example = Example(module, given, names, copies, tree)
        if is_shapes_spec(dynamic_shapes):
            return replace(example, shapes_spec=dynamic_shapes)
        shapes = _spelled_out(dynamic_shapes, module, *plain((args, kwargs)))
        named = dict(zip(names, leaves, strict=True))
        return replace(example, dims=read_dynamic_shapes(bound, named, shapes))

    def outline(self) -> str:
        tensors = [
            f"{name}: {str(x.dtype).removeprefix('torch.')}{list(x.shape)}"
            for name, x in zip(self.names, self.leaves, strict=True)
            if isinstance(x, Tensor)
        ]
        more = ", ..." if len(tensors) > 6 else ""
        return f" ({', '.join(tensors[:6])}{more})" if tensors else ""

    def size(self, position: Position) -> int:
        leaf = self.leaves[position[0]]
        return int(leaf.shape[position[1]] if isinstance(leaf, Tensor) else leaf)

    def automatic_ones(self) -> set[Position]:
        return {
            position
            for position, dim in self.dims.items()
            if isinstance(dim, DimHint) and dim.type == Dim.AUTO.type and self.size(position) == 1
        }

    def grown(self, but: Collection[Position]) -> "Example":
        """Export takes a size of 1 for a fixed one, though a batch of one is the usual example."""
        roots = {p: root_of(dim, self.size(p)) for p, dim in self.dims.items() if p not in but}
        small = {root.name for p, root in roots.items() if 1 in (root.value, self.size(p))}
        sizes = {
            p: self.size(p) + root.scale
            for p, root in roots.items()
            if (root.name in small if root.name else self.size(p) == 1)
        }
        return replace(self, sizes=sizes)

    def fixing(self, sizes: Mapping[Position, int], varying: Collection[Position]) -> "Example":
        example = self
        if not self.dims:
            dims = dict.fromkeys(varying, Dim.AUTO)
            example = replace(self, dims=dims, shapes_spec=None).grown(but=())
        return replace(example, sizes={**example.sizes, **sizes}, fixed={*self.fixed, *sizes})

    def for_export(self) -> tuple[Any, Any, Any]:
        """The arguments, the keyword arguments and the dynamic shapes."""
        leaves = [self.sizes.get((i, 0), x) for i, x in enumerate(self.leaves)]
        for i, x in enumerate(self.leaves):
            if isinstance(x, Tensor):
                sizes = [self.sizes.get((i, dim), size) for dim, size in enumerate(x.shape)]
                order = range(x.dim()) if x.is_contiguous() else dense_order(x) or range(x.dim())
                is_same = sizes == [*x.shape]
                leaves[i] = (
                    x.clone() if is_same else torch.empty_permuted(sizes, [*order], dtype=x.dtype)
                )
        args, kwargs = self.tree.unflatten(leaves)
        shapes = ShapesCollection()
        for (i, dim), each in self.dims.items():
            if (i, dim) in self.fixed:
                continue
            if isinstance(leaves[i], Tensor):
                shapes[leaves[i]][dim] = each
            else:
                leaves[i] = IntWrapper(leaves[i])
                shapes[leaves[i]] = each
        if not shapes:
            return args, kwargs, self.shapes_spec
        return args, kwargs, shapes.dynamic_shapes(self.module, *self.tree.unflatten(leaves))
