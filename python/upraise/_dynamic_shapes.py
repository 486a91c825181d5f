"""Reads `dynamic_shapes`, and checks it against the example."""

import contextlib
import inspect
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from torch import Tensor
from torch.export import Dim

from upraise._call.nesting import Nest
from upraise._call.signature import Position
from upraise._errors import CompileError, error_at
from upraise._torch import DerivedDim, DimHint

_Entry = tuple[str, int, Any]
"""The name of a leaf, one of its dimensions, and the Dim. An int's value is its dimension 0."""

_CHANGE_ONE = "Change one of the two."
_FORM = 'Write {"x": {0: Dim("batch")}} by name, or [{0: Dim("batch")}, None] by position.'


def _wrong(what: str, advice: str = _FORM) -> CompileError:
    return error_at(None, f"dynamic_shapes {what}", advice)


def _varies(size_name: str, size: int, dim: Any) -> bool:
    if dim is None or dim == Dim.STATIC:
        return False
    if isinstance(dim, bool) or not isinstance(dim, int | Dim | DimHint):
        advice = 'Use torch.export.Dim("name") or Dim.AUTO for a size that varies, or else None.'
        raise _wrong(f"has {dim!r} for {size_name}", advice)
    if isinstance(dim, DerivedDim) and dim.fn(dim.root.min) < 0:
        advice = f"Give {dim.root.__name__} a larger min."
        raise _wrong(f"has {dim.__name__} for {size_name}, which could be negative", advice)
    low, high = (dim, dim) if isinstance(dim, int) else (dim.min, dim.max)
    if (low is not None and size < low) or (high is not None and size > high):
        bound = f"at least {low}" if low is not None and size < low else f"at most {high}"
        raise _wrong(
            f"says that {size_name} is {dim if isinstance(dim, int) else bound}, "
            f"but in the example it is {size}",
            _CHANGE_ONE,
        )
    return not isinstance(dim, int)


def _of_tensor(name: str, x: Tensor, shape: Any) -> Iterator[_Entry]:
    if isinstance(shape, tuple | list):
        if len(shape) != x.dim():
            raise _wrong(f"has rank {len(shape)} for '{name}', whose shape is {tuple(x.shape)}")
        shape = dict(enumerate(shape))
    if not isinstance(shape, Mapping):
        advice = f"Say which of its dimensions varies, as in {{0: {shape!r}}}."
        raise _wrong(f"has {shape!r} for the tensor '{name}'", advice)
    for i, dim in shape.items():
        if not isinstance(i, int) or not -x.dim() <= i < x.dim():
            raise _wrong(f"has a dimension {i!r} for '{name}', whose shape is {tuple(x.shape)}")
        if _varies(f"{name}.shape[{i}]", x.shape[i], dim):
            yield name, i % x.dim(), dim


def _of_leaf(name: str, value: Any, shape: Any) -> Iterator[_Entry]:
    if isinstance(value, Tensor):
        yield from _of_tensor(name, value, shape)
    elif type(value) is not int:
        if shape != Dim.STATIC and value is not None:
            what = f"has {shape!r} for '{name}', which has the type {type(value).__name__}"
            raise _wrong(what, "Only ints and the sizes of tensors can vary. Pass it as a tensor.")
    elif _varies(f"'{name}'", value, shape):
        if value < 0:
            what = f"lets '{name}' vary, and it is {value} in the example"
            raise _wrong(what, "A dynamic int is at least 0. Pass it as a tensor.")
        # Export takes no named Dim for an int.
        if isinstance(shape, Dim):
            shape = Dim.DYNAMIC(shape.min, shape.max if isinstance(shape.max, int) else None)
        yield name, 0, shape


def _by_key(owner: str, keys: list[Any], shapes: Any) -> list[Any]:
    """What a mapping leaves out is static."""
    known = ", ".join(map(repr, keys)) or "nothing"
    if isinstance(shapes, Mapping):
        for key in (key for key in shapes if key not in keys and shapes[key] is not None):
            raise _wrong(f"has an entry for {key!r}, but {owner} has only {known}")
        return [shapes.get(key) for key in keys]
    if not isinstance(shapes, tuple | list):
        raise _wrong(f"has {shapes!r} for {owner}, and not an entry for each of {known}")
    if len(shapes) != len(keys):
        count = f"{len(shapes)} {'entry' if len(shapes) == 1 else 'entries'}"
        raise _wrong(f"has {count} for {owner}, which has {len(keys)}: {known}")
    return list(shapes)


def _of_each(
    owner: str, nests: Mapping[Any, Nest], leaves: Mapping[str, Any], shapes: Any
) -> Iterator[_Entry]:
    for nest, shape in zip(nests.values(), _by_key(owner, list(nests), shapes), strict=True):
        if shape is not None and nest.kind == "leaf":
            yield from _of_leaf(nest.name, leaves[nest.name], shape)
        elif shape is not None:
            yield from _of_each(f"'{nest.name}'", nest.children, leaves, shape)


def _entries(bound: inspect.BoundArguments, leaves: Mapping[str, Any], shapes: Any) -> list[_Entry]:
    """`*args` and `**kwargs` may each have one entry, or one for each argument that they take."""
    whole: dict[str, Nest] = {}
    spread: dict[str, Nest] = {}
    for name, value in bound.arguments.items():
        if isinstance(value, Nest):
            whole[name] = spread[name] = value
        else:
            parts = value if isinstance(value, dict) else dict(enumerate(value))
            whole[name] = Nest(name, "dict", parts)
            spread |= {part.name: part for part in parts.values()}
    if isinstance(shapes, Mapping):
        readings = [whole | spread]
    else:
        count = len(shapes) if isinstance(shapes, tuple | list) else None
        readings = [nests for nests in (whole, spread) if len(nests) == count] or [spread]
    for nests in readings[:-1]:
        with contextlib.suppress(CompileError):
            return list(_of_each("the example", nests, leaves, shapes))
    return list(_of_each("the example", readings[-1], leaves, shapes))


class Root(NamedTuple):
    """A size is `scale * value` and a constant. `Dim.AUTO` and `Dim.DYNAMIC` have no name."""

    name: str
    scale: int
    value: float


def root_of(dim: Any, size: int) -> Root:
    if not isinstance(dim, DerivedDim):
        return Root(dim.__name__ if isinstance(dim, Dim) else "", 1, size)
    scale = dim.fn(1) - dim.fn(0)
    return Root(dim.root.__name__, scale, (size - dim.fn(0)) / scale)


def read_dynamic_shapes(
    bound: inspect.BoundArguments, leaves: Mapping[str, Any], shapes: Any
) -> dict[Position, Any]:
    """The Dim of each size that varies. `bound` has a `Nest` for each argument."""
    entries = [] if shapes in (None, (), []) else _entries(bound, leaves, shapes)
    first: dict[str, tuple[str, float]] = {}
    for leaf, i, dim in entries:
        if not isinstance(x := leaves[leaf], Tensor):
            continue
        name, size = f"{leaf}.shape[{i}]", x.shape[i]
        root = root_of(dim, size)
        if min(size, root.value) < 1 and getattr(dim, "type", None) != Dim.AUTO.type:
            what = f"lets {name} vary, and {root.name or 'it'} is 0 in the example"
            raise _wrong(what, "A dynamic size is at least 1. Give a larger example.")
        if root.name:
            said = f"says that {name} is {dim.__name__}, but in the example it is {size}"
            if root.value % 1:
                raise _wrong(said, _CHANGE_ONE)
            other, value = first.setdefault(root.name, (name, root.value))
            if value != root.value:
                what = f"{said}, and {other} makes {root.name} {value:.0f}"
                raise _wrong(what, "Give sizes that differ a Dim each, with a name of its own.")
    return {(list(leaves).index(leaf), i): dim for leaf, i, dim in entries}
