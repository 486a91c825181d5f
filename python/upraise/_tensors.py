"""PyTorch's side of a call: its tensors, the weights among them, and the callbacks."""

import ctypes
import functools
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import torch
from torch import Tensor, strided

from upraise._call.arrays import Arrays, wrong_type
from upraise._call.executable import Executable
from upraise._call.runtime import ELEMENTS, Library, Tensors, borrow
from upraise._call.signature import TensorSpec
from upraise._errors import CompileError
from upraise._ir.text import is_static, plain
from upraise._layout import extent, repeats_elements
from upraise._torch import copy_each, empty_strided_cpu
from upraise._transforms import refuse_transforms

if TYPE_CHECKING:
    from upraise._build import Built
    from upraise._trace.callbacks import Callback

DTYPE_NAMES: dict[torch.dtype, str] = {getattr(torch, name): name for name in ELEMENTS}


class AutocastError(RuntimeError):
    """Under autocast, a callback has given another dtype than its fake implementation."""


def has_memory(tensor: Tensor) -> bool:
    """False for fake and batched tensors, and for subclasses that wrap others."""
    try:
        return tensor.data_ptr() != 0 or tensor.numel() == 0
    except RuntimeError:
        return False


def spec_of(name: str, tensor: Tensor) -> TensorSpec:
    is_dense = tensor.is_cpu and tensor.layout is strided and not tensor.is_nested
    if not is_dense or tensor.dtype not in DTYPE_NAMES:
        raise CompileError(
            f"unsupported by backend contract: {name} is a {tensor.layout} {tensor.dtype} "
            f"tensor on {tensor.device}; only dense CPU tensors of the common dtypes compile"
        )
    shape = tuple(plain(size) if is_static([size]) else None for size in tensor.shape)
    return TensorSpec(name, shape, DTYPE_NAMES[tensor.dtype])


class _Torch(Arrays):
    noun = "a tensor"
    address = staticmethod(Tensor.data_ptr)  # type: ignore[assignment]
    check_caller = staticmethod(refuse_transforms)
    empty = staticmethod(empty_strided_cpu)
    threads = staticmethod(torch.get_num_threads)

    def dtype_of(self, x: Any) -> str | None:
        return str(x.dtype).removeprefix("torch.") if isinstance(x, Tensor) else None

    def check(self, name: str, x: Any, dtype: str) -> None:
        if not isinstance(x, Tensor):
            raise wrong_type(name, x, self)
        if DTYPE_NAMES.get(x.dtype) != dtype:
            advice = f"convert it with .to(torch.{dtype})"
            raise TypeError(f"{name} must be torch.{dtype}, but is {x.dtype}; {advice}")
        if not x.is_cpu or x.layout is not strided or x.is_nested or not has_memory(x):
            raise TypeError(f"{name} must be a dense tensor on the CPU")

    def adopt(self, x: Any) -> Tensor:
        if isinstance(x, Tensor):
            return x
        is_foreign = x.dtype.kind == "V"
        tensor = torch.from_numpy(x.view("u2") if is_foreign else x)
        return tensor.view(torch.bfloat16) if is_foreign else tensor

    def dense(self, x: Tensor, is_narrow: bool = False) -> Tensor:
        if x.is_contiguous() and not x.is_conj() and not x.is_neg():
            return x
        return x.detach().resolve_conj().resolve_neg().contiguous()

    def copy(self, x: Tensor) -> Tensor:
        return x.detach().clone()

    def layout(self, x: Tensor) -> tuple[Sequence[float], int]:
        return x.stride(), int(x.storage_offset())

    def span(self, x: Tensor) -> tuple[int, int]:
        size = x.nbytes if x.is_contiguous() else len(extent(x)) * x.element_size()
        return (first := x.data_ptr()), first + size

    def write_obstacle(self, x: Tensor) -> str | None:
        is_repeating = not x.is_contiguous() and repeats_elements(x)
        return "whose elements share memory; pass a clone of it" if is_repeating else None

    def write(self, targets: list[Tensor], values: list[Tensor] | None) -> None:
        if values is None:
            torch.autograd.graph.increment_version(targets)
        else:
            # In one call, so that Ctrl-C cannot come between two writes.
            with torch.inference_mode():
                copy_each(targets, values)

    def recipe(self, shape: tuple[int, ...], dtype: str) -> tuple[Any, ...]:
        strides = (math.prod(filter(None, shape[i + 1 :])) for i in range(len(shape)))
        return shape, tuple(strides), getattr(torch, dtype)


TENSORS = _Torch()


def _borrowed(address: int, i: int, dtype: torch.dtype) -> Tensor:
    shape, data = borrow(address, i)
    if not (size := math.prod(shape) * dtype.itemsize):
        return torch.empty(shape, dtype=dtype, device="cpu")
    return torch.frombuffer((ctypes.c_char * size).from_address(data), dtype=dtype).view(shape)


def _answer(callback: "Callback", address: int) -> None:
    """At `address` are the operands, and then the results."""
    dtypes = callback.operands + callback.results
    tensors = [_borrowed(address, i, dtype) for i, dtype in enumerate(dtypes)]
    autocast = torch.autocast("cpu", callback.autocast, enabled=callback.autocast is not None)
    with torch.no_grad(), autocast:
        given = callback.run(tensors[: len(callback.operands)])
    if len(given) != len(callback.results):
        raise RuntimeError(
            f"'{callback.op}' gave {len(given)} tensors, not {len(callback.results)}"
        )
    for value, target in zip(given, tensors[len(callback.operands) :], strict=True):
        if value.shape != target.shape or value.dtype != target.dtype:
            message = (
                f"'{callback.op}' gave a {value.dtype} tensor of shape {tuple(value.shape)}, but "
                f"was declared to give a {target.dtype} tensor of shape {tuple(target.shape)}"
            )
            if value.dtype == callback.autocast != target.dtype:
                raise AutocastError(f"{message}; give it a rule by torch.library.register_autocast")
            raise RuntimeError(message)
        target.copy_(value.detach())


def library_of(built: "Built") -> Library:
    callbacks = {each.symbol: functools.partial(_answer, each) for each in built.callbacks}
    return Library(built.library, built.interface.results, callbacks)


def as_weights(tensors: Sequence[Tensor]) -> Tensors:
    return Tensors.of(TENSORS, list(map(TENSORS.dense, tensors)))


def prepared(built: "Built", arguments: Sequence[Any], donors: Sequence[Library] = ()) -> Library:
    """Packs the weights among `arguments`, unless one of `donors` has, and keeps none."""
    library, weights = library_of(built), [arguments[i] for i in built.interface.weights]
    library.prepare(as_weights(weights), list(map(id, weights)), donors)
    return library


def runner(built: "Built", library: Library) -> "functools.partial[list[Any]]":
    """From the arguments of the program to its outputs."""
    return functools.partial(Executable(library, built.interface).run, TENSORS)
