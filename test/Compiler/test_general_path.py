"""Ops that no special kernel takes, against stock MLIR's loops."""

import numpy as np
import pytest

from support.stock import Stock
from support.tools import TESTS, run
from support.values import assert_close, random_array, signature

PROGRAMS = sorted((TESTS / "Inputs" / "general").glob("*.mlir"))


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_program(path):
    source, rng = path.read_text(), np.random.default_rng(1)
    inputs = [random_array(rng, shape, element) for shape, element in signature(source)[0]]
    expected = Stock(source)(*inputs)
    for actual, reference in zip(run(source, inputs, results=len(expected)), expected, strict=True):
        assert_close(actual, reference)


def test_scalars_pass_as_arrays_of_rank_zero():
    mlir = """func.func @main(%x: f64, %n: i16) -> (f64, i1) {
      %y = math.sqrt %x : f64
      %zero = arith.constant 0 : i16
      %b = arith.cmpi slt, %n, %zero : i16
      return %y, %b : f64, i1 }"""
    root, is_negative = run(mlir, [np.float64(9), np.int16(-1)], results=2)
    assert (root.shape, root, is_negative) == ((), 3, True)


def test_ops_that_upstream_has_to_decompose():
    mlir = """func.func @main(%x: tensor<5x6xf32>) -> (tensor<5x6xf32>, tensor<3x6x2xf32>) {
      %e = tensor.empty() : tensor<5x6xf32>
      %s = linalg.softmax dimension(0) ins(%x : tensor<5x6xf32>) outs(%e : tensor<5x6xf32>)
          -> tensor<5x6xf32>
      %seven = arith.constant 7.0 : f32
      %f = tensor.empty() : tensor<3x6x2xf32>
      %p = linalg.pack %x padding_value(%seven : f32) inner_dims_pos = [0] inner_tiles = [2]
          into %f : tensor<5x6xf32> -> tensor<3x6x2xf32>
      return %s, %p : tensor<5x6xf32>, tensor<3x6x2xf32> }"""
    x = random_array(np.random.default_rng(1), (5, 6), "f32")
    softmax, packed = run(mlir, [x], results=2)
    assert_close(softmax, np.exp(x) / np.exp(x).sum(0))
    assert_close(packed, np.vstack([x, np.full((1, 6), 7)]).reshape(3, 2, 6).transpose(0, 2, 1))


def test_lowering_rules():
    t = "tensor<6xf32>"
    mlir = f"""func.func @main(%x: {t}) -> ({t}, {t}, {t}) {{
      %low = arith.constant dense<-1.0> : {t}
      %high = arith.constant dense<2.0> : {t}
      %clamped = math.clampf %x to [%low, %high] : {t}
      %square = math.powf %x, %high : {t}
      %root = math.powf %high, %x : {t}
      return %clamped, %square, %root : {t}, {t}, {t} }}"""
    x = np.array([-np.inf, -3, -0.0, 1.5, 7, np.nan], np.float32)
    for actual, expected in zip(
        run(mlir, [x], results=3), [np.clip(x, -1, 2), x * x, 2**x], strict=True
    ):
        assert_close(actual, expected)


def test_elements_that_are_not_written_keep_their_init():
    """Stock MLIR loses them."""
    mlir = """func.func @main(%x: tensor<3x3xf32>, %v: tensor<3xf32>) -> tensor<3x3xf32> {
      %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i, i)>],
                           iterator_types = ["parallel"]}
          ins(%v : tensor<3xf32>) outs(%x : tensor<3x3xf32>) {
      ^bb0(%a: f32, %o: f32):
        linalg.yield %a : f32
      } -> tensor<3x3xf32>
      return %r : tensor<3x3xf32> }"""
    (actual,) = run(mlir, [np.full((3, 3), 7, np.float32), np.full(3, 9, np.float32)])
    np.testing.assert_array_equal(actual, 7 + 2 * np.eye(3))


def test_functions_that_are_accurate_near_zero():
    t = "tensor<9xf32>"
    mlir = f"""func.func @main(%x: {t}) -> ({t}, {t}) {{
      %0 = math.expm1 %x : {t}
      %1 = math.log1p %x : {t}
      return %0, %1 : {t}, {t} }}"""
    x = np.linspace(-1e-6, 1e-6, 9, dtype=np.float32)
    for actual, expected in zip(run(mlir, [x], results=2), [np.expm1(x), np.log1p(x)], strict=True):
        assert_close(actual, expected)


def test_a_copy_of_one_row():
    """Upstream's canonicalizer takes it for a copy of all."""
    t, row = "tensor<2x3xf32>", "affine_map<(i) -> (0, i)>"
    mlir = f"""func.func @main(%x: {t}, %y: {t}) -> {t} {{
      %r = linalg.generic {{indexing_maps = [{row}, {row}], iterator_types = ["parallel"]}}
          ins(%x : {t}) outs(%y : {t}) {{
      ^bb0(%a: f32, %o: f32):
        linalg.yield %a : f32
      }} -> {t}
      return %r : {t} }}"""
    (actual,) = run(mlir, [np.ones((2, 3), np.float32), np.zeros((2, 3), np.float32)])
    assert actual.tolist() == [[1, 1, 1], [0, 0, 0]]


def test_a_pad_that_shifts():
    mlir = """func.func @main(%x: tensor<4xi32>) -> tensor<4xi32> {
      %nine = arith.constant 9 : i32
      %r = tensor.pad %x low[1] high[-1] {
      ^bb0(%i: index):
        tensor.yield %nine : i32
      } : tensor<4xi32> to tensor<4xi32>
      return %r : tensor<4xi32> }"""
    assert run(mlir, [np.arange(4, dtype=np.int32)])[0].tolist() == [9, 0, 1, 2]


@pytest.mark.parametrize(
    ("shape", "axes"), [((3001, 3000), [0, 1]), ((4000003,), [0]), ((999999, 5), [0])]
)
def test_long_sums_keep_their_digits(shape, axes):
    x = np.full(shape, 0.1, np.float32)
    expected = x.astype(np.float64).sum(tuple(axes))
    a, r = (f"tensor<{''.join(f'{n}x' for n in array.shape)}f32>" for array in (x, expected))
    mlir = f"""func.func @main(%x: {a}) -> {r} {{
      %zero = arith.constant dense<0.0> : {r}
      %r = linalg.reduce {{ arith.addf }} ins(%x : {a}) outs(%zero : {r}) dimensions = {axes}
      return %r : {r} }}"""
    np.testing.assert_allclose(run(mlir, [x])[0], expected, rtol=1e-4)


def test_index_elements_bitcasts_and_sizes_that_follow():
    mlir = """func.func @main(%n: tensor<9xindex>, %x: tensor<?xf32>)
        -> (tensor<index>, tensor<?xf32>, tensor<?xi1>, tensor<?xi32>) {
      %zero = arith.constant dense<0> : tensor<index>
      %top = linalg.reduce { arith.maxsi } ins(%n : tensor<9xindex>) outs(%zero : tensor<index>) dimensions = [0]
      %twice = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
      %infinite = math.isinf %x : tensor<?xf32>
      %bits = tensor.bitcast %x : tensor<?xf32> to tensor<?xi32>
      return %top, %twice, %infinite, %bits : tensor<index>, tensor<?xf32>, tensor<?xi1>, tensor<?xi32> }"""
    x = np.array([1, -np.inf, np.nan], np.float32)
    expected = [8, np.tile(x, 2), np.isinf(x), x.view(np.int32)]
    for actual, reference in zip(run(mlir, [np.arange(9), x], results=4), expected, strict=True):
        np.testing.assert_array_equal(actual, reference)
