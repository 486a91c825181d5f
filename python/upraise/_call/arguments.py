"""From the arguments of a call to their leaves, as Python would bind them for the model."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from upraise._call.constants import is_storable
from upraise._call.nesting import Nest, Order
from upraise._call.signature import Constant

Key = str | int
"""The name of a parameter, or the position of an argument that cannot go by name."""


@dataclass(frozen=True)
class Parameters:
    positional: Sequence[str] = ()
    nameless: int = 0
    """So many of those go by position only."""
    rest: str = "args"
    """The name of the parameter with a star."""
    defaults: Mapping[Key, Any] = field(default_factory=dict)
    """Those that are plain values."""
    keyword_only: Sequence[str] = ()

    @staticmethod
    def of(function: Callable[..., Any]) -> "Parameters":
        try:
            found = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):  # PyTorch's own functions have no signature.
            return Parameters()
        nameless = sum(each.kind == each.POSITIONAL_ONLY for each in found)
        return Parameters(
            [each.name for each in found if each.kind <= each.POSITIONAL_OR_KEYWORD],
            nameless,
            next((each.name for each in found if each.kind == each.VAR_POSITIONAL), "args"),
            {
                i if i < nameless else each.name: each.default
                for i, each in enumerate(found)
                if each.default is not each.empty and is_storable(each.default)
            },
            [each.name for each in found if each.kind == each.KEYWORD_ONLY],
        )

    def key(self, position: int) -> Key:
        is_named = self.nameless <= position < len(self.positional)
        return self.positional[position] if is_named else position

    def name(self, key: Key) -> str:
        if isinstance(key, str):
            return key
        beyond = key - len(self.positional)
        return self.positional[key] if beyond < 0 else f"{self.rest}[{beyond}]"


class Arguments:
    """Those that the example had."""

    def __init__(
        self,
        parameters: Parameters,
        nests: Mapping[Key, Nest],
        orders: Mapping[str, Order] | None = None,
    ) -> None:
        """`orders` goes by the names of `mappings`."""
        self.parameters, self.nests, self.orders = parameters, nests, orders or {}
        named = {*parameters.positional[parameters.nameless :], *parameters.keyword_only}
        others = {key: x for key, x in nests.items() if isinstance(key, str) and key not in named}
        self.keywords = Nest("**kwargs", "dict", others)
        """Those that go to the parameter with two stars."""
        # Most calls are flat, and walking a tree costs more than a small model does.
        is_flat = all(
            key == parameters.key(i) and nest.kind == "leaf"
            for i, (key, nest) in enumerate(nests.items())
        )
        self._flat_count = len(nests) if is_flat else -1

    @staticmethod
    def of(parameters: Parameters, tree: Any) -> "Arguments":
        """`tree` is PyTorch's description of the example's `(args, kwargs)`."""
        args, kwargs = tree.children()
        keys = [*map(parameters.key, range(args.num_children)), *kwargs.context]
        if len(set(keys)) < len(keys):
            # A decorator has another signature than it shows.
            return Arguments.of(Parameters(), tree)
        nests = map(Nest.of, [*args.children(), *kwargs.children()], map(parameters.name, keys))
        return Arguments(parameters, dict(zip(keys, nests, strict=True)))

    def names(self) -> list[str]:
        """Of the leaves."""
        return [each.name for nest in self.nests.values() for each in nest if each.kind == "leaf"]

    @property
    def mappings(self) -> list[Nest]:
        """Those whose keys can come in another order."""
        nests = self.keywords, *(each for nest in self.nests.values() for each in nest)
        return [nest for nest in nests if nest.is_mapping and len(nest.children) > 1]

    def _refusal(self, why: str) -> TypeError:
        parameters = self.parameters
        keywords = [k for k in self.nests if isinstance(k, str) and k not in parameters.positional]
        others = [parameters.name(key) for key in self.nests if key not in keywords]
        names = ", ".join([*others, "*", *keywords] if keywords else others)
        return TypeError(f"{why}; the model was compiled for the arguments ({names})")

    def _check_further(self, key: Key, value: Any) -> None:
        """One that the example left out."""
        parameters = self.parameters
        name = parameters.name(key)
        if key in parameters.defaults:
            Constant(f"input '{name}'", parameters.defaults[key]).check(value)
        elif key in parameters.positional[: parameters.nameless]:
            raise self._refusal(f"the argument '{name}' goes by position only")
        elif isinstance(key, int):
            raise self._refusal(f"there are too many positional arguments, from number {key + 1}")
        else:
            raise self._refusal(f"the argument '{name}' was not in the example")

    def leaves(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        if not kwargs and len(args) == self._flat_count:
            return list(args)
        parameters, leaves = self.parameters, list[Any]()
        given = {parameters.key(i): value for i, value in enumerate(args)}
        for name, value in kwargs.items():
            if name in given:
                raise self._refusal(f"the argument '{name}' is given by position and by name")
            given[name] = value
        for key, value in given.items():
            if key not in self.nests:
                self._check_further(key, value)
        keys, order = self.keywords.children, self.orders.get(self.keywords.name, "any")
        if order != "any" and keys.keys() <= given.keys():
            others = {name: value for name, value in kwargs.items() if name in keys}
            given.update(zip(keys, self.keywords.members(others, order), strict=True))
        for key, nest in self.nests.items():
            if key not in given and key not in parameters.defaults:
                raise self._refusal(f"the argument '{nest.name}' is missing")
            nest.flatten(given.get(key, parameters.defaults.get(key)), leaves, self.orders)
        return leaves
