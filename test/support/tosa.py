"""Random transposed convolutions, and TOSA's reference model."""

import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from support.runtime import Model
from support.stock import Stock
from support.tools import HAS_COMPILER, opt, run
from support.values import convert

BIN = Path(sys.executable).parent
FLOATS = {
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
}
# Input, weight, accumulator and result: each row of the specification's table.
TYPES = [
    ("i8", "i8", "i32", "i32"),
    ("i8", "i4", "i32", "i32"),
    ("i16", "i8", "i48", "i48"),
    ("f16", "f16", "f16", "f16"),
    ("f16", "f16", "f32", "f16"),
    ("bf16", "bf16", "f32", "bf16"),
    ("f32", "f32", "f32", "f32"),
    ("f8E4M3FN", "f8E4M3FN", "f16", "f16"),
    ("f8E5M2", "f8E5M2", "f16", "f16"),
]


def tensor(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def transpose_conv(shapes, types=TYPES[6], stride=(2, 2), pad=(0, 0, 0, 0), zero_points=(0, 0)):
    """`shapes` are those of the input, the weight, the bias and the result."""
    elements = types[0], types[1], types[3], types[3]
    x, w, b, y = map(tensor, shapes, elements)
    points = [
        f'"tosa.const"() <{{values = dense<{float(n) if "f" in t else n}> : tensor<1x{t}>}}> : () -> tensor<1x{t}>'
        for n, t in zip(zero_points, types[:2], strict=True)
    ]
    return f""""func.func"() <{{sym_name = "main", function_type = ({x}, {w}, {b}) -> {y}}}> ({{
    ^bb0(%x: {x}, %w: {w}, %b: {b}):
      %xz = {points[0]}
      %wz = {points[1]}
      %y = "tosa.transpose_conv2d"(%x, %w, %b, %xz, %wz) <{{acc_type = {types[2]},
          out_pad = array<i64: {str(list(pad))[1:-1]}>, stride = array<i64: {stride[0]}, {stride[1]}>}}>
          : ({x}, {w}, {b}, tensor<1x{types[0]}>, tensor<1x{types[1]}>) -> {y}
      "func.return"(%y) : ({y}) -> ()
    }}) : () -> ()"""


def _random_array(rng, shape, element):
    if element in FLOATS:
        return rng.standard_normal(shape).astype(FLOATS[element])
    if "f" in element:
        return convert(rng.standard_normal(shape), element)
    bits = {"i32": 30, "i48": 46}.get(element, int(element[1:]))
    values = rng.integers(-(2 ** (bits - 1)), 2 ** (bits - 1), shape)
    return convert(values, {"i4": "i8", "i48": "i64"}.get(element, element))


@dataclass
class Case:
    types: tuple
    static: str
    dynamic: str
    inputs: list

    @staticmethod
    def random(seed):
        rng, types = random.Random(seed), TYPES[seed % len(TYPES)]
        stride = [1, 1] if rng.random() < 0.2 else [rng.randint(1, 4) for _ in range(2)]
        channels, filters = rng.choice([1, 2, 3, 17]), rng.choice([1, 2, 3, 19, 70])
        image, kernel, pad, result = [], [], [], []
        for step in stride:
            size, taps, ends = 1, 1, [-1, -1]
            while (size - 1) * step + taps + sum(ends) < 1:
                size, taps = rng.randint(1, 6), rng.randint(1, 5)
                ends = [rng.choice([0, rng.randint(1 - taps, 3)]) for _ in range(2)]
            image, kernel, pad = [*image, size], [*kernel, taps], pad + ends
            result.append((size - 1) * step + taps + sum(ends))
        batch, biases = rng.randint(1, 2), rng.choice([1, filters])
        shapes = [batch, *image, channels], [filters, *kernel, channels], [biases]
        shapes = *shapes, [batch, *result, filters]
        points = [rng.randint(-128, 127) if each == "i8" else 0 for each in types[:2]]
        share = rng.choice([0.3, 0.7, 1])
        hidden = [["?" if rng.random() < share else n for n in shape] for shape in shapes]
        numbers = np.random.default_rng(seed)
        return Case(
            types,
            *(transpose_conv(each, types, stride, pad, points) for each in (shapes, hidden)),
            [
                _random_array(numbers, *each)
                for each in zip(shapes, (*types[:2], types[3]), strict=False)
            ],
        )


def program(mlir):
    """A function that runs `mlir`. With the library alone, stock MLIR runs our lowering."""
    if HAS_COMPILER:
        return Model(mlir)
    if re.search(r"x(bf16|f8\w+|i48?)>", mlir):
        pytest.skip("only the runtime passes such elements")
    return Stock(opt(mlir, "--up-lower-tosa"))


def run_tosa(mlir, inputs):
    """The same through upraise-run."""
    return run(mlir, inputs) if HAS_COMPILER else program(mlir)(*inputs)


def reference(mlir, inputs, directory):
    """The one result of a static program, which is in MLIR's generic form."""
    if not HAS_COMPILER and not (BIN / "tosa-translate").exists():
        pytest.skip("needs tosa-tools")
    (directory / "case.mlir").write_text(mlir)
    names = [f"TosaInput_{i}" for i in range(len(inputs))]
    for name, array in zip(names, inputs, strict=True):
        np.save(directory / name, array.view("u1") if array.dtype == FLOATS["f8E5M2"] else array)
    for command in (
        [BIN / "tosa-translate", "--serialize", "case.mlir", "-o", "case.tosa"],
        [
            *(BIN / "tosa_reference_model", "--tosa_file", "case.tosa"),
            *("--ifm_name", ",".join(names), "--ifm_file", ",".join(f"{n}.npy" for n in names)),
            *("--ofm_name", "TosaOutput_0", "--ofm_file", "out.npy"),
        ],
    ):
        done = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
    return np.load(directory / "out.npy")
