"""The register tile against NumPy in f64, at every kind of remainder."""

import numpy as np
import pytest

from support.layers import CPUS
from support.tools import report, run
from support.values import assert_close, type_of


def tensor(*shape):
    return type_of(shape)


def randoms(*shapes):
    rng = np.random.default_rng(1)
    return [rng.standard_normal(shape).astype(np.float32) for shape in shapes]


def wide(arrays):
    return [array.astype(np.float64) for array in arrays]


def linear_relu(m, k, n, mark):
    out = tensor(m, n)
    return f"""
    func.func @main(%x: {tensor(m, k)}, %w: {tensor(n, k)} {mark}, %b: {tensor(n)} {mark}) -> {out} {{
      %e = tensor.empty() : {out}
      %et = tensor.empty() : {tensor(k, n)}
      %t = linalg.transpose ins(%w : {tensor(n, k)}) outs(%et : {tensor(k, n)}) permutation = [1, 0]
      %init = linalg.broadcast ins(%b : {tensor(n)}) outs(%e : {out}) dimensions = [0]
      %y = linalg.matmul ins(%x, %t : {tensor(m, k)}, {tensor(k, n)}) outs(%init : {out}) -> {out}
      %r = up.relu propagate_nan %y : {out}
      return %r : {out}
    }}"""


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(
    ("m", "k", "n"),
    [
        (1, 1, 1),
        (1, 70, 300),
        (2, 3, 129),
        (5, 4, 7),
        (7, 33, 17),
        (13, 2, 65),
        (12, 1500, 16),
        (131, 2051, 90),
    ],
)
def test_linear_layer(m, k, n, cpu):
    inputs = randoms((m, k), (n, k), (n,))
    x, w, b = wide(inputs)
    (actual,) = run(linear_relu(m, k, n, "{up.weight}"), inputs, f"--cpu={cpu}")
    assert_close(actual, np.maximum(x @ w.T + b, 0))


def test_weights_are_packed_ahead_and_the_epilogue_joins_the_tile():
    assert report(linear_relu(70, 30, 40, "{up.weight}"))["calls"] == 1
    assert report(linear_relu(70, 30, 40, ""))["calls"] == 2


def test_nan_and_infinity_stay_in_their_row_and_column():
    x, w, b = randoms((9, 10), (19, 10), (19,))
    x[2, 3], w[18, 0] = np.nan, np.inf
    (actual,) = run(linear_relu(9, 10, 19, ""), [x, w, b])
    with np.errstate(invalid="ignore"):
        assert_close(actual, np.maximum(x @ w.T + b, 0))


def contract(spec, sizes):
    """linalg.contract for the einsum `spec`, added to a third argument."""
    terms = spec.replace("->", ",").split(",")
    loops = ", ".join(sizes)
    maps = ", ".join(f"affine_map<({loops}) -> ({', '.join(term)})>" for term in terms)
    shapes = [[sizes[letter] for letter in term] for term in terms]
    a, b, c = (tensor(*shape) for shape in shapes)
    return shapes, (
        f"""func.func @main(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
          %r = linalg.contract indexing_maps = [{maps}] ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
          return %r : {c} }}"""
    )


@pytest.mark.parametrize(
    "spec",
    [
        "km,kn->mn",
        "mk,nk->nm",
        "bmk,bkn->bmn",
        "bmk,kn->bmn",
        "mk,bkn->mbn",
        "mkb,bkn->mn",
        "mk,k->m",
    ],
)
def test_any_arrangement_of_indices(spec):
    sizes = {
        name: size for name, size in {"b": 3, "m": 11, "n": 21, "k": 11}.items() if name in spec
    }
    shapes, mlir = contract(spec, sizes)
    inputs = randoms(*shapes)
    a, b, c = wide(inputs)
    assert_close(run(mlir, inputs)[0], np.einsum(spec, a, b) + c)


def test_one_tensor_as_both_factors_and_the_init():
    t = tensor(9, 9)
    mlir = f"""func.func @main(%a: {t}) -> {t} {{
      %r = linalg.matmul ins(%a, %a : {t}, {t}) outs(%a : {t}) -> {t}
      return %r : {t} }}"""
    (a,) = randoms((9, 9))
    assert_close(run(mlir, [a])[0], a.astype(np.float64) @ a + a)


def test_constant_factors():
    a, b, c = tensor(3, 5), tensor(5, 4), tensor(3, 4)
    (values,) = randoms((3, 5))
    mlir = f"""func.func @main(%c: {c}) -> ({c}, {c}) {{
      %a = arith.constant dense<"0x{values.tobytes().hex()}"> : {a}
      %ones = arith.constant dense<1.0> : {a}
      %b = arith.constant dense<2.0> : {b}
      %r = linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
      %s = linalg.matmul ins(%ones, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %r, %s : {c}, {c} }}"""
    (init,) = randoms((3, 4))
    first, second = run(mlir, [init], results=2)
    assert_close(first, values @ np.full((5, 4), 2.0) + init)
    assert_close(second, init + 10.0)


def convolve(x, w, stride, dilation):
    span = [(size - 1) * dilation + 1 for size in w.shape[2:]]
    windows = np.lib.stride_tricks.sliding_window_view(x, span, axis=(2, 3))
    return np.einsum(
        "nchwij,fcij->nfhw", windows[:, :, ::stride, ::stride, ::dilation, ::dilation], w
    )


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(
    ("image", "channels", "window", "stride", "dilation"),
    [
        ((1, 3, 17, 19), 20, (3, 3), 1, 1),
        ((2, 5, 21, 20), 7, (3, 2), 2, 1),
        ((1, 4, 15, 15), 33, (3, 3), 1, 2),
        ((2, 9, 6, 5), 130, (1, 1), 1, 1),
    ],
)
def test_two_convolutions(image, channels, window, stride, dilation, cpu):
    """The tensors between them are laid out channels last."""
    filters = [(channels, image[1], *window), (5, channels, *window)]
    inputs = randoms(image, *filters)
    x, w1, w2 = wide(inputs)
    first = convolve(x, w1, stride, dilation)
    padded = np.pad(np.maximum(first, 0), [(0, 0), (0, 0), (1, 2), (0, 1)], constant_values=0.5)
    expected = convolve(padded, w2, stride, dilation)

    i, f1, f2 = tensor(*image), tensor(*filters[0]), tensor(*filters[1])
    y, p, out = tensor(*first.shape), tensor(*padded.shape), tensor(*expected.shape)
    conv = (
        f"linalg.conv_2d_nchw_fchw {{strides = dense<{stride}> : vector<2xi64>, "
        f"dilations = dense<{dilation}> : vector<2xi64>}}"
    )
    mlir = f"""func.func @main(%x: {i}, %w1: {f1} {{up.weight}}, %w2: {f2}) -> {out} {{
      %z1 = arith.constant dense<0.0> : {y}
      %z2 = arith.constant dense<0.0> : {out}
      %half = arith.constant 0.5 : f32
      %y = {conv} ins(%x, %w1 : {i}, {f1}) outs(%z1 : {y}) -> {y}
      %a = up.relu propagate_nan %y : {y}
      %p = tensor.pad %a low[0, 0, 1, 0] high[0, 0, 2, 1] {{
      ^bb0(%n: index, %c: index, %h: index, %w: index):
        tensor.yield %half : f32
      }} : {y} to {p}
      %r = {conv} ins(%p, %w2 : {p}, {f2}) outs(%z2 : {out}) -> {out}
      return %r : {out} }}"""
    assert_close(run(mlir, inputs, f"--cpu={cpu}")[0], expected)


def test_equal_layers_share_their_kernels():
    t = tensor(16, 16)
    layers = "\n".join(
        f"%x{i + 1} = linalg.matmul ins(%x{i}, %w{i} : {t}, {t}) outs(%z : {t}) -> {t}"
        for i in range(10)
    )
    weights = ", ".join(f"%w{i}: {t} {{up.weight}}" for i in range(10))
    facts = report(f"""func.func @main(%x0: {t}, {weights}) -> {t} {{
      %z = arith.constant dense<0.0> : {t}
      {layers}
      return %x10 : {t} }}""")
    assert (facts["calls"], facts["kernels"]) == (10, 2)
    assert facts["arena_bytes"] == 2 * 16 * 16 * 4
