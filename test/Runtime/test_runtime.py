"""Threads, timing, callbacks and refusals of the C interface."""

import platform
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from support.layers import Network
from support.runtime import Model, load
from support.tools import run_tool

LOOKUP = """
#each = affine_map<(i) -> (i)>
func.func @main(%table: tensor<4xf32>, %at: tensor<999xi64>) -> tensor<999xf32> {
  %empty = tensor.empty() : tensor<999xf32>
  %r = linalg.generic {indexing_maps = [#each, #each], iterator_types = ["parallel"]}
      ins(%at : tensor<999xi64>) outs(%empty : tensor<999xf32>) {
  ^bb0(%n: i64, %o: f32):
    %i = arith.index_cast %n : i64 to index
    %x = tensor.extract %table[%i] : tensor<4xf32>
    linalg.yield %x : f32
  } -> tensor<999xf32>
  %s = up.softmax %r along [0] : tensor<999xf32>
  %t = arith.addf %r, %s : tensor<999xf32>
  return %t : tensor<999xf32>
}"""

CALLBACK = """
!t = tensor<?xf32>
func.func private @double(!t) -> (!t {up.like = 0 : i64}) attributes {up.callback}
func.func @main(%x: !t) -> !t {
  %y = arith.negf %x : !t
  %z = call @double(%y) : (!t) -> !t
  %r = arith.subf %z, %x : !t
  return %r : !t
}"""


@pytest.fixture(scope="module")
def layers():
    net = Network()
    model = net.compile(net.softmax(net.linear(net.relu(net.linear(net.input(40, 64), 200)), 30)))
    return model, net.arrays()[0]


def test_concurrent_calls_do_not_disturb_each_other(layers):
    model, x = layers
    inputs = [x * np.float32(i / 100) for i in range(40)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda each: model(each, threads=2)[0], inputs))
    for each, result in zip(inputs, results, strict=True):
        np.testing.assert_array_equal(result, model(each)[0])


def test_each_step_gets_a_time_its_flops_and_its_places(layers):
    model, x = layers
    seconds = np.full(4, -1.0)
    model(x, seconds=seconds)
    assert (seconds >= 0).tolist() == [True, True, True, False]
    first = model.report["steps"][0]
    assert first["flops"] == 2 * 40 * 64 * 200
    assert "<stdin>:5" in first["locations"]


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("bad", [4, -1, np.iinfo(np.int64).min])
def test_a_check_that_fails_on_one_thread_ends_the_run(threads, bad):
    model, table, at = Model(LOOKUP), np.zeros(4, np.float32), np.zeros(999, np.int64)
    at[700] = bad
    with pytest.raises(RuntimeError, match="<stdin>:9:10: check failed: an index is out of range"):
        model(table, at, threads=threads)
    np.testing.assert_allclose(model(table, at * 0, threads=threads)[0], 1 / 999)


def test_callbacks():
    model, x = Model(CALLBACK), np.arange(5, dtype=np.float32)
    calls = []

    def double(name, operand, result):
        calls.append((name, threading.get_ident()))
        result[:] = operand * 2

    np.testing.assert_array_equal(model(x, callback=double, threads=2)[0], x * -3)
    assert calls == [("double", threading.get_ident())]
    with pytest.raises(RuntimeError, match="the callback 'double' failed"):
        model(x, callback=lambda *_: 1)
    with pytest.raises(RuntimeError, match="the model needs a callback for 'double'"):
        model(x)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 features are checked")
def test_a_library_for_another_cpu_is_refused(tmp_path):
    # No CPU since that one has had XOP.
    run_tool("upraise-compile", "-", "-o", tmp_path / "m.so", "--cpu=bdver1", text=LOOKUP)
    with pytest.raises(RuntimeError, match=r"m\.so: it was compiled for a CPU with \w+, which"):
        load(tmp_path / "m.so")
