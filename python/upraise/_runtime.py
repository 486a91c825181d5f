"""The C runtime, on torch tensors."""

import contextlib
import ctypes
import functools
import itertools
import math
import operator
import os
import tempfile
import weakref
from array import array
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from upraise._errors import CompileError
from upraise._ir.text import ELEMENTS
from upraise._native import RUNTIME, built_file
from upraise._torch import empty_strided_cpu
from upraise._trace.callbacks import Callback

# By UpraiseStatus.
_ERRORS = {1: TypeError, 2: ValueError, 3: RuntimeError}
_OUTPUT_ROLE = 2
_NAMES = {dtype: ctypes.create_string_buffer(name.encode()) for dtype, name in ELEMENTS.items()}
_NAME_ADDRESSES = {dtype: ctypes.addressof(name) for dtype, name in _NAMES.items()}
# What upraiseAdvance returns at a pause.
_PAUSED = -1
_KIND = operator.attrgetter("dtype", "shape")
_MAX_IDLE_CALLS = 256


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
        raise RuntimeError(str(error)) from None
    pointer, count = ctypes.c_void_p, ctypes.c_int64
    signatures: dict[str, tuple[Any, list[Any]]] = {
        "upraiseLoad": (pointer, [ctypes.c_char_p]),
        "upraiseUnload": (None, [pointer]),
        "upraiseLastError": (ctypes.c_char_p, []),
        "upraiseCount": (count, [pointer, ctypes.c_int]),
        "upraiseDescribe": (_Tensor, [pointer, ctypes.c_int, count]),
        "upraisePrepareBeside": (ctypes.c_int, [pointer, pointer, count, pointer, pointer, count]),
        "upraiseImage": (pointer, [pointer, pointer]),
        "upraiseEntryPoint": (count, [pointer, pointer, count]),
        "upraiseOutputSizes": (ctypes.c_int, [pointer, pointer, count, pointer]),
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
    return _ERRORS[status](message)


def dense(tensor: Tensor) -> Tensor:
    """In row-major order, with no conjugation or negation left to apply."""
    if tensor.is_contiguous() and not tensor.is_conj() and not tensor.is_neg():
        return tensor
    return tensor.detach().resolve_conj().resolve_neg().contiguous()


def address_of(words: "array[Any]") -> int:
    return words.buffer_info()[0]


class Tensors:
    """An array of UpraiseTensor. Plain words cost a fifth of what ctypes structures do."""

    def __init__(
        self, parts: Iterable[tuple[torch.dtype, Sequence[int], int]], owners: Any
    ) -> None:
        """Each part is a dtype, a shape and an address. `owners` keeps that memory alive."""
        words: list[int] = []
        sizes: list[int] = []
        for dtype, shape, address in parts:
            words += (_NAME_ADDRESSES[dtype], len(shape), 8 * len(sizes), address)
            sizes += shape
        self._owners, self.sizes = owners, array("q", sizes)
        start = address_of(self.sizes)
        words[2::4] = [start + offset for offset in words[2::4]]
        self.words = array("Q", words)

    @staticmethod
    def of(tensors: Sequence[Tensor]) -> "Tensors":
        """They must be dense."""
        return Tensors([(x.dtype, x.shape, x.data_ptr()) for x in tensors], tensors)


# The words of all tensors, the number of inputs, an UpraiseProgress, the converted arguments of
# upraiseAdvance, the layouts of the outputs, and what the words point into.
_Call = tuple["array[int]", int, "array[int]", tuple[Any, ...], list[Any], Tensors]


def _row_major(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(filter(None, shape[i + 1 :])) for i in range(len(shape)))


def _joined(parts: Sequence[Tensors]) -> "tuple[array[int], int]":
    """The parts must outlive it."""
    words = sum((part.words for part in parts), array("Q"))
    return words, len(words) // 4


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
    """A compiled library. Once it is prepared, it needs the weights no more."""

    def __init__(
        self, code: bytes, outputs: Sequence[torch.dtype], callbacks: Sequence[Callback] = ()
    ) -> None:
        """`outputs` leaves out those that update an input, which come last."""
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
        count = runtime.upraiseCount(self._handle, _OUTPUT_ROLE)
        described = [runtime.upraiseDescribe(self._handle, _OUTPUT_ROLE, i) for i in range(count)]
        self._num_sizes = sum(each.rank for each in described)
        self.shapes = [tuple(each.shape[: each.rank]) for each in described[: len(outputs)]]
        self._dtypes, self._idle = list(outputs), dict[Any, _Call]()

    def prepare(self, weights: Sequence[Tensor], donors: Sequence["Library"] = ()) -> None:
        """Shares what `donors` have made of the same tensors, which must be as they were then."""
        given = Tensors.of([dense(weight) for weight in weights])
        ids, others = array("q", map(id, weights)), array("Q", [each._handle for each in donors])
        if status := self._runtime.upraisePrepareBeside(
            self._handle,
            address_of(given.words),
            len(ids),
            address_of(ids),
            address_of(others),
            len(others),
        ):
            raise _error(status)

    def image(self) -> memoryview:
        """The prepared weights, if it has had no donors. They last as long as it does."""
        size = ctypes.c_int64()
        start = self._runtime.upraiseImage(self._handle, ctypes.byref(size))
        return memoryview((ctypes.c_char * size.value).from_address(start))

    def entry_point(self, inputs: Sequence[Tensors]) -> int:
        words, count = _joined(inputs)
        return int(self._runtime.upraiseEntryPoint(self._handle, address_of(words), count))

    def _output_shapes(self, inputs: "array[int]", count: int) -> list[tuple[int, ...]]:
        sizes = array("q", [0]) * self._num_sizes
        if status := self._runtime.upraiseOutputSizes(
            self._handle, address_of(inputs), count, address_of(sizes)
        ):
            raise _error(status)
        rest = iter(sizes)
        return [tuple(itertools.islice(rest, len(shape))) for shape in self.shapes]

    def _call(self, inputs: Sequence[Tensors], updated: Tensors, shapes: Any = ()) -> _Call:
        given, count = _joined(inputs)
        kinds = list(zip(self._dtypes, shapes or self._output_shapes(given, count), strict=True))
        new = Tensors([(*kind, 0) for kind in kinds], [x.sizes for x in (*inputs, updated)])
        words, progress = given + new.words + updated.words, array("Q", [0] * 5)
        start, rest = address_of(words), len(words) // 4 - count
        numbers = self._handle, start, count, start + 32 * count, rest, address_of(progress)
        layouts = [(shape, _row_major(shape), dtype) for dtype, shape in kinds]
        return words, count, progress, tuple(map(ctypes.c_void_p.from_param, numbers)), layouts, new

    def _make(
        self, call: _Call, inputs: list[Tensor], updated: list[Tensor], tally: int
    ) -> list[Tensor]:
        """`inputs` and `updated` are empty if the call has their addresses already."""
        words, count, progress, arguments, layouts, _ = call
        outputs = list(itertools.starmap(empty_strided_cpu, layouts))
        for i, tensor in enumerate(inputs + outputs + updated, count - len(inputs)):
            words[4 * i + 3] = tensor.data_ptr()
        progress[0], progress[1] = torch.get_num_threads(), tally
        try:
            # At each pause, Python runs its signal handlers.
            while (status := self._runtime.upraiseAdvance(*arguments)) == _PAUSED:
                if (name := progress[-2]) != 0:
                    _answer(self._callbacks[ctypes.string_at(name)], progress[-1])
        except BaseException:
            self._runtime.upraiseAbandon(self._handle, address_of(progress))
            raise
        if status:
            raise _error(status)
        return outputs

    def run(
        self, inputs: Sequence[Tensors], updated: Tensors, tally: int = 0, shapes: Any = ()
    ) -> list[Tensor]:
        """`updated` has the inputs that it writes to. `tally` is the address of an UpraiseTally.

        A caller that knows the `shapes` of the outputs saves the time to ask for them.
        """
        return self._make(self._call(inputs, updated, shapes), [], [], tally)

    def run_on(self, inputs: list[Tensor], updated: list[Tensor], tally: int) -> list[Tensor]:
        """As `run`, on dense tensors. Of shapes that it has seen, only the addresses are new."""
        # While a call is out of the table, no other thread can write to it.
        call = self._idle.pop(kinds := tuple(map(_KIND, inputs)), None)
        if call is None:
            if len(self._idle) >= _MAX_IDLE_CALLS:
                self._idle.clear()
            call = self._call([Tensors.of(inputs)], Tensors.of(updated))
        outputs = self._make(call, inputs, updated, tally)
        self._idle[kinds] = call
        return outputs

    def __reduce__(self) -> str:
        # A copy would share the handle, and outlive it.
        raise TypeError("a compiled model cannot be copied or pickled")
