"""The C runtime, on torch tensors."""

import ctypes
import functools
import itertools
import math
import os
import struct
import tempfile
import weakref
from array import array
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from upraise._ir.text import ELEMENTS
from upraise._native import RUNTIME, built_file, missing_system_file
from upraise._trace.callbacks import Callback

# By UpraiseStatus.
_ERRORS = {1: TypeError, 2: ValueError, 3: RuntimeError}
_OUTPUT_ROLE = 2
_NAMES = {dtype: ctypes.create_string_buffer(name.encode()) for dtype, name in ELEMENTS.items()}
_NAME_ADDRESSES = {dtype: ctypes.addressof(name) for dtype, name in _NAMES.items()}
# UpraiseOptions: threads, seconds, callback and context.
_OPTIONS = struct.Struct("qPPP")
_loads = itertools.count()


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("element", ctypes.c_char_p),
        ("rank", ctypes.c_int64),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("data", ctypes.c_void_p),
    ]


_TENSORS: list[Any] = [ctypes.POINTER(_Tensor), ctypes.c_int64]
_CALLBACK = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, *_TENSORS, *_TENSORS)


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
        "upraiseRunWith": (ctypes.c_int, [pointer, pointer, count, pointer, count, pointer]),
    }
    for name, (result, arguments) in signatures.items():
        function = getattr(runtime, name)
        function.restype, function.argtypes = result, arguments
    return runtime


def _error(status: int) -> Exception:
    message = _runtime().upraiseLastError().decode(errors="replace")
    return _ERRORS[status](missing_system_file(message) or message)


def dense(tensor: Tensor) -> Tensor:
    """In row-major order, with no conjugation or negation left to apply."""
    if tensor.is_contiguous() and not tensor.is_conj() and not tensor.is_neg():
        return tensor
    return tensor.detach().resolve_conj().resolve_neg().contiguous()


def _describe(tensors: Sequence[Tensor]) -> "array[int]":
    """An array of UpraiseTensor, followed by the sizes that it points to.

    Plain words cost a fifth of what ctypes structures do. `tensors` must outlive the result.
    """
    words: list[int] = []
    sizes: list[int] = []
    for tensor in tensors:
        shape = tensor.shape
        words += (_NAME_ADDRESSES[tensor.dtype], len(shape), len(sizes), tensor.data_ptr())
        sizes += shape
    result = array("Q", words + sizes)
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


def _answer(callback: Callback, operands: Any, results: Any) -> None:
    given = callback.run([_borrow(operands[i], dtype) for i, dtype in enumerate(callback.operands)])
    if len(given) != len(callback.results):
        raise RuntimeError(
            f"'{callback.op}' gave {len(given)} tensors, not {len(callback.results)}"
        )
    for i, (value, dtype) in enumerate(zip(given, callback.results, strict=True)):
        target = _borrow(results[i], dtype)
        if value.shape != target.shape or value.dtype != dtype:
            raise RuntimeError(
                f"'{callback.op}' gave a {value.dtype} tensor of shape {tuple(value.shape)}, but "
                f"was declared to give a {dtype} tensor of shape {tuple(target.shape)}"
            )
        target.copy_(value)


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
            # The loader knows a library by its path, even after the file is gone.
            path = Path(directory) / f"model{next(_loads)}.so"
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

    def _trampoline(self, raised: list[BaseException]) -> Any:
        def call(_: Any, name: bytes, operands: Any, _n: int, results: Any, _m: int) -> int:
            try:
                with torch.no_grad(), torch.autocast("cpu", enabled=False):
                    _answer(self._callbacks[name], operands, results)
            except BaseException as error:  # It cannot pass through the compiled code.
                raised.append(error)
            return len(raised)

        return _CALLBACK(call)

    def run(self, inputs: Sequence[Tensor], seconds: "array[float] | None" = None) -> list[Tensor]:
        """`seconds` gets the time of each step."""
        inputs = [dense(tensor) for tensor in inputs]
        shapes = self._output_shapes(inputs) if self._is_dynamic else self._shapes
        outputs = [
            torch.empty(shape, dtype=dtype, device="cpu")
            for shape, dtype in zip(shapes, self._dtypes, strict=True)
        ]
        raised: list[BaseException] = []
        trampoline = self._trampoline(raised) if self._callbacks else None
        options = _OPTIONS.pack(
            torch.get_num_threads(),
            seconds.buffer_info()[0] if seconds else 0,
            ctypes.cast(trampoline, ctypes.c_void_p).value if trampoline else 0,
            0,
        )
        words = _describe([*inputs, *outputs])
        first, count = words.buffer_info()[0], len(inputs)
        if status := self._runtime.upraiseRunWith(
            self._handle, first, count, first + 32 * count, len(outputs), options
        ):
            raise raised.pop() if raised else _error(status)
        return outputs

    def __reduce__(self) -> str:
        # A copy would share the handle, and outlive it.
        raise TypeError("a compiled model cannot be copied or pickled")
