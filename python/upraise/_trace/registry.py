"""The lowerings, by op. They run under the tracer, so they may call other ops."""

from collections.abc import Callable
from typing import Any, TypeVar

import torch

from upraise._torch import has_any_kernel, schema_of

Function = TypeVar("Function", bound=Callable[..., Any])

LOWERINGS: dict[Any, Callable[..., Any]] = {}
REWRITES: dict[Any, Callable[..., Any]] = {}
INVERSES: dict[Any, Callable[..., Any]] = {}

_NAMED_DIMENSIONS = ("Dimname", "dimname", "names")


def overloads(names: str) -> list[Any]:
    """`add.Tensor` is one overload of an ATen op, and `add` is each that writes to nothing.

    A name with a `::` stays a name, since an op outside ATen need not exist yet.
    """
    found: list[Any] = [name for name in names.split() if "::" in name]
    for name in (name for name in names.split() if "::" not in name):
        packet, _, overload = name.partition(".")
        op = getattr(torch.ops.aten, packet)
        if overload:
            found.append(getattr(op, overload))
            continue
        for each in (getattr(op, overload) for overload in op.overloads()):
            named = any(word in schema_of(each).overload_name for word in _NAMED_DIMENSIONS)
            # The others are TorchScript's, for its own types.
            is_real = has_any_kernel(each)
            if is_real and not named and not schema_of(each).is_mutable:
                found.append(each)
    return found


def _entering(table: dict[Any, Any], names: str) -> Callable[[Function], Function]:
    def enter(function: Function) -> Function:
        table.update(dict.fromkeys(overloads(names), function))
        return function

    return enter


def lowers(names: str) -> Callable[[Function], Function]:
    """The function gets a result of the right shape and dtype, and then each argument.

    It returns the result, in any dtype, or NotImplemented to leave the op to PyTorch's
    decomposition. Of several results, it may leave some None, or give an `Unsupported`.
    """
    return _entering(LOWERINGS, names)


def rewrites(names: str) -> Callable[[Function], Function]:
    """The function stands in for the op, with its arguments, its views and its writes."""
    return _entering(REWRITES, names)


def inverts(names: str) -> Callable[[Function], Function]:
    """The function gets a view's new elements and the view op's arguments. It gives a new base."""
    return _entering(INVERSES, names)


def all_arguments(op: Any, args: Any, kwargs: dict[str, Any]) -> list[Any]:
    """In the order of the schema, with the defaults filled in."""
    rest = schema_of(op).arguments[len(args) :]
    return [*args, *(kwargs.get(each.name, each.default_value) for each in rest)]


def call_with(op: Any, arguments: list[Any]) -> Any:
    """Undoes `all_arguments`."""
    pairs = list(zip(schema_of(op).arguments, arguments, strict=True))
    positional = [value for each, value in pairs if not each.kwarg_only]
    return op(*positional, **{each.name: value for each, value in pairs if each.kwarg_only})
