"""A model that has been read, whether from Python or from a file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from torch import Tensor

from upraise._errors import CompileError
from upraise._ir.text import is_static
from upraise._layout import dense_order
from upraise._signature import Constant, Input, Interface, Signature, TensorSpec, find_overlap
from upraise._state.buffers import Home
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

    def check_state(self, interface: Interface) -> None:
        used = interface.weights + interface.inputs
        if pair := find_overlap(self.state, interface.updates, used):
            written, other = (self.names[i] for i in pair)
            raise CompileError(
                f"the model writes to '{written}', which shares memory with '{other}'\n"
                "    Keep only the whole tensor in the module, and take the view in forward."
            )
        for i in (i for i in interface.updates if i < len(self.state)):
            if any(are_aliases(self.state[i], each) for each in self.baked):
                raise CompileError(
                    f"the model writes to '{self.names[i]}', and uses it as a Python value\n"
                    "    Make it a buffer of the module that you compile, and keep it a tensor."
                )

    def signature(self, interface: Interface) -> Signature:
        inputs = [self.spec(i, interface) for i in range(len(self.state), len(self.names))]
        if (tree := self.output_tree) is None:
            tree = pytree.tree_structure(interface.nesting)
        return Signature(inputs, self.input_tree, tree)

    def spec(self, i: int, interface: Interface) -> Input:
        name = f"{'input' if i >= len(self.state) else 'state'} '{self.names[i]}'"
        example = self.program.arguments[i]
        if not isinstance(example, Tensor):
            return Constant(name, example)
        spec = TensorSpec.of(name, example)
        if interface.reads_strides:
            if not is_static(example.shape):
                raise CompileError(
                    f"the model calls as_strided, so {name} must have a static shape"
                )
            return replace(spec, strides=example.stride())
        if self.needs_layout or i in interface.laid_out:
            if (order := dense_order(example)) is None:
                raise CompileError(f"the model depends on the strides of {name}, which has gaps")
            return replace(spec, order=order)
        return spec
