"""Entry points for special sizes, and outputs that update inputs."""

import numpy as np
import pytest

from support.runtime import Model, fenced
from support.tools import attempt

PRODUCT = """
func.func @main(%x: tensor<?x8xf32> {{up.sizes = ["n", ""]}}, %w: tensor<8x64xf32> {{up.weight}}) -> tensor<?x64xf32>
    attributes {{up.ranges = {{n = array<i64: 1, 99, 50>}}, up.entries = {entries}}} {{
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %n = tensor.dim %x, %c0 : tensor<?x8xf32>
  %empty = tensor.empty(%n) : tensor<?x64xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x64xf32>) -> tensor<?x64xf32>
  %r = linalg.matmul ins(%x, %w : tensor<?x8xf32>, tensor<8x64xf32>) outs(%zeros : tensor<?x64xf32>) -> tensor<?x64xf32>
  return %r : tensor<?x64xf32>
}}"""

UPDATES = """
!state = tensor<5x3xf32>
!rows = tensor<2x3xf32>
func.func @main(%state: !state, %sum: !rows, %rows: !rows, %at: tensor<2x1xi64>)
    -> (!state {{up.updates = {first}}}, !rows {{up.updates = 1}}) {{
  %total = arith.addf %sum, %rows : !rows
  {opening}
  %new = tensor.scatter %rows into %state[%at] scatter_dims([0]) unique : (!rows, !state, tensor<2x1xi64>) -> !state
  {closing}
  return %{result}, %total : !state, !rows
}}"""
PLAIN = {"first": 0, "opening": "", "closing": "", "result": "new"}
IN_A_BRANCH = {
    "first": 0,
    "opening": """%c0 = arith.constant 0 : index
      %first = tensor.extract %at[%c0, %c0] : tensor<2x1xi64>
      %limit = arith.constant 100 : i64
      %test = arith.cmpi slt, %first, %limit : i64
      %chosen = scf.if %test -> !state {""",
    "closing": "scf.yield %new : !state } else { scf.yield %state : !state }",
    "result": "chosen",
}


def test_the_first_entry_point_that_fits_runs_on_the_same_weights():
    rng = np.random.default_rng(0)
    w = rng.integers(-9, 9, (8, 64)).astype(np.float32)
    entries = "[{n = array<i64: 1, 1, 1>}, {n = array<i64: 1, 4, 2>}]"
    model = Model(PRODUCT.format(entries=entries), [w])
    assert [each["prepared_bytes"] for each in (model.report, *model.report["entries"])] == [
        w.nbytes
    ] * 3
    for rows, entry in ((1, 1), (2, 2), (4, 2), (5, 0), (99, 0)):
        x = rng.integers(-9, 9, (rows, 8)).astype(np.float32)
        assert model.entry_point(x) == entry
        np.testing.assert_array_equal(
            model(x, allocate=lambda *given: fenced(*given, "end"))[0], x @ w
        )


@pytest.mark.parametrize(
    ("mlir", "message"),
    [
        (PRODUCT.format(entries="3"), ":2:1: error: 'up.entries' is a list of dictionaries"),
        (PRODUCT.format(entries="[{n = array<i64: 1, 100, 1>}]"), ':2:1: error: an entry point\'s range of "n" must lie within'),
        (PRODUCT.format(entries="[{m = array<i64: 1, 1, 1>}]"), ':2:1: error: an entry point\'s range of "m" must lie within'),
        (UPDATES.format(**{**PLAIN, "first": 2}), ":4:1: error: 'up.updates' on result 0 must be the number of an input"),
        (UPDATES.format(**{**PLAIN, "first": 4}), ":4:1: error: 'up.updates' on result 0 must be the number of an input"),
    ],
)  # fmt: skip
def test_a_wrong_attribute_is_refused(mlir, message, tmp_path):
    assert message in attempt("upraise-compile", "-", "-o", tmp_path / "m.so", text=mlir).stderr


@pytest.mark.parametrize("form", [PLAIN, IN_A_BRANCH], ids=["in place", "in a branch"])
@pytest.mark.parametrize("is_one_memory", [False, True])
def test_an_update_takes_one_memory_or_two(form, is_one_memory):
    model, rows = Model(UPDATES.format(**form)), np.arange(6, dtype=np.float32).reshape(2, 3)
    assert ("copy" in model.kernels[: model.kernels.index("scatter")]) == (form is IN_A_BRANCH)
    state, total = np.ones((5, 3), np.float32), np.ones((2, 3), np.float32)

    def run(*positions):
        outputs = iter((state, total))
        allocate = (lambda *_: next(outputs)) if is_one_memory else np.empty
        return model(state, total, rows, np.array(positions)[:, None], allocate=allocate, threads=2)

    for bad in (5, -1, np.iinfo(np.int64).min):
        with pytest.raises(RuntimeError, match="a position of a scatter is out of range"):
            run(4, bad)
        assert (state == 1).all()
        assert (total == 1).all()
    new, new_total = run(4, 0)
    assert new[:, 2].tolist() == [5, 1, 1, 1, 2]
    np.testing.assert_array_equal(new_total, rows + 1)
    assert (state == 1).all() != is_one_memory
