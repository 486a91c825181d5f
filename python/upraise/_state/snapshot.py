"""All that a model can reach in Python, as it is at one moment."""

import collections
import random
import types
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
import torch

from upraise._errors import is_in_library
from upraise._state import kinds
from upraise._state.kinds import Contents, Kind, Variable, is_models_class, kinds_of
from upraise._torch import MEMBERS

ABSENT = object()
_ATOMS = {bool, int, float, complex, str, bytes, type(None)}
_MEMOIZED = type(cache(int))
_CODE = types.FunctionType, _MEMOIZED, property, staticmethod, classmethod, cached_property


@dataclass(eq=False)
class Holder:
    owner: Any
    kind: Kind
    parent: "Slot | None"
    """The first place where the owner was found."""
    contents: Contents

    @property
    def members(self) -> str | None:
        """Which of a module's own dicts it is."""
        return self.parent.key if self.parent and self.parent.key in MEMBERS else None

    def changes(self) -> list["Slot"]:
        then, now = self.contents, self.kind.read(self.owner)
        keys = [*then, *(key for key in now if key not in then)]
        changed = [key for key in keys if _differ(then.get(key, ABSENT), now.get(key, ABSENT))]
        reordered = [*now] != keys and self.kind is not kinds.ATTRIBUTES
        return [Slot(self, key) for key in changed or (keys if reordered else ())]


class Slot(NamedTuple):
    holder: Holder
    key: Any

    @property
    def old(self) -> Any:
        return self.holder.contents.get(self.key, ABSENT)

    @property
    def new(self) -> Any:
        return self.holder.kind.read(self.holder.owner).get(self.key, ABSENT)

    def assign(self, value: Any) -> None:
        kind, owner = self.holder.kind, self.holder.owner
        kind.write(owner, {**kind.read(owner), self.key: value})

    @property
    def path(self) -> list["Slot"]:
        """From the model, a class or a variable."""
        path = [self]
        while parent := path[-1].holder.parent:
            path.append(parent)
        return path[::-1]

    @property
    def name(self) -> str:
        first = self.path[0].holder
        name = first.owner.__name__ if first.kind is kinds.CLASS else ""
        for holder, key in self.path:
            if key not in MEMBERS:
                kind = kinds.ATTRIBUTES if holder.members else holder.kind
                name = kind.spelling.format(name, key)
        return name.lstrip(".")

    @property
    def is_attribute(self) -> bool:
        """Or a part of one."""
        by_name = kinds.ATTRIBUTES, kinds.SLOTS, kinds.CLASS, kinds.TENSOR
        return any(holder.kind in by_name for holder, _ in self.path)


def _differ(old: Any, new: Any) -> bool:
    return old is not new and (type(old) is not type(new) or type(old) not in _ATOMS or old != new)


def _is_constant(value: Any) -> bool:
    return type(value) is tuple and _ATOMS.issuperset(map(type, value))


def _names_in(code: types.CodeType) -> set[str]:
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return set(code.co_names).union(*map(_names_in, inner))


class Snapshot:
    """It follows attributes, containers, closures, and the globals and methods that code names.

    Of the globals of installed packages it takes only numbers and tensors. The rest are registries
    and flags, which must not be set back.
    """

    def __init__(self, root: Any) -> None:
        self.holders: list[Holder] = []
        self.names = {"forward"}
        """The globals and attributes that the code mentions."""
        self.own_names: set[str] = set()
        """Those of the code that is not installed."""
        self._seen: dict[Any, Any] = {}
        self._methods: dict[str, list[Any]] = collections.defaultdict(list)
        self._modules: list[types.ModuleType] = []
        self._memoized: list[tuple[Any, int]] = []
        self._data = collections.deque[tuple[Any, Slot | None]]([(root, None)])
        self._later = collections.deque[Any]()
        generators = {
            "random": random.random.__self__,  # type: ignore[attr-defined]
            "numpy.random": np.random.random.__self__,  # type: ignore[attr-defined]
            "torch.random": torch.default_generator,
        }
        self._data += [(Variable(name, generators), None) for name in generators]
        # What an attribute holds gets its name from that, and not from a variable.
        while self._data or self._later:
            self._visit(*self._data.popleft() if self._data else (self._later.popleft(), None))

    def _is_new(self, key: Any, value: Any) -> bool:
        is_new = key not in self._seen
        self._seen.setdefault(key, value)
        return is_new

    def _hold(self, owner: Any, kind: Kind, parent: Slot | None) -> None:
        holder = Holder(owner, kind, parent, dict(kind.read(owner)))
        self.holders.append(holder)
        for key, value in holder.contents.items():
            is_method = kind is kinds.CLASS and issubclass(type(value), _CODE)
            if type(value) not in _ATOMS and not is_method:
                self._data.append((value, Slot(holder, key)))

    def _visit(self, value: Any, parent: Slot | None) -> None:
        # `isinstance` would wake lazy proxies.
        cls: Any = type(value)
        if cls is Variable:
            if self._is_new((id(value.scope), value.name), value):
                self._hold(value, kinds.VARIABLE, None)
        elif _is_constant(value) or not self._is_new(id(value), value):
            return
        elif issubclass(cls, type):
            self._visit_class(value)
        elif issubclass(cls, types.ModuleType):
            if (file := vars(value).get("__file__")) and not is_in_library(str(file)):
                self._modules.append(value)
                self._later += [Variable(name, vars(value)) for name in sorted(self.own_names)]
        else:
            for kind in kinds_of(cls):
                self._hold(value, kind, parent)
            if cls is types.FunctionType:
                self._visit_function(value)
            elif cls is _MEMOIZED:
                self._memoized.append((value, value.cache_info().misses))
            elif id(cls) not in self._seen and not issubclass(cls, torch.Tensor):
                self._later.append(cls)

    def _visit_class(self, cls: type) -> None:
        self._later += cls.__bases__
        if is_models_class(cls):
            self._hold(cls, kinds.CLASS, None)
            for name, value in vars(cls).items():
                if issubclass(type(value), _CODE):
                    is_called = name in self.names or (name[:2] == "__" and name != "__init__")
                    (self._later if is_called else self._methods[name]).append(value)

    def _visit_function(self, function: types.FunctionType) -> None:
        code, scope = function.__code__, function.__globals__
        names = sorted(_names_in(code))
        self._later += map(Variable, code.co_freevars, function.__closure__ or ())
        self.names.update(names)
        for name in names:
            self._later += self._methods.pop(name, ())
        if is_in_library(code.co_filename):
            for name in names:
                value = scope.get(name)
                if type(value) in (int, float, torch.Tensor, _MEMOIZED):
                    self._later.append(Variable(name, scope))
        elif not str(scope.get("__name__")).startswith("upraise."):
            scopes = [scope, *map(vars, self._modules)]
            self._later += [Variable(name, each) for each in scopes for name in names]
            self.own_names.update(names)

    def slots(self) -> Iterator[Slot]:
        return (Slot(holder, key) for holder in self.holders for key in holder.contents)

    def changes(self) -> list[Slot]:
        return [slot for holder in self.holders for slot in holder.changes()]

    def restore(self) -> None:
        for holder in self.holders:
            if holder.changes():
                holder.kind.write(holder.owner, holder.contents)
        for function, misses in self._memoized:
            if function.cache_info().misses != misses:
                function.cache_clear()
