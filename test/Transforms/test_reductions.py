"""Softmax and layer norm on any axes, and what only looks like them."""

import numpy as np
import pytest

from support.reductions import layer_norm, softmax
from support.stock import Stock
from support.tools import opt, run
from support.values import assert_close


def raise_and_compare(source, shape):
    x = np.random.default_rng(1).standard_normal(shape).astype(np.float32) * 3 + 1
    raised, expected = opt(source, "--up-raise"), Stock(source)(x)
    for results in (Stock(opt(raised, "--up-expand"))(x), run(source, [x], results=len(expected))):
        for actual, reference in zip(results, expected, strict=True):
            assert_close(actual, reference)
    return raised


AXES = [
    ((5, 5), [0]),
    ((5, 5), [1]),
    ((3, 37, 4), [1]),
    ((3, 4, 70), [1, 2]),
    ((3, 1, 4, 2), [0, 3]),
    ((9,), [0]),
]


@pytest.mark.parametrize(("shape", "axes"), AXES)
@pytest.mark.parametrize("top", ["maximumf", "maxnumf"])
def test_softmax(shape, axes, top):
    raised = raise_and_compare(softmax(shape, axes, top=top), shape)
    assert f"up.softmax %arg0 along {axes}" in raised
    assert "linalg." not in raised


def test_softmax_along_an_axis_of_one():
    assert "up.softmax" in raise_and_compare(softmax((4, 1), [1]), (4, 1))


@pytest.mark.parametrize(
    "change",
    [{"sum_axes": [0]}, {"spread": [0]}, {"start": "1.0"}, {"top": "minimumf"}, {"keep": True}],
    ids=["other axis", "spread across", "sum from one", "minimum", "exp would run twice"],
)
def test_not_softmax(change):
    # What is left may be a softmax of something else, which subtracts nothing itself.
    raised = raise_and_compare(softmax((5, 5), [1], **change), (5, 5))
    assert raised.count("up.softmax") == raised.count("shift none")


@pytest.mark.parametrize(("shape", "axes"), AXES)
@pytest.mark.parametrize(("parts", "by_root"), [(0, False), (1, True), (2, False)])
def test_layer_norm(shape, axes, parts, by_root):
    raised = raise_and_compare(layer_norm(shape, axes, parts=parts, by_root=by_root), shape)
    assert f"along {axes}" in raised
    assert "arith.mulf" not in raised
    assert "arith.addf" not in raised


@pytest.mark.parametrize("change", [{"mean_axes": [0]}, {"lost": 1}], ids=["axis", "unbiased"])
def test_not_layer_norm(change):
    assert "up.layer_norm" not in raise_and_compare(layer_norm((5, 5), [1], **change), (5, 5))


def test_a_scale_along_another_axis_stays_outside():
    raised = raise_and_compare(layer_norm((5, 5), [1], scale_axes=[0]), (5, 5))
    assert "up.layer_norm" in raised
    assert "arith.mulf" in raised


def test_linalgs_own_softmax():
    source = """func.func @main(%x: tensor<3x3xf32>) -> tensor<3x3xf32> {
        %y = linalg.softmax dimension(0) ins(%x : tensor<3x3xf32>) outs(%x : tensor<3x3xf32>) -> tensor<3x3xf32>
        return %y : tensor<3x3xf32> }"""
    assert "up.softmax %arg0 along [0]" in opt(source, "--up-raise")
    x = np.random.default_rng(1).standard_normal((3, 3), np.float32)
    assert_close(
        Stock(opt(source, "--up-raise", "--up-expand"))(x)[0], np.exp(x) / np.exp(x).sum(0)
    )


def test_a_reduction_as_the_root_of_a_users_rule(tmp_path):
    (rules := tmp_path / "Squares.td").write_text("""include "upraise/Rules.td"
        def Squares : Rule<(reduce Arith_AddFOp, (Math_PowFOp $x, 2), $axes, 0),
                           (reduce Arith_AddFOp, (Arith_MulFOp $x, $x), $axes, 0)>;""")
    source = """func.func @main(%x: tensor<4x4x3xf32>) -> tensor<4xf32> {
        %two = arith.constant dense<2.0> : tensor<4x4x3xf32>
        %zero = arith.constant dense<0.0> : tensor<4xf32>
        %p = math.powf %x, %two : tensor<4x4x3xf32>
        %s = linalg.reduce { arith.addf } ins(%p : tensor<4x4x3xf32>) outs(%zero : tensor<4xf32>) dimensions = [0, 2]
        return %s : tensor<4xf32> }"""
    rewritten = opt(source, f"--up-raise=shipped=false rules={rules}")
    assert "powf" not in rewritten
    x = np.random.default_rng(1).standard_normal((4, 4, 3), np.float32)
    assert_close(Stock(rewritten)(x)[0], (x * x).sum((0, 2)))
