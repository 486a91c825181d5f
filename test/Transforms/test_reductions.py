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
