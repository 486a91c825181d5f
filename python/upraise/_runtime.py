"""The C runtime, on torch tensors."""

import contextlib
import ctypes
import functools
import itertools
import math
import os
import tempfile
import weakref
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from upraise._errors import CompileError
from upraise._ir.text import ELEMENTS
from upraise._native import RUNTIME, built_file, missing_system_file
from upraise._trace.callbacks import Callback

# By UpraiseStatus.
_ERRORS = {1: TypeError, 2: ValueError, 3: RuntimeError}
_OUTPUT_ROLE = 2
_CPU = torch.device("cpu")
_NAMES = {dtype: ctypes.create_string_buffer(name.encode()) for dtype, name in ELEMENTS.items()}
_NAME_ADDRESSES = {dtype: ctypes.addressof(name) for dtype, name in _NAMES.items()}
# What upraiseAdvance returns at a pause. Its last argument, an UpraiseProgress, has five words.
_PAUSED = -1
_PROGRESS_BYTES = 40


class AutocastError(RuntimeError):
    """Under autocast, a callback has given another dtype than its fake implementation."""


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("element", ctypes.c_char_p),
        ("rank", ctypes.c_int64),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("data", ctypes.c_void_p),
    ]


@functools.cache
def _runtime() -> ctypes.CDLL:
    try:
        runtime = ctypes.CDLL(str(built_file(RUNTIME)))
    except OSError as error:
        raise RuntimeError(missing_system_file(str(error)) or str(error)) from None
    pointer, count = ctypes.c_void_p, ctypes.c_int64
    signatures: dict[str, tuple[Any, list[Any]]] = {
        "upraiseLoad": (pointer, [ctypes.c_char_p]),
        "upraiseUnload": (None, [pointer]),
        "upraiseLastError": (ctypes.c_char_p, []),
        "upraiseDescribe": (_Tensor, [pointer, ctypes.c_int, count]),
        "upraisePrepare": (ctypes.c_int, [pointer, pointer, count]),
        "upraiseOutputSizes": (ctypes.c_int, [pointer, pointer, count, pointer]),
        "upraiseAdvance": (ctypes.c_int, [pointer, pointer, count, pointer, count, pointer]),
        "upraiseAbandon": (None, [pointer, pointer]),
    }
    for name, (result, arguments) in signatures.items():
        function = getattr(runtime, name)
        function.restype, function.argtypes = result, arguments
    return runtime


def _load_before_fork() -> None:
    """The runtime sees to it that a child can use threads, if it is there at the fork."""
    with contextlib.suppress(CompileError, RuntimeError):
        _runtime()


os.register_at_fork(before=_load_before_fork)


def _error(status: int) -> Exception:
    message = _runtime().upraiseLastError().decode(errors="replace")
    return _ERRORS[status](missing_system_file(message) or message)


def dense(tensor: Tensor) -> Tensor:
    """In row-major order, with no conjugation or negation left to apply."""
    if tensor.is_contiguous() and not tensor.is_conj() and not tensor.is_neg():
        return tensor
    return tensor.detach().resolve_conj().resolve_neg().contiguous()


def _describe(tensors: Sequence[Tensor], *more: int) -> "array[int]":
    """An array of UpraiseTensor, followed by the sizes that it points to, and by `more`.

    Plain words cost a fifth of what ctypes structures do. `tensors` must outlive the result.
    """
    words: list[int] = []
    sizes: list[int] = []
    for tensor in tensors:
        shape = tensor.shape
        words += (_NAME_ADDRESSES[tensor.dtype], len(shape), len(sizes), tensor.data_ptr())
        sizes += shape
    result = array("Q", [*words, *sizes, *more])
    start = result.buffer_info()[0] + 8 * len(words)
    for i in range(2, len(words), 4):
        result[i] = start + 8 * words[i]
    return result


def _borrow(tensor: _Tensor, dtype: torch.dtype) -> Tensor:
    shape = tensor.shape[: tensor.rank]
    if not (size := math.prod(shape) * dtype.itemsize):
        return torch.empty(shape, dtype=dtype, device="cpu")
    memory = (ctypes.c_char * size).from_address(tensor.data)
    return torch.frombuffer(memory, dtype=dtype).view(shape)


def _answer(callback: Callback, address: int) -> None:
    """At `address` are the operands, and then the results."""
    dtypes = callback.operands + callback.results
    tensors = list(map(_borrow, (_Tensor * len(dtypes)).from_address(address), dtypes))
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


class Library:
    """A compiled library, with its own packed copy of the weights."""

    def __init__(
        self,
        code: bytes,
        weights: Sequence[Tensor],
        outputs: Sequence[torch.dtype],
        callbacks: Sequence[Callback],
    ) -> None:
        runtime = self._runtime = _runtime()
        with tempfile.TemporaryDirectory(prefix="upraise-") as directory:
            path = Path(directory) / "model.so"
            path.write_bytes(code)
            self._handle = runtime.upraiseLoad(os.fsencode(path))
        if not self._handle:
            raise _error(3)
        # At exit, a daemon thread may still be running the model.
        weakref.finalize(self, runtime.upraiseUnload, self._handle).atexit = False
        self._callbacks = {each.symbol.encode(): each for each in callbacks}
        described = [
            runtime.upraiseDescribe(self._handle, _OUTPUT_ROLE, i) for i in range(len(outputs))
        ]
        self._shapes = [tuple(each.shape[: each.rank]) for each in described]
        self._dtypes = list(outputs)
        self._is_dynamic = any(-1 in shape for shape in self._shapes)
        weights = [dense(weight) for weight in weights]
        words = _describe(weights)
        if status := runtime.upraisePrepare(self._handle, words.buffer_info()[0], len(weights)):
            raise _error(status)

    def _output_shapes(self, inputs: Sequence[Tensor]) -> list[tuple[int, ...]]:
        words, sizes = _describe(inputs), array("q", [0]) * sum(map(len, self._shapes))
        if status := self._runtime.upraiseOutputSizes(
            self._handle, words.buffer_info()[0], len(inputs), sizes.buffer_info()[0]
        ):
            raise _error(status)
        rest = iter(sizes)
        return [tuple(itertools.islice(rest, len(shape))) for shape in self._shapes]

    def run(self, inputs: Sequence[Tensor], seconds: "array[float] | None" = None) -> list[Tensor]:
        """`seconds` gets the time of each step."""
        inputs = [dense(tensor) for tensor in inputs]
        shapes = self._output_shapes(inputs) if self._is_dynamic else self._shapes
        outputs = [
            torch.empty(size=shape, dtype=dtype, device=_CPU)
            for shape, dtype in zip(shapes, self._dtypes, strict=True)
        ]
        times = seconds.buffer_info()[0] if seconds else 0
        words = _describe([*inputs, *outputs], torch.get_num_threads(), times, 0, 0, 0)
        (first, length), count = words.buffer_info(), len(inputs)
        progress = first + 8 * length - _PROGRESS_BYTES
        call = self._handle, first, count, first + 32 * count, len(outputs), progress
        try:
            # At each pause, Python runs its signal handlers.
            while (status := self._runtime.upraiseAdvance(*call)) == _PAUSED:
                if (name := words[-2]) != 0:
                    _answer(self._callbacks[ctypes.string_at(name)], words[-1])
        except BaseException:
            self._runtime.upraiseAbandon(self._handle, progress)
            raise
        if status:
            raise _error(status)
        return outputs

    def __reduce__(self) -> str:
        # A copy would share the handle, and outlive it.
        raise TypeError("a compiled model cannot be copied or pickled")
