"""One library for many sizes."""

import numpy as np
import pytest

from support.layers import Network
from support.runtime import Model
from support.tools import attempt
from support.values import assert_close


def encoder(tokens):
    net = Network()
    for_weights = np.random.default_rng(2)
    x = net.input(tokens, 24, dynamic=(0,))
    net.rng = for_weights
    y = net.layer_norm(net.apply("add", net.linear(net.relu(net.linear(x, 1300)), 24), x))
    return net, net.per_channel("mul", y)


def convolutions(batch):
    net = Network()
    x = net.input(batch, 16, 12, 12, dynamic=(0,))
    net.rng = np.random.default_rng(2)
    y = net.relu(net.batch_norm(net.conv(net.pad(x, 1), 16, 3)))
    return net, net.conv(net.max_pool(y, 2, 2), 5, 1)


@pytest.mark.parametrize(
    ("build", "kernels", "sizes"),
    [
        (encoder, ["tile", "tile", "rows"], [1, 2, 5, 6, 7, 13, 200, 3]),
        (convolutions, ["winograd", "window", "tile"], [1, 4, 2]),
    ],
)
def test_any_size_takes_the_static_kernels(build, kernels, sizes):
    net, y = build(1)
    model = net.compile(y)
    assert model.kernels == kernels
    for size in sizes:
        net, y = build(size)
        assert_close(model(*net.arrays(), threads=1 + size % 3)[0], y.data, 200)
    assert model(net.arrays()[0][:0])[0].shape == (0, *y.data.shape[1:])


MATMUL = """
!any = tensor<?x?xf32>
func.func @main(%a: !any {up.sizes = ["m", "k"]}, %b: !any {up.sizes = ["k", ""]}) -> !any
    attributes {up.ranges = {m = array<i64: 1, 50, 8>}} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = tensor.dim %a, %c0 : !any
  %n = tensor.dim %b, %c1 : !any
  %one = arith.constant 1.0 : f32
  %empty = tensor.empty(%m, %n) : !any
  %init = linalg.fill ins(%one : f32) outs(%empty : !any) -> !any
  %c = linalg.matmul ins(%a, %b : !any, !any) outs(%init : !any) -> !any
  return %c : !any
}"""


def matrices(m, k, other, n):
    rng = np.random.default_rng(1)
    return rng.standard_normal((m, k), np.float32), rng.standard_normal((other, n), np.float32)


def test_every_size_of_a_matmul():
    model = Model(MATMUL)
    for m, k, n in [(1, 1, 1), (7, 0, 3), (5, 9, 0), (13, 70, 131), (50, 2000, 17)]:
        a, b = matrices(m, k, k, n)
        assert_close(model(a, b)[0], a.astype(np.float64) @ b + 1)


@pytest.mark.parametrize(
    ("sizes", "message"),
    [
        ((2, 3, 4, 5), "input 1 must be .*, but is 4x5xf32: 'k' is 3 elsewhere, and 4 here"),
        ((51, 3, 3, 5), "input 0 must be .*, but is 51x3xf32: 'm' must be from 1 to 50"),
    ],
)
def test_sizes_that_break_the_signature(sizes, message):
    with pytest.raises(RuntimeError, match=message):
        Model(MATMUL)(*matrices(*sizes))


def test_sizes_that_must_agree_are_checked():
    model = Model(MATMUL.replace('["k", ""]', '["", ""]'))
    with pytest.raises(RuntimeError, match=r"<stdin>:12:8: .*linalg.matmul must agree"):
        model(*matrices(2, 3, 4, 5))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1, 50, 8", "9, 50, 8", "3:1: error: the range of 'm' must be"),
        ('["m", "k"]', '["m"]', "3:17: error: argument 0 of @main is 'tensor<?x?xf32>', so up.s"),
        ('up.sizes = ["m", "k"]', "up.weight", "but a weight has a static shape"),
    ],
)
def test_faulty_signatures(old, new, message, tmp_path):
    done = attempt("upraise-compile", "-", "-o", tmp_path / "m.so", text=MATMUL.replace(old, new))
    assert done.returncode == 1
    assert message in done.stderr


BROADCAST_INDEX = """
func.func @main(%a: tensor<?xi64>, %b: tensor<?xi64>) -> tensor<?xi64> {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim {tested}, %c0 : tensor<?xi64>
  %r = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}}
      outs(%a : tensor<?xi64>) {{
  ^bb0(%old: i64):
    %i = linalg.index 0 : index
    %isOne = arith.cmpi eq, %n, %c1 : index
    %at = arith.select %isOne, %c0, %i : index
    %y = arith.index_cast %at : index to i64
    linalg.yield %y : i64
  }} -> tensor<?xi64>
  return %r : tensor<?xi64>
}}"""


@pytest.mark.parametrize(("tested", "is_idle"), [("%a", True), ("%b", False)])
def test_only_a_broadcast_from_the_size_of_its_loop_is_dropped(tested, is_idle, tmp_path):
    mlir = BROADCAST_INDEX.format(tested=tested)
    flags = ["-o", tmp_path / "f.so", "--print-after-stage=signature"]
    done = attempt("upraise-compile", "-", *flags, text=mlir)
    assert done.returncode == 0, done.stderr
    assert ("arith.select" not in done.stderr) == is_idle
    model = Model(mlir)
    for a, b in [(0, 1), (1, 1), (1, 5), (37, 1), (37, 37)]:
        n = a if tested == "%a" else b
        (got,) = model(np.zeros(a, np.int64), np.zeros(b, np.int64))
        np.testing.assert_array_equal(got, np.where(n == 1, 0, np.arange(a)))


@pytest.mark.parametrize(
    ("body", "element", "expected"),
    [
        ("%r = arith.xori %a, %a : $T", "i32", lambda a, _: a ^ a),
        ("%r = arith.cmpi sle, %a, %a : $T", "i1", lambda a, _: a <= a),
        ("%d = arith.subi %a, %b : $T\n%r = arith.subi %d, %a : $T", "i32", lambda _, b: -b),
    ],
)
def test_ops_that_fold_to_a_constant_keep_their_size(body, element, expected):
    result = f"tensor<?x{element}>"
    mlir = f"func.func @main(%a: $T, %b: $T) -> {result} {{ {body}\nreturn %r : {result} }}"
    model = Model(mlir.replace("$T", "tensor<?xi32>"))
    for size in (0, 1, 37):
        a, b = np.arange(size, dtype=np.int32), np.arange(size, dtype=np.int32) * -3
        np.testing.assert_array_equal(model(a, b)[0], expected(a, b), strict=True)
