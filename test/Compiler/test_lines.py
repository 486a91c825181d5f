"""The kernels for the ops that work along lines, on tensors that touch memory they may not."""

import functools

import numpy as np
import pytest

from support.layers import CPUS
from support.runtime import Model, fenced

X, POSITIONS, PAIRS = "tensor<?x?xf32>", "tensor<?x?xi64>", "tensor<?x7x2xf32>"
ASCENDING = "descending = false, is_unsigned = false"
PROGRAM = f"""func.func @main(%x: {X}, %y: tensor<?x12xf32>)
    -> ({X}, {POSITIONS}, {POSITIONS}, {PAIRS}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = tensor.dim %x, %c0 : {X}
  %columns = tensor.dim %x, %c1 : {X}
  %lines = tensor.dim %y, %c0 : tensor<?x12xf32>
  %e = tensor.empty(%rows, %columns) : {X}
  %f = tensor.empty(%rows, %columns) : {POSITIONS}
  %g = tensor.empty(%lines) : {PAIRS}
  %sums = "cpu.scan"(%x, %e) {{axis = 0, combiner = "sum", is_unsigned = false}} : ({X}, {X}) -> {X}
  %peaks = "cpu.scan"(%x, %f) {{axis = 1, combiner = "argmax", is_unsigned = false}}
      : ({X}, {POSITIONS}) -> {POSITIONS}
  %order = "cpu.sort"(%x, %f) {{axis = 1, {ASCENDING}}} : ({X}, {POSITIONS}) -> {POSITIONS}
  %spectra = "cpu.fourier"(%y, %g) {{axis = 1, inverse = false, norm = 0}}
      : (tensor<?x12xf32>, {PAIRS}) -> {PAIRS}
  return %sums, %peaks, %order, %spectra : {X}, {POSITIONS}, {POSITIONS}, {PAIRS}
}}"""


def pairs(z):
    return np.stack([z.real, z.imag], -1).astype(np.float32)


@pytest.mark.parametrize("cpu", CPUS)
def test_each_remainder(cpu):
    model, rng = Model(PROGRAM, (), f"--cpu={cpu}"), np.random.default_rng(1)
    assert model.kernels == ["scan", "scan", "sort", "fourier"]
    for n in [*range(1, 35), 200]:
        side = ("start", "end")[n % 2]
        x, y = fenced((3, n), np.float32, side), fenced((n, 12), np.float32, side)
        x[...], y[...] = rng.normal(size=x.shape), rng.normal(size=y.shape)
        allocate = functools.partial(fenced, side=side)
        sums, peaks, order, spectra = model(x, y, threads=1 + n % 3, allocate=allocate)
        np.testing.assert_array_equal(sums, x.cumsum(0, np.float64).astype(np.float32))
        np.testing.assert_array_equal(np.take_along_axis(x, peaks, 1), np.maximum.accumulate(x, 1))
        np.testing.assert_array_equal(order, x.argsort(1, kind="stable"))
        np.testing.assert_allclose(spectra, pairs(np.fft.rfft(y)), atol=1e-5)


@pytest.mark.parametrize("cpu", CPUS)
def test_a_transform_of_each_dynamic_length(cpu):
    mlir = f"""func.func @main(%x: {X}) -> tensor<?x?x2xf32> {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c2 = arith.constant 2 : index
      %lines = tensor.dim %x, %c0 : {X}
      %n = tensor.dim %x, %c1 : {X}
      %half = arith.divui %n, %c2 : index
      %frequencies = arith.addi %half, %c1 : index
      %e = tensor.empty(%lines, %frequencies) : tensor<?x?x2xf32>
      %y = "cpu.fourier"(%x, %e) {{axis = 1, inverse = false, norm = 1}}
          : ({X}, tensor<?x?x2xf32>) -> tensor<?x?x2xf32>
      return %y : tensor<?x?x2xf32> }}"""
    model, rng = Model(mlir, (), f"--cpu={cpu}"), np.random.default_rng(1)
    assert model.kernels == ["fourier"]
    for n in [*range(1, 140), 1000, 1009, 2 * 577, 4096]:
        side = ("start", "end")[n // 2 % 2]
        x = fenced((1 + n % 19, n), np.float32, side)
        x[...] = rng.normal(size=x.shape)
        (y,) = model(x, threads=1 + n % 3, allocate=functools.partial(fenced, side=side))
        np.testing.assert_allclose(y, pairs(np.fft.rfft(x, norm="ortho")), atol=2e-6)
    with pytest.raises(
        RuntimeError, match=r":10:\d+: check failed: a transform needs at least one"
    ):
        model(np.zeros((2, 0), np.float32))


def test_a_length_that_depends_on_data_is_left_to_general_code():
    mlir = f"""func.func @main(%x: tensor<40xf32>, %count: i64) -> tensor<3xi64> {{
      %n = arith.index_cast %count : i64 to index
      %some = tensor.extract_slice %x[0] [%n] [1] : tensor<40xf32> to tensor<?xf32>
      %e = tensor.empty() : tensor<3xi64>
      %least = "cpu.sort"(%some, %e) {{axis = 0, {ASCENDING}}}
          : (tensor<?xf32>, tensor<3xi64>) -> tensor<3xi64>
      return %least : tensor<3xi64> }}"""
    model, x = Model(mlir), np.random.default_rng(1).normal(size=40).astype(np.float32)
    assert model.kernels == ["general"]
    for count in (3, 37):
        np.testing.assert_array_equal(model(x, np.array(count))[0], x[:count].argsort()[:3])
    with pytest.raises(RuntimeError, match=r":5:\d+: check failed: a line has fewer elements"):
        model(x, np.array(2))
