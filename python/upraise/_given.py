"""From the arguments that the user gave to those that export takes, and back."""

import inspect
from collections import UserDict
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
import torch

from upraise._errors import error_at
from upraise._torch import pytree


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


def mapping_of(kind: type, items: dict[Any, Any]) -> Mapping[Any, Any]:
    """It has no attributes of the example's, since no call would check those."""
    if not issubclass(kind, dict | UserDict):
        return MappingProxyType(items)
    mapping: Any = kind.__new__(kind)  # type: ignore[type-var]
    if isinstance(mapping, UserDict):
        mapping.data = {}
    for key, value in items.items():
        mapping[key] = value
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
            made.append((value, dict(items), mapping_of(type(like), items)))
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
