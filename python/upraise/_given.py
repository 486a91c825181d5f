"""From the arguments that the user gave to those that export takes, and back."""

import contextlib
import inspect
import sys
from collections import UserDict
from collections.abc import Callable, Collection, Iterator, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
import torch

from upraise._errors import CompileError, error_at
from upraise._state.kinds import DICT
from upraise._torch import pytree
from upraise._trace.graphs import is_users


def bind(module: torch.nn.Module, args: Any, kwargs: Any) -> inspect.BoundArguments:
    signature = inspect.signature(module.forward)
    try:
        return signature.bind(*args, **kwargs)
    except TypeError as error:
        raise error_at(
            None,
            f"the example does not fit the parameters ({', '.join(signature.parameters)}): {error}",
            "Pass a tuple of the positional arguments, and then a mapping of the keywords. "
            "For one argument that is a list or a dict, write (batch,).",
        ) from None


def plain(tree: Any) -> Any:
    """With a dict for each mapping that export does not know, and a tensor for each array."""

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, Mapping):
            return plain(dict(leaf))
        is_numbers = isinstance(leaf, np.ndarray) and leaf.dtype.kind in "biufc"
        return torch.from_numpy(leaf.astype(leaf.dtype.newbyteorder("="))) if is_numbers else leaf

    return pytree.tree_map(convert, tree)


def _without(kind: type, hidden: Collection[str]) -> type:
    """No call would check these attributes, so the model must not depend on them."""

    def read(self: Any, name: str) -> Any:
        if name in hidden:
            raise CompileError(
                f"the model reads the attribute '{name}' of a {kind.__name__}, which is no item\n"
                "    Make it an item, or an argument of its own."
            )
        return object.__getattribute__(self, name)

    return type(kind.__name__, (kind,), {"__getattribute__": read}) if hidden else kind


def mapping_like(example: Mapping[Any, Any], items: dict[Any, Any]) -> Mapping[Any, Any]:
    if not isinstance(example, dict | UserDict):
        return MappingProxyType(items)
    kind: Any = type(example)
    attributes = getattr(example, "__dict__", {})
    # Some classes keep each item as an attribute too.
    own = {name: items[name] for name in attributes.keys() & items.keys()}
    if isinstance(example, UserDict):
        own["data"] = items
    others = {name for name, x in attributes.items() if x is not getattr(kind, name, ...)}
    kind = _without(kind, others - own.keys())
    mapping: Any = kind.__new__(kind)
    if isinstance(example, dict):
        DICT.write(mapping, items)
    if own:
        object.__setattr__(mapping, "__dict__", mapping if attributes is example else own)
    if any(mapping[key] is not value for key, value in items.items()):
        raise CompileError(
            f"the example has a {kind.__name__}, which changes its items as they are read\n"
            "    Pass a dict."
        )
    return mapping


def with_mappings_of(example: Any, forward: Callable[..., Any]) -> Callable[..., Any]:
    """Undoes `plain` for the mappings in the arguments, so that `batch.input_ids` works."""
    if not any(isinstance(leaf, Mapping) for leaf in pytree.tree_leaves(example)):
        return forward

    def call(*args: Any, **kwargs: Any) -> Any:
        made = []

        def restore(like: Any, value: Any) -> Any:
            if not isinstance(like, Mapping):
                return value
            items = pytree.tree_map(restore, dict(like), value)
            made.append((value, dict(items), mapping_like(like, items)))
            return made[-1][-1]

        args, kwargs = pytree.tree_map(restore, example, (args, kwargs))
        outputs = forward(*args, **kwargs)
        # The watcher must see what the model has changed.
        for value, before, mapping in made:
            for key in before.keys() - mapping.keys():
                del value[key]
            value.update({k: x for k, x in mapping.items() if before.get(k, before) is not x})
        return outputs

    return call


class _Int(torch.SymInt):
    """The model's own `isinstance(k, int)` is true of it, as in eager."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        asker: Any = sys._getframe(1)
        if asker.f_code.co_name == "__instancecheck__":
            asker = asker.f_back
        return int if is_users(asker.f_code.co_filename) else torch.SymInt


@contextlib.contextmanager
def posing_as_ints(arguments: Any) -> Iterator[None]:
    """For the dynamic ints among them. Their containers stay, since the watcher has those."""
    ints = [leaf for leaf in pytree.tree_leaves(arguments) if isinstance(leaf, torch.SymInt)]
    set_class = vars(object)["__class__"].__set__
    try:
        for each in ints:
            set_class(each, _Int)
        yield
    finally:
        for each in ints:
            set_class(each, torch.SymInt)
