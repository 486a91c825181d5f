"""From the outputs of a program to the results of @main."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from upraise._call.signature import Constant, NumberSpec, Output, ViewSpec
from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.symbols import NUMBERS
from upraise._ir.text import Value, plain
from upraise._ops.views import memory_order
from upraise._tensors import DTYPE_NAMES, spec_of
from upraise._trace.values import Binding, binding_of, value_of

CONSTANTS = (bool, int, float, complex, str, type(None), torch.dtype, torch.device)


class Results:
    def __init__(self, arguments: dict[int, Binding], count: int) -> None:
        """`arguments` has the tensors among the program's `count` arguments."""
        self.values: list[Value] = []
        self.outputs: list[Output] = []
        self.bases = 0
        self._count = count
        self._slots = {binding: i for i, binding in arguments.items()}

    def add(self, leaves: Sequence[Any], keeps_views: bool) -> None:
        if keeps_views:
            self._add_bases([leaf for leaf in leaves if isinstance(leaf, Tensor)])
        for i, leaf in enumerate(leaves):
            if not isinstance(leaf, Tensor):
                self.outputs.append(self._number(f"output {i}", leaf))
            elif keeps_views and binding_of(leaf).root() in self._slots:
                self.outputs.append(self._view(f"output {i}", leaf))
            else:
                self.values.append(value_of(leaf))
                self.outputs.append(spec_of(f"output {i}", leaf))

    def _add_bases(self, leaves: list[Tensor]) -> None:
        roots = [binding_of(leaf).root() for leaf in leaves]
        uses = Counter(roots)
        for leaf, root in zip(leaves, roots, strict=True):
            if root not in self._slots and (uses[root] > 1 or not leaf.is_contiguous()):
                self._slots[root] = self._count + self.bases
                self.bases += 1
                self.values.append(value_of(root.tensor.permute(memory_order(root.tensor))))

    def _number(self, name: str, number: Any) -> NumberSpec | Constant:
        number = plain(number)
        if dtype := NUMBERS.get(type(number)):
            self.values.append(tensors.filled([], dtype, number))
            return NumberSpec(name, DTYPE_NAMES[dtype])
        if not isinstance(number, CONSTANTS):
            raise Unsupported(f"a result of type {type(number).__name__}", "Return tensors.")
        return Constant(name, number)

    def _view(self, name: str, leaf: Tensor) -> ViewSpec:
        root = binding_of(leaf).root()
        slot = self._slots[root]
        if leaf is root.tensor and slot < self._count:
            return ViewSpec(slot, None)
        if leaf.dtype != root.tensor.dtype or leaf.is_conj() or leaf.is_neg():
            raise Unsupported("a result that reads shared memory as another dtype", "Clone it.")
        numbers = (leaf.storage_offset(), *leaf.shape, *leaf.stride())
        return ViewSpec(slot, [self._number(name, number) for number in numbers])
