"""What a call needs to know of its arrays, be they NumPy's or PyTorch's.

A dtype goes by its name, such as "float32". Nothing here imports torch before the user has.
"""

import functools
import sys
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from upraise._call.runtime import default_threads

# NumPy has no such dtype. This holds its bits, unless the user brings the one of ml_dtypes.
_BFLOAT16 = np.dtype([("bfloat16", np.uint16)])
_NUMPY_TYPES = np.ndarray, np.generic


class Arrays(ABC):
    """The arrays of one library."""

    noun: str

    @abstractmethod
    def dtype_of(self, x: Any) -> str | None:
        """None for what is no array of this library."""

    @abstractmethod
    def check(self, name: str, x: Any, dtype: str) -> None:
        """Raises unless compiled code can read `x` as that dtype."""

    @abstractmethod
    def check_caller(self, leaves: Sequence[Any]) -> None:
        """Raises if something watches the ops on these values, and would miss ours."""

    @abstractmethod
    def adopt(self, x: Any) -> Any:
        """An array of either library as one of this, in the same memory."""

    @abstractmethod
    def dense(self, x: Any, is_narrow: bool = False) -> Any:
        """As compiled code reads it, in bfloat16 if `is_narrow`. That is `x` if possible."""

    @abstractmethod
    def copy(self, x: Any) -> Any: ...

    @abstractmethod
    def address(self, x: Any) -> int: ...

    @abstractmethod
    def layout(self, x: Any) -> tuple[Sequence[float], int]:
        """The strides and the storage offset, in elements."""

    @abstractmethod
    def span(self, x: Any) -> tuple[int, int]:
        """The address of its first byte, and that after its last."""

    @abstractmethod
    def write_obstacle(self, x: Any) -> str | None:
        """Goes on from "the model writes to an input"."""

    @abstractmethod
    def write(self, targets: list[Any], values: list[Any] | None) -> None:
        """With no values, compiled code has written in place."""

    @abstractmethod
    def recipe(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, ...]:
        """The arguments of `empty`."""

    @abstractmethod
    def empty(self, *recipe: Any) -> Any: ...

    @abstractmethod
    def threads(self) -> int: ...


def numpy_dtype(name: str) -> np.dtype[Any]:
    return _BFLOAT16 if name == "bfloat16" else np.dtype(name)


@functools.cache
def _name_of(dtype: np.dtype[Any]) -> str:
    return "bfloat16" if dtype == _BFLOAT16 else dtype.name


def _widened(x: Any) -> Any:
    return np.asarray(x.view(np.uint16).astype(np.uint32) << np.uint32(16)).view(np.float32)


def _narrowed(x: Any) -> Any:
    """From float32 to the nearest bfloat16, and the even one of two."""
    bits = x.reshape(-1).view(np.uint32)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) >> 16
    rounded[np.isnan(x).reshape(-1)] = 0x7FC0
    return rounded.astype(np.uint16).view(_BFLOAT16).reshape(x.shape)


class _NumPy(Arrays):
    noun = "a NumPy array"
    empty = staticmethod(np.empty)  # type: ignore[assignment]

    def dtype_of(self, x: Any) -> str | None:
        return _name_of(x.dtype) if isinstance(x, _NUMPY_TYPES) else None

    def check(self, name: str, x: Any, dtype: str) -> None:
        if (given := self.dtype_of(x)) is None:
            raise wrong_type(name, x, self)
        if given != dtype and (given, dtype) != ("float32", "bfloat16"):
            wanted = "float32" if dtype == "bfloat16" else dtype
            advice = f"convert it with .astype('{wanted}')"
            raise TypeError(f"{name} must be {wanted}, but is {given}; {advice}")

    def check_caller(self, leaves: Sequence[Any]) -> None:
        """Nothing can watch NumPy's ops."""

    def adopt(self, x: Any) -> Any:
        if isinstance(x, np.ndarray):
            return x
        torch, x = sys.modules["torch"], x.detach()
        is_foreign = x.dtype == torch.bfloat16
        return x.view(torch.uint16).numpy().view(_BFLOAT16) if is_foreign else x.numpy()

    def dense(self, x: Any, is_narrow: bool = False) -> Any:
        flags = x.flags
        if not (flags.c_contiguous and flags.aligned and x.dtype.isnative and x.ndim):
            x = np.require(x, x.dtype.newbyteorder("="), ["C", "A"])
        return _narrowed(x) if is_narrow and x.dtype == np.float32 else x

    def copy(self, x: Any) -> Any:
        return np.array(x)

    def address(self, x: Any) -> int:
        return int(x.ctypes.data)

    def layout(self, x: Any) -> tuple[Sequence[float], int]:
        size = x.itemsize
        return [step / size if step % size else step // size for step in x.strides], 0

    def span(self, x: Any) -> tuple[int, int]:
        first = self.address(np.asarray(x))
        if x.flags.forc:
            return first, first + x.nbytes
        reaches = [step * (size - 1) for step, size in zip(x.strides, x.shape, strict=True)]
        first += sum(min(reach, 0) for reach in reaches)
        return first, first + sum(map(abs, reaches)) + x.itemsize

    def write_obstacle(self, x: Any) -> str | None:
        if not isinstance(x, np.ndarray) or not x.flags.writeable:
            return "that is read-only; pass a copy of it"
        if x.flags.forc:
            return None
        steps = (np.arange(size) * step for size, step in zip(x.shape, x.strides, strict=True))
        is_repeating = np.unique(sum(np.ix_(*steps))).size < x.size
        return "whose elements share memory; pass a copy of it" if is_repeating else None

    def write(self, targets: list[Any], values: list[Any] | None) -> None:
        for target, value in zip(targets, values or (), strict=False):
            is_wider = _name_of(target.dtype) != _name_of(value.dtype)
            target[...] = _widened(value) if is_wider else value

    def recipe(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, ...]:
        return shape, numpy_dtype(dtype)

    def threads(self) -> int:
        torch = sys.modules.get("torch")
        return int(torch.get_num_threads()) if torch else default_threads()


NUMPY = _NumPy()


def in_users_dtypes(results: list[Any], leaves: Sequence[Any]) -> list[Any]:
    """A NumPy result in bfloat16 has the dtype of an argument in bfloat16, or else float32."""
    for i, x in enumerate(results):
        if isinstance(x, np.ndarray) and x.dtype == _BFLOAT16:
            dtypes = [each.dtype for each in leaves if NUMPY.dtype_of(each) == "bfloat16"]
            results[i] = x.view(dtypes[0]) if dtypes else _widened(x)
    return results


_BY_TYPE: dict[type, Arrays] = {np.ndarray: NUMPY}


def arrays_of(x: object) -> Arrays:
    """For what is no array, PyTorch's if the user has imported it."""
    if known := _BY_TYPE.get(type(x)):
        return known
    if isinstance(x, _NUMPY_TYPES) or not sys.modules.get("torch"):
        return NUMPY
    from upraise._tensors import TENSORS

    return _BY_TYPE.setdefault(type(x), TENSORS)


def wrong_type(name: str, x: object, arrays: Arrays) -> TypeError:
    wanted, given = arrays.noun, "missing or None" if x is None else type(x).__name__
    if arrays_of(x).dtype_of(x):
        wanted += ", as the first input is"
    elif isinstance(x, Mapping):
        given += "; to pass its entries as keywords, write ** before it"
    return TypeError(f"{name} must be {wanted}, but is {given}")
