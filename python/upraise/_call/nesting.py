"""How arguments and results nest, in a form that needs no PyTorch and that a file can hold."""

import collections
import dataclasses
import functools
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Any, Literal

from upraise._call.signature import Constant

_SEQUENCES = {"tuple": tuple, "list": list, "deque": collections.deque}
_MAPPINGS = {"dict": dict, "ordered dict": collections.OrderedDict}
_ABSENT = object()

Order = Literal["any", "position", "fixed"]
"""How the model reads a mapping: only by its keys, only by their positions, or by both."""


def name_of(cls: type) -> str:
    return f"{cls.__module__}:{cls.__qualname__}"


def imported_class(name: str) -> Any:
    """None unless the program has imported it. To look runs no code."""
    module, _, path = name.partition(":")
    found: Any = sys.modules.get("__main__" if module == "__mp_main__" else module)
    for part in path.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    return found if isinstance(found, type) else None


def _fields(cls: type) -> tuple[str, ...]:
    if dataclasses.is_dataclass(cls):
        return tuple(each.name for each in dataclasses.fields(cls) if each.init)
    is_tuple = issubclass(cls, tuple)
    return getattr(cls, "_fields", getattr(cls, "__match_args__", ())) if is_tuple else ()


@functools.cache
def _tuple_class(name: str, keys: tuple[str, ...]) -> Any:
    def reduce(self: Any) -> tuple[Any, ...]:
        return _named_tuple, (name, keys, tuple(self))

    base = collections.namedtuple(name, keys, rename=True)  # type: ignore[misc]
    return type(name, (base,), {"__slots__": (), "__reduce__": reduce})


def _named_tuple(name: str, keys: tuple[str, ...], values: Any) -> Any:
    return _tuple_class(name, keys)(*values)


class PlainOutput(dict[str, Any]):
    """Stands for a `ModelOutput` of transformers. Its attributes are its items, and some Nones."""

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(key) if isinstance(key, str) else self.to_tuple()[key]

    def to_tuple(self) -> tuple[Any, ...]:
        return tuple(self.values())


@dataclass(frozen=True)
class Nest:
    """A leaf, or a container of further nests."""

    name: str
    """As the user would write it, such as `batch["ids"]`."""
    kind: str = "leaf"
    """Or one of the tables above, "named tuple", "dataclass", "output", "object" or "opaque"."""
    children: Mapping[Any, "Nest"] = field(default_factory=dict)
    """By their index, key or attribute."""
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """The attributes that are no children, such as the fields that are None."""
    class_name: str = ""
    cls: Any = None
    tree: Any = None
    """PyTorch's description of this level. Like `cls`, it is lost when the model is saved."""

    @staticmethod
    def of(tree: Any, name: str) -> "Nest":
        if tree.is_leaf():
            return Nest(name)
        from upraise._torch import pytree

        leaves = [pytree.tree_structure(0)] * tree.num_children
        level = pytree.TreeSpec(tree.type, tree.context, leaves)
        cls = tree.type if isinstance(tree.type, type) else tree.context
        kind, keys, fixed = _examine(level, cls)
        is_indexed = kind in (*_SEQUENCES, *_MAPPINGS, "opaque")
        steps = (f"[{key!r}]".replace("'", '"') if is_indexed else f".{key}" for key in keys)
        nests = map(Nest.of, tree.children(), (name + step for step in steps))
        children = dict(zip(keys, nests, strict=True))
        if cls in (tuple, list, dict):
            return Nest(name, kind, children)
        return Nest(name, kind, children, fixed, name_of(cls), cls, level)

    @property
    def is_mapping(self) -> bool:
        return self.kind in _MAPPINGS

    def __iter__(self) -> Iterator["Nest"]:
        """Itself and all below it."""
        yield self
        for child in self.children.values():
            yield from child

    def _class(self) -> Any:
        """A class of that name may have changed since the model was saved."""
        cls = self.cls or imported_class(self.class_name)
        if self.cls or not cls or self.kind == "object":
            return cls
        if self.kind == "named tuple":
            return cls if _fields(cls) == tuple(self.children) else None
        return cls if set(_fields(cls)) == {*self.children, *self.fixed} else None

    def _refusal(self, wanted: str, given: object) -> TypeError:
        return TypeError(f"input '{self.name}' must {wanted}, as in the example, but {given}")

    def _values(self, mapping: Mapping[Any, Any], order: Order) -> list[Any]:
        keys = list(self.children)
        if len(mapping) != len(keys) or not all(key in mapping for key in keys):
            raise self._refusal(f"have the keys {keys}", f"has {list(mapping)}")
        if order == "fixed" and list(mapping) != keys:
            why = "the model would do something else with that order"
            raise self._refusal(f"have its keys in the order {keys}", f"has {[*mapping]}; {why}")
        return [mapping[key] for key in (mapping if order == "position" else keys)]

    def _attributes(self, value: Any) -> list[Any]:
        members = {key: getattr(value, key, _ABSENT) for key in (*self.children, *self.fixed)}
        for key in (key for key, member in members.items() if member is _ABSENT):
            raise self._refusal(f"have the attribute '{key}'", f"is {type(value).__name__}")
        for key, constant in self.fixed.items():
            Constant(f"input '{self.name}.{key}'", constant).check(members.pop(key))
        return list(members.values())

    def members(self, value: Any, order: Order = "any") -> list[Any]:
        """One for each child."""
        kind, keys = self.kind, self.children
        if self.tree is not None and kind in ("object", "opaque"):
            try:
                return list(self.tree.flatten_up_to(value))
            except ValueError as error:
                raise self._refusal("nest", f"does not: {error}") from None
        if kind in _MAPPINGS or kind == "output":
            wanted: Any = Mapping
        elif kind == "named tuple":
            wanted = tuple if _fields(type(value)) in ((), tuple(keys)) else ()
        else:
            wanted = _SEQUENCES.get(kind) or self._class() or object
        if not isinstance(value, wanted):
            what = self.class_name.rpartition(":")[2] or kind
            raise self._refusal(f"be a {what}", f"is {type(value).__name__}")
        if wanted is Mapping:
            return self._values(value, order)
        if kind in ("dataclass", "object"):
            return self._attributes(value)
        if len(value) != len(keys):
            raise self._refusal(f"have {len(keys)} element(s)", f"has {len(value)}")
        return list(value)

    def flatten(self, value: Any, leaves: list[Any], orders: Mapping[str, Order]) -> None:
        if self.kind == "leaf":
            leaves.append(value)
            return
        members = self.members(value, orders.get(self.name, "any"))
        for child, member in zip(self.children.values(), members, strict=True):
            child.flatten(member, leaves, orders)

    def build(self, leaves: Iterator[Any]) -> Any:
        if self.kind == "leaf":
            return next(leaves)
        return self.assemble([child.build(leaves) for child in self.children.values()])

    def assemble(self, values: list[Any]) -> Any:
        """Undoes `members`."""
        kind = self.kind
        if self.tree is not None:
            return self.tree.unflatten(values)
        if kind in _SEQUENCES:
            return _SEQUENCES[kind](values)
        members = dict(zip(self.children, values, strict=True))
        if kind in _MAPPINGS:
            return _MAPPINGS[kind](members)
        cls = self._class()
        if kind == "named tuple":
            if cls:
                return cls(*values) if hasattr(cls, "_fields") else cls(values)
            name = self.class_name.replace(":", ".").rpartition(".")[2]
            return _named_tuple(name, tuple(members), values)
        if cls and kind != "object":
            return cls(**members, **self.fixed)
        plain = PlainOutput(members) if kind == "output" else SimpleNamespace()
        made = object.__new__(cls) if cls else plain
        vars(made).update(members, **self.fixed)
        return made


def _examine(tree: Any, cls: Any) -> tuple[str, list[Any], dict[str, Any]]:
    """The kind of a node of PyTorch's, the keys of its children, and its fixed attributes."""
    count, context, fields = tree.num_children, tree.context, _fields(cls)
    if fields and issubclass(cls, tuple):
        return "named tuple", list(fields), {}
    if fields and isinstance(context, list):
        # The contexts of transformers, and of torch.export.register_dataclass.
        is_output = issubclass(cls, dict)
        keys = context if is_output else context[0] if len(context) == 2 else None
        if isinstance(keys, list) and len(keys) == count and all(key in fields for key in keys):
            unset = [key for key in fields if key not in keys] if is_output else context[1]
            return "output" if is_output else "dataclass", keys, dict.fromkeys(unset)
    # For any other class, see where it puts its children.
    marks = [object() for _ in range(count)]
    try:
        made = tree.unflatten(marks)
    except Exception:  # It is the user's code, which may need real tensors.
        made = None
    kind, members = "object", getattr(made, "__dict__", {})
    for name, base in () if members else (_SEQUENCES | _MAPPINGS).items():
        if isinstance(made, base):
            kind, members = name, made if name in _MAPPINGS else dict(enumerate(made))
    places = {id(member): key for key, member in members.items()}
    keys = [places.get(id(mark), _ABSENT) for mark in marks]
    fixed = {key: member for key, member in members.items() if key not in keys}
    is_known = not fixed and keys == list(members) if kind != "object" else bool(members)
    if not is_known or _ABSENT in keys:
        return "opaque", list(range(count)), {}
    return kind, keys, fixed
