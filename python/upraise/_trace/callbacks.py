"""Ops that the compiled code hands back to PyTorch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor
from torch.utils import _pytree as pytree

from upraise._errors import Unsupported
from upraise._ir.text import Value, commas, emit_many, is_static, plain, tensor_type
from upraise._trace.values import bind, value_of, wrap, write


@dataclass(frozen=True)
class Callback:
    symbol: str
    op: str
    declaration: str
    operands: list[torch.dtype]
    results: list[torch.dtype]
    run: Callable[[Sequence[Tensor]], list[Tensor]]
    """From operands, which it leaves as they are, to results."""


def tensors_in(tree: Any) -> list[Tensor]:
    return [leaf for leaf in pytree.tree_leaves(tree) if isinstance(leaf, Tensor)]


def call_back(
    symbol: str,
    name: str,
    function: Callable[..., Any],
    arguments: Any,
    out: Any,
    written: Sequence[Tensor] = (),
) -> Callback:
    """Emits a call of `function(*arguments)`, which gives `out` and changes `written`."""
    leaves, tree = pytree.tree_flatten(arguments)
    operands = list({id(tensor): tensor for tensor in tensors_in(leaves)}.values())
    slots = {id(tensor): i for i, tensor in enumerate(operands)}
    sources = [slots.get(id(leaf)) for leaf in leaves]
    constants = [None if isinstance(leaf, Tensor) else plain(leaf) for leaf in leaves]
    changed = [slots[id(tensor)] for tensor in written]
    is_new = [id(tensor) not in slots for tensor in tensors_in(out)]
    new = [tensor for tensor in tensors_in(out) if id(tensor) not in slots]
    symbolic = torch.SymInt | torch.SymFloat | torch.SymBool
    if any(isinstance(x, symbolic) for x in (*constants, *pytree.tree_leaves(out))) or not all(
        is_static(tensor.shape) for tensor in (*new, *written)
    ):
        raise Unsupported(
            f"'{name}' calls back into PyTorch with a size or number that varies",
            "Compile without dynamic_shapes, and pass numbers as tensors.",
        )

    def run(given: Sequence[Tensor]) -> list[Tensor]:
        # The operands are the model's own memory, which no op may change or keep.
        own = [tensor.clone() for tensor in given]
        values = [c if i is None else own[i] for i, c in zip(sources, constants, strict=True)]
        results = tensors_in(function(*pytree.tree_unflatten(values, tree)))
        kept = [result for result, keep in zip(results, is_new, strict=True) if keep]
        return kept + [own[i] for i in changed]

    inputs, results = [value_of(tensor) for tensor in operands], [*new, *written]
    result_types = commas(tensor_type(result.shape, result.dtype) for result in results)
    type_ = f"({commas(value.type for value in inputs)}) -> ({result_types})"
    names = emit_many(f"func.call @{symbol}({commas(inputs)}) : {type_}", len(results))
    for i, (result, ssa) in enumerate(zip(results, names, strict=True)):
        value = Value(ssa, result.shape, result.dtype)
        if i < len(new):
            bind(result, value)
        else:
            write(result, wrap(value))
    declaration = f"func.func private @{symbol}{type_} attributes {{up.callback}}"
    dtypes = [[tensor.dtype for tensor in group] for group in (operands, results)]
    return Callback(symbol, name, declaration, dtypes[0], dtypes[1], run)
