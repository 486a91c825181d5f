"""Ops that the compiled code hands back to PyTorch."""

import contextlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir import tensors
from upraise._ir.symbols import NUMBERS, same
from upraise._ir.text import Value, commas, emit_many, is_static, plain, tensor_type
from upraise._torch import is_in_dispatch_mode, pytree
from upraise._trace.values import bind, binding_of, value_of, wrap, write


@dataclass(frozen=True)
class Callback:
    symbol: str
    op: str
    declaration: str
    operands: list[torch.dtype]
    results: list[torch.dtype]
    run: Callable[[Sequence[Tensor]], list[Tensor]]
    """From operands, which it leaves as they are, to results."""
    autocast: torch.dtype | None
    """The dtype of the autocast that it runs under."""


def tensors_in(tree: Any) -> list[Tensor]:
    return [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, Tensor)]


class _Operands:
    """The tensors that a call takes. A number that varies is one too."""

    def __init__(self) -> None:
        self.tensors: list[Tensor] = []
        self.slots: dict[int, int] = {}

    def reader(self, leaf: Any) -> Callable[[Sequence[Tensor]], Any]:
        """From the operands of a run to the value of `leaf` in it."""
        leaf, dtype = plain(leaf), NUMBERS.get(type(plain(leaf)))
        if not dtype and not isinstance(leaf, Tensor):
            return lambda _: leaf
        tensor = wrap(tensors.filled([], dtype, leaf)) if dtype else leaf
        if (slot := self.slots.setdefault(id(tensor), len(self.slots))) == len(self.tensors):
            self.tensors.append(tensor)
        return lambda given: given[slot].item() if dtype else given[slot]


def _strides_of(tensor: Tensor) -> Sequence[Any]:
    """None of them for row-major order."""
    row_major = [math.prod(tensor.shape[i + 1 :]) for i in range(tensor.dim())]
    return () if all(map(same, tensor.stride(), row_major)) else tensor.stride()


def _copy(tensor: Tensor, strides: Sequence[int]) -> Tensor:
    if not strides:
        return tensor.clone()
    copy = torch.empty_strided(tensor.shape, strides, dtype=tensor.dtype, device="cpu")
    once = tuple(slice(None if stride else 1) for stride in strides)
    copy[once] = tensor[once]
    return copy


def autocast() -> torch.dtype | None:
    # PyTorch switches autocast off for the time that the tracer handles an op.
    is_in_tracer = is_in_dispatch_mode()
    with torch.overrides.enable_reentrant_dispatch() if is_in_tracer else contextlib.nullcontext():
        return torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None


def _result_type(result: Tensor, inputs: list[Value]) -> str:
    """A result with a dynamic size names an operand of its shape, which is added if need be."""
    type_ = tensor_type(result.shape, result.dtype)
    if is_static(result.shape):
        return type_
    for i, value in enumerate(inputs):
        if len(value.shape) == result.dim() and all(map(same, value.shape, result.shape)):
            return f"{type_} {{up.like = {i} : i64}}"
    inputs.append(tensors.empty(result.shape, torch.int8))
    return _result_type(result, inputs)


def call_back(
    callbacks: list[Callback],
    name: str,
    function: Callable[[list[Any]], Any],
    arguments: Any,
    out: Any,
    written: Sequence[Tensor] = (),
) -> None:
    """Emits a call of `function(arguments)`, which gives `out` and changes `written`."""
    if not all(leaf is None or isinstance(leaf, Tensor) for leaf in pytree.tree_leaves(out)):
        raise Unsupported(f"'{name}' gives a result that is no tensor", "Return tensors only.")
    (leaves, tree), taken = pytree.tree_flatten(arguments), _Operands()
    readers, operands, slots = list(map(taken.reader, leaves)), taken.tensors, taken.slots
    layouts = [list(map(taken.reader, _strides_of(tensor))) for tensor in list(operands)]
    changed = [slots[id(tensor)] for tensor in written]
    roots = [binding_of(tensor).root() for tensor in operands]
    if any(roots.count(roots[i]) > 1 for i in changed):
        what = f"'{name}' writes to a tensor that shares memory with another of its operands"
        raise Unsupported(what, "Pass a clone of one of them.")
    is_new = [id(tensor) not in slots for tensor in tensors_in(out)]

    def run(given: Sequence[Tensor]) -> list[Tensor]:
        # The operands are the model's own memory, which no op may change or keep.
        strides = ([read(given) for read in layout] for layout in layouts)
        own = list(map(_copy, given, strides))
        results = tensors_in(function(tree.unflatten([read(own) for read in readers])))
        kept = [result for result, keep in zip_longest(results, is_new, fillvalue=True) if keep]
        return tensors_in(kept) + [own[i] for i in changed]

    new = [tensor for tensor in tensors_in(out) if id(tensor) not in slots]
    inputs, results = [value_of(tensor) for tensor in operands], [*new, *written]
    symbol = f"callback{len(callbacks)}"
    declared = commas(_result_type(result, inputs) for result in results)
    takes = commas(value.type for value in inputs)
    gives = commas(tensor_type(result.shape, result.dtype) for result in results)
    names = emit_many(
        f"func.call @{symbol}({commas(inputs)}) : ({takes}) -> ({gives})", len(results)
    )
    for i, (result, ssa) in enumerate(zip(results, names, strict=True)):
        value = Value(ssa, result.shape, result.dtype)
        if i < len(new):
            bind(result, value)
        else:
            write(result, wrap(value))
    declaration = f"func.func private @{symbol}({takes}) -> ({declared}) attributes {{up.callback}}"
    dtypes = [[value.dtype for value in inputs], [result.dtype for result in results]]
    callbacks.append(Callback(symbol, name, declaration, dtypes[0], dtypes[1], run, autocast()))
