"""The kernels for softmax, the norms and attention, against the ops' definitions in stock MLIR."""

import re

import numpy as np
import pytest

from support.layers import CPUS, Network, attention
from support.runtime import Model
from support.stock import Stock
from support.tools import TESTS, opt, run
from support.values import assert_close, random_array, signature

SPELLINGS = TESTS / "Inputs" / "spellings"


@pytest.mark.parametrize("layer", ["softmax", "layer_norm"])
@pytest.mark.parametrize("shape", [(1, 1), (3, 17), (2, 5, 64), (4, 300), (2, 20001)])
def test_rows(layer, shape):
    net = Network()
    y = net.relu(getattr(net, layer)(net.apply("add", net.input(*shape), net.input(*shape))))
    assert net.check(y).kernels == ["rows"]


@pytest.mark.parametrize(
    "op",
    ["softmax %x along [1]", "softmax %x along [1] masked_rows zero", "log_softmax %x along [1]"],
)
def test_rows_that_are_not_finite(op):
    t = "tensor<6x3xf32>"
    mlir = f"func.func @main(%x: {t}) -> {t} {{ %y = up.{op} : {t} return %y : {t} }}"
    inf = np.inf
    rows = [[1, np.nan, 2], [inf, 1, 2], [-inf, 1, 2], [-inf] * 3, [-inf, np.nan, -inf], [-0.0] * 3]
    x, model = np.array(rows, np.float32), Model(mlir)
    assert model.kernels == ["rows"]
    assert_close(model(x)[0], Stock(opt(mlir, "--up-expand"))(x)[0])


def inputs_for(mlir):
    rng = np.random.default_rng(1)
    return [random_array(rng, shape, element) for shape, element in signature(mlir)[0]]


@pytest.mark.parametrize(
    ("sizes", "masking", "cpu"),
    [
        *(((2, 70, 37, 9, 21), "unmasked", cpu) for cpu in CPUS),
        ((1, 1, 130, 64, 64), "add", ""),
        ((3, 5, 2, 3, 80), "fill_where", ""),
        ((3, 19, 33, 16, 16), "add_unless", ""),
        ((2, 150, 150, 8, 8), "fill_causal", ""),
        ((2, 9, 20, 8, 8), "add_causal", ""),
        *(((2, 150, 131, 8, 21), "skip_causal", cpu) for cpu in CPUS),
        ((1, 1, 9, 4, 4), "skip_causal", ""),
    ],
)
def test_attention(sizes, masking, cpu):
    mlir = attention(*sizes, masking)
    inputs, model = inputs_for(mlir), Model(mlir, [], f"--cpu={cpu}")
    assert (model.kernels, model.report["arena_bytes"]) == (["attention"], 0)
    (actual,) = model(*inputs)
    assert_close(actual, Stock(opt(mlir, "--up-expand"))(*inputs)[0], 32)
    np.testing.assert_array_equal(model(*inputs, threads=3)[0], actual)


def test_attention_with_infinities_and_nans():
    mlir = attention(3, 6, 7, 4, 5, "add")
    q, k, v, mask = inputs_for(mlir)
    mask[0], mask[1, 2:], q[1, 3, 0], v[2, 4, 1] = -np.inf, -np.inf, np.nan, np.inf
    expected = Stock(opt(mlir, "--up-expand"))(q, k, v, mask)[0]
    assert_close(Model(mlir)(q, k, v, mask)[0], expected, 32)


@pytest.mark.parametrize(
    "path",
    [p for p in sorted(SPELLINGS.glob("*.torch.mlir")) if re.match("attention|.*_norm", p.name)],
    ids=lambda path: path.stem,
)
def test_spellings_keep_their_values(path):
    mlir, rng = path.read_text(), np.random.default_rng(1)
    arguments, results = signature(mlir)
    inputs = [random_array(rng, [n or 5 for n in shape], kind) for shape, kind in arguments]
    for actual, expected in zip(
        run(mlir, inputs, results=len(results)), Stock(mlir)(*inputs), strict=True
    ):
        assert_close(actual, expected, 64)


@pytest.mark.parametrize(
    ("order", "index", "is_general"),
    [("propagate_nan", 64, False), ("propagate_nan", 32, True), ("nan_any_tie_rhs", 64, True)],
)
def test_the_first_maximum_that_beats_the_start(order, index, is_general):
    results = f"(tensor<4xf32>, tensor<4xi{index}>)"
    model = Model(f"""func.func @main(%x: tensor<4x11xf32>) -> {results} {{
      %start = arith.constant 5.0 : f32
      %r:2 = up.argmax {order}, first_nan %x from %start along [1]
          maps [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> ()>]
          : (tensor<4x11xf32>, f32) -> {results}
      return %r#0, %r#1 : {results[1:-1]} }}""")
    assert ("general" in model.kernels) == is_general
    x = np.zeros((4, 11), np.float32)
    x[1, 3], x[2, [4, 10]], x[3, [1, 9, 10]] = 5, np.inf, [7, np.nan, np.nan]
    values, positions = model(x)
    np.testing.assert_array_equal(values, [5, 5, np.inf, np.nan])
    np.testing.assert_array_equal(positions, [0, 0, 4, 9])
