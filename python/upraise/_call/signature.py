"""What a compiled program takes and gives."""

import functools
import numbers
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from upraise._call.arrays import Arrays
from upraise._call.constants import is_same

Position = tuple[int, int]
"""A leaf of the arguments, and one of its dimensions."""


@dataclass(frozen=True)
class TensorSpec:
    name: str
    shape: tuple[int | None, ...]
    """None is a dynamic size."""
    dtype: str
    strides: tuple[int, ...] | None = None
    """Set if the model reads its input by `as_strided`."""
    order: Sequence[int] | None = None
    """The dimensions from the outermost in memory, if other strides would give other results."""
    dims: tuple[str, ...] = ()
    """The name of the user's `Dim` for each size, or an empty one."""

    def check(self, value: Any, arrays: Arrays) -> None:
        arrays.check(self.name, value, self.dtype)
        if (shape := value.shape) != self.shape and not _fits(shape, self.shape):
            raise ValueError(self._misfit(tuple(shape)))
        if self.strides is not None or self.order is not None:
            self._check_layout(shape, *arrays.layout(value))

    def dim_name(self, dim: int) -> str:
        return self.dims[dim] if self.dims else ""

    def _misfit(self, shape: tuple[int, ...]) -> str:
        sizes = [self.dim_name(i) or "?" if n is None else n for i, n in enumerate(self.shape)]
        wanted = str(tuple(sizes)).replace("'", "")
        message = f"{self.name} must have the shape {wanted}, but has {shape}"
        if len(shape) != len(sizes) or not self.name.startswith("input"):
            return message
        dim = next(i for i, size in enumerate(self.shape) if size not in (None, shape[i]))
        return f"{message}; to let size {dim} vary, compile with a Dim for it in dynamic_shapes"

    def _check_layout(self, shape: Sequence[int], strides: Sequence[float], offset: int) -> None:
        if self.strides is not None and (tuple(strides) != self.strides or offset):
            raise ValueError(
                f"{self.name} must have the strides {self.strides} and no storage offset, "
                "because the model calls as_strided"
            )
        inner = 1
        for dim in reversed(self.order or ()):
            if shape[dim] > 1 and strides[dim] != inner and all(shape):
                raise ValueError(
                    f"{self.name} must lie in memory as the example does, with no gaps, but has "
                    f"the strides {tuple(strides)}; the model would do something else with those"
                )
            inner *= shape[dim]


@dataclass(frozen=True)
class IntSpec:
    """An int that varies. Sizes follow from shapes, so it passes as the size of an empty array."""

    name: str
    least: int
    most: int
    shape: ClassVar = (None, 0)
    dtype: ClassVar = "bool"

    def check(self, value: Any, arrays: Arrays | None = None) -> None:
        if not isinstance(value, numbers.Integral) or isinstance(value, bool):
            raise TypeError(f"{self.name} must be an int, but is {type(value).__name__}")
        if not self.least <= int(value) <= self.most:
            raise ValueError(
                f"{self.name} must be from {self.least} to {self.most}, but is {value}; "
                "compile the model again, with that in the example"
            )

    @property
    def offset(self) -> int:
        """How much the size is larger, since no dynamic one may be 0."""
        return 0 if self.least else 1

    def carrier(self, value: int, arrays: Arrays) -> Any:
        return arrays.empty(*arrays.recipe((int(value) + self.offset, 0), self.dtype))


@dataclass(frozen=True)
class NumberSpec:
    """A Python number that the model computes. It passes as a tensor of rank zero."""

    name: str
    dtype: str


@dataclass(frozen=True)
class Constant:
    """An input or output that is no tensor. Export has fixed its value."""

    name: str
    value: object

    def check(self, value: object, arrays: Arrays | None = None) -> None:
        if not is_same(value, self.value):
            given = (
                f"an array of the shape {tuple(x)}" if (x := getattr(value, "shape", ())) else ""
            )
            raise ValueError(
                f"{self.name} was compiled as {self.value!r}, but is {given or repr(value)}; "
                "compile the model again, with that in the example"
            )


@dataclass(frozen=True)
class ViewSpec:
    """An output that shares memory with an argument or another output, or has its own strides."""

    base: int
    """Counts the arguments, and then the interface's bases."""
    geometry: Sequence[NumberSpec | Constant] | None
    """The offset, the sizes and the strides. None is the base itself."""


Input = TensorSpec | IntSpec | Constant
Output = TensorSpec | NumberSpec | Constant | ViewSpec


@dataclass(frozen=True)
class Doubt:
    """A trace may not hold if all of `ones` are 1, and none of `others` is. They name symbols."""

    ones: frozenset[str]
    others: frozenset[str]

    def applies(self, ones: Collection[str]) -> bool:
        return self.ones.issubset(ones) and self.others.isdisjoint(ones)


@dataclass(frozen=True)
class Interface:
    """How the arguments and outputs of a program map to those of @main.

    The lists of numbers name arguments. The results of @main are the bases of views, then what the
    outputs need, then the updates.
    """

    weights: list[int]
    inputs: list[int]
    bases: int
    outputs: list[Output]
    nesting: Any
    """What the program returns, with 0 for each output."""
    updates: list[int]
    """The arguments that the program writes to."""
    results: list[str]
    """The dtypes of those before the updates."""
    reads_strides: bool = False
    laid_out: Sequence[int] = ()
    """The arguments whose strides decide whether a write reaches another tensor."""
    doubts: Collection[Doubt] = ()
    """The sizes of 1 that @main may refuse."""

    @staticmethod
    def of(inputs: list[int], outputs: Sequence[Any], updates: list[int]) -> "Interface":
        """Of a program that has its weights already, and gives no views."""
        results = [spec.dtype for spec in outputs if not isinstance(spec, Constant)]
        return Interface([], inputs, 0, list(outputs), None, updates, results)


@functools.lru_cache(4096)
def _fits(shape: Sequence[int], wanted: tuple[int | None, ...]) -> bool:
    pairs = zip(wanted, shape, strict=False)
    return len(shape) == len(wanted) and all(want in (None, size) for want, size in pairs)
