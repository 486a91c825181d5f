"""The values that are no tensors: how they compare, and how JSON holds them."""

import math
import sys
from typing import Any

from upraise._errors import CompileError


class _TorchName(str):
    """Stands for a dtype or a device where PyTorch is not imported."""

    kind: str


def is_same(a: Any, b: Any) -> bool:
    """A NaN equals a NaN here, and an array only itself."""
    if a is b or type(a) is not type(b) or getattr(a, "ndim", None):
        return a is b
    if isinstance(a, tuple | list):
        return len(a) == len(b) and all(map(is_same, a, b))
    if isinstance(a, dict):
        return is_same([*a.items()], [*b.items()])
    return bool(a == b or (a != a and b != b))


def to_json(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (bool, int, str) or (kind is float and math.isfinite(value)):
        return value
    if kind is list:
        return list(map(to_json, value))
    if kind in (float, complex):
        return {kind.__name__: repr(value)}
    if kind in (tuple, dict):
        return {kind.__name__: to_json([*map(list, value.items())] if kind is dict else [*value])}
    if kind is _TorchName:
        return {value.kind: str(value)}
    if kind.__module__ == "torch" and kind.__name__ in ("dtype", "device"):
        return {kind.__name__: str(value).removeprefix("torch.")}
    raise CompileError(
        f"the model cannot be saved, since it takes or gives a constant of type {kind.__name__}\n"
        "    Use numbers, strings, None, dtypes or devices there."
    )


def is_storable(value: Any) -> bool:
    try:
        to_json(value)
    except CompileError:
        return False
    return True


def from_json(stored: Any) -> Any:
    if isinstance(stored, list):
        return list(map(from_json, stored))
    if not isinstance(stored, dict):
        return stored
    ((kind, content),) = stored.items()
    if kind not in ("dtype", "device"):
        make = {"float": float, "complex": complex, "tuple": tuple, "dict": dict}[kind]
        return make(from_json(content))
    if torch := sys.modules.get("torch"):
        return torch.device(content) if kind == "device" else vars(torch)[content]
    name = _TorchName(content)
    name.kind = kind
    return name
