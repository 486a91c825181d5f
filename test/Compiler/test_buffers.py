"""Programs on memrefs take the same way as those on tensors."""

import numpy as np
import pytest

from support.layers import Network
from support.runtime import Model
from support.stock import stock_opt
from support.tools import TESTS, opt, run
from support.values import assert_close, random_array, signature

BUFFERIZE = "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"


def test_a_matmul_gets_the_same_kernel():
    net = Network()
    y = net.relu(net.conv(net.pad(net.input(1, 4, 9, 9), 1), 6, 3))
    z = Network()
    for each, result in [(net, y), (z, z.relu(z.linear(z.input(9, 20), 33)))]:
        plain = opt(each.mlir(result), "--up-expand", "--convert-elementwise-to-linalg")
        weights = [w.data.astype(np.float32) for w in each.weights]
        model = Model(stock_opt(plain, BUFFERIZE), weights)
        assert model.kernels == each.compile(result).kernels == ["tile"]
        assert_close(model(*each.arrays())[0], result.data)


def test_an_argument_that_is_written_is_also_a_result():
    model = Model("""
    !m = memref<8x8xf32>
    !half = memref<4x8xf32, strided<[8, 1], offset: 32>>
    func.func @main(%a: memref<4x8xf32>, %b: !m, %c: !m) {
      %low = memref.subview %c[4, 0] [4, 8] [1, 1] : !m to !half
      linalg.matmul ins(%a, %b : memref<4x8xf32>, !m) outs(%low : !half)
      return
    }""")
    rng = np.random.default_rng(1)
    a, b, c = (rng.standard_normal((n, 8), np.float32) for n in (4, 8, 8))
    assert "dots" in model.kernels
    assert_close(model(a, b, c)[0], c + np.vstack([np.zeros((4, 8)), a.astype(np.float64) @ b]))


def test_views_that_overlap_see_each_other_change():
    model = Model("""
    !m = memref<5xi32>
    !head = memref<4xi32, strided<[1]>>
    !tail = memref<4xi32, strided<[1], offset: 1>>
    func.func @main(%x: !m) {
      %head = memref.subview %x[0] [4] [1] : !m to !head
      %tail = memref.subview %x[1] [4] [1] : !m to !tail
      linalg.add ins(%head, %tail : !head, !tail) outs(%tail : !tail)
      return
    }""")
    assert model(np.arange(1, 6, dtype=np.int32))[0].tolist() == [1, 3, 6, 10, 15]


LOOP = """%c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %m, %c0 : !m
  scf.for %i = %c0 to %n step %c1 {
    %v = memref.load %m[%i] : !m
    %w = arith.addi %v, %v : i32
    memref.store %w, %m[%i] : !m
  }"""


@pytest.mark.parametrize("double", ["linalg.add ins(%m, %m : !m, !m) outs(%m : !m)", LOOP])
def test_dynamic_buffers(double):
    whole = f"func.func @main(%m: !m) {{ {double}\n return }}"
    partly = f"""func.func @main(%t: !t) -> !t {{
      %m = bufferization.to_buffer %t : !t to !m
      {double}
      %r = bufferization.to_tensor %m restrict : !m to !t
      return %r : !t
    }}"""
    for source in (whole, partly):
        model = Model(f"!m = memref<?xi32>\n!t = tensor<?xi32>\n{source}")
        x = np.arange(5, dtype=np.int32)
        assert model(x)[0].tolist() == [0, 2, 4, 6, 8]
        assert x.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("name", ["argmax", "control_flow", "odd_maps"])
def test_bufferized_programs_keep_their_values(name):
    source = (TESTS / "Inputs" / "general" / f"{name}.mlir").read_text()
    arguments, results = signature(source)
    rng = np.random.default_rng(1)
    inputs = [random_array(rng, shape, element) for shape, element in arguments]
    buffered = stock_opt(source, "--convert-elementwise-to-linalg", BUFFERIZE)
    actual = Model(buffered)(*inputs)[: len(results)]
    for ours, expected in zip(actual, run(source, inputs, results=len(results)), strict=True):
        assert_close(ours, expected)
