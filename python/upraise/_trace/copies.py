"""Finds out whether it matters that `reshape` and its like copy for some strides only.

It does if the program writes to the operand or to the result, and then reads the other one.
"""

import itertools
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor

from upraise._ir.symbols import expression_of
from upraise._torch import are_aliases
from upraise._trace.callbacks import tensors_in
from upraise._trace.mutation import written_by
from upraise._trace.registry import all_arguments

_RESHAPES = {"reshape", "reshape_as", "flatten"}
# The strides of their results do not follow those of their operands.
_FIXED_STRIDES = {
    "contiguous", "ravel", "linear", "mm", "addmm", "bmm", "baddbmm", "embedding", "layer_norm",
    "softmax", "log_softmax", "repeat", "new_zeros", "new_ones", "new_full", "new_empty",
}  # fmt: skip


@dataclass(eq=False)
class _Family:
    """Memories that may be one."""

    members: list["_Memory"] = field(default_factory=list)
    inputs: set[int] = field(default_factory=set)
    sizes: list[Any] = field(default_factory=list)


@dataclass(eq=False)
class _Memory:
    """What tensors share for any strides."""

    inputs: frozenset[int] = frozenset()
    """The arguments whose strides decide its own."""
    family: _Family | None = None
    is_unsure: bool = False
    """Whether a write to another of its family may have reached it."""


def _merges_dimensions(operand: Tensor, result: Tensor) -> bool:
    def boundaries(tensor: Tensor) -> set[Any]:
        sizes = map(expression_of, tensor.shape)
        return {1, *itertools.accumulate(sizes, operator.mul)}

    return not boundaries(operand) <= boundaries(result)


def _may_copy(op: Any, args: Any, kwargs: dict[str, Any], result: Any) -> bool:
    name = op.overloadpacket.__name__ if op.namespace == "aten" else ""
    if name == "to":
        *_, is_copy, memory_format = all_arguments(op, args, kwargs)
        keeps_strides = memory_format in (None, torch.preserve_format)
        return not is_copy and not keeps_strides and result.dtype == args[0].dtype
    if name in _RESHAPES:
        return _merges_dimensions(args[0], result)
    return name in ("contiguous", "ravel")


class Copies:
    def __init__(self, inputs: dict[int, Tensor]) -> None:
        """`inputs` has the tensors among the arguments."""
        self._memories = {id(x): (x, _Memory(frozenset([i]))) for i, x in inputs.items()}
        self._deciding: set[_Family] = set()

    def _memory(self, tensor: Tensor) -> _Memory:
        return self._memories.setdefault(id(tensor), (tensor, _Memory()))[1]

    def read(self, tensors: Iterable[Tensor]) -> None:
        for memory in map(self._memory, tensors):
            if memory.is_unsure and memory.family:
                self._deciding.add(memory.family)

    def follow(self, op: Any, args: Any, kwargs: dict[str, Any], result: Any) -> Any:
        """Returns the result, or a view of it if it must be told from its operand."""
        operands = tensors_in((args, kwargs))
        if op.overloadpacket.__name__ != "_assert_tensor_metadata":
            self.read(operands)
        for memory in map(self._memory, written_by(op, args, kwargs)):
            for other in memory.family.members if memory.family else ():
                other.is_unsure |= other is not memory
        inputs = frozenset[int]().union(*(self._memory(each).inputs for each in operands))
        if op.overloadpacket.__name__ in _FIXED_STRIDES:
            inputs = frozenset()
        if _may_copy(op, args, kwargs, result):
            result = torch.ops.aten.alias(result) if result is args[0] else result
            self._memories[id(result)] = result, self._relative(args[0], result, inputs)
        for tensor in tensors_in(result):
            shared = (self._memory(x) for x in operands if are_aliases(x, tensor))
            self._memories.setdefault(id(tensor), (tensor, next(shared, _Memory(inputs))))
        return result

    def _relative(self, operand: Tensor, result: Tensor, inputs: frozenset[int]) -> _Memory:
        memory = self._memory(operand)
        family = memory.family = memory.family or _Family([memory])
        family.inputs |= memory.inputs
        if not are_aliases(operand, result):
            family.sizes += operand.shape
        family.members.append(_Memory(inputs, family))
        return family.members[-1]

    @property
    def deciding_inputs(self) -> list[int]:
        """The arguments whose strides must be the example's."""
        return sorted({i for family in self._deciding for i in family.inputs})

    @property
    def deciding_sizes(self) -> Sequence[Any]:
        """If one of them were 1, a copy that matters could be a view."""
        return [size for family in self._deciding for size in family.sizes]
