"""The reference: stock MLIR's plain loops, with libm and no optimization."""

import ctypes
import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

from support.tools import SETTINGS, SPLIT, spelled
from support.values import DTYPES, signature

TOOLS = Path(
    os.environ.get("LLVM_TOOLS_DIR")
    or subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip()
)
LIBRARIES = TOOLS.parent / "lib"
PASSES = [
    "--llvm-request-c-wrappers",
    "--convert-elementwise-to-linalg",
    "--linalg-generalize-named-ops",
    "--one-shot-bufferize=bufferize-function-boundaries "
    "allow-return-allocs-from-loops function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-loops",
    "--convert-math-to-funcs=min-width-of-fpowi-exponent=1",
    "--convert-math-to-llvm=approximate-log1p=false",
    "--convert-math-to-libm",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]
SPARSIFIER = ["--llvm-request-c-wrappers", "--sparsifier=enable-runtime-library=false"]


def _pipe(command, text):
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


def _descriptor(array):
    strides = [stride // array.itemsize for stride in array.strides]
    return np.array([array.ctypes.data] * 2 + [0, *array.shape, *strides], np.int64)


def to_llvm(mlir, passes=PASSES):
    lowered = _pipe([TOOLS / "mlir-opt", *passes], spelled(mlir))
    return _pipe([TOOLS / "mlir-translate", "--mlir-to-llvmir"], lowered)


def _load(mlir, passes):
    llvm = to_llvm(mlir, passes).replace("@_mlir_ciface_main", "@entry").replace("@main", "@body")
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory) / "stock.so"
        helpers = next(LIBRARIES.glob("libmlir_c_runner_utils.so*"))
        link = [helpers, f"-Wl,-rpath,{LIBRARIES}", "-lm", "-shared", "-fPIC", "-o", path]
        code = path.with_suffix(".o")
        _pipe([TOOLS / "llc", "-O0", "-relocation-model=pic", "-filetype=obj", "-o", code], llvm)
        _pipe([SETTINGS["CMAKE_C_COMPILER"], code, *link], "")
        return ctypes.CDLL(str(path))


def stock_opt(mlir, *flags):
    return _pipe([TOOLS / "mlir-opt", *flags], spelled(mlir))


def stock_of_each(sources, passes=PASSES):
    """A Stock for each of `sources`, from one run of the compiler."""
    printed = stock_opt(SPLIT.join(sources), "--split-input-file", "--mlir-print-local-scope")
    functions = [
        text.strip().removeprefix("module").partition("{\n")[2][:-1].replace("@main", f"@main{i}")
        for i, text in enumerate(printed.split(SPLIT))
    ]
    library = _load("\n".join(functions), passes)
    return [Stock(text, library[f"entry{i}"]) for i, text in enumerate(sources)]


class Stock:
    """Calls @main, which takes and returns tensors."""

    def __init__(self, mlir, entry=None):
        self.results = signature(mlir)[1]
        self.entry = entry or _load(mlir, PASSES).entry

    def __call__(self, *inputs):
        arrays = [np.array(array, order="C") for array in inputs]
        words = np.zeros(sum(3 + 2 * len(shape) for shape, _ in self.results), np.int64)
        descriptors = [words, *map(_descriptor, arrays)]
        self.entry(*(ctypes.c_void_p(each.ctypes.data) for each in descriptors))

        outputs = []
        for declared, element in self.results:
            rank, dtype = len(declared), DTYPES[element]
            shape, start = words[3 : 3 + rank], int(words[1] + words[2] * dtype.itemsize)
            data = ctypes.string_at(start, int(shape.prod()) * dtype.itemsize)
            outputs.append(np.frombuffer(data, dtype).reshape(shape))
            words = words[3 + 2 * rank :]
        return outputs
