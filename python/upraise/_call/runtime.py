"""The C runtime."""

import contextlib
import ctypes
import enum
import functools
import itertools
import operator
import os
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from upraise._errors import CompileError
from upraise._native import RUNTIME, built_file

if TYPE_CHECKING:
    from upraise._call.arrays import Arrays

# How MLIR spells each dtype.
ELEMENTS = {
    "bool": "i1",
    "int8": "i8",
    "int16": "i16",
    "int32": "i32",
    "int64": "i64",
    "uint8": "i8",
    "uint16": "i16",
    "uint32": "i32",
    "uint64": "i64",
    "float16": "f16",
    "bfloat16": "bf16",
    "float32": "f32",
    "float64": "f64",
    "complex64": "complex<f32>",
    "complex128": "complex<f64>",
}

# By UpraiseStatus.
_ERRORS = {1: TypeError, 2: ValueError, 3: RuntimeError}
_NAMES = {dtype: ctypes.create_string_buffer(name.encode()) for dtype, name in ELEMENTS.items()}
_NAME_ADDRESSES = {dtype: ctypes.addressof(name) for dtype, name in _NAMES.items()}
# What upraiseAdvance returns at a pause.
_PAUSED = -1
_KIND = operator.attrgetter("dtype", "shape")
_MAX_IDLE_CALLS = 256


class Role(enum.IntEnum):
    INPUT = 0
    WEIGHT = 1
    OUTPUT = 2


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
        "upraiseSymbol": (count, [pointer, count, count, pointer]),
        "upraiseUpdatedInput": (count, [pointer, count]),
        "upraisePrepareBeside": (ctypes.c_int, [pointer, pointer, count, pointer, pointer, count]),
        "upraiseRestoreBeside": (ctypes.c_int, [pointer, pointer, count, pointer, pointer, count]),
        "upraiseImage": (pointer, [pointer, pointer]),
        "upraiseCheckWeights": (ctypes.c_int, [pointer, count]),
        "upraiseEntryPoint": (count, [pointer, pointer, count]),
        "upraiseOutputSizes": (ctypes.c_int, [pointer, pointer, count, pointer]),
        "upraiseAbandon": (None, [pointer, pointer]),
        "upraiseDefaultThreads": (count, []),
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


def _last_error() -> str:
    return str(_runtime().upraiseLastError().decode(errors="replace"))


def _error(status: int) -> Exception:
    return _ERRORS[status](_last_error())


def default_threads() -> int:
    return int(_runtime().upraiseDefaultThreads())


def weights_fault(address: int, size: int) -> str | None:
    """What is wrong with the model.weights in that memory. It goes on from the file's name."""
    return _last_error() if _runtime().upraiseCheckWeights(address, size) else None


def borrow(address: int, i: int) -> tuple[list[int], int]:
    """The shape and the data of one in an array of UpraiseTensor."""
    tensor = _Tensor.from_address(address + i * ctypes.sizeof(_Tensor))
    return tensor.shape[: tensor.rank], tensor.data


def address_of(words: "array[Any]") -> int:
    return words.buffer_info()[0]


class Tensors:
    """An array of UpraiseTensor. Plain words cost a fifth of what ctypes structures do."""

    def __init__(self, parts: Iterable[tuple[Any, Sequence[int], int]], owners: Any) -> None:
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
    def of(arrays: "Arrays", values: Sequence[Any]) -> "Tensors":
        """They must be dense."""
        return Tensors([(arrays.dtype_of(x), x.shape, arrays.address(x)) for x in values], values)


class _Call(NamedTuple):
    """What stays the same for all calls with one set of shapes."""

    words: "array[int]"
    """An UpraiseTensor for each input, each new output and each updated input."""
    num_inputs: int
    progress: "array[int]"
    """An UpraiseProgress."""
    arguments: tuple[Any, ...]
    """Those of upraiseAdvance."""
    recipes: list[Any]
    """Of the new outputs."""
    owner: Tensors
    """Keeps the sizes alive that the words point to."""


def _joined(parts: Sequence[Tensors]) -> "tuple[array[int], int]":
    """The parts must outlive it."""
    words = sum((part.words for part in parts), array("Q"))
    return words, len(words) // 4


class Library:
    """A compiled library. Once it is prepared, it needs the weights no more."""

    def __init__(
        self,
        code: bytes,
        outputs: Sequence[str],
        callbacks: Mapping[str, Callable[[int], None]] | None = None,
        name: object = "the compiled model",
    ) -> None:
        """`outputs` has the dtypes of those that update no input, which come first.

        A callback gets the address of its tensors.
        """
        runtime = self._runtime = _runtime()
        with tempfile.TemporaryDirectory(prefix="upraise-") as directory:
            path = Path(directory) / "model.so"
            path.write_bytes(code)
            self._handle = runtime.upraiseLoad(os.fsencode(path))
        if not self._handle:
            raise RuntimeError(_last_error().replace(str(path), str(name)))
        # At exit, a daemon thread may still be running the model.
        weakref.finalize(self, runtime.upraiseUnload, self._handle).atexit = False
        self.code, self.identities = code, list[int]()
        self._callbacks = {symbol.encode(): each for symbol, each in (callbacks or {}).items()}
        shapes = [shape for _, shape in self.ports(Role.OUTPUT)]
        self._num_sizes, self.shapes = sum(map(len, shapes)), shapes[: len(outputs)]
        self._dtypes, self._idle = list(outputs), dict[Any, _Call]()

    def ports(self, role: Role) -> list[tuple[str, tuple[int, ...]]]:
        """The element type and the shape of each, with -1 for a dynamic size."""
        count = self._runtime.upraiseCount(self._handle, role)
        ports = [self._runtime.upraiseDescribe(self._handle, role, i) for i in range(count)]
        return [(each.element.decode(), tuple(each.shape[: each.rank])) for each in ports]

    def symbol(self, input: int, dim: int) -> tuple[int, range]:
        """A number that all sizes have which must equal this dynamic one, and their values."""
        bounds = array("q", [0, 0])
        number = self._runtime.upraiseSymbol(self._handle, input, dim, address_of(bounds))
        return number, range(bounds[0], bounds[1] + 1)

    def updated_input(self, output: int) -> int:
        return int(self._runtime.upraiseUpdatedInput(self._handle, output))

    def _take_weights(
        self, take: Any, address: int, count: int, ids: Sequence[int], donors: Sequence["Library"]
    ) -> None:
        own, others = array("q", ids), array("Q", [each._handle for each in donors])
        beside = address_of(own) if ids else None, address_of(others), len(others)
        if status := take(self._handle, address, count, *beside):
            raise _error(status)
        self.identities = list(ids)

    def prepare(
        self, weights: Tensors, identities: Sequence[int] = (), donors: Sequence["Library"] = ()
    ) -> None:
        """Shares what `donors` have made of weights with the same identities."""
        words, count = _joined([weights])
        take = self._runtime.upraisePrepareBeside
        self._take_weights(take, address_of(words), count, identities, donors)

    def image(self) -> memoryview:
        """The prepared weights that it has from no donor. They last as long as it does."""
        size = ctypes.c_int64()
        start = self._runtime.upraiseImage(self._handle, ctypes.byref(size))
        return memoryview((ctypes.c_char * size.value).from_address(start))

    def restore(
        self, image: int, size: int, identities: Sequence[int], donors: Sequence["Library"]
    ) -> None:
        """In place of `prepare`, copies the image that it gave for such identities and donors."""
        self._take_weights(self._runtime.upraiseRestoreBeside, image, size, identities, donors)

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

    def _call(
        self, arrays: "Arrays", inputs: Sequence[Tensors], updated: Tensors, shapes: Any = ()
    ) -> _Call:
        given, count = _joined(inputs)
        kinds = list(zip(self._dtypes, shapes or self._output_shapes(given, count), strict=True))
        new = Tensors([(*kind, 0) for kind in kinds], [x.sizes for x in (*inputs, updated)])
        words, progress = given + new.words + updated.words, array("Q", [0] * 5)
        start, rest = address_of(words), len(words) // 4 - count
        numbers = self._handle, start, count, start + 32 * count, rest, address_of(progress)
        recipes = [arrays.recipe(shape, dtype) for dtype, shape in kinds]
        arguments = tuple(map(ctypes.c_void_p.from_param, numbers))
        return _Call(words, count, progress, arguments, recipes, new)

    def _make(
        self, arrays: "Arrays", call: _Call, inputs: list[Any], updated: list[Any], tally: int
    ) -> list[Any]:
        """`inputs` and `updated` are empty if the call has their addresses already."""
        words, count, progress, arguments, recipes, _ = call
        outputs, address = list(itertools.starmap(arrays.empty, recipes)), arrays.address
        place = 4 * (count - len(inputs)) + 3
        for x in inputs + outputs + updated:
            words[place] = address(x)
            place += 4
        progress[0], progress[1] = arrays.threads(), tally
        try:
            # At each pause, Python runs its signal handlers.
            while (status := self._runtime.upraiseAdvance(*arguments)) == _PAUSED:
                if (name := progress[-2]) != 0:
                    self._callbacks[ctypes.string_at(name)](progress[-1])
        except BaseException:
            self._runtime.upraiseAbandon(self._handle, address_of(progress))
            raise
        if status:
            raise _error(status)
        return outputs

    def run(
        self,
        arrays: "Arrays",
        inputs: Sequence[Tensors],
        updated: Tensors,
        tally: int = 0,
        shapes: Any = (),
    ) -> list[Any]:
        """`updated` has the inputs that it writes to. `tally` is the address of an UpraiseTally.

        A caller that knows the `shapes` of the outputs saves the time to ask for them.
        """
        return self._make(arrays, self._call(arrays, inputs, updated, shapes), [], [], tally)

    def run_on(
        self, arrays: "Arrays", inputs: list[Any], updated: list[Any], tally: int
    ) -> list[Any]:
        """As `run`, on dense arrays. Of shapes that it has seen, only the addresses are new."""
        # While a call is out of the table, no other thread can write to it.
        call = self._idle.pop(kinds := (arrays, tuple(map(_KIND, inputs))), None)
        if call is None:
            if len(self._idle) >= _MAX_IDLE_CALLS:
                self._idle.clear()
            call = self._call(arrays, [Tensors.of(arrays, inputs)], Tensors.of(arrays, updated))
        outputs = self._make(arrays, call, inputs, updated, tally)
        self._idle[kinds] = call
        return outputs

    def __reduce__(self) -> str:
        # A copy would share the handle, and outlive it.
        raise TypeError("a compiled library cannot be copied or pickled")
