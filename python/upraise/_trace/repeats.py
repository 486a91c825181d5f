"""Lowers an op that has come before by a copy of its text.

Layers repeat their ops, and working out dynamic shapes is most of the time that a trace takes.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from upraise._ir.symbols import NUMBERS
from upraise._ir.text import Value, body, fresh, location
from upraise._layout import dense_order
from upraise._torch import FakeTensor, are_aliases, formula_of, pytree, schema_of
from upraise._trace.callbacks import autocast
from upraise._trace.results import CONSTANTS
from upraise._trace.values import binding_of, value_of, wrap

_NAME = re.compile(r"%\w+")
_PLAIN: tuple[type, ...] = *CONSTANTS, *NUMBERS, torch.layout, torch.memory_format


def _number(x: Any) -> Any:
    return formula_of(x) if type(x) in NUMBERS else repr(x)


def _is_ordinary(x: Any) -> bool:
    return isinstance(x, FakeTensor) and x.constant is None and not (x.is_conj() or x.is_neg())


def _key(op: Any, arguments: Any, operands: Sequence[Tensor]) -> Any:
    """All that the lowering depends on, or None if that is not known."""
    if op.is_view or schema_of(op).is_mutable or not all(map(_is_ordinary, operands)):
        return None
    leaves, tree = pytree.tree_flatten(arguments)
    names = [value_of(x).name for x in operands]
    parts: list[Any] = [op, tree, *body().unused, autocast()]
    for x in leaves:
        if isinstance(x, Tensor):
            own = binding_of(x)
            sizes = tuple(map(_number, (*x.shape, *x.stride(), x.storage_offset(), own.offset)))
            origin = own.view is None, own.is_weight, own.elements is None
            parts.append((x.dtype, sizes, origin, names.index(value_of(x).name)))
        elif isinstance(x, _PLAIN):
            parts.append(_number(x))
        else:
            return None
    return tuple(parts)


@dataclass(frozen=True)
class _Lowered:
    text: str
    location: str
    operands: Sequence[str]
    results: Sequence[tuple[Value, tuple[Any, ...]]]
    """With their strides."""
    tree: pytree.TreeSpec

    def repeat(self, operands: Sequence[Tensor]) -> Any:
        names = defaultdict(fresh, {str(each): str(each) for each in body().symbols.values()})
        names.update(zip(self.operands, (value_of(x).name for x in operands), strict=True))
        text = self.text.replace(self.location, location())
        body().lines.append(_NAME.sub(lambda found: names[found[0]], text))
        results = [wrap(replace(x, name=names[x.name]), strides) for x, strides in self.results]
        return self.tree.unflatten(results)


def _are_new(results: list[Any], operands: Sequence[Tensor]) -> bool:
    """Whether they are as good as tensors that `empty_strided` gives."""
    return all(
        _is_ordinary(x)
        and isinstance(binding_of(x).value, Value)
        and _number(x.storage_offset()) == "0"
        and dense_order(x) is not None
        and not any(are_aliases(x, other) for other in (*operands, *results[:i]))
        for i, x in enumerate(results)
    )


class Repeats:
    def __init__(self) -> None:
        self._known: dict[Any, _Lowered] = {}

    def lower(
        self, op: Any, arguments: Any, operands: Sequence[Tensor], anew: Callable[[], Any]
    ) -> Any:
        """`anew` lowers the op on these `arguments`, whose tensors are `operands`."""
        key = _key(op, arguments, operands)
        if key in self._known:
            return self._known[key].repeat(operands)
        given = [value_of(x).name for x in operands]
        first_line, first_name = len(body().lines), fresh()
        result = anew()
        results, tree = pytree.tree_flatten(result)
        reads_elements = any(binding_of(x).was_read for x in operands)
        if not key or reads_elements or not _are_new(results, operands):
            return result
        # A norm in training writes to its statistics, though its schema does not say so.
        if given != [value_of(x).name for x in operands]:
            return result
        made = [(value_of(x), x.stride()) for x in results]
        text = "\n".join(body().lines[first_line:])
        own = (f"%v{n}" for n in range(int(first_name[2:]), int(fresh()[2:])))
        names = {*own, *given, *map(str, body().symbols.values())}
        if "func.call" not in text and names.issuperset(_NAME.findall(text)):
            self._known[key] = _Lowered(text, location(), given, made, tree)
        return result
