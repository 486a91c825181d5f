"""Loops and branches on tensors, whose ops are steps of the schedule."""

import numpy as np
import pytest

from support.runtime import Model, fenced
from support.tools import attempt

CONSTANTS = """
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index"""


def runs(model, *inputs, **options):
    for threads in 1, 3:
        yield model(*inputs, threads=threads, allocate=lambda *x: fenced(*x, "end"), **options)


def assert_gives(model, inputs, expected, **options):
    for results in runs(model, *inputs, **options):
        for actual, wanted in zip(results, expected, strict=True):
            np.testing.assert_array_equal(actual, wanted)


def test_carried_tensors_that_trade_places_in_nested_loops():
    model = Model(f"""!t = tensor<?xi64>
    func.func private @double(!t) -> (!t {{up.like = 0}}) attributes {{up.callback}}
    func.func @main(%x: !t, %n: index) -> (!t, !t, !t, i64) {{ {CONSTANTS}
      %zero = arith.constant 0 : i64
      %first = arith.muli %x, %x : !t
      %r:4 = scf.for %i = %c1 to %n step %c2 iter_args(%a = %first, %b = %first, %c = %x, %sum = %zero)
          -> (!t, !t, !t, i64) {{
        %s:2 = scf.for %j = %c0 to %i step %c1 iter_args(%p = %a, %q = %b) -> (!t, !t) {{
          %next = arith.subi %p, %q : !t
          %more = arith.addi %next, %x : !t
          scf.yield %q, %more : !t, !t
        }}
        %rest = arith.remui %i, %c2 : index
        %is_early = arith.cmpi ule, %i, %rest : index
        %t:2 = scf.if %is_early -> (!t, !t) {{
          scf.yield %s#0, %s#1 : !t, !t
        }} else {{
          %d = func.call @double(%c) : (!t) -> !t
          scf.yield %d, %s#0 : !t, !t
        }}
        %k = arith.index_cast %i : index to i64
        %total = arith.addi %sum, %k : i64
        scf.yield %t#1, %t#0, %t#0, %total : !t, !t, !t, i64
      }}
      return %r#0, %r#1, %r#2, %r#3 : !t, !t, !t, i64 }}""")

    def double(_, given, result):
        result[:] = given * 2

    x = np.arange(-9, 28)
    for n in 0, 2, 4, 9:
        a, b, c = x * x, x * x, x
        for i in range(1, n, 2):
            for _ in range(i):
                a, b = b, a - b + x
            b, a = (a, b) if i == 1 else (c * 2, a)
            c = b
        assert_gives(model, [x, np.array(n)], [a, b, c, sum(range(1, n, 2))], callback=double)


def test_columns_are_written_in_place_and_the_weight_is_packed_at_load():
    rng = np.random.default_rng(0)
    w = rng.integers(-1, 2, (4, 4)).astype(np.float32)
    model = Model(
        f"""!all = tensor<3x?x4xf32>
    !one = tensor<3x4xf32>
    func.func @main(%w: tensor<4x4xf32> {{up.weight}}, %x: !all, %h: !one) -> !all {{ {CONSTANTS}
      %n = tensor.dim %x, %c1 : !all
      %room = tensor.empty(%n) : !all
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%out = %room, %old = %h) -> (!all, !one) {{
        %column = tensor.extract_slice %x[0, %i, 0] [3, 1, 4] [1, 1, 1] : !all to !one
        %new = linalg.matmul ins(%old, %w : !one, tensor<4x4xf32>) outs(%column : !one) -> !one
        %more = tensor.insert_slice %new into %out[0, %i, 0] [3, 1, 4] [1, 1, 1] : !one into !all
        scf.yield %more, %new : !all, !one
      }}
      return %r#0 : !all }}""",
        [w],
    )
    assert model.kernels == ["copy", "loops", "tile", "loops", "scatter"]
    for length in 0, 1, 6:
        x, h = (rng.integers(-3, 3, s).astype(np.float32) for s in ((3, length, 4), (3, 4)))
        expected, old = x.copy(), h
        for i in range(length):
            expected[:, i] = old = old @ w + x[:, i]
        assert_gives(model, [x, h], [expected])
    seconds = np.full(len(model.kernels), np.nan)
    model(x[:, :0].copy(), h, seconds=seconds)
    assert (seconds[1:] == 0).all()


def test_what_can_fail_stays_in_its_branch_or_loop():
    model = Model(
        f"""!t = tensor<2xi64>
    func.func @main(%table: !t {{up.weight}}, %at: !t {{up.weight}}, %x: !t, %n: index) -> !t {{ {CONSTANTS}
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> !t {{
        %found = linalg.map ins(%at : !t) outs(%at : !t) (%k: i64, %unused: i64) {{
          %j = arith.index_cast %k : i64 to index
          %v = tensor.extract %table[%j] : !t
          linalg.yield %v : i64
        }}
        %b = arith.addi %a, %found : !t
        scf.yield %b : !t
      }}
      return %r : !t }}""",
        [np.array([1, 2]), np.array([0, 2])],
    )
    x = np.array([3, 4])
    assert_gives(model, [x, np.array(0)], [x])
    with pytest.raises(RuntimeError, match=r":9:\d+: check failed: an index is out of range"):
        model(x, np.array(1))


def test_a_loop_that_tests_after_its_work():
    model = Model(f"""!t = tensor<5xi32>
    func.func @main(%x: !t) -> (!t, !t) {{ {CONSTANTS}
      %limit = arith.constant 100 : i32
      %r:2 = scf.while (%a = %x) : (!t) -> (!t, !t) {{
        %b = arith.addi %a, %a : !t
        %first = tensor.extract %b[%c0] : !t
        %goes_on = arith.cmpi slt, %first, %limit : i32
        scf.condition(%goes_on) %a, %b : !t, !t
      }} do {{
      ^bb0(%old: !t, %new: !t):
        scf.yield %new : !t
      }}
      return %r#0, %r#1 : !t, !t }}""")
    for first, factor in (60, 1), (30, 2), (1, 64):
        x = np.arange(first, first + 5, dtype=np.int32)
        assert_gives(model, [x], [x * factor, x * factor * 2])


def test_a_loop_with_a_dynamic_size_in_a_branch_that_only_moves():
    model = Model("""!t = tensor<?xi32>
    func.func @main(%x: !t {up.sizes = ["n"]}, %y: !t {up.sizes = ["n"]}, %p: i1) -> !t {
      %no = arith.constant false
      %r = scf.if %p -> !t {
        %s:2 = scf.while (%a = %x, %goes_on = %p) : (!t, i1) -> (!t, i1) {
          scf.condition(%goes_on) %a, %goes_on : !t, i1
        } do {
        ^bb0(%a: !t, %unused: i1):
          scf.yield %y, %no : !t, i1
        }
        scf.yield %s#0 : !t
      } else {
        scf.yield %x : !t
      }
      return %r : !t }""")
    x, y = np.arange(6, dtype=np.int32).reshape(2, 3)
    assert_gives(model, [x, y, np.array(True)], [y])
    assert_gives(model, [x, y, np.array(False)], [x])


def test_a_loop_that_writes_elements_stays_one_function():
    model = Model(f"""!t = tensor<4xi32>
    func.func @main(%x: !t) -> !t {{ {CONSTANTS}
      %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x) -> !t {{
        %squares = arith.muli %a, %a : !t
        %v = tensor.extract %squares[%i] : !t
        %j = arith.addi %i, %c1 : index
        %b = tensor.insert %v into %a[%j] : !t
        scf.yield %b : !t
      }}
      return %r : !t }}""")
    assert model.kernels == ["general"]
    assert_gives(model, [np.full(4, 3, np.int32)], [[3, 9, 81, 3]])


def test_a_plain_loop_does_not_write_to_the_input_that_it_yields():
    model = Model(f"""!t = tensor<3xi32>
    func.func @main(%x: !t, %y: !t, %n: index) -> !t {{ {CONSTANTS}
      %v = arith.constant 9 : i32
      %r:2 = scf.while (%i = %c0, %a = %x) : (index, !t) -> (index, !t) {{
        %b = tensor.insert %v into %a[%i] : !t
        %goes_on = arith.cmpi slt, %i, %n : index
        scf.condition(%goes_on) %i, %b : index, !t
      }} do {{
      ^bb0(%i: index, %unused: !t):
        %j = arith.addi %i, %c1 : index
        scf.yield %j, %y : index, !t
      }}
      return %r#1 : !t }}""")
    x, y = np.arange(6, dtype=np.int32).reshape(2, 3)
    assert_gives(model, [x, y, np.array(2)], [[3, 4, 9]])
    assert y.tolist() == [3, 4, 5]


@pytest.mark.parametrize("second", ["%d", "%chosen", "%view"])
def test_a_plain_loop_that_yields_one_tensor_twice(second):
    model = Model(f"""!t = tensor<3xi32>
    func.func @main(%x: !t, %y: !t, %n: index) -> !t {{ {CONSTANTS}
      %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x, %b = %y) -> (!t, !t) {{
        %last = tensor.extract %b[%c2] : !t
        %c = tensor.insert %last into %a[%i] : !t
        %first = tensor.extract %c[%c0] : !t
        %old = tensor.extract %b[%i] : !t
        %sum = arith.addi %first, %old : i32
        %d = tensor.from_elements %old, %first, %sum : !t
        %is_early = arith.cmpi slt, %i, %c2 : index
        %chosen = arith.select %is_early, %d, %c : !t
        %column = tensor.expand_shape %d [[0, 1]] output_shape [3, 1] : !t into tensor<3x1xi32>
        %view = tensor.extract_slice %column[0, 0] [3, 1] [1, 1] : tensor<3x1xi32> to !t
        scf.yield %d, {second} : !t, !t
      }}
      return %r#0 : !t }}""")
    x = np.array([1, 2, 4], np.int32)
    assert_gives(model, [x, x, np.array(2)], [[4, 1, 5]])


GROWING = """!t = tensor<?xi32>
func.func private @see(tensor<2xi32>) attributes {{up.callback}}
func.func @main(%x: !t, %y: tensor<2xi32>) -> index {{ {}
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%a = %x) -> !t {{
    {}
    %b = arith.addi %a, %a : !t
    %c = tensor.concat dim(0) %a, %b : (!t, !t) -> !t
    scf.yield %c : !t
  }}
  %n = tensor.dim %r, %c0 : !t
  return %n : index }}"""


def test_a_loop_whose_tensor_grows_stays_one_function(tmp_path):
    model = Model(GROWING.format(CONSTANTS, ""))
    assert model.kernels == ["general"]
    assert_gives(model, [np.ones(3, np.int32), np.ones(2, np.int32)], [12])
    mlir = GROWING.format(CONSTANTS, "func.call @see(%y) : (tensor<2xi32>) -> ()")
    error = attempt("upraise-compile", "-", "-o", tmp_path / "m.so", text=mlir).stderr
    assert ":8:5: error: a callback cannot be inside a loop or a branch with" in error
