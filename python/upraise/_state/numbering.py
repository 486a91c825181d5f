"""Gives two fake tensors the same number only if they are sure to hold the same elements."""

from typing import Any

import sympy
import torch
from torch import Tensor

from upraise._state.tensors import keeping_real
from upraise._torch import (
    DisableTorchFunction,
    FakeTensor,
    OpOverload,
    TorchDispatchMode,
    detect_fake_mode,
    formula_of,
    free_unbacked_symbols,
    pytree,
    storage_id,
    without_dispatch_modes,
)
from upraise._trace.callbacks import tensors_in
from upraise._trace.mutation import written_by

# In the text for a value, it marks what depends on a dynamic size.
SIZED = "\0"
_SYMBOLIC = (torch.SymInt, torch.SymFloat, torch.SymBool)
_LITERALS = (torch.ops.aten.lift_fresh.default, torch.ops.aten.lift_fresh_copy.default)


class Numbering(TorchDispatchMode):
    """Memory that no op has filled is the model's own, and is named after its address."""

    supports_higher_order_operators = True

    @classmethod
    def ignore_compile_internals(cls) -> bool:
        return True

    def __init__(self) -> None:
        super().__init__()
        self._fake_mode: Any = detect_fake_mode()
        self._numbers: dict[str, str] = {}
        self._contents: dict[int, str] = {}
        self._alive: dict[int, Tensor] = {}
        self._items: dict[Any, Any] = {}
        self._written: set[int] = set()
        self._moment, self._draws = "", 0

    def _memory(self, tensor: Tensor) -> int:
        if not isinstance(tensor, FakeTensor):
            with without_dispatch_modes():
                tensor = self._fake_mode.from_tensor(tensor, static_shapes=True)
        self._alive[id(tensor)] = tensor
        return storage_id(tensor)

    def _number(self, text: str) -> str:
        return self._numbers.setdefault(text, f"#{len(self._numbers)}{SIZED * (SIZED in text)}")

    def start_call(self, moment: str) -> None:
        """What calls write to, and the random numbers, are the same only at the same moment."""
        self._moment, self._draws = moment, 0
        for memory in self._written:
            self._contents[memory] = f"{moment} {memory}"

    def name(self, tensor: Tensor, name: str) -> None:
        self._contents[self._memory(tensor)] = f"{self._moment} {name}"

    def note_write(self, tensor: Tensor) -> None:
        if (memory := self._memory(tensor)) not in self._contents:
            self._written.add(memory)
            self._contents[memory] = f"now {memory}"

    def writes(self) -> dict[int, str]:
        """What the call has left in the model's own memory."""
        return {memory: self._contents[memory] for memory in self._written}

    def _leaf(self, leaf: Any, reads_elements: bool) -> str:
        if isinstance(leaf, Tensor):
            memory = self._memory(leaf)
            contents = self._contents.get(memory, f"now {memory}") if reads_elements else ""
            numbers = (*leaf.shape, *leaf.stride(), leaf.storage_offset())
            geometry = " ".join(self._leaf(number, False) for number in numbers)
            return f"{contents} {geometry} {leaf.dtype} {leaf.is_conj()} {leaf.is_neg()}"
        if isinstance(leaf, _SYMBOLIC):
            expression = formula_of(leaf)
            is_sized = bool(expression.free_symbols - self._items.keys())
            return f"{expression.xreplace(self._items)}{SIZED * is_sized}"
        return leaf.code if isinstance(leaf, torch.fx.GraphModule) else repr(leaf)

    def text(self, tree: Any, reads_elements: bool = True) -> str:
        with DisableTorchFunction():
            leaves, spec = pytree.tree_flatten(tree, lambda x: isinstance(x, torch.Size))
            texts = (
                self.text([*leaf])
                if isinstance(leaf, torch.Size)
                else self._leaf(leaf, reads_elements)
                for leaf in leaves
            )
            return f"{spec}({', '.join(texts)})"

    def __torch_dispatch__(self, op: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        kwargs = kwargs or {}
        is_plain, name = isinstance(op, OpOverload), op.name().partition("::")[2]
        written = written_by(op, args, kwargs) if is_plain else []
        with keeping_real(written):
            result = op(*args, **kwargs)
        is_item = is_plain and torch.Tag.data_dependent_output in op.tags
        if not written and not is_item and not tensors_in(result):
            return result
        if op in _LITERALS and not isinstance(args[0], FakeTensor):
            with without_dispatch_modes():
                operands = f"{args[0].tolist()}"
        else:
            operands = self.text((args, kwargs), "_like" not in name and name[:4] != "new_")
        if is_plain and torch.Tag.nondeterministic_seeded in op.tags:
            self._draws += 1
            operands += f" {self._moment} {self._draws}"
        # They stand for numbers that come from data, and are new in each call.
        symbols = free_unbacked_symbols([result] if is_item else tensors_in(result))
        for i, symbol in enumerate(each for each in symbols if each not in self._items):
            self._items[symbol] = sympy.Symbol(self._number(f"{op} item {i} {operands}"))
        given = set() if op in _LITERALS else set(map(self._memory, tensors_in((args, kwargs))))
        new = [tensor for tensor in tensors_in(result) if self._memory(tensor) not in given]
        for tensor in written:
            self.note_write(tensor)
        for i, tensor in enumerate([*written, *new]):
            self._contents[self._memory(tensor)] = self._number(f"{op} {i} {operands}")
        return result
