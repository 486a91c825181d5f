"""Turns an op that writes to a tensor into one that makes a new value."""

import functools
from typing import Any

import numpy as np
import torch
from torch import Tensor

from upraise._errors import Unsupported
from upraise._ir.symbols import same
from upraise._layout import extent, places, repeats_elements
from upraise._torch import are_aliases, schema_of
from upraise._trace.callbacks import tensors_in
from upraise._trace.in_place import is_part_of_argument, overwrite
from upraise._trace.registry import all_arguments, call_with
from upraise._trace.values import bind, binding_of, share, untraced, value_of, write


def is_written(argument: Any) -> bool:
    return argument.alias_info is not None and bool(argument.alias_info.is_write)


def writes_elements(op: Any) -> bool:
    return schema_of(op).is_mutable and torch.Tag.inplace_view not in op.tags


def written_by(op: Any, args: Any, kwargs: dict[str, Any]) -> list[Tensor]:
    """The operands whose elements the op changes."""
    if not writes_elements(op):
        return []
    pairs = zip(schema_of(op).arguments, all_arguments(op, args, kwargs), strict=True)
    return tensors_in([value for each, value in pairs if is_written(each)])


def _signature(op: Any) -> list[str]:
    return [str(each.type) for each in schema_of(op).arguments if not each.is_out]


@functools.cache
def functional_form(op: Any) -> Any:
    """`add` for `add_` and for `add.out`, or None."""
    arguments = schema_of(op).arguments
    if op.namespace != "aten" or any(is_written(a) and not a.is_out for a in arguments[1:]):
        return None
    name = op.overloadpacket.__name__
    if name.startswith("__i"):
        name = "__" + name[3:]
    elif not name.endswith("__"):
        name = name.removesuffix("_")
    packet = getattr(torch.ops.aten, name, None)
    for each in (getattr(packet, overload) for overload in packet.overloads()) if packet else ():
        if not schema_of(each).is_mutable and _signature(each) == _signature(op):
            return each
    return None


def _change_shape(op: Any, arguments: list[Any]) -> Tensor:
    """For `unsqueeze_` and its like: the tensor becomes a view of what it was."""
    tensor = arguments[0]
    old = binding_of(tensor)
    with untraced():
        twin = tensor.detach()
    if old.tensor is tensor:
        old.tensor = twin
    share(twin, old)
    view = call_with(functional_form(op), [twin, *arguments[1:]])
    with untraced():
        call_with(op, arguments)
    share(tensor, binding_of(view))
    return tensor


def _fill_out(target: Tensor, result: Tensor) -> None:
    if target.dim() == result.dim() and all(map(same, target.shape, result.shape)):
        (overwrite if is_part_of_argument(target) else write)(target, result.to(target.dtype))
    elif same(target.numel(), 0):
        value = value_of(result.to(target.dtype))
        with untraced():
            target.resize_(result.shape)
        bind(target, value)
    else:
        raise Unsupported("a write that resizes its tensor", "Assign the result to a new name.")


def _reads_own_writes(target: Tensor, operand: Tensor, is_copy: bool) -> bool:
    """Whether a loop over the elements would read one that it has changed before."""
    ours, theirs = extent(target), extent(operand)
    if operand is target or max(ours.start, theirs.start) >= min(ours.stop, theirs.stop):
        return False
    written, read = np.broadcast_arrays(places(target), places(operand))
    changed = written[written != read] if is_copy else written
    return bool(np.isin(read[read < written], changed).any())


def _check_overlaps(op: Any, target: Tensor, operands: list[Tensor]) -> None:
    """Where elements share memory, eager's answer depends on the order of its loops."""
    name = functional_form(op).overloadpacket.__name__
    if name not in ("fill", "zero") and repeats_elements(target):
        raise Unsupported("a write to a view whose elements share memory", "Call .clone() first.")
    if name == "copy" or torch.Tag.pointwise in functional_form(op).tags:
        for operand in operands:
            is_alias = are_aliases(target, operand) and operand.dtype == target.dtype
            if is_alias and _reads_own_writes(target, operand, name == "copy"):
                raise Unsupported("a write that overlaps its own operand", "Clone the operand.")


def apply_mutation(op: Any, arguments: list[Any]) -> Any:
    if torch.Tag.inplace_view in op.tags:
        if not functional_form(op).is_view:
            raise Unsupported("a tensor that is resized in place", "Use a slice or torch.cat.")
        return _change_shape(op, arguments)
    pairs = list(zip(schema_of(op).arguments, arguments, strict=True))
    targets = [value for each, value in pairs if is_written(each)]
    operands = [value for each, value in pairs if not each.is_out]
    results = call_with(functional_form(op), operands)
    # The foreach ops write to a list.
    written = targets[0] if isinstance(targets[0], list) else targets
    results = [results] if isinstance(results, Tensor) else results
    for target, result in zip(written, results, strict=True):
        _check_overlaps(op, target, [each for each in operands if isinstance(each, Tensor)])
        _fill_out(target, result)
    if not schema_of(op).returns:
        return None
    return targets[0] if len(targets) == 1 else tuple(targets)
