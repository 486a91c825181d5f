"""Loop bodies so long that the back end cuts them into several blocks."""

import numpy as np
import pytest

from support.layers import CPUS
from support.runtime import Model
from support.stock import Stock
from support.tools import run_tool
from support.values import assert_same_bits, every_combination

ROUNDS = 300


def long_body(t, size):
    """The inputs and one test stay in use from the first op to the last."""
    ops, compare = ("addi muli xori", "cmpi slt") if t[0] == "i" else ("addf mulf subf", "cmpf olt")
    first, second, third = ops.split()
    rounds = "".join(
        f"""%p{i} = arith.{first} %v{i}, %b : {t}
        %q{i} = arith.{second} %p{i}, %b : {t}
        %r{i} = arith.{third} %q{i}, %v0 : {t}
        %v{i + 1} = arith.select %test, %r{i}, %p{i} : {t}\n"""
        for i in range(ROUNDS)
    )
    tensor = f"tensor<{size}x{t}>"
    return f"""func.func @main(%x: {tensor}, %y: {tensor}) -> {tensor} {{
      %e = tensor.empty() : {tensor}
      %r = linalg.map ins(%x, %y : {tensor}, {tensor}) outs(%e : {tensor})
          (%v0: {t}, %b: {t}, %unused: {t}) {{
        %test = arith.{compare}, %v0, %b : {t}
        {rounds}
        linalg.yield %v{ROUNDS} : {t} }}
      return %r : {tensor} }}"""


@pytest.mark.parametrize("element", ["i32", "f16", "f32"])
def test_values_cross_the_cuts(element):
    inputs = every_combination([element] * 2)
    source = long_body(element, len(inputs[0]))
    (expected,) = Stock(source)(*inputs)
    assert len(np.unique(expected)) > 10
    for cpu in CPUS:
        assert_same_bits(Model(source, (), "--fp=exact", f"--cpu={cpu}")(*inputs)[0], expected)


def test_the_cuts_compile_for_arm(tmp_path):
    path = tmp_path / "m.so"
    run_tool("upraise-compile", "-", "-o", path, "--cpu=neoverse-n1", text=long_body("f32", 9))
    assert path.read_bytes().startswith(b"\x7fELF")


def test_a_chain_deeper_than_a_usual_stack():
    rounds = 50_000
    chain = "".join(
        f"%s{i} = arith.mulf %v{i}, %v{i} : f32\n%v{i + 1} = arith.subf %s{i}, %v0 : f32\n"
        for i in range(rounds)
    )
    source = f"""func.func @main(%x: tensor<64xf32>) -> tensor<64xf32> {{
      %e = tensor.empty() : tensor<64xf32>
      %r = linalg.map ins(%x : tensor<64xf32>) outs(%e : tensor<64xf32>) (%v0: f32, %unused: f32) {{
        {chain}
        linalg.yield %v{rounds} : f32 }}
      return %r : tensor<64xf32> }}"""
    # The map is chaotic here, so one lost op shows.
    expected = x = np.linspace(1.5, 1.99, 64, dtype=np.float32)
    for _ in range(rounds):
        expected = expected * expected - x
    assert_same_bits(Model(source, (), "--fp=exact")(x)[0], expected)
