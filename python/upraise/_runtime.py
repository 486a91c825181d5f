"""The C runtime, on torch tensors."""

import ctypes
import functools
import os
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch

from upraise._native import built_file

ELEMENTS = {
    torch.bool: "i1",
    torch.int8: "i8",
    torch.int16: "i16",
    torch.int32: "i32",
    torch.int64: "i64",
    torch.uint8: "ui8",
    torch.float16: "f16",
    torch.bfloat16: "bf16",
    torch.float32: "f32",
    torch.float64: "f64",
    torch.complex64: "complex<f32>",
    torch.complex128: "complex<f64>",
}

# By UpraiseStatus.
_ERRORS = {1: TypeError, 2: ValueError, 3: RuntimeError}


class _Tensor(ctypes.Structure):
    _fields_ = [
        ("element", ctypes.c_char_p),
        ("rank", ctypes.c_int64),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("data", ctypes.c_void_p),
    ]


@functools.cache
def _runtime() -> ctypes.CDLL:
    runtime = ctypes.CDLL(str(built_file("lib/libUpraiseRuntime.so")))
    tensors: list[Any] = [ctypes.POINTER(_Tensor), ctypes.c_int64]
    runtime.upraiseLoad.argtypes = [ctypes.c_char_p]
    runtime.upraiseLoad.restype = ctypes.c_void_p
    runtime.upraiseUnload.argtypes = [ctypes.c_void_p]
    runtime.upraiseUnload.restype = None
    runtime.upraiseLastError.restype = ctypes.c_char_p
    runtime.upraisePrepare.argtypes = [ctypes.c_void_p, *tensors]
    runtime.upraiseRun.argtypes = [ctypes.c_void_p, *tensors, *tensors]
    return runtime


def _last_error() -> str:
    return str(_runtime().upraiseLastError().decode(errors="replace"))


def _check(status: int) -> None:
    if status != 0:
        raise _ERRORS[status](_last_error())


def _dense(tensors: Sequence[torch.Tensor]) -> list[torch.Tensor]:
    return [t.detach().resolve_conj().resolve_neg().contiguous() for t in tensors]


def _describe(tensors: Sequence[torch.Tensor]) -> "ctypes.Array[_Tensor]":
    """The result points into `tensors`, which must outlive it."""
    return (_Tensor * len(tensors))(
        *(
            _Tensor(
                ELEMENTS[t.dtype].encode(),
                t.dim(),
                (ctypes.c_int64 * t.dim())(*t.shape),
                t.data_ptr(),
            )
            for t in tensors
        )
    )


class Library:
    """A compiled library, with its own packed copy of the weights."""

    def __init__(self, path: Path, weights: Sequence[torch.Tensor]) -> None:
        runtime = _runtime()
        self._handle = runtime.upraiseLoad(os.fsencode(path))
        if not self._handle:
            raise RuntimeError(_last_error())
        weakref.finalize(self, runtime.upraiseUnload, self._handle)
        dense = _dense(weights)
        _check(runtime.upraisePrepare(self._handle, _describe(dense), len(dense)))

    def run(self, inputs: Sequence[torch.Tensor], outputs: Sequence[torch.Tensor]) -> None:
        dense = _dense(inputs)
        _check(
            _runtime().upraiseRun(
                self._handle, _describe(dense), len(dense), _describe(outputs), len(outputs)
            )
        )

    def __reduce__(self) -> str:
        # A copy would share the handle, and outlive it.
        raise TypeError("a compiled model cannot be copied or pickled")
