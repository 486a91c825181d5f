"""The machine code of the register tile, for each kind of vector unit."""

import re
import subprocess

import numpy as np
import pytest

from support.layers import Network
from support.runtime import Model
from support.stock import TOOLS
from support.tools import run_tool
from support.values import assert_close, convert, numbers, random_array


def inner_loops(mlir, cpu, directory):
    """The instructions of each loop that holds no other branch."""
    run_tool("upraise-compile", "-", "-o", directory / "m.so", f"--cpu={cpu}", text=mlir)
    command = [TOOLS / "llvm-objdump", "-d", "--no-show-raw-insn", directory / "m.so"]
    run = []
    for line in subprocess.check_output(command, text=True).splitlines():
        if not (found := re.match(r"\s*([0-9a-f]+):\s+(.*)", line)):
            continue
        run.append((int(found[1], 16), found[2]))
        if branch := re.match(r"(?:j\w+|b\.\w+|cbn?z|b)\s.*?0x([0-9a-f]+)", found[2]):
            if run[0][0] <= (start := int(branch[1], 16)) < run[-1][0]:
                yield [text for address, text in run if address >= start]
            run = []


@pytest.mark.parametrize(
    ("cpu", "fma", "tile"),
    [
        ("x86-64-v3", r"vfmadd\w+ps.*ymm", 12),
        ("x86-64-v4", r"vfmadd\w+ps.*zmm", 24),
        ("neoverse-n1", r"fmla\s+v\d+\.4s", 20),
    ],
)
def test_no_spills_in_the_inner_loop(cpu, fma, tile, tmp_path):
    net = Network()
    mlir = net.mlir(net.relu(net.linear(net.input(120, 256), 256)))
    loops = [
        loop
        for loop in inner_loops(mlir, cpu, tmp_path)
        if sum(bool(re.match(fma, text)) for text in loop) >= tile
    ]
    assert loops
    assert not [text for loop in loops for text in loop if re.search(r"%rsp|\[sp|\[x29", text)]


@pytest.mark.parametrize(
    ("factor", "result", "multiply"),
    [
        ("f64", "f64", r"vfmadd\w+pd.*ymm"),
        ("f16", "f16", r"vfmadd\w+ps.*ymm"),
        ("bf16", "f32", r"vfmadd\w+ps.*ymm"),
        ("i8", "i32", r"vpm(ulld|addwd).*ymm"),
        ("i32", "i32", r"vpmulld.*ymm"),
        ("i16", "i16", r"vpmullw"),
    ],
)
def test_other_element_types(factor, result, multiply, tmp_path):
    a, b, c = f"tensor<13x70x{factor}>", f"tensor<70x37x{factor}>", f"tensor<13x37x{result}>"
    mlir = f"""func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %r : {c} }}"""
    loops = inner_loops(mlir, "x86-64-v3", tmp_path)
    assert any(re.match(multiply, text) for loop in loops for text in loop)

    rng = np.random.default_rng(1)
    x, y = (random_array(rng, shape, factor) for shape in [(13, 70), (70, 37)])
    init = random_array(rng, (13, 37), result)
    wide = np.float64 if "f" in factor else np.int64
    expected = numbers(x).astype(wide) @ numbers(y).astype(wide) + init
    assert_close(Model(mlir)(x, y, init)[0], convert(expected, result), 4)
