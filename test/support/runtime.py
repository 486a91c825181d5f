"""Compiles a library, and calls it through the runtime's C interface."""

import ctypes
import functools
import json
import mmap
import tempfile
from pathlib import Path

import numpy as np

from support.tools import BUILD, run_tool
from support.values import DTYPES

NAMES = {dtype: name.encode() for name, dtype in DTYPES.items()}
INPUT, WEIGHT, OUTPUT = range(3)
PROT_NONE = 0


class Tensor(ctypes.Structure):
    _fields_ = (
        ("element", ctypes.c_char_p),
        ("rank", ctypes.c_int64),
        ("shape", ctypes.POINTER(ctypes.c_int64)),
        ("data", ctypes.c_void_p),
    )

    def array(self):
        dtype, shape = DTYPES[self.element.decode()], self.shape[: self.rank]
        memory = ctypes.c_char * (int(np.prod(shape)) * dtype.itemsize)
        return np.frombuffer(memory.from_address(self.data), dtype).reshape(shape)


TENSORS = ctypes.POINTER(Tensor), ctypes.c_int64
Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p, *TENSORS * 2)


class Options(ctypes.Structure):
    _fields_ = (
        ("threads", ctypes.c_int64),
        ("seconds", ctypes.c_void_p),
        ("callback", Callback),
        ("context", ctypes.c_void_p),
    )


@functools.cache
def runtime():
    library = ctypes.CDLL(str(BUILD / "lib/libUpraiseRuntime.so"))
    library.upraiseLoad.restype = ctypes.c_void_p
    library.upraiseLastError.restype = ctypes.c_char_p
    library.upraiseDescribe.restype = Tensor
    return library


def fenced(shape, dtype, side):
    """An array that starts, or ends, at a page that can be neither read nor written."""
    size = int(np.prod(shape)) * np.dtype(dtype).itemsize
    inner = -(-size // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, inner + 2 * mmap.PAGESIZE), np.uint8)
    for offset in (0, mmap.PAGESIZE + inner):
        page = ctypes.c_void_p(memory.ctypes.data + offset)
        assert ctypes.CDLL(None).mprotect(page, ctypes.c_size_t(mmap.PAGESIZE), PROT_NONE) == 0
    start = mmap.PAGESIZE + (inner - size if side == "end" else 0)
    return memory[start : start + size].view(dtype).reshape(shape)


def _pass(arrays):
    views = [
        Tensor(NAMES[x.dtype], x.ndim, (ctypes.c_int64 * x.ndim)(*x.shape), x.ctypes.data)
        for x in arrays
    ]
    return (Tensor * len(views))(*views), ctypes.c_int64(len(views))


def _check(has_failed):
    if has_failed:
        raise RuntimeError(runtime().upraiseLastError().decode())


def load(path):
    handle = runtime().upraiseLoad(str(path).encode())
    _check(not handle)
    return ctypes.c_void_p(handle)


class Model:
    def __init__(self, mlir, weights=(), *flags):
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory) / "model.so"
            done = run_tool("upraise-compile", "-", "-o", path, "--report", *flags, text=mlir)
            self.report, self.handle = json.loads(done), load(path)
        self.kernels = [step["kernel"] for step in self.report["steps"]]
        self.prepare(weights)

    def prepare(self, weights):
        _check(runtime().upraisePrepare(self.handle, *_pass(weights)))

    def entry_point(self, *inputs):
        return runtime().upraiseEntryPoint(self.handle, *_pass(inputs))

    def _outputs(self, inputs, allocate):
        count = runtime().upraiseCount(self.handle, OUTPUT)
        types = [
            runtime().upraiseDescribe(self.handle, OUTPUT, ctypes.c_int64(i)) for i in range(count)
        ]
        sizes = (ctypes.c_int64 * sum(each.rank for each in types))()
        _check(runtime().upraiseOutputSizes(self.handle, *_pass(inputs), sizes))
        rest = iter(sizes)
        return [
            allocate([next(rest) for _ in range(each.rank)], DTYPES[each.element.decode()])
            for each in types
        ]

    def __call__(self, *inputs, threads=1, seconds=None, callback=None, allocate=np.empty):
        def answer(_, name, operands, n, results, m):
            arrays = [each.array() for each in operands[:n] + results[:m]]
            return callback(name.decode(), *arrays) or 0

        outputs = self._outputs(inputs, allocate)
        options = Options(threads, None if seconds is None else seconds.ctypes.data)
        if callback:
            options.callback = Callback(answer)
        arguments = *_pass(inputs), *_pass(outputs), ctypes.byref(options)
        _check(runtime().upraiseRunWith(self.handle, *arguments))
        return outputs
