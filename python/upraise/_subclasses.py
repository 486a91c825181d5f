"""Tensor subclasses that wrap other tensors, as quantized weights do.

Compiled code takes the inner tensors. For the trace they are wrapped again, so that the subclass's
own code says what each op does with them.
"""

from collections.abc import Callable, Iterator
from typing import Any

from torch import Tensor

from upraise._torch import is_traceable_wrapper_subclass

is_wrapper: Callable[[object], bool] = is_traceable_wrapper_subclass


def inner_tensors(x: Any, name: str = "") -> dict[str, Tensor]:
    """By their paths from `name`. A plain tensor is its own."""
    if not is_wrapper(x):
        return {name: x} if isinstance(x, Tensor) else {}
    found: dict[str, Tensor] = {}
    for attribute in x.__tensor_flatten__()[0]:
        found |= inner_tensors(getattr(x, attribute), f"{name}.{attribute}")
    return found


def wrapped_like(x: Any, tensors: Iterator[Tensor]) -> Any:
    """`x`, with the next of `tensors` for each of its inner tensors."""
    if not is_wrapper(x):
        return next(tensors) if isinstance(x, Tensor) else x
    attributes, context = x.__tensor_flatten__()
    parts = {name: wrapped_like(getattr(x, name), tensors) for name in attributes}
    return type(x).__tensor_unflatten__(parts, context, x.shape, x.stride())
