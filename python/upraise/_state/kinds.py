"""The ways in which a Python object holds others, and how to read and write each."""

import array
import collections
import contextlib
import functools
import gc
import operator
import pickle
import random
import sys
import threading
import types
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from upraise._torch import DisableTorchFunction, FakeTensor, without_dispatch_modes

Contents = Mapping[Any, Any]

# Of a larger array, only this many elements are compared.
_MAX_ELEMENTS = 2**22
# The objects of these packages change as they are used, and are no part of a model.
_MACHINERY = {
    "_io", "_pytest", "abc", "asyncio", "concurrent", "enum", "logging", "multiprocessing", "numpy",
    "sympy", "threading", "torch", "typing", "unittest", "upraise", "weakref",
}  # fmt: skip
_OF_FAKE_TENSORS = {*FakeTensor.__annotations__, *dir(FakeTensor)}


@dataclass(frozen=True, eq=False)
class Kind:
    read: Callable[[Any], Contents]
    write: Callable[[Any, Contents], Any]
    """Replaces all the contents, if that is possible."""
    spelling: str = "{0}"
    """From the name of the object and a key, to the name of what it holds there."""


@dataclass(eq=False)
class Variable:
    """A global, or a variable of a closure."""

    name: str
    scope: dict[str, Any] | types.CellType


def _read_variable(variable: Variable) -> Contents:
    name, scope = variable.name, variable.scope
    with contextlib.suppress(KeyError, ValueError):
        return {name: scope[name] if isinstance(scope, dict) else scope.cell_contents}
    return {}


def _write_variable(variable: Variable, contents: Contents) -> None:
    name, scope = variable.name, variable.scope
    if isinstance(scope, dict):
        scope.update(contents) if contents else scope.pop(name)
    elif contents:
        scope.cell_contents = contents[name]
    else:
        del scope.cell_contents


def _base_of(mapping: Any) -> Any:
    """A subclass may forbid the methods of a dict, or give them another meaning."""
    return collections.OrderedDict if isinstance(mapping, collections.OrderedDict) else dict


def _read_dict(mapping: Any) -> Contents:
    return mapping if type(mapping) is dict else dict(_base_of(mapping).items(mapping))


def _write_dict(mapping: Any, contents: Contents) -> None:
    base = _base_of(mapping)
    if list(base.keys(mapping)) != list(contents):
        base.clear(mapping)
    for key, value in contents.items():
        base.__setitem__(mapping, key, value)


def _write_collection(collection: Any, contents: Contents) -> None:
    collection.clear()
    (collection.update if isinstance(collection, set) else collection.extend)(contents.values())


def _by_name(read: Callable[[Any], Contents], assign: Any, delete: Any) -> Kind:
    def write(owner: Any, contents: Contents) -> None:
        now = read(owner)
        for name in now.keys() - contents.keys():
            delete(owner, name)
        for name, value in contents.items():
            if name not in now or now[name] is not value:
                assign(owner, name, value)

    return Kind(read, write, "{0}.{1}")


def _slots_of(cls: type) -> list[Any]:
    members = (
        each for base in cls.__mro__ if "__slots__" in vars(base) for each in vars(base).values()
    )
    return [each for each in members if isinstance(each, types.MemberDescriptorType)]


def _read_slots(owner: Any) -> Contents:
    contents = {}
    for slot in _slots_of(type(owner)):
        with contextlib.suppress(AttributeError):
            contents[slot.__name__] = slot.__get__(owner)
    return contents


def _read_class(cls: type) -> Contents:
    return {name: value for name, value in vars(cls).items() if not name.startswith("__")}


def _read_tensor(tensor: torch.Tensor) -> Contents:
    """Only the attributes that a user has given it."""
    given = (name for name in vars(tensor) if name[0] != "_" and name not in _OF_FAKE_TENSORS)
    return {name: vars(tensor)[name] for name in given}


def _sample(elements: Any) -> slice:
    return slice(None, None, elements.size // _MAX_ELEMENTS + 1)


def _read_buffer(buffer: Any) -> Contents:
    is_numpys = isinstance(buffer, np.ndarray)
    return {
        None: np.asarray(buffer).flat[_sample(buffer)].tobytes() if is_numpys else bytes(buffer)
    }


def _write_buffer(buffer: Any, contents: Contents) -> None:
    if isinstance(buffer, array.array):
        buffer[:] = array.array(buffer.typecode, contents[None])
    elif isinstance(buffer, bytearray):
        buffer[:] = contents[None]
    elif not buffer.dtype.hasobject:
        buffer.flat[_sample(buffer)] = np.frombuffer(contents[None], buffer.dtype)


@contextlib.contextmanager
def untraced() -> Iterator[None]:
    """Ops run on real tensors meanwhile."""
    with without_dispatch_modes(), DisableTorchFunction():
        yield


def _generator(get: Callable[[Any], Any], put: Callable[[Any, Any], Any]) -> Kind:
    @untraced()
    def read(generator: Any) -> Contents:
        return {None: pickle.dumps(get(generator))}

    @untraced()
    def write(generator: Any, contents: Contents) -> None:
        put(generator, pickle.loads(contents[None]))

    return Kind(read, write)


def _read_iterator(iterator: Any) -> Contents:
    place = repr(iterator), operator.length_hint(iterator)
    return {None: repr(place), **dict(enumerate(gc.get_referents(iterator)))}


def _unwritable(owner: Any, contents: Contents) -> None:
    """For what cannot change, and for an iterator, which cannot go back."""


def _parts(*names: str) -> Kind:
    return Kind(lambda owner: {name: getattr(owner, name) for name in names}, _unwritable)


def _enumerated(items: Any) -> Contents:
    return dict(enumerate(items))


VARIABLE = Kind(_read_variable, _write_variable, "{1}")
ATTRIBUTES = Kind(vars, lambda owner, contents: _write_dict(vars(owner), contents), "{0}.{1}")
DICT = Kind(_read_dict, _write_dict, "{0}[{1!r}]")
SLOTS = _by_name(_read_slots, object.__setattr__, object.__delattr__)
CLASS = _by_name(_read_class, type.__setattr__, type.__delattr__)
TENSOR = _by_name(_read_tensor, object.__setattr__, object.__delattr__)
ITERATOR = Kind(_read_iterator, _unwritable)
_GENERATORS = {
    random.Random: _generator(random.Random.getstate, random.Random.setstate),
    np.random.RandomState: _generator(lambda g: g.get_state(False), lambda g, s: g.set_state(s)),
    np.random.Generator: _generator(
        lambda g: g.bit_generator.state, lambda g, state: setattr(g.bit_generator, "state", state)
    ),
    torch.Generator: _generator(
        lambda g: g.get_state().numpy(), lambda g, state: g.set_state(torch.from_numpy(state))
    ),
}
RANDOM = set(_GENERATORS.values())
_KINDS: dict[Any, Kind] = {
    dict: DICT,
    (list, collections.deque): Kind(_enumerated, _write_collection, "{0}[{1}]"),
    tuple: Kind(_enumerated, _unwritable, "{0}[{1}]"),
    set: Kind(lambda items: {id(item): item for item in items}, _write_collection),
    (np.ndarray, bytearray, array.array): Kind(_read_buffer, _write_buffer),
    **_GENERATORS,
    types.FunctionType: _parts("__defaults__", "__kwdefaults__"),
    types.MethodType: _parts("__self__", "__func__"),
    types.BuiltinMethodType: _parts("__self__"),
    functools.partial: _parts("func", "args", "keywords"),
    property: _parts("fget", "fset"),
    (staticmethod, classmethod): _parts("__func__"),
}


def _package_of(cls: type) -> str:
    return str(cls.__module__).partition(".")[0]


def is_models_class(cls: type) -> bool:
    return _package_of(cls) not in _MACHINERY and _package_of(cls) not in sys.stdlib_module_names


@functools.lru_cache(maxsize=1024)
def kinds_of(cls: type) -> list[Kind]:
    """Those of its instances."""
    if issubclass(cls, torch.Tensor):
        return [TENSOR]
    kinds = [kind for bases, kind in _KINDS.items() if issubclass(cls, bases)]
    if hasattr(cls, "__next__") and _package_of(cls) in ("builtins", "itertools", "_collections"):
        return [ITERATOR]
    if _package_of(cls) in _MACHINERY and not issubclass(cls, torch.nn.Module):
        return kinds
    if cls.__dictoffset__ or issubclass(cls, threading.local):
        kinds.append(ATTRIBUTES)
    return [*kinds, SLOTS] if _slots_of(cls) else kinds
