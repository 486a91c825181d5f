"""A model that has been read, whether from Python or from a file."""

import functools
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from torch import Tensor

from upraise._call.arguments import Arguments, Parameters
from upraise._call.executable import find_overlap
from upraise._call.nesting import Nest, Order
from upraise._call.signature import Constant, Input, Interface, IntSpec, Position
from upraise._errors import error_at
from upraise._ir.symbols import expression_of
from upraise._ir.text import is_static
from upraise._layout import dense_order
from upraise._state.buffers import Home
from upraise._tensors import TENSORS, spec_of
from upraise._torch import are_aliases, pytree
from upraise._trace.function import Program


@dataclass(frozen=True)
class Source:
    program: Program
    state: Sequence[Tensor]
    """The model's own tensors. They are the first arguments of the program."""
    names: Sequence[str]
    """Of all its arguments."""
    input_tree: pytree.TreeSpec
    output_tree: pytree.TreeSpec | None = None
    """If None, the outputs nest as the program's do."""
    homes: Mapping[int, Home] = field(default_factory=dict)
    """Where the user's model keeps its tensors."""
    assigned: Collection[int] = ()
    """The buffers that the model replaces. The program writes to them instead."""
    baked: Sequence[Tensor] = ()
    """The tensors whose elements Python has read while it was traced."""
    needs_layout: bool = False
    """Whether Python has branched on strides."""
    parameters: Parameters = field(default_factory=Parameters)
    orders: Mapping[str, Order] = field(default_factory=dict)
    dims: Mapping[Position, Any] = field(default_factory=dict)
    """The user's entries of `dynamic_shapes`."""
    ints: Mapping[int, IntSpec] = field(default_factory=dict)
    """The arguments that carry a dynamic int."""

    @functools.cached_property
    def arguments(self) -> Arguments:
        return Arguments.of(self.parameters, self.input_tree)

    def check_state(self, interface: Interface) -> None:
        used = interface.weights + interface.inputs
        if pair := find_overlap(TENSORS, self.state, interface.updates, used):
            written, other = (self.names[i] for i in pair)
            raise error_at(
                None,
                f"the model writes to '{written}', which shares memory with '{other}'",
                "Keep only the whole tensor in the module, and take the view in forward.",
            )
        for i in (i for i in interface.updates if i < len(self.state)):
            if any(are_aliases(self.state[i], each) for each in self.baked):
                raise error_at(
                    None,
                    f"the model writes to '{self.names[i]}', and uses it as a Python value",
                    "Make it a buffer of the module that you compile, and keep it a tensor.",
                )

    def results(self, interface: Interface) -> Nest:
        if (tree := self.output_tree) is None:
            tree = pytree.tree_structure(interface.nesting)
        return Nest.of(tree, "result")

    def leaves(self, interface: Interface) -> list[Input]:
        names = enumerate(self.arguments.names(), len(self.state))
        return [self.spec(i, f"input '{name}'", interface) for i, name in names]

    def sizes(self) -> dict[Position, Any]:
        """Those of the leaves as expressions, and the values of the dynamic ints."""
        sizes = {}
        for leaf, x in enumerate(self.program.arguments[len(self.state) :]):
            if spec := self.ints.get(leaf + len(self.state)):
                sizes[leaf, 0] = expression_of(x.shape[0]) - spec.offset
            elif isinstance(x, Tensor):
                sizes |= {(leaf, dim): expression_of(size) for dim, size in enumerate(x.shape)}
        return sizes

    def symbols(self) -> dict[str, str]:
        """For each symbol, the name of its `Dim`, or else a size that it is."""
        found: dict[str, str] = {}
        names = self.arguments.names()
        for (leaf, dim), size in self.sizes().items():
            given = self.dims.get((leaf, dim))
            # A size such as `2 * n` names its root.
            root: Any = given if size.is_Symbol else getattr(given, "root", None)
            if hasattr(root, "__name__") and len(size.free_symbols) == 1:
                found[str(*size.free_symbols)] = root.__name__
            elif size.is_Symbol:
                is_int = leaf + len(self.state) in self.ints
                found.setdefault(str(size), names[leaf] + ("" if is_int else f".shape[{dim}]"))
        return found

    def spec(self, i: int, name: str, interface: Interface) -> Input:
        example = self.program.arguments[i]
        if not isinstance(example, Tensor):
            return Constant(name, example)
        if i in self.ints:
            return replace(self.ints[i], name=name)
        dims = (self.dims.get((i - len(self.state), dim)) for dim in range(example.dim()))
        names = tuple(getattr(dim, "__name__", "") for dim in dims)
        spec = replace(spec_of(name, example), dims=names)
        if interface.reads_strides:
            if not is_static(example.shape):
                raise error_at(
                    None, f"the model calls as_strided, so {name} must have a static shape"
                )
            return replace(spec, strides=example.stride())
        if self.needs_layout or i in interface.laid_out:
            if (order := dense_order(example)) is None:
                raise error_at(None, f"the model depends on the strides of {name}, which has gaps")
            return replace(spec, order=order)
        return spec
