"""Each kernel at each remainder of its vectors, on tensors that touch memory it may not."""

import functools

import numpy as np
import pytest

from support.layers import CPUS, Network, attention
from support.runtime import Model, fenced
from support.values import assert_close, random_array, signature

LANES = {"x86-64": 4, "x86-64-v3": 8, "": 16}


def copies(arrays, side):
    results = [fenced(x.shape, x.dtype, side) for x in arrays]
    for result, x in zip(results, arrays, strict=True):
        result[...] = x
    return results


def run_fenced(model, weights, inputs):
    for side in ("start", "end"):
        model.prepare(copies(weights, side))
        yield model(*copies(inputs, side), allocate=functools.partial(fenced, side=side))[0]


def linear(net, n):
    return net.relu(net.linear(net.input(n % 15 + 1, n % 9 + 1), n))


def product(net, n):
    return net.matmul(net.input(2, n % 7 + 1, n), net.input(2, n, n))


def one_row(net, n):
    return net.linear(net.input(1, n), n)


def strided(net, n):
    return net.conv(net.pad(net.input(1, n, 3, n + 1), 1), n, 3, stride=2)


def winograd(net, n):
    return net.conv(net.pad(net.input(1, 15 + n, 12 + n % 4, 11 + n), 1), 15 + n, 3)


def depthwise(net, n):
    return net.depthwise(net.pad(net.input(1, n, 3, n), 1), 3)


def pool(net, n):
    return net.max_pool(net.input(1, n, 3, n + 1), 2)


def rows(net, n):
    return net.softmax(net.layer_norm(net.input(2, n + 1)))


def elementwise(net, n):
    return net.relu(net.per_channel("mul", net.input(2, n)))


def sizes(cpu, vectors=1):
    return range(1, vectors * LANES[cpu] + 1)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize(
    "layer", [linear, product, one_row, strided, winograd, depthwise, pool, rows, elementwise]
)
def test_static_sizes(layer, cpu):
    # A register tile is up to four vectors wide.
    for n in sizes(cpu, 4 if layer is linear else 1):
        net = Network()
        y = layer(net, n)
        weights = [w.data.astype(np.float32) for w in net.weights]
        for actual in run_fenced(net.compile(y, f"--cpu={cpu}"), weights, net.arrays()):
            assert_close(actual, y.data, 200)


@pytest.mark.parametrize("cpu", CPUS)
def test_dynamic_sizes(cpu):
    def network(n):
        net = Network()
        x = net.input(n, 5, dynamic=(0,))
        return net, net.relu(net.softmax(net.matmul(x, net.input(5, 19))))

    net, y = network(1)
    model = net.compile(y, f"--cpu={cpu}")
    for n in sizes(cpu, 4):
        net, y = network(n)
        for actual in run_fenced(model, [], net.arrays()):
            assert_close(actual, y.data, 32)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("order", ["kn", "nk"])
def test_few_rows_times_an_input(order, cpu):
    maps = ", ".join(f"affine_map<(m, n, k) -> ({a}, {b})>" for a, b in ("mk", order, "mn"))
    mlir = f"""
    !rows = tensor<7x?xf32>
    func.func @main(%a: !rows, %b: tensor<?x?xf32>, %c: !rows) -> !rows {{
      %y = linalg.matmul indexing_maps = [{maps}]
          ins(%a, %b : !rows, tensor<?x?xf32>) outs(%c : !rows) -> !rows
      return %y : !rows
    }}"""
    model, rng = Model(mlir, [], f"--cpu={cpu}"), np.random.default_rng(1)
    assert model.kernels[-1] == "dots"
    for n in sizes(cpu, 5):
        size = {"m": 7, "n": n, "k": 3 * n % 37}
        shapes = ([size[loop] for loop in each] for each in ("mk", order, "mn"))
        a, b, c = inputs = [rng.integers(-9, 9, shape).astype(np.float32) for shape in shapes]
        for actual in run_fenced(model, [], inputs):
            assert np.array_equal(actual, c + np.einsum(f"mk,{order}->mn", a, b))


@pytest.mark.parametrize("cpu", CPUS)
def test_attention(cpu):
    rng = np.random.default_rng(1)
    for n in sizes(cpu):
        mlir = attention(1, n, n + 1, n, n, "add")
        inputs = [random_array(rng, *each) for each in signature(mlir)[0]]
        q, k, v, bias = (x.astype(np.float64) for x in inputs)
        powers = np.exp(q @ k.swapaxes(1, 2) / 8 + bias)
        for actual in run_fenced(Model(mlir, [], f"--cpu={cpu}"), [], inputs):
            assert_close(actual, powers / powers.sum(-1, keepdims=True) @ v, 200)
