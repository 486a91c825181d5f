"""What a compiled model takes and gives, and the checks on a call."""

import functools
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import torch

from upraise._errors import CompileError
from upraise._ir.text import ELEMENTS, is_static, plain
from upraise._layout import extent
from upraise._torch import pytree


@dataclass(frozen=True)
class TensorSpec:
    name: str
    shape: tuple[int | None, ...]
    """None is a dynamic size."""
    dtype: torch.dtype
    strides: tuple[int, ...] | None = None
    """Set if the model reads its input by `as_strided`."""
    order: list[int] | None = None
    """The dimensions from the outermost in memory, if other strides would give other results."""

    @staticmethod
    def of(name: str, tensor: torch.Tensor) -> "TensorSpec":
        if not _is_dense(tensor) or tensor.dtype not in ELEMENTS:
            raise CompileError(
                f"unsupported by backend contract: {name} is a {tensor.layout} {tensor.dtype} "
                f"tensor on {tensor.device}; only dense CPU tensors of the common dtypes compile"
            )
        shape = tuple(plain(size) if is_static([size]) else None for size in tensor.shape)
        return TensorSpec(name, shape, tensor.dtype)

    def check(self, value: object) -> None:
        if not isinstance(value, torch.Tensor):
            raise TypeError(f"{self.name} must be a tensor, but is {type(value).__name__}")
        if value.dtype != self.dtype:
            raise TypeError(f"{self.name} must be {self.dtype}, but is {value.dtype}")
        if not _is_dense(value) or not has_memory(value):
            raise TypeError(f"{self.name} must be a dense tensor on the CPU")
        if (shape := value.shape) != self.shape and not _fits(shape, self.shape):
            wanted = str(self.shape).replace("None", "?")
            raise ValueError(f"{self.name} must have the shape {wanted}, but has {tuple(shape)}")
        if self.strides is not None and (value.stride() != self.strides or value.storage_offset()):
            raise ValueError(
                f"{self.name} must have the strides {self.strides} and no storage offset, "
                "because the model calls as_strided"
            )
        if self.order is not None and not value.permute(self.order).is_contiguous():
            raise ValueError(
                f"{self.name} must lie in memory as the example does, with no gaps, but has the "
                f"strides {value.stride()}; the model would do something else with those"
            )


@dataclass(frozen=True)
class NumberSpec:
    """A Python number that the model computes. It passes as a tensor of rank zero."""

    name: str
    dtype: torch.dtype


@dataclass(frozen=True)
class Constant:
    """An input or output that is no tensor. Export has fixed its value."""

    name: str
    value: object

    def check(self, value: object) -> None:
        # Only a NaN differs from itself.
        equal = type(value) is type(self.value) and (
            value == self.value or (value != value and self.value != self.value)
        )
        if not equal:
            raise ValueError(f"{self.name} was compiled as {self.value!r}, but is {value!r}")


@dataclass(frozen=True)
class ViewSpec:
    """An output that shares memory with an argument or another output, or has its own strides."""

    base: int
    """Counts the arguments, and then the interface's bases."""
    geometry: Sequence[NumberSpec | Constant] | None
    """The offset, the sizes and the strides. None is the base itself."""


Input = TensorSpec | Constant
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
    results: list[torch.dtype]
    """Of those before the updates."""
    reads_strides: bool
    laid_out: list[int]
    """The arguments whose strides decide whether a write reaches another tensor."""
    doubts: Collection[Doubt]
    """The sizes of 1 that @main may refuse."""


@functools.lru_cache(4096)
def _fits(shape: torch.Size, wanted: tuple[int | None, ...]) -> bool:
    pairs = zip(wanted, shape, strict=False)
    return len(shape) == len(wanted) and all(want in (None, size) for want, size in pairs)


def _is_dense(tensor: torch.Tensor) -> bool:
    return tensor.is_cpu and tensor.layout == torch.strided and not tensor.is_nested


def has_memory(tensor: torch.Tensor) -> bool:
    """False for fake and batched tensors, and for subclasses that wrap others."""
    try:
        return tensor.data_ptr() != 0 or tensor.numel() == 0
    except RuntimeError:
        return False


class Signature:
    """The leaves of the arguments, and how arguments and results nest."""

    def __init__(
        self, inputs: Sequence[Input], input_tree: pytree.TreeSpec, output_tree: pytree.TreeSpec
    ) -> None:
        self._inputs, self._input_tree, self._output_tree = inputs, input_tree, output_tree
        # Most calls are flat, and walking a tree costs more than a small model does.
        self._is_flat = input_tree == pytree.tree_structure(((0,) * len(inputs), {}))
        self._gives_leaf = output_tree.is_leaf()

    def leaves(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> list[Any]:
        if self._is_flat and not kwargs and len(args) == len(self._inputs):
            values = list(args)
        else:
            try:
                values = self._input_tree.flatten_up_to((args, kwargs))
            except ValueError as error:
                why = f"the arguments do not nest as the example's did: {error}"
                raise TypeError(why) from None
        for i, spec in enumerate(self._inputs):
            spec.check(values[i])
        return values

    def nest(self, outputs: list[Any]) -> Any:
        return outputs[0] if self._gives_leaf else self._output_tree.unflatten(outputs)


def _span(tensor: torch.Tensor) -> range:
    size = tensor.nbytes if tensor.is_contiguous() else len(extent(tensor)) * tensor.element_size()
    return range(tensor.data_ptr(), tensor.data_ptr() + size)


def find_overlap(
    tensors: Sequence[Any], written: Sequence[int], others: Sequence[int]
) -> tuple[int, int] | None:
    """A written tensor, and another in the same stretch of memory. Some may be absent, or None."""
    spans = {i: _span(tensors[i]) for i in others if i < len(tensors) and tensors[i] is not None}
    is_written, reaching = set(written), list[int]()
    for i in sorted(filter(spans.__getitem__, spans), key=lambda i: spans[i].start):
        reaching = [j for j in reaching if spans[j].stop > spans[i].start]
        for j in reaching:
            if i in is_written or j in is_written:
                return (j, i) if j in is_written else (i, j)
        reaching.append(i)
    return None
