"""A model that has been read, whether from Python or from a file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from torch import Tensor
from torch.utils import _pytree as pytree

from upraise._errors import CompileError
from upraise._ir.text import is_static
from upraise._signature import Constant, Input, Interface, Signature, TensorSpec, find_overlap
from upraise._torch_mlir import to_linalg
from upraise._trace.function import Program, trace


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

    @property
    def mlir(self) -> str:
        """@main in upstream dialects, as `upraise-compile` takes it."""
        return to_linalg(trace(self.program, fallback=False).mlir)

    def check_state(self, interface: Interface) -> None:
        if pair := find_overlap(
            self.state, interface.updates, interface.weights + interface.inputs
        ):
            written, other = (self.names[i] for i in pair)
            raise CompileError(
                f"the model writes to '{written}', which shares memory with '{other}'\n"
                "    Keep only the whole tensor in the module, and take the view in forward."
            )

    def signature(self, interface: Interface) -> Signature:
        pairs = list(zip(self.names, self.program.arguments, strict=True))[len(self.state) :]
        inputs = [_input(f"input '{name}'", like, interface.reads_strides) for name, like in pairs]
        tree = (
            pytree.tree_structure(interface.nesting)
            if self.output_tree is None
            else self.output_tree
        )
        return Signature(inputs, self.input_tree, tree)


def _input(name: str, example: Any, reads_strides: bool) -> Input:
    if not isinstance(example, Tensor):
        return Constant(name, example)
    spec = TensorSpec.of(name, example)
    if reads_strides and not is_static(example.shape):
        raise CompileError(f"the model calls as_strided, so {name} must have a static shape")
    return replace(spec, strides=example.stride()) if reads_strides else spec
